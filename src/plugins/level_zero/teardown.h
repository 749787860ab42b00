// At exit the loader, its layers and the driver tear themselves down, while host functions may still be returning.
#pragma once

#include <mutex>

namespace pka::level_zero {

// Call once they have all started: exit handlers run in reverse.
void watchForTeardown();

// False from just before the teardown. The driver's objects then need no release.
bool driverIsAlive() noexcept;
// Throws PKA_ERROR_DEVICE_LOST, as CUDA's driver does by itself.
void requireLiveDriver();

// Keeps the teardown from starting during a short call. Empty if it has.
std::unique_lock<std::mutex> holdOffTeardown() noexcept;

}  // namespace pka::level_zero
