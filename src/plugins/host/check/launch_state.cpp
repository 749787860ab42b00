#include "plugins/host/check/launch_state.h"

#include "plugins/host/check/checks.h"

namespace pka::host::check {
namespace {

constexpr std::chrono::milliseconds kLongestSuspicion{500};

}  // namespace

void LaunchState::suspect(const std::string& finding) {
  const std::lock_guard lock(mutex_);
  if (isSuspicious()) return;
  suspicion_ = finding;
  suspectedAt_ = std::chrono::steady_clock::now();
  isSuspicious_ = true;
}

bool LaunchState::hasWaitedLongEnough() const {
  return isSuspicious() && (!checks().races || std::chrono::steady_clock::now() - suspectedAt_ > kLongestSuspicion);
}

std::string LaunchState::suspicion() const { return isSuspicious() ? suspicion_ : ""; }

void LaunchState::stop(const std::string& reason, bool isRace) {
  const std::lock_guard lock(mutex_);
  if (!isStopped_.exchange(true)) reason_ = isSuspicious() && !isRace ? suspicion_ : reason;
}

void LaunchState::throwIfStopped() const {
  const std::lock_guard lock(mutex_);
  if (isStopped()) throw Finding(reason_);
}

}  // namespace pka::host::check
