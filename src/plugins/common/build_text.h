// Helpers for drivers that compile modules: they check build options, and word the messages for failed builds.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "support/error.h"

namespace pka::plugin {

// Some drivers silently ignore options that they do not know. This throws PKA_ERROR_NOT_SUPPORTED for the first word of
// `options` that starts with none of `prefixes`. `options` may be null.
template <typename Prefixes>
void requireKnownOptions(const char* options, const Prefixes& prefixes) {
  std::string_view rest = options != nullptr ? options : "";
  for (std::string_view word = takeWord(rest); !word.empty(); word = takeWord(rest)) {
    if (std::ranges::none_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); })) {
      fail(PKA_ERROR_NOT_SUPPORTED, "the driver would ignore the build option ", abbreviate(word),
           "; those that it applies to this image start with ", join(prefixes, ", "));
    }
  }
}

// OpenCL and Level Zero let float division and sqrt be a few units in the last place off, and CUDA does not. So pka
// asks for correct rounding, unless the user's options ask for fast arithmetic. `options` may be null.
inline bool wantsCorrectRounding(const char* options) {
  std::string_view rest = options != nullptr ? options : "";
  for (std::string_view word = takeWord(rest); !word.empty(); word = takeWord(rest)) {
    if (word == "-cl-fast-relaxed-math" || word == "-cl-unsafe-math-optimizations") return false;
  }
  return true;
}

// "1.4", from the header of a module that libpka has checked.
inline std::string spirvVersionOf(const void* module) {
  const auto* const bytes = static_cast<const unsigned char*>(module);
  return concat(int{bytes[6]}, '.', int{bytes[5]});
}

// Starts the message about a module that the driver refused. Some drivers build versions that they do not list, so pka
// never refuses a module for its version alone.
inline std::string spirvVersionAdvice(std::string_view version, std::string_view supported) {
  return concat("the module is SPIR-V version ", version, ", but the driver takes ", supported,
                "; build it for an older version, or update the driver. ");
}

// The end of a message about a failed build.
inline std::string withBuildLog(std::string_view log) {
  constexpr std::size_t kLimit = 16384;
  return log.empty() ? ", and left no log" : ":\n" + abbreviate(log, kLimit);
}

}  // namespace pka::plugin
