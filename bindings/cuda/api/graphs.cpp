// Capturing, instantiating, launching and drawing whole graphs.
#include <fstream>

#include "api/entry.h"
#include "state/capture.h"
#include "state/executable.h"
#include "state/nvidia.h"

using namespace pka::cudart;

namespace {

constinit thread_local cudaStreamCaptureMode threadMode = cudaStreamCaptureModeGlobal;

cudaStreamCaptureMode checkedMode(cudaStreamCaptureMode mode) {
  if (static_cast<unsigned>(mode) > cudaStreamCaptureModeRelaxed) {
    fail(cudaErrorInvalidValue, mode, " is not a cudaStreamCaptureMode");
  }
  return mode;
}

// The flags are hints, except for the one that asks for launches from kernels.
cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags) {
  checkFlags(flags, cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUpload |
                        cudaGraphInstantiateFlagDeviceLaunch | cudaGraphInstantiateFlagUseNodePriority);
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
    fail(cudaErrorNotSupported, "a kernel cannot launch a graph");
  return table<Executable>().add(std::make_shared<Executable>(*table<Graph>().get(graph)));
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return call(__func__, [&] { beginCapture(*streamOf(stream), checkedMode(mode)); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return get(__func__, graph, [&] {
    *graph = nullptr;
    return addGraph(endCapture(*streamOf(stream)));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return get(__func__, status, [&] { return streamOf(stream)->captureStatus(); });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status, unsigned long long* id) {
  return get(__func__, status, [&] {
    const auto asked = streamOf(stream);
    if (id != nullptr) *id = captureIdOf(*asked);
    return asked->captureStatus();
  });
}

// Only NVIDIA's driver forbids anything by the mode.
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return call(__func__, [&] {
    checkedMode(required(mode, "mode"));
    if (currentDevice().sharesStreams) return nvidia::call("cuThreadExchangeStreamCaptureMode", mode);
    std::swap(*mode, threadMode);
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return get(__func__, graph, [&] {
    checkFlags(flags, 0);
    return addGraph({currentDevice()});
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return get(__func__, clone, [&] {
    Graph copy = *table<Graph>().get(graph);
    for (Node& node : copy.definition.nodes) node.handle = newHandle<cudaGraphNode_t>();
    return addGraph(std::move(copy));
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return call(__func__, [&] {
    if (!isExiting()) removeGraph(graph);
  });
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags) {
  return call(__func__, [&] {
    const auto drawn = table<Graph>().get(graph);
    required(path, "path");
    if (drawn->native) return nvidia::call("cuGraphDebugDotPrint", drawn->native.get(), path, flags);
    const Instance instance(drawn->device, drawn->definition);
    const char* dot = outputOf(pkaGraphGetString, instance.graph.get(), PKA_GRAPH_DOT);
    if (!(std::ofstream(path) << dot << std::flush)) fail(cudaErrorOperatingSystem, "cannot write the file ", path);
  });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return get(__func__, executable, [&] { return instantiate(graph, flags); });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  return get(__func__, executable, [&] { return instantiate(graph, flags); });
}

// The first launch uploads the graph in any case.
cudaError_t cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream) {
  return call(__func__, [&] {
    table<Executable>().get(executable);
    streamOf(stream);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return call(__func__, [&] { table<Executable>().get(executable)->launch(*streamOf(stream)); });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* result) {
  return call(__func__, [&] {
    required(result, "result") = {cudaGraphExecUpdateError};
    *result = table<Executable>().get(executable)->update(*table<Graph>().get(graph));
    if (result->result == cudaGraphExecUpdateSuccess) return;
    fail(cudaErrorGraphExecUpdateFailure,
         "the graph does not have the executable's nodes and dependencies; instantiate it");
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return call(__func__, [&] {
    if (!isExiting()) table<Executable>().remove(executable);
  });
}
