#include "plugins/level_zero/event.h"

#include <cmath>

namespace pka::level_zero {

bool hasFinished(Device& device, ze_event_handle_t event) {
  if (!isReady(api.zeEventQueryStatus(event), "zeEventQueryStatus")) return false;
  device.output().flush();
  return true;
}

void waitUntilFinished(Device& device, ze_event_handle_t event) {
  requireLiveDriver();  // during exit a gate can no longer open, and the wait would never end
  PKA_ZE(zeEventHostSynchronize, event, UINT64_MAX);
  device.output().flush();
}

// The imported event may be one of pka's own. If so, hold a reference to its signal, so that it outlasts the waits for
// it.
Event::Event(Device& device, void* nativeEvent)
    : device_(device), handle_(static_cast<ze_event_handle_t>(nativeEvent)), signal_(device.signals().find(handle_)) {}

void Event::record(Queue& queue) {
  signal_ = queue.mark(timed_);
  handle_ = signal_->event();
  recordedAt_ = std::chrono::steady_clock::now();
}

double Event::nanosecondsSince(const Event& start) const {
  if (!timed_ || !start.timed_) {
    fail(PKA_ERROR_NOT_SUPPORTED, "an imported Level Zero event has no time; record one of pka's own after it");
  }
  // The device's counter wraps, on some GPUs every few minutes. Of the differences that the two readings allow, take
  // the one nearest to the time that passed on the host between the two records.
  const Adapter& adapter = device_.adapter();
  const double hostNanoseconds = std::chrono::duration<double, std::nano>(recordedAt_ - start.recordedAt_).count();
  const std::int64_t expected = std::llround(hostNanoseconds / adapter.nanosecondsPerTick);
  const std::uint64_t deviation =
      *signal_->timestamp() - *start.signal_->timestamp() - static_cast<std::uint64_t>(expected);
  const std::uint32_t unusedBits = 64 - adapter.timestampBits;
  const std::int64_t ticks = expected + (static_cast<std::int64_t>(deviation << unusedBits) >> unusedBits);
  return static_cast<double>(ticks) * adapter.nanosecondsPerTick;
}

Gate::Gate(Queue& queue) : device_(queue.device()), opener_{device_.gateSignals()}, reached_(queue.mark(false)) {
  queue.waitFor(opener_.signal->event(), opener_.signal);
}

}  // namespace pka::level_zero
