// Connects a plugin that is written with C++ exceptions to the C plugin ABI, which no exception may cross.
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

// For code that must not throw. If there is no memory to build `message()`, the line is dropped.
template <typename Message>
void logIfPossible(std::uint32_t level, const Message& message) noexcept {
  try {
    log(level, message());
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
  }
}

// Hands the exception being handled to libpka, and returns its result code.
pkaResult_t reportCurrentException() noexcept;

// Lets a function fill a whole struct even if an older libpka passed a shorter one. The function writes to a full-size
// copy, and the destructor copies back as much as fits.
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
Arg adaptArgument(Arg arg) {
  return arg;
}
inline SizedOutput<pkaPluginDeviceInfo_t> adaptArgument(pkaPluginDeviceInfo_t* info) { return SizedOutput(info); }
inline SizedOutput<pkaPluginKernelInfo_t> adaptArgument(pkaPluginKernelInfo_t* info) { return SizedOutput(info); }

template <auto Function>
struct Guard;

template <typename Result, typename... Args, Result (*Function)(Args...)>
struct Guard<Function> {
  static pkaResult_t call(Args... args) noexcept {
    try {
      if constexpr (std::is_void_v<Result>) {
        Function(adaptArgument(args)...);
        return PKA_SUCCESS;
      } else {
        return Function(adaptArgument(args)...);
      }
    } catch (...) {
      return reportCurrentException();
    }
  }
};

// Wraps a function for the plugin's table, turning exceptions into result codes. The function returns void or a
// pkaResult_t.
template <auto Function>
inline constexpr auto guarded = &Guard<Function>::call;

}  // namespace pka::plugin
