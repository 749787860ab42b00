// Which checks are on. Those of addresses always are.
#pragma once

#include "support/environment.h"

namespace pka::host::check {

struct Checks {
  bool unwritten = false;
  bool races = false;
  bool waits = false;
};

// Reads PKA_CHECK once. Throws PKA_ERROR_INVALID_VALUE for a bad value.
inline const Checks& checks() {
  static const Checks chosen = []() -> Checks {
    const std::string_view value = environment::kCheck.value();
    if (value == "1") return {.unwritten = true, .races = true, .waits = true};
    if (value == "memory") return {.unwritten = true, .waits = true};
    if (value == "races") return {.races = true, .waits = true};
    if (value == "addresses") return {};
    fail(PKA_ERROR_INVALID_VALUE, environment::kCheck.name, " is \"", abbreviate(value),
         "\", but must be 0, 1, memory, races or addresses");
  }();
  return chosen;
}

}  // namespace pka::host::check
