// The stand-in libamdhip64: streams, events and graphs.
#include "drivers/hip/front.h"

using namespace pka::stand_in;

namespace {

// ROCm does not ask whether the event was recorded before the capture began.
void askAbout(hipEvent_t handle, bool wait) {
  const std::shared_ptr<Event> event = Handles<Event>::get(handle);
  if (event->record.stream != nullptr) refuseIfCaptured(*event->record.stream, kCapturedEvent);
  finish(*event, wait);
}

bool isStale(hipStream_t stream) {
  return reinterpret_cast<std::uintptr_t>(stream) > 2 && !Handles<Stream>::has(stream);
}

}  // namespace

extern "C" {

hipError_t hipDeviceGetStreamPriorityRange(int* lowest, int* highest) {
  return call(__func__, [&] { current().requireAlive(), *lowest = 1, *highest = -1; });
}

hipError_t hipStreamCreateWithPriority(hipStream_t* stream, unsigned flags, int /*priority*/) {
  return call(__func__, [&] { Handles<Stream>::add(stream, makeStream(current(), flags)); });
}

hipError_t hipStreamDestroy(hipStream_t stream) {
  return call(__func__, [&] { destroyStream(stream); }, CallKind::CleanUp);
}

int hipGetStreamDeviceId(hipStream_t stream) {
  int device = -1;
  enter(__func__, CallKind::ThreadState,  // it has no code to fail with
        [&] { require(!isStale(stream)), device = findStream(stream, &current())->context->device; });
  return device;
}

hipError_t hipStreamQuery(hipStream_t stream) {
  return call(__func__, [&] { finish(*streamOf(stream), false); });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
  return call(__func__, [&] { finish(*streamOf(stream), true); });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
  return call(__func__, [&] {
    require(flags == 0);
    const std::shared_ptr<Event> awaited = Handles<Event>::get(event);
    // ROCm refuses an event from before its stream's capture, but lets the capture go on.
    const Stream* origin = awaited->record.stream.get();
    require(origin == nullptr || origin->capture == nullptr || !awaited->capturedIn.expired(), kCaptureIsolation);
    waitForEvent(*streamOf(stream), *awaited);
  });
}

hipError_t hipStreamWaitValue32(hipStream_t stream, void* word, uint32_t value, unsigned flags, uint32_t mask) {
  return call(__func__, [&] {
    if (kRocm == 5) abortBecause("this release may wait on the wrong word");
    require(flags == hipStreamWaitValueGte && mask == UINT32_MAX);
    waitForValue(*streamOf(stream), word, value);
  });
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* data, unsigned flags) {
  return call(__func__, [&] {
    require(flags == 0);
    // ROCm 7 tells a callback nothing of a fault. Earlier releases would have aborted; here they go on, as CUDA does.
    addCallback(*streamOf(stream),
                [=](int status) { callback(stream, kRocm < 7 ? hipError_t(status) : hipSuccess, data); });
  });
}

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
  return call(__func__, [&] { Handles<Event>::add(event, makeEvent(current(), flags)); });
}

hipError_t hipEventDestroy(hipEvent_t event) {
  return call(__func__, [&] { destroyEvent(event); }, CallKind::CleanUp);
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  return call(__func__, [&] { recordEvent(*Handles<Event>::get(event), *streamOf(stream)); });
}

hipError_t hipEventQuery(hipEvent_t event) {
  return call(__func__, [&] { askAbout(event, false); });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  return call(__func__, [&] { askAbout(event, true); });
}

hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t end) {
  return call(__func__,
              [&] { *milliseconds = elapsedMilliseconds(*Handles<Event>::get(start), *Handles<Event>::get(end)); });
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
  const auto exchange = [&] { *mode = hipStreamCaptureMode(exchangeCaptureMode(CaptureMode(*mode))); };
  return call(__func__, exchange, CallKind::ThreadState);
}

hipError_t hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus* status) {
  return call(__func__, [&] {
    require(!isStale(stream), hipErrorContextIsDestroyed);
    *status = hipStreamCaptureStatus(captureStatus(*findStream(stream, &current())));
  });
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
  return call(__func__, [&] { beginCapture(*streamOf(stream), CaptureMode(mode)); });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* graph) {
  return call(__func__, [&] { Handles<Graph>::add(graph, endCapture(*streamOf(stream))); });
}

hipError_t hipGraphCreate(hipGraph_t* graph, unsigned flags) {
  return call(__func__, [&] { Handles<Graph>::add(graph, makeGraph(flags)); });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* exec, hipGraph_t graph, unsigned long long /*flags*/) {
  return call(__func__, [&] { Handles<GraphExec>::add(exec, instantiate(graph)); });
}

hipError_t hipGraphLaunch(hipGraphExec_t exec, hipStream_t stream) {
  return call(__func__, [&] { launchGraph(*Handles<GraphExec>::get(exec), *streamOf(stream)); });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t exec) {
  return call(__func__, [&] { destroyGraph<GraphExec>(exec); }, CallKind::CleanUp);
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
  return call(__func__, [&] { destroyGraph<Graph>(graph); }, CallKind::CleanUp);
}

}  // extern "C"
