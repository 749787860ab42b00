// Named ranges for the vendors' profilers and for PKA_TRACE, and whether anything is watching launches.
#pragma once

#include <atomic>
#include <cstdint>

namespace pka {

void pushRange(const char* label);
void popRange();

// A launch tests this one word, and takes the slow path if it is not zero.
alignas(64) inline std::atomic<std::uint32_t> reasonsToWatchLaunches{0};

// For each new queue. A profiler may attach at any time, so pka looks for one at the next launch, as it does whenever a
// range opens. With `always`, all launches take the slow path from now on.
void watchNextLaunch(bool always);
// On a launch's slow path.
void lookForProfilersIfDue();

}  // namespace pka
