// A whole program's worth of calls, for the tests that make one thing in it fail.
#pragma once

#include <pka/pka.h>

#include <functional>
#include <string>

namespace pka::test {

struct Failure {
  pkaResult_t code = PKA_SUCCESS;
  std::string call;
  std::string message;
};

// Stops at the first call that fails, and destroys what it made. If none fails, it checks its answers. Either way it
// checks that each function that pka accepted is called once, and that a stand-in driver has no object left. `mend`
// runs after a failure and the destruction, ahead of a reset.
Failure runWorkload(const std::function<void()>& mend = [] {});

}  // namespace pka::test
