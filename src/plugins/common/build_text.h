// The text that goes into a driver's compiler, and the text that comes out.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "support/error.h"

namespace pka::plugin {

// For drivers that drop the options they do not know. Throws PKA_ERROR_NOT_SUPPORTED for the first word of `options`,
// which may be null, that starts with none of `prefixes`.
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

// The end of a message about a failed build.
inline std::string withBuildLog(std::string_view log) {
  constexpr std::size_t kLimit = 16384;
  return log.empty() ? ", and left no log" : ":\n" + abbreviate(log, kLimit);
}

}  // namespace pka::plugin
