// Named ranges for the vendors' profilers and for PKA_TRACE, and whether anything is watching launches.
#pragma once

#include <atomic>
#include <cstdint>

namespace pka {

void pushRange(const char* label);
void popRange();

// Not zero if a profiler, PKA_TRACE or PKA_LAUNCH_BLOCKING may need to see launches. A launch tests only this word
// before it takes the fast path.
alignas(64) inline std::atomic<std::uint32_t> reasonsToWatchLaunches{0};

// Call for each new queue. A profiler may attach at any time, so this makes the next launch look for one, as pushRange
// also does. With `always`, all launches take the slow path from now on.
void watchNextLaunch(bool always);
// Looks for profilers if watchNextLaunch has asked for that. Called on a launch's slow path.
void lookForProfilersIfRequested();

}  // namespace pka
