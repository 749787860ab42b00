// The C boundary of a plugin that is written with exceptions.
#pragma once

#include <pka/plugin.h>

#include <algorithm>
#include <cstring>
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

// Lets a function fill a whole struct, though an older libpka has made room for only its start.
template <typename Info>
class SizedOutput {
 public:
  explicit SizedOutput(Info* given) : given_(given) {}
  SizedOutput(const SizedOutput&) = delete;
  SizedOutput& operator=(const SizedOutput&) = delete;
  ~SizedOutput() {
    whole_.structSize = given_->structSize;
    std::memcpy(given_, &whole_, std::min<std::size_t>(whole_.structSize, sizeof whole_));
  }

  operator Info*() { return &whole_; }

 private:
  Info* given_;
  Info whole_{sizeof whole_};
};

template <typename Arg>
Arg passOn(Arg arg) {
  return arg;
}
inline SizedOutput<pkaPluginDeviceInfo_t> passOn(pkaPluginDeviceInfo_t* info) { return SizedOutput(info); }
inline SizedOutput<pkaPluginKernelInfo_t> passOn(pkaPluginKernelInfo_t* info) { return SizedOutput(info); }

template <auto Function>
struct Guard;

template <typename Result, typename... Args, Result (*Function)(Args...)>
struct Guard<Function> {
  static pkaResult_t call(Args... args) noexcept {
    try {
      if constexpr (std::is_void_v<Result>) {
        Function(passOn(args)...);
        return PKA_SUCCESS;
      } else {
        return Function(passOn(args)...);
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
