#include "plugins/common/cuda_like/event.h"

#include <chrono>
#include <thread>
#include <utility>

#include "plugins/common/cuda_like/queue.h"
#include "plugins/common/cuda_like/table.h"

namespace pka::cuda_like {

using vendor::api;

Event::Event(Device& device, Kind kind) : device_(device), kind_(kind), owned_(true), shared_(false) {
  const DeviceScope scope(device.context());
  check(api.eventCreate(&native_, (kind == Kind::Timed ? 0 : vendor::kEventWithoutTiming) |
                                      (kind == Kind::Sleeping ? vendor::kEventBlockingSync : 0)));
}

Event::Event(Device& device, vendor::Event borrowed)
    : device_(device), native_(borrowed), owned_(false), shared_(true) {}

Event::~Event() {
  if (!owned_) return;
  const DeviceScope scope(device_.context(), std::nothrow);
  logIfFailed(api.eventDestroy(native_));
}

bool Event::streamIsCaptured() const {
  const vendor::Stream stream = sharedStream_.load(std::memory_order_relaxed);
  return stream != nullptr && !stale() && vendor::queryWouldEndCapture(stream);
}

vendor::Event Event::nativeForRecording(vendor::Stream sharedStream) {
  sharedStream_.store(sharedStream, std::memory_order_relaxed);
  if (stale()) {
    const std::lock_guard lock(staleMutex_);
    stale_.store(false, std::memory_order_release);
  }
  return native_;
}

vendor::Event Event::share() {
  const std::lock_guard lock(staleMutex_);
  if (stale()) {
    Event fresh(device_, kind_);
    std::swap(native_, fresh.native_);
    sharedStream_.store(nullptr, std::memory_order_relaxed);
    stale_.store(false, std::memory_order_release);
  }
  shared_ = true;
  return native_;
}

bool Event::recycle() {
  stale_.store(true, std::memory_order_relaxed);
  return !shared_;
}

std::unique_ptr<Event> EventPool::take(Device& device, Event::Kind kind) {
  {
    const std::lock_guard lock(mutex_);
    FreeList& freeList = freeListFor(kind);
    if (freeList.count > 0) return std::move(freeList.events[--freeList.count]);
  }
  return std::make_unique<Event>(device, kind);
}

void EventPool::giveBack(std::unique_ptr<Event> event) noexcept {
  if (!event->recycle()) return;
  const std::lock_guard lock(mutex_);
  FreeList& freeList = freeListFor(event->kind());
  if (freeList.count < freeList.events.size()) freeList.events[freeList.count++] = std::move(event);
}

void EventPool::clear() noexcept {
  for (FreeList& freeList : freeLists_) {
    FreeList removed;  // destroyed after the lock is released
    const std::lock_guard lock(mutex_);
    std::swap(removed, freeList);
  }
}

namespace {

void createEvent(pkaPluginEvent_t* event, pkaPluginDevice_t handle, std::uint32_t flags) {
  auto& device = as<Device>(handle);
  const Event::Kind kind = (flags & PKA_EVENT_NO_TIMING) == 0       ? Event::Kind::Timed
                           : (flags & PKA_PLUGIN_EVENT_SLEEPS) == 0 ? Event::Kind::Untimed
                                                                    : Event::Kind::Sleeping;
  *event = toHandle(device.events().take(device, kind));
}

void borrowEvent(pkaPluginEvent_t* event, pkaPluginDevice_t device, void* nativeEvent) {
  *event = toHandle(std::make_unique<Event>(as<Device>(device), static_cast<vendor::Event>(nativeEvent)));
}

void getNativeEvent(void** nativeEvent, pkaPluginEvent_t event) { *nativeEvent = as<Event>(event).share(); }

void record(pkaPluginEvent_t event, pkaPluginQueue_t handle) {
  auto& queue = as<Queue>(handle);
  const vendor::Event native = as<Event>(event).nativeForRecording(queue.isShared() ? queue.stream() : nullptr);
  check(queue.call(CallKind::Record, [&](vendor::Stream on) { return api.eventRecord(native, on); }));
}

template <typename Call>
vendor::Outcome callOnEvent(const Event& event, const Call& call) {
  if (event.stale()) return {};
  const RelaxedCapture relaxed;
  return event.device().call(CallKind::EventStatus, [&] { return call(event.native()); });
}

// The time from an event to itself is known once the event is complete, and asking for it disturbs no capture.
vendor::Outcome queryDuringCapture(const Event& event) {
  float elapsed = 0;
  const vendor::Outcome outcome =
      callOnEvent(event, [&](vendor::Event native) { return api.eventGetElapsedTime(&elapsed, native, native); });
  if (outcome.status == vendor::kInvalidHandle) {
    vendor::forgetLastError();
    refuseToBreakCapture("asking about an imported event without timing");
  }
  return outcome;
}

pkaResult_t queryEvent(pkaPluginEvent_t handle) {
  const auto& event = as<Event>(handle);
  return readiness(event.streamIsCaptured() ? queryDuringCapture(event) : callOnEvent(event, api.eventQuery));
}

void synchronizeEvent(pkaPluginEvent_t handle) {
  const auto& event = as<Event>(handle);
  for (; event.streamIsCaptured(); std::this_thread::sleep_for(std::chrono::microseconds(100))) {
    if (readiness(queryDuringCapture(event)) == PKA_SUCCESS) return;
  }
  check(callOnEvent(event, api.eventSynchronize));
}

pkaResult_t enqueueWait(pkaPluginQueue_t queue, pkaPluginEvent_t handle) {
  const auto& event = as<Event>(handle);
  if (event.stale()) return PKA_SUCCESS;
  const vendor::Outcome outcome = as<Queue>(queue).call(
      CallKind::WaitEvent, [&](vendor::Stream on) { return api.streamWaitEvent(on, event.native(), 0); });
  if (outcome.status == vendor::kCaptureIsolation && event.streamIsCaptured()) {
    vendor::forgetLastError();
    return PKA_ERROR_NOT_SUPPORTED;  // so that libpka waits on the host
  }
  check(outcome);
  return PKA_SUCCESS;
}

void getElapsedTime(double* milliseconds, pkaPluginEvent_t start, pkaPluginEvent_t end) {
  const auto& first = as<Event>(start);
  const auto& last = as<Event>(end);
  if (first.stale() || last.stale()) fail(PKA_ERROR_INVALID_STATE, "an event that was never recorded has no time");
  const DeviceScope scope(first.device().context());
  float elapsed = 0;
  const vendor::Outcome outcome = api.eventGetElapsedTime(&elapsed, first.native(), last.native());
  if (outcome.status == vendor::kInvalidHandle) {
    raiseAs(PKA_ERROR_INVALID_STATE, outcome, "both events must have been created with timing, and recorded");
  }
  check(outcome);
  *milliseconds = elapsed;
}

void giveBack(pkaPluginEvent_t handle) noexcept {
  auto& event = as<Event>(handle);
  event.device().events().giveBack(std::unique_ptr<Event>(&event));
}

}  // namespace

void addEventFunctions(pkaPluginApi_t& table) {
  table.eventCreate = guarded<createEvent>;
  table.eventImport = guarded<borrowEvent>;
  table.eventGetNative = guarded<getNativeEvent>;
  table.eventRecord = guarded<record>;
  table.queueWaitEvent = guarded<enqueueWait>;
  table.eventQuery = guarded<queryEvent>;
  table.eventSynchronize = guarded<synchronizeEvent>;
  table.eventGetElapsedTime = guarded<getElapsedTime>;
  table.eventDestroy = giveBack;
}

}  // namespace pka::cuda_like
