#include "plugins/common/cuda_like/graph.h"

#include <algorithm>

#include "plugins/common/cuda_like/kernel.h"
#include "plugins/common/cuda_like/table.h"

namespace pka::cuda_like {

using vendor::api;

Graph::~Graph() {
  const DeviceScope scope(device.context(), std::nothrow);
  if (executable != nullptr) logIfFailed(api.graphExecDestroy(executable));
  if (definition != nullptr) logIfFailed(api.graphDestroy(definition));
}

Recorder::Recorder(Device& device) : Queue(device, vendor::Stream{}), graph_(std::make_unique<Graph>(device)) {
  becomeRecorder();
  const DeviceScope scope(device.context());
  check(api.graphCreate(&graph_->definition, 0));
}

template <typename AddNode>
vendor::Outcome Recorder::append(const AddNode& addNode) {
  const DeviceScope scope(device().context());
  vendor::GraphNode node = nullptr;
  const vendor::Outcome outcome = addNode(vendor::NewNode{&node, graph_->definition, ends_.back(), device().context()});
  if (outcome.ok()) ends_.back().assign(1, node);
  return outcome;
}

void Recorder::add(const pkaPluginLaunch_t& launch) {
  auto& kernel = as<Kernel>(launch.kernel);
  const bool isPlain = !hasAttributes(launch);
  check(append([&](vendor::NewNode node) {
    node.startsEarly =
        isPlain && kernel.mayStartEarly() && node.after.size() == 1 && node.after[0] == latestPlainLaunch_;
    kernel.prepareLaunch(launch.sharedBytes);
    LaunchArguments arguments(launch);
    return vendor::addLaunchNode(node, kernel.function(), launch, arguments.params(), arguments.extra());
  }));
  graph_->launches.push_back(ends_.back().front());
  if (isPlain) latestPlainLaunch_ = graph_->launches.back();
}

vendor::Outcome Recorder::add(const pkaPluginCopy_t& copy) {
  return append([&](const vendor::NewNode& node) { return vendor::addCopyNode(node, copy); });
}

vendor::Outcome Recorder::add(const pkaPluginFill_t& fill) {
  return append([&](const vendor::NewNode& node) { return vendor::addFillNode(node, fill); });
}

// Empty sections pass on what they follow, so a node may be named twice, which the drivers refuse.
void Recorder::startSection(std::span<const std::uint32_t> after) {
  std::vector<vendor::GraphNode> nodes;
  for (const std::uint32_t section : after) nodes.insert(nodes.end(), ends_.at(section).begin(), ends_[section].end());
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  ends_.push_back(std::move(nodes));
}

std::unique_ptr<Graph> Recorder::finish() {
  const DeviceScope scope(device().context());
  check(api.graphInstantiate(&graph_->executable, graph_->definition, 0));
  return std::move(graph_);
}

namespace {

void begin(pkaPluginQueue_t* recorder, pkaPluginDevice_t device) {
  *recorder = toHandle<Queue>(std::make_unique<Recorder>(as<Device>(device)));
}

void branch(pkaPluginQueue_t recorder, const std::uint32_t* after, std::uint32_t count) {
  asRecorder(as<Queue>(recorder))->startSection({after, count});
}

void end(pkaPluginGraph_t* graph, pkaPluginQueue_t handle) {
  const std::unique_ptr<Recorder> recorder(asRecorder(as<Queue>(handle)));
  if (graph != nullptr) *graph = toHandle(recorder->finish());
}

void submit(pkaPluginGraph_t graph, pkaPluginQueue_t handle) {
  auto& queue = as<Queue>(handle);
  queue.refuseDuringCapture("submitting a graph");
  const DeviceScope scope(queue.device().context());  // the first launch allocates
  check(api.graphLaunch(as<Graph>(graph).executable, queue.stream()));
}

}  // namespace

void addGraphFunctions(pkaPluginApi_t& table) {
  table.graphBegin = guarded<begin>;
  table.graphBranch = guarded<branch>;
  table.graphEnd = guarded<end>;
  table.graphSubmit = guarded<submit>;
  table.graphDestroy = destroy<Graph>;
}

}  // namespace pka::cuda_like
