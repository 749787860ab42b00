// The stand-in libcuda: streams, events and capture.
#include <utility>

#include "drivers/cuda/front.h"

// CUDA 13's header gives this name to a newer function.
#undef cuEventElapsedTime

using namespace pka::stand_in;

namespace {

std::shared_ptr<Event> eventOf(CUevent handle) {
  std::shared_ptr<Event> event = Handles<Event>::get(handle);
  requireContextOf(event->context);
  return event;
}

}  // namespace

extern "C" {

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return call(__func__, [&] { Handles<Stream>::add(stream, makeStream(current(), flags)); });
}

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int /*priority*/) {
  return call(__func__, [&] { Handles<Stream>::add(stream, makeStream(current(), flags)); });
}

CUresult cuStreamDestroy(CUstream stream) {
  return call(__func__, [&] { streamOf(stream), destroyStream(stream); }, CallKind::CleanUp);
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext* context) {
  return call(__func__, [&] { *context = reinterpret_cast<CUcontext>(findStream(stream, currentOrNull())->context); });
}

CUresult cuStreamQuery(CUstream stream) {
  return call(__func__, [&] { finish(*streamOf(stream), false); });
}

CUresult cuStreamSynchronize(CUstream stream) {
  return call(__func__, [&] { finish(*streamOf(stream), true); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
  return call(__func__, [&] { require(flags == 0), waitForEvent(*streamOf(stream), *Handles<Event>::get(event)); });
}

CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr word, cuuint32_t value, unsigned flags) {
  return call(__func__, [&] {
    require(flags == CU_STREAM_WAIT_VALUE_GEQ);
    waitForValue(*streamOf(stream), pointerTo(word), value);
  });
}

CUresult cuStreamAddCallback(CUstream stream, CUstreamCallback callback, void* data, unsigned flags) {
  return call(__func__, [&] {
    require(flags == 0);
    addCallback(*streamOf(stream), [=](int status) { callback(stream, static_cast<CUresult>(status), data); });
  });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return call(__func__, [&] { Handles<Event>::add(event, makeEvent(current(), flags)); });
}

CUresult cuEventDestroy(CUevent event) {
  return call(__func__, [&] { eventOf(event), destroyEvent(event); }, CallKind::CleanUp);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return call(__func__, [&] { recordEvent(*eventOf(event), *streamOf(stream)); });
}

CUresult cuEventQuery(CUevent event) {
  return call(__func__, [&] { finish(*eventOf(event), false); });
}

CUresult cuEventSynchronize(CUevent event) {
  return call(__func__, [&] { finish(*eventOf(event), true); });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return call(__func__, [&] { *milliseconds = elapsedMilliseconds(*eventOf(start), *eventOf(end)); });
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  const auto exchange = [&] { *mode = CUstreamCaptureMode(exchangeCaptureMode(CaptureMode(*mode))); };
  return call(__func__, exchange, CallKind::ThreadState);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return call(__func__, [&] { *status = CUstreamCaptureStatus(captureStatus(*streamOf(stream))); });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  return call(__func__, [&] { beginCapture(*streamOf(stream), CaptureMode(mode)); });
}

// A capture that fails to end is over all the same, and leaves no graph.
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  *graph = nullptr;
  const CUresult result =
      call(__func__, [&] { Handles<Graph>::add(graph, endCapture(*streamOf(stream))); }, CallKind::CleanUp);
  if (result != CUDA_SUCCESS && *graph != nullptr) cuGraphDestroy(std::exchange(*graph, nullptr));
  return result;
}

CUresult cuGraphCreate(CUgraph* graph, unsigned flags) {
  return call(__func__, [&] { Handles<Graph>::add(graph, makeGraph(flags)); });
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec* exec, CUgraph graph, unsigned long long /*flags*/) {
  return call(__func__, [&] { current(), Handles<GraphExec>::add(exec, instantiate(graph)); });
}

CUresult cuGraphLaunch(CUgraphExec exec, CUstream stream) {
  return call(__func__, [&] { launchGraph(*Handles<GraphExec>::get(exec), *streamOf(stream)); });
}

CUresult cuGraphExecDestroy(CUgraphExec exec) {
  return call(__func__, [&] { destroyGraph<GraphExec>(exec); }, CallKind::CleanUp);
}

CUresult cuGraphDestroy(CUgraph graph) {
  return call(__func__, [&] { destroyGraph<Graph>(graph); }, CallKind::CleanUp);
}

}  // extern "C"
