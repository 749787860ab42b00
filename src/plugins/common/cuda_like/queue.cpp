#include "plugins/common/cuda_like/queue.h"

#include "plugins/common/cuda_like/table.h"

namespace pka::cuda_like {

using vendor::api;
using vendor::Stream;

Queue::Queue(Device& device, Priority priority)
    : device_(device), owned_(true), alwaysNeedsContext_(false), shared_(false) {
  const DeviceScope scope(device.context());
  int level = 0;
  if (priority != Priority::Normal) {
    int lowest = 0;
    int highest = 0;
    check(api.getStreamPriorityRange(&lowest, &highest));
    level = priority == Priority::High ? highest : lowest;
  }
  check(api.streamCreate(&stream_, vendor::kStreamNonBlocking, level));
}

Queue::Queue(Device& device, Stream borrowed)
    : device_(device),
      stream_(borrowed),
      owned_(false),
      alwaysNeedsContext_(true),
      shared_(true),
      importer_(std::this_thread::get_id()) {}

Queue::~Queue() {
  if (!owned_) return;
  const DeviceScope scope(device_.context(), std::nothrow);
  logIfFailed(api.streamDestroy(stream_));
}

Stream Queue::stream() const {
  // On another thread, the per-thread handle would mean that thread's own stream. Use the legacy stream there, which is
  // ordered with all per-thread streams.
  constexpr std::uintptr_t kPerThreadStream = 2;
  const bool elsewhere =
      reinterpret_cast<std::uintptr_t>(stream_) == kPerThreadStream && std::this_thread::get_id() != importer_;
  return elsewhere ? Stream{} : stream_;
}

Stream Queue::share() {
  shared_.store(true, std::memory_order_relaxed);
  return stream_;
}

bool Queue::isCapturing() {
  if (!isShared()) return false;
  vendor::CaptureStatus status{};
  const auto outcome = call(CallKind::CaptureStatus, [&](Stream on) { return api.streamIsCapturing(on, &status); });
  // The legacy stream answers with an error while a blocking stream is captured.
  return failedWith(vendor::kCaptureImplicit, outcome) || status != vendor::kNotCapturing;
}

namespace {

void createQueue(pkaPluginQueue_t* queue, pkaPluginDevice_t device, std::int32_t priority) {
  *queue = toHandle(std::make_unique<Queue>(as<Device>(device), static_cast<Queue::Priority>(priority)));
}

void borrowQueue(pkaPluginQueue_t* queue, pkaPluginDevice_t handle, void* nativeQueue) {
  auto& device = as<Device>(handle);
  *queue = toHandle(std::make_unique<Queue>(device, vendor::importStream(nativeQueue, device.context())));
}

void getNativeQueue(void** nativeQueue, pkaPluginQueue_t queue) { *nativeQueue = as<Queue>(queue).share(); }

void isCapturing(std::uint32_t* capturing, pkaPluginQueue_t queue) {
  *capturing = as<Queue>(queue).isCapturing() ? 1 : 0;
}

pkaResult_t queryQueue(pkaPluginQueue_t handle) {
  auto& queue = as<Queue>(handle);
  queue.refuseDuringCapture("querying the queue");
  const RelaxedCapture relaxed;
  return readiness(queue.call(CallKind::StreamStatus, api.streamQuery));
}

void synchronizeQueue(pkaPluginQueue_t handle) {
  auto& queue = as<Queue>(handle);
  queue.refuseDuringCapture("waiting for the queue");
  const RelaxedCapture relaxed;
  check(queue.call(CallKind::StreamStatus, api.streamSynchronize));
}

}  // namespace

void addQueueFunctions(pkaPluginApi_t& table) {
  table.queueCreate = guarded<createQueue>;
  table.queueImport = guarded<borrowQueue>;
  table.queueGetNative = guarded<getNativeQueue>;
  table.queueIsCapturing = guarded<isCapturing>;
  table.queueQuery = guarded<queryQueue>;
  table.queueSynchronize = guarded<synchronizeQueue>;
  table.queueDestroy = destroy<Queue>;
}

}  // namespace pka::cuda_like
