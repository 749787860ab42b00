// The C boundary of a plugin that is written with exceptions.
#pragma once

#include <pka/plugin.h>

#include <string>
#include <type_traits>

#include "support/error.h"

namespace pka::plugin {

// The body of pkaPluginGetApi: checks the version, keeps `host`, and hands out `table` with its header filled in.
pkaResult_t negotiate(const pkaPluginApi_t** api, const pkaPluginHost_t* host, pkaPluginApi_t& table) noexcept;

void log(std::uint32_t level, const std::string& message) noexcept;

// For where nothing may throw: without the memory for `message()`, the line is lost.
template <typename Message>
void logIfPossible(std::uint32_t level, const Message& message) noexcept {
  try {
    log(level, message());
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
  }
}

// Hands the exception being handled to libpka, and returns its result code.
pkaResult_t reportCurrentException() noexcept;

template <auto Function>
struct Guard;

template <typename Result, typename... Args, Result (*Function)(Args...)>
struct Guard<Function> {
  static pkaResult_t call(Args... args) noexcept {
    try {
      if constexpr (std::is_void_v<Result>) {
        Function(args...);
        return PKA_SUCCESS;
      } else {
        return Function(args...);
      }
    } catch (...) {
      return reportCurrentException();
    }
  }
};

// A table entry for a function that throws Error, and returns void or a pkaResult_t.
template <auto Function>
inline constexpr auto guarded = &Guard<Function>::call;

}  // namespace pka::plugin
