// Inside the library a failure is an exception, which carries CUDA's code and an explanation.
#pragma once

#include <pka/pka.h>
#include <pka/runtime/errors.h>

#include <concepts>
#include <string>
#include <string_view>

namespace pka::cudart {

struct Failure {
  cudaError_t code;
  std::string reason;
  bool isDeviceLost = false;
};

inline void appendTo(std::string& text, std::string_view part) { text += part; }
inline void appendTo(std::string& text, const char* part) { text += part; }
void appendTo(std::string& text, const void* address);
template <typename Number>
  requires std::integral<Number> || std::is_enum_v<Number>
void appendTo(std::string& text, Number number) {
  text += std::to_string(+number);
}

template <typename... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(cudaError_t code, const Parts&... parts) {
  std::string reason;
  (appendTo(reason, parts), ...);
  throw Failure{code, std::move(reason)};
}

// Throws the failure that stands for one of pka's errors, with pka's message.
[[noreturn]] void raise(pkaResult_t result);

inline void check(pkaResult_t result) {
  if (result != PKA_SUCCESS) [[unlikely]] {
    raise(result);
  }
}

// Checks the result of a query, and returns whether the work has finished.
inline bool checkReady(pkaResult_t result) {
  if (result != PKA_NOT_READY) check(result);
  return result == PKA_SUCCESS;
}

// Calls one of pka's functions, and returns its first parameter, which is its output.
template <typename Output, typename... Parameters, typename... Arguments>
Output outputOf(pkaResult_t (*function)(Output*, Parameters...), Arguments... arguments) {
  Output output{};
  check(function(&output, arguments...));
  return output;
}

template <typename T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) fail(cudaErrorInvalidValue, "the argument `", name, "` is null");
  return *pointer;
}

inline void checkFlags(unsigned long long flags, unsigned long long known) {
  if ((flags & ~known) != 0) fail(cudaErrorInvalidValue, "the flags, ", flags, ", have bits outside ", known);
}

}  // namespace pka::cudart
