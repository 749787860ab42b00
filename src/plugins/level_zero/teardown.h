// Detects process exit. The loader, its layers and the driver then tear themselves down, while host functions may still
// be returning and calling into them.
#pragma once

#include <mutex>

namespace pka::level_zero {

// Registers an exit handler. Call it after the loader and the drivers have started: exit handlers run in reverse order,
// so this one then runs before theirs.
void watchForTeardown();

// Becomes false just before the teardown. From then on the driver's objects need not be released.
bool driverIsAlive() noexcept;
// Throws PKA_ERROR_DEVICE_LOST if the process is exiting. CUDA's driver reports that case by itself.
void requireLiveDriver();

// Keeps the teardown from starting during a short call. If it has already started, the returned lock is not held.
std::unique_lock<std::mutex> holdOffTeardown() noexcept;

}  // namespace pka::level_zero
