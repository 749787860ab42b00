// Streams, events, and host functions in a stream.
#include <algorithm>

#include "api/entry.h"
#include "state/capture.h"

using namespace pka::cudart;

namespace {

// pka has one level above the normal one, and CUDA has none below it.
int highestPriority() { return currentDevice().has(PKA_DEVICE_SUPPORT_QUEUE_PRIORITIES) ? -1 : 0; }

cudaStream_t newStream(unsigned flags, int priority) {
  checkFlags(flags, cudaStreamNonBlocking);
  const auto kind = flags == cudaStreamNonBlocking ? Stream::Kind::NonBlocking : Stream::Kind::Blocking;
  return createStream(kind, std::clamp(priority, highestPriority(), 0));
}

cudaEvent_t newEvent(unsigned flags) {
  checkFlags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess);
  const bool isTimed = (flags & cudaEventDisableTiming) == 0;
  if (isTimed && (flags & cudaEventInterprocess) != 0)
    fail(cudaErrorInvalidValue, "cudaEventInterprocess needs cudaEventDisableTiming");
  return table<Event>().add(std::make_shared<Event>(currentDevice(), isTimed));
}

[[noreturn]] void refuseExternalEvent() {
  fail(cudaErrorNotSupported, "a graph cannot hold an external event; record it, or wait for it, around the launch");
}

void record(cudaEvent_t handle, cudaStream_t streamHandle, unsigned flags) {
  checkFlags(flags, cudaEventRecordExternal);
  const auto event = table<Event>().get(handle);
  const auto stream = streamOf(streamHandle);
  if (&event->device != &stream->device) {
    fail(cudaErrorInvalidResourceHandle, "the event is on device ", event->device.ordinal,
         ", but the stream is on device ", stream->device.ordinal);
  }
  if (flags != 0 && stream->isCapturing()) refuseExternalEvent();
  if (stream->isRecorded) return captureRecord(*event, *stream);
  stream->submit([&](pkaQueue_t queue) { check(pkaEventRecord(event->event.get(), queue)); });
  event->isCaptured.store(false, std::memory_order_relaxed);
}

pkaEvent_t eventToAskAbout(cudaEvent_t handle) {
  const auto event = table<Event>().get(handle);
  if (event->isCaptured) {
    fail(event->capture.expired() ? cudaErrorInvalidValue : cudaErrorCapturedEvent,
         "the event was last recorded in a capture, where it only orders the graph's nodes; record it again");
  }
  return event->event.get();
}

}  // namespace

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return get(__func__, stream, [] { return newStream(0, 0); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return get(__func__, stream, [&] { return newStream(flags, 0); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return get(__func__, stream, [&] { return newStream(flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return call(__func__, [&] {
    if (!isExiting()) table<Stream>().remove(stream);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call(__func__, [&] { streamOf(stream)->synchronize(); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return call(__func__, [&] { return streamOf(stream)->query(); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return call(__func__, [&] {
    checkFlags(flags, cudaEventWaitExternal);
    const auto awaited = table<Event>().get(event);
    const auto waiter = streamOf(stream);
    if (flags != 0 && waiter->isCapturing()) refuseExternalEvent();
    if (waiter->isRecorded || awaited->isCaptured) return captureWait(*awaited, *waiter);
    waiter->submit([&](pkaQueue_t queue) { check(pkaQueueWaitEvent(queue, awaited->event.get())); });
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return get(__func__, flags, [&] {
    return streamOf(stream)->kind == Stream::Kind::NonBlocking ? cudaStreamNonBlocking : cudaStreamDefault;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return get(__func__, priority, [&] { return streamOf(stream)->priority; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return get(__func__, device, [&] { return streamOf(stream)->device.ordinal; });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return get(__func__, id, [&] { return streamOf(stream)->id; });
}

// Each of these attributes is a hint about speed, which pka does not pass on.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue* value) {
  return call(__func__, [&] {
    streamOf(stream);
    required(value, "value");
    if (attribute != cudaStreamAttributeAccessPolicyWindow && attribute != cudaStreamAttributeSynchronizationPolicy) {
      fail(cudaErrorInvalidValue, attribute, " is not an attribute that a stream can be given");
    }
  });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call(__func__, [&] {
    if (greatest != nullptr) *greatest = highestPriority();
    if (least != nullptr) *least = 0;
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return call(__func__, [&] {
    checkFlags(flags, 0);
    callBack(required(callback, "callback"), stream, data, *streamOf(stream));
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return call(__func__, [&] { callOnHost(required(function, "function"), data, *streamOf(stream)); });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return get(__func__, event, [] { return newEvent(0); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return get(__func__, event, [&] { return newEvent(flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return call(__func__, [&] {
    if (!isExiting()) table<Event>().remove(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call(__func__, [&] { record(event, stream, 0); });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return call(__func__, [&] { record(event, stream, flags); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call(__func__, [&] { check(pkaEventSynchronize(eventToAskAbout(event))); });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return call(__func__, [&] { return checkReady(pkaEventQuery(eventToAskAbout(event))); });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return call(__func__, [&] {
    float& output = required(milliseconds, "milliseconds");
    double elapsed = 0;
    const pkaResult_t result =
        pkaEventGetElapsedTime(&elapsed, table<Event>().get(start)->event.get(), table<Event>().get(end)->event.get());
    // An event that was never recorded, or has no timing, or is on another device.
    if (result == PKA_ERROR_INVALID_VALUE || result == PKA_ERROR_INVALID_STATE)
      fail(cudaErrorInvalidResourceHandle, pkaGetLastErrorMessage());
    if (!checkReady(result)) return false;
    output = static_cast<float>(elapsed);
    return true;
  });
}
