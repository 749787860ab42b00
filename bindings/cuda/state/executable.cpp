#include "state/executable.h"

#include "state/capture.h"
#include "state/nvidia.h"

namespace pka::cudart {

Executable::Executable(const Graph& graph) : device(graph.device), definition_(graph.definition) {
  if (graph.native) {
    cudaGraphExec_t native = nullptr;
    nvidia::call("cuGraphInstantiateWithFlags", &native, graph.native.get(), 0ULL);
    native_ = nvidia::own(native, "cuGraphExecDestroy");
  } else {
    instance_ = std::make_unique<Instance>(device, definition_);
  }
}

void Executable::launch(Stream& stream) const {
  if (native_) return stream.submit([&](pkaQueue_t) { nvidia::call("cuGraphLaunch", native_.get(), stream.native()); });
  if (stream.isRecorded) return capture(childWork(device, definition_), stream);
  stream.submit([&](pkaQueue_t queue) { check(pkaGraphSubmit(instance_->graph.get(), queue)); });
}

// pka's graph stays the same one, so that it can change the driver's in place.
void Executable::adopt(Definition definition) {
  Instance changed(device, definition);
  check(pkaGraphUpdate(instance_->graph.get(), changed.graph.get(), 0));
  instance_->firstLaunch = std::move(changed.firstLaunch);
  definition_ = std::move(definition);
}

cudaGraphExecUpdateResultInfo Executable::update(const Graph& graph) {
  if (&graph.device != &device || !graph.native != !native_) return {cudaGraphExecUpdateErrorNotSupported};
  if (native_) {
    cudaGraphExecUpdateResultInfo info{};
    const cudaError_t error = nvidia::tryCall("cuGraphExecUpdate_v2", native_.get(), graph.native.get(), &info);
    if (error != cudaSuccess && error != cudaErrorGraphExecUpdateFailure)
      fail(error, "NVIDIA's driver refused the update");
    if (error == cudaSuccess) definition_ = graph.definition;
    return info;
  }
  Definition next = graph.definition;
  if (next.nodes.size() != definition_.nodes.size()) return {cudaGraphExecUpdateErrorTopologyChanged};
  for (std::size_t index = 0; index < next.nodes.size(); ++index) {
    Node& node = next.nodes[index];
    const Node& old = definition_.nodes[index];
    if (node.after != old.after) return {cudaGraphExecUpdateErrorTopologyChanged, node.handle};
    if (node.work.type != old.work.type) return {cudaGraphExecUpdateErrorNodeTypeChanged, node.handle};
    node.handle = old.handle;
  }
  adopt(std::move(next));
  return {cudaGraphExecUpdateSuccess};
}

std::size_t Executable::indexOf(cudaGraphNode_t node) const {
  const std::size_t index = table<NodePlace>().get(node)->index;
  if (index >= definition_.nodes.size() || definition_.nodes[index].handle != node) {
    fail(cudaErrorInvalidValue, "the node ", node, " was not in the graph when this executable was instantiated");
  }
  return index;
}

void Executable::setWork(cudaGraphNode_t node, Work work) {
  const std::size_t index = indexOf(node);
  Work& old = definition_.nodes[index].work;
  if (!work.call || work.call->stub != old.call->stub) {
    Definition next = definition_;
    next.nodes[index].work = std::move(work);
    return adopt(std::move(next));
  }
  const std::uint32_t launch = instance_->firstLaunch[index];
  check(pkaGraphSetConfig(instance_->graph.get(), launch, &work.call->config));
  for (std::uint32_t position = 0; const pkaArg_t& argument : work.call->arguments) {
    check(pkaGraphSetArg(instance_->graph.get(), launch, position++, &argument));
  }
  old = std::move(work);
}

}  // namespace pka::cudart
