// Diagnostics on stderr, silent unless PKA_LOG asks for them.
#pragma once

#include <pka/plugin.h>

#include "support/error.h"

namespace pka {

bool logEnabled(std::uint32_t level) noexcept;
void writeLog(std::uint32_t level, const char* message) noexcept;

// `level` is one of PKA_LOG_*.
template <typename... Parts>
void log(std::uint32_t level, const Parts&... parts) noexcept {
  if (!logEnabled(level)) return;
  try {
    writeLog(level, concat(parts...).c_str());
  } catch (const std::bad_alloc&) {
    writeLog(level, "the host is out of memory");
  }
}

// Runs `work`, and logs an exception instead of passing it on. Use it where no caller could be told of the failure.
// Returns whether the work succeeded.
template <typename Work>
bool attempt(const char* what, const Work& work) noexcept {
  try {
    work();
    return true;
  } catch (const std::exception& error) {
    log(PKA_LOG_WARNING, what, " failed: ", error.what());
    return false;
  }
}

}  // namespace pka
