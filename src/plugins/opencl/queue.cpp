#include "plugins/opencl/queue.h"

#include <chrono>
#include <thread>

#include "plugins/common/marker_timeout.h"
#include "plugins/opencl/event.h"

namespace pka::opencl {
namespace {

Owned<cl_command_queue> makeQueue(const Device& device, std::int32_t priority) {
  std::array<cl_queue_properties, 5> properties{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE};
  if (priority != 0 && device.adapter().has(PKA_FEATURE_QUEUE_PRIORITIES)) {
    properties[2] = CL_QUEUE_PRIORITY_KHR;
    properties[3] = priority > 0 ? CL_QUEUE_PRIORITY_HIGH_KHR : CL_QUEUE_PRIORITY_LOW_KHR;
  }
  return create("clCreateCommandQueueWithProperties", api.clCreateCommandQueueWithProperties, device.context(),
                device.id(), properties.data());
}

Owned<cl_event> flushedMarker(cl_command_queue queue) {
  auto marker = enqueue("clEnqueueMarkerWithWaitList", api.clEnqueueMarkerWithWaitList, queue);
  check(api.clFlush(queue), "clFlush");
  return marker;
}

bool finishesSoon(cl_event marker) {
  const auto deadline = std::chrono::steady_clock::now() + plugin::kMarkerTimeout;
  while (!hasFinished(marker)) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(10));
  }
  return true;
}

}  // namespace

Queue::Queue(Device& device, std::int32_t priority) : device_(device), queue_(makeQueue(device, priority)) {}

Queue::Queue(Device& device, void* nativeQueue) : device_(device), shared_(true) {
  auto* const queue = static_cast<cl_command_queue>(nativeQueue);
  if (query<cl_context>(api.clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) != device.context() ||
      query<cl_device_id>(api.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE) != device.id()) {
    fail(PKA_ERROR_INVALID_VALUE,
         "the cl_command_queue is of another context or device; give those to pkaDeviceImport first");
  }
  const auto properties = query<cl_command_queue_properties>(api.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
    fail(PKA_ERROR_INVALID_VALUE, "the cl_command_queue runs out of order, and pka's queues run in order");
  }
  profiled_ = (properties & CL_QUEUE_PROFILING_ENABLE) != 0;
  check(api.clRetainCommandQueue(queue), "clRetainCommandQueue");
  queue_.reset(queue);
}

void* Queue::exportNative() {
  shared_ = true;
  device_.memory().noteSharedContext();
  return handle();
}

void Queue::start(Owned<cl_event> command) {
  const cl_int flushed = api.clFlush(handle());
  {
    const std::lock_guard lock(mutex_);
    latest_.swap(command);
  }
  check(flushed, "clFlush");
}

Owned<cl_event> Queue::latest() {
  const std::lock_guard lock(mutex_);
  return latest_ ? retain(latest_.get()) : nullptr;
}

bool Queue::finished() {
  if (const auto own = latest(); own && !hasFinished(own.get())) return false;
  if (!shared_) return true;

  // Only a new marker covers other libraries' work. While an earlier one is pending, the answer is known at once.
  {
    const std::lock_guard lock(mutex_);
    if (probe_ && !hasFinished(probe_.get())) return false;
  }
  auto marker = flushedMarker(handle());
  if (finishesSoon(marker.get())) return true;
  const std::lock_guard lock(mutex_);
  probe_.swap(marker);
  return false;
}

// clFinish would also wait for what other threads enqueue meanwhile, and need not report a failed command.
void Queue::synchronize() {
  if (const auto last = shared_ ? flushedMarker(handle()) : latest()) waitUntilFinished(last.get());
}

void Queue::waitFor(const Event& event) { waitFor(event.handle()); }

void Queue::waitFor(cl_event event) {
  cl_event barrier = nullptr;
  check(api.clEnqueueBarrierWithWaitList(handle(), 1, &event, &barrier), "clEnqueueBarrierWithWaitList");
  start(Owned<cl_event>(barrier));
}

Owned<cl_event> Queue::mark(bool timed) {
  auto marker = enqueue("clEnqueueMarkerWithWaitList", api.clEnqueueMarkerWithWaitList, handle());
  start(retain(marker.get()));
  if (!timed || profiled_) return marker;

  // Later work waits for the reading of the clock, which would otherwise come late on a busy device.
  auto reading = markOnClockQueue(marker.get());
  waitFor(reading.get());
  return reading;
}

Owned<cl_event> Queue::markOnClockQueue(cl_event after) {
  if (!clockQueue_) clockQueue_ = makeQueue(device_, 0);
  cl_event marker = nullptr;
  check(api.clEnqueueMarkerWithWaitList(clockQueue_.get(), 1, &after, &marker), "clEnqueueMarkerWithWaitList");
  Owned<cl_event> owner(marker);
  check(api.clFlush(clockQueue_.get()), "clFlush");
  return owner;
}

}  // namespace pka::opencl
