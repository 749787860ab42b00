#include "core/queue/timeline.h"

#include <algorithm>
#include <thread>

#include "core/base/log.h"
#include "core/queue/batch/batcher.h"

namespace pka {
namespace {

constexpr std::uint64_t kEverything = UINT64_MAX;
constexpr std::uintptr_t kPerThreadStream = 2;
constexpr std::size_t kMarkersBeforeSweep = 16;

std::uint64_t nextIdentity() {
  static std::atomic<std::uint64_t> next{std::uint64_t{1} << 63};  // above any native handle
  return next++;
}

// Waits by polling, because the driver's own waits may return too early on a lost device.
template <typename Condition>
void sleepUntil(const Condition& condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace

// The drivers without host calls, OpenCL and Level Zero, are also the ones that accept unlimited amounts of work.
std::uint8_t Timeline::traitsOfQueuesOn(const Device& device) {
  return device.api().queueHostCall == nullptr ? kNeedsBackPressure : 0;
}

Timeline::Timeline(Device& device, std::int32_t priority)
    : device_(device), traits_(traitsOfQueuesOn(device)), identity_(nextIdentity()) {
  device.check(device.api().queueCreate(&native_, device.native(), priority));
}

Timeline::Timeline(Device& device, void* nativeQueue)
    : device_(device),
      traits_(traitsOfQueuesOn(device) | kForeign),
      imported_(true),
      perThread_(reinterpret_cast<std::uintptr_t>(nativeQueue) == kPerThreadStream),
      identity_(reinterpret_cast<std::uintptr_t>(nativeQueue)) {
  device.requireInterop();
  device.check(device.api().queueImport(&native_, device.native(), nativeQueue));
}

void* Timeline::exportNative() {
  device_->requireInterop();
  void* nativeQueue = nullptr;
  device_->check(device_->api().queueGetNative(&nativeQueue, native()));
  traits_ &= static_cast<std::uint8_t>(~kBatched);
  if ((traits_.fetch_or(kForeign) & kForeign) == 0) lastUncaptured_ = submissions_->issued() - 1;
  return nativeQueue;
}

bool Timeline::capturedByOthers() const {
  std::uint32_t capturing = 0;
  if (foreign() && device_->api().queueIsCapturing != nullptr) {
    device_->check(device_->api().queueIsCapturing(&capturing, native_));
  }
  return capturing != 0;
}

bool Timeline::beginForeignSubmission() {
  if (closed()) fail(PKA_ERROR_INVALID_HANDLE, "the queue has been destroyed");
  if (capturedByOthers()) return true;
  lastUncaptured_.store(submissions_->issued(), std::memory_order_relaxed);
  return false;
}

void Timeline::endForeignSubmission() noexcept {
  if (!perThread_) return;
  if (!attempt("marking the per-thread stream", [&] { addMarker(submissions_->issued()); })) {
    device_->api().queueSynchronize(native_);
  }
}

bool Timeline::mayHold() const {
  return !foreign() && (device_->api().queueHostCall == nullptr || device_->has(PKA_FEATURE_SHARED_HARDWARE_QUEUES));
}

void Timeline::addBarrier(std::shared_ptr<Backlog::Barrier> barrier) {
  flushBatch();
  backlog_->add(std::move(barrier));
  traits_ |= kHolding;
}

void Timeline::stopHoldingUnlessBarred() {
  if (holding() && backlog_->emptyUnlessBarred()) traits_ &= static_cast<std::uint8_t>(~kHolding);
}

std::shared_ptr<Fence> Timeline::record(std::uint32_t flags) {
  return backlog_->empty() ? recordFence(*device_, native(), flags) : Fence::recordAfter(backlog_, *device_, flags);
}

void Timeline::startBatching() {
  batcher_ = std::make_shared<Batcher>(*device_, native_, deferredError_);
  traits_ |= kBatched;
}

void Timeline::flushBatch() const noexcept {
  if (batcher_) batcher_->flush();
}

// Submits any batched launches first, unless that would mean waiting for another thread.
bool Timeline::driverHasAllWork() const noexcept { return backlog_->empty() && (!batcher_ || batcher_->tryFlush()); }

void Timeline::forgetLaunches() {
  for (RecentLaunch& launch : recentLaunches_) launch.name.store(nullptr, std::memory_order_relaxed);
}

void Timeline::listUnfinishedLaunches(std::vector<std::string>& names) const {
  for (const RecentLaunch& launch : recentLaunches_) {
    const char* name = launch.name.load(std::memory_order_relaxed);
    if (name == nullptr || reached(launch.ticket.load(std::memory_order_relaxed))) continue;
    if (std::ranges::find(names, name) == names.end()) names.emplace_back(name);
  }
}

std::uint64_t Timeline::latestTicket() const {
  // Other libraries' work takes no ticket. So for a foreign queue return the next ticket: waiting for it records a
  // marker after their work.
  return submissions_->issued() + (foreign() && !perThread_ ? 1 : 0);
}

void Timeline::advanceTo(std::uint64_t ticket) {
  std::uint64_t known = completed_.load(std::memory_order_relaxed);
  while (known < ticket && !completed_.compare_exchange_weak(known, ticket)) {
  }
}

void Timeline::markEnding() {
#if defined(__SANITIZE_THREAD__)
  device_->api().queueQuery(native_);  // ThreadSanitizer sees the order of a driver's calls, but no kernel's stores
#endif
  device_->checkFinished(PKA_SUCCESS);
  advanceTo(submissions_->issued() - 1);
  endingTicket_.store(submissions_->issued(), std::memory_order_relaxed);
}

// Needs the submission lock. Returns false if another library is capturing the queue, since an event recorded during a
// capture says nothing about what has run.
bool Timeline::addMarker(std::uint64_t ticket) {
  if (capturedByOthers()) return false;
  std::shared_ptr<Fence> fence = record();
  if (capturedByOthers()) return false;
  bool crowded = false;
  {
    const std::lock_guard lock(markerMutex_);
    markers_.push_back({ticket, std::move(fence)});
    crowded = markers_.size() > kMarkersBeforeSweep;
  }
  if (crowded) dropFinishedMarkers();
  return true;
}

bool Timeline::hasMarkerFor(std::uint64_t ticket) {
  const std::lock_guard lock(markerMutex_);
  return reached(ticket) || (!markers_.empty() && markers_.back().ticket >= ticket);
}

void Timeline::dropFinishedMarkers() {
  const std::lock_guard lock(markerMutex_);
  while (!markers_.empty() && (reached(markers_.front().ticket) || markers_.front().fence->done())) {
    advanceTo(markers_.front().ticket);
    markers_.pop_front();
  }
}

bool Timeline::driverIsBusy() const noexcept {
  return !driverHasAllWork() || device_->api().queueQuery(native_) == PKA_NOT_READY;
}

// For a lost device, which takes no more work. Any answer but "not ready" means that the driver has stopped.
void Timeline::advanceIfStopped() noexcept {
  const std::unique_lock lock(*submissions_, std::try_to_lock);
  if (!lock || *hostCalls_ != 0) return;
  if (!closed()) {
    if (!driverIsBusy()) advanceTo(submissions_->issued());
    return;
  }
  const std::lock_guard markerLock(markerMutex_);
  const auto isPending = [](const Marker& marker) { return marker.fence->pending(); };
  if (std::ranges::none_of(markers_, isPending)) advanceTo(kEverything);
}

bool Timeline::poll(std::uint64_t ticket) noexcept {
  if (reached(ticket)) return true;
  attempt("polling a queue", [&] {
    if (device_->lost()) return;
    dropFinishedMarkers();
    if (hasMarkerFor(ticket)) return;
    const std::unique_lock lock(*submissions_, std::try_to_lock);
    if (!lock || closed()) return;
    if (!foreign() && driverHasAllWork() && device_->checkReady(device_->api().queueQuery(native_))) {
      return advanceTo(submissions_->issued());
    }
    addMarker(submissions_->issued());
  });
  if (device_->lost()) advanceIfStopped();
  return reached(ticket);
}

void Timeline::waitForMarkers(std::uint64_t ticket) {
  for (;;) {
    dropFinishedMarkers();
    Marker oldest{};
    {
      const std::lock_guard lock(markerMutex_);
      if (reached(ticket) || markers_.empty()) return;
      oldest = markers_.front();
    }
    oldest.fence->wait();
    advanceTo(oldest.ticket);
  }
}

bool Timeline::wait(std::uint64_t ticket) {
  if (reached(ticket)) return true;
  try {
    device_->throwIfLost();
    if (!hasMarkerFor(ticket)) {
      const std::lock_guard lock(*submissions_);
      if (!closed() && !addMarker(submissions_->issued())) return false;
    }
    waitForMarkers(ticket);
    if (!reached(ticket)) {
      // The queue was destroyed during another library's capture, so no marker covers the work from before the capture.
      device_->checkFinished(device_->api().deviceSynchronize(device_->native()));
      advanceTo(kEverything);
    }
  } catch (const Error&) {
    if (!device_->lost()) throw;
    sleepUntil([&] { return poll(ticket); });
  }
  return true;
}

bool Timeline::query() {
  device_->throwIfLost();
  const std::uint64_t ticket = submissions_->returned();
  if (ticket == endingTicket_.load(std::memory_order_relaxed) && !foreign()) return true;
  if (!driverHasAllWork() || !device_->checkReady(device_->api().queueQuery(native_))) return false;
  if (!perThread_) advanceTo(ticket);
  return true;
}

void Timeline::synchronize() {
  const std::uint64_t ticket = submissions_->returned();
  flushBatch();
  backlog_->waitUntilSubmitted(backlog_->end());
  try {
    device_->throwIfLost();
    device_->checkFinished(device_->api().queueSynchronize(native_));
  } catch (const std::exception&) {
    // A copy may still be using the caller's memory, so even a failed blocking call must wait for it to end.
    device_->api().queueSynchronize(native_);
    if (device_->lost()) sleepUntil([&] { return *hostCalls_ == 0; });
    throw;
  }
  if (!perThread_) advanceTo(ticket);
}

void Timeline::synchronizeAfterFailure() noexcept {
  flushBatch();
  backlog_->waitUntilSubmitted(backlog_->end());
  device_->api().queueSynchronize(native_);
}

Timeline::HostCallToken Timeline::trackHostCall() {
  ++*hostCalls_;
  return {nullptr, [count = hostCalls_](void*) { --*count; }};
}

void Timeline::close() noexcept {
  const std::lock_guard lock(*submissions_);
  if (closed_) return;
  flushBatch();
  bool finished = (!foreign() && reached(submissions_->issued() - 1)) || (device_->lost() && !driverIsBusy());
  const auto markTheEnd = [&] { finished = !addMarker(kEverything) && !hasUnfinishedOwnWork(); };
  if (!finished && !attempt("marking the end of a queue", markTheEnd)) {
    synchronizeAfterFailure();
    finished = true;
  }
  // On a lost device `poll` advances instead, once the queue's host calls have returned.
  if (finished && !device_->lost()) advanceTo(kEverything);
  closed_ = true;
}

void Timeline::releaseNative() noexcept {
  if (batcher_) batcher_->release();
  if (native_ != nullptr) device_->api().queueDestroy(std::exchange(native_, nullptr));
  if (reached(kEverything)) {
    const std::lock_guard lock(markerMutex_);
    markers_.clear();
  }
}

void PendingWork::add(const std::shared_ptr<Timeline>& timeline) {
  const auto known = std::ranges::find(points_, timeline, &Point::timeline);
  if (known == points_.end()) return append(timeline);
  known->ticket = timeline->latestTicket();
}

void PendingWork::append(const std::shared_ptr<Timeline>& timeline) {
  const std::uint64_t ticket = timeline->latestTicket();
  if (!timeline->reached(ticket)) points_.push_back({timeline, ticket});
}

void PendingWork::replaceWith(const std::shared_ptr<Timeline>& timeline) {
  std::erase_if(points_, [&](const Point& point) { return point.timeline != timeline; });
  add(timeline);
}

bool PendingWork::precedes(const Timeline* queue) const {
  return std::ranges::all_of(points_, [&](const Point& point) {
    return point.timeline.get() == queue || point.timeline->reached(point.ticket);
  });
}

bool PendingWork::poll() noexcept {
  std::erase_if(points_, [](const Point& point) { return point.timeline->poll(point.ticket); });
  return points_.empty();
}

bool PendingWork::wait() const {
  return std::ranges::all_of(points_, [](const Point& point) { return point.timeline->wait(point.ticket); });
}

}  // namespace pka
