// Runs all blocks of a cooperative launch at the same time, so that they may wait for each other.
#pragma once

#include "plugins/host/pool.h"

namespace pka::host {

// Waits until each other block has called it too, or has ended. Returns false once a block has failed.
using WaitForGrid = std::function<bool()>;

// Makes sure that runAllAtOnce can run so many blocks. Throws PKA_ERROR_OUT_OF_MEMORY.
void reserveThreads(std::uint64_t count);

// Calls `work` on `count` threads, each with a range of one. The calling thread is one of them. If `work` throws, the
// first exception is thrown again here. Calls run one after another.
void runAllAtOnce(std::uint64_t count, const std::function<void(Ranges&, const WaitForGrid&)>& work);

}  // namespace pka::host
