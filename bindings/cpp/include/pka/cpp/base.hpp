// Errors, handle ownership, and the calls that belong to no object.
#pragma once

#include <pka/pka.h>

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace pka::inline v1 {

// A failure. what() is pka's message.
class Exception : public std::runtime_error {
 public:
  Exception(pkaResult_t code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] pkaResult_t code() const noexcept { return code_; }
  // Such as "PKA_ERROR_NOT_FOUND".
  [[nodiscard]] const char* name() const noexcept { return pkaGetErrorName(code_); }

 private:
  pkaResult_t code_;
};

// Throws unless a call to the C API succeeded.
inline void check(pkaResult_t result) {
  if (result == PKA_SUCCESS) [[likely]]
    return;
  throw Exception(result, result == PKA_NOT_READY ? "the work has not finished" : pkaGetLastErrorMessage());
}

// Host memory that may be copied byte by byte: a vector, an array or a span of plain values.
template <typename R>
concept HostRange = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
                    std::is_trivially_copyable_v<std::ranges::range_value_t<R>>;

template <typename R>
concept WritableHostRange = HostRange<R> && std::ranges::output_range<R, std::ranges::range_value_t<R>>;

// A NUL-terminated string that is borrowed for one call.
class CString {
 public:
  CString(const char* text) noexcept : text_(text) {}
  template <typename T>
    requires requires(const T& text) { static_cast<const char*>(text.c_str()); }
  CString(const T& text) noexcept : text_(text.c_str()) {}
  operator const char*() const noexcept { return text_; }

 private:
  const char* text_;
};

// Everything in this namespace, here and in the other headers, is internal and may change.
namespace binding {

// Calls a C function whose first parameter is its output.
template <typename T, typename... Params>
T output(pkaResult_t (*function)(T*, Params...), std::type_identity_t<Params>... params) {
  T value{};
  if constexpr (requires { value.structSize; }) value.structSize = sizeof value;
  check(function(&value, params...));
  return value;
}

inline bool ready(pkaResult_t result) {
  if (result != PKA_NOT_READY) check(result);
  return result == PKA_SUCCESS;
}

template <HostRange R>
size_t byteSize(R& range) {
  return std::ranges::size(range) * sizeof(std::ranges::range_value_t<R>);
}

}  // namespace binding

// Says who destroys a handle from the C API once it is wrapped: the wrapper (Adopt) or the caller (Borrow).
enum class Ownership { Adopt, Borrow };

// The base of all move-only objects. A default-constructed or moved-from object is empty.
template <typename T, pkaResult_t (*destroy)(T)>
class Handle {
 public:
  Handle() = default;
  Handle(T handle, Ownership ownership) noexcept : handle_(handle), owned_(ownership == Ownership::Adopt) {}
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)), owned_(other.owned_) {}
  Handle& operator=(Handle&& other) noexcept {
    Handle taken(std::move(other));
    std::swap(handle_, taken.handle_);
    std::swap(owned_, taken.owned_);
    return *this;
  }
  // The result is ignored: `destroy` fails only if the object is already gone, as it is after Device::reset.
  ~Handle() {
    if (handle_ && owned_) destroy(handle_);
  }

  [[nodiscard]] T handle() const noexcept { return handle_; }
  // Hands the handle, and the duty to destroy it, to the caller.
  [[nodiscard]] T release() noexcept { return std::exchange(handle_, nullptr); }
  explicit operator bool() const noexcept { return handle_ != nullptr; }

 private:
  T handle_ = nullptr;
  bool owned_ = false;
};

// The library's version, encoded as PKA_VERSION is.
inline uint32_t version() { return binding::output(pkaGetVersion); }

// Marks a named range in profilers and traces. The range stays open on this thread until the object is destroyed.
class ProfilerRange {
 public:
  [[nodiscard]] explicit ProfilerRange(CString label) { check(pkaRangePush(label)); }
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange() { pkaRangePop(); }
};

}  // namespace pka::inline v1
