// A run is the process that was given PKA_TRACE, with all the descendants that inherited it. A trace from an earlier
// run may be replaced, but one from the same run must be kept.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace pka::trace {

struct Run {
  std::string id;  // the same in all of the run's processes
  std::chrono::system_clock::time_point start;
  std::uint64_t firstProcess = 0;
  std::uint64_t startedBy = 0;  // the first process's parent
  bool givenAtExec = false;     // false if the first process set PKA_TRACE itself
};

// Finds this process's run, by following its ancestors through /proc.
Run thisRun();

}  // namespace pka::trace
