#include "plugins/level_zero/teardown.h"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "plugins/level_zero/api.h"

namespace pka::level_zero {
namespace {
constinit std::mutex shortCalls;
std::atomic<bool> exiting = false;
pid_t watcher = 0;
}  // namespace

void watchForTeardown() {
  watcher = getpid();
  std::atexit([] {
    if (getpid() != watcher) return;  // in a forked child, the thread that held the lock no longer exists
    const std::lock_guard lock(shortCalls);
    exiting = true;
  });
}

bool driverIsAlive() noexcept {
  return !exiting && (api.zelCheckIsLoaderInTearDown == nullptr || !api.zelCheckIsLoaderInTearDown());
}

void requireLiveDriver() {
  if (exiting) fail(PKA_ERROR_DEVICE_LOST, "the process is exiting, and the driver has shut down");
}

std::unique_lock<std::mutex> holdOffTeardown() noexcept {
  std::unique_lock lock(shortCalls);
  if (exiting) lock.unlock();
  return lock;
}

}  // namespace pka::level_zero
