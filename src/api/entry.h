// The wrappers that exported functions use to turn handles into objects, and exceptions into result codes.
#pragma once

#include <pka/pka.h>

#include <type_traits>

#include "core/base/handle.h"
#include "core/base/process.h"
#include "support/error.h"

namespace pka::api {

// Keeps the message of the exception being handled for pkaGetLastErrorMessage, and returns its code.
pkaResult_t reportCurrentException() noexcept;

// Runs the body of an API call. `body` returns nothing, or a bool for a query, where false becomes PKA_NOT_READY.
template <typename Body>
pkaResult_t call(const Body& body) noexcept {
  try {
    process::checkCallable();
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return PKA_SUCCESS;
    } else {
      return body() ? PKA_SUCCESS : PKA_NOT_READY;
    }
  } catch (...) {
    return reportCurrentException();
  }
}

template <typename T>
T* required(T* pointer, const char* name) {
  if (pointer == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the parameter `", name, "` is null");
  return pointer;
}

// Like `call`, and stores what `body` returns in `out`. `name` is the name of that parameter, for the error message.
template <typename T, typename Body>
pkaResult_t get(T* out, const char* name, const Body& body) noexcept {
  return call([&] {
    required(out, name);
    *out = body();
  });
}

// Like `get`, for a handle. After a failure `*out` is null.
template <typename Opaque, typename Body>
pkaResult_t getHandle(Opaque** out, const char* name, const Body& body) noexcept {
  if (out != nullptr) *out = nullptr;
  return get(out, name, [&] { return reinterpret_cast<Opaque*>(Handle{body()}); });
}

inline Handle toHandle(const void* handle) { return reinterpret_cast<Handle>(handle); }

template <typename T>
Ref<T> object(const void* handle) {
  return Ref<T>::acquire(toHandle(handle));
}

// Closes a handle. Unlike `call`, this also works inside a host function.
pkaResult_t destroy(const void* handle, Kind kind) noexcept;

}  // namespace pka::api
