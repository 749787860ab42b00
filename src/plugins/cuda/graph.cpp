// Native graphs, made by capturing the plugin's own calls on a private stream.
#include <vector>

#include "plugins/common/cuda_like/kernel.h"
#include "plugins/common/cuda_like/queue.h"
#include "plugins/common/cuda_like/table.h"
#include "plugins/cuda/extensions.h"

namespace pka::vendor {
namespace {

using namespace cuda_like;

struct Graph : Immovable {
  using Handle = pkaPluginGraph_t;

  explicit Graph(Device& owner) : device(owner) {}
  ~Graph() {
    const DeviceScope scope(device.context(), std::nothrow);
    if (executable != nullptr) logIfFailed(api.graphExecDestroy(executable));
    if (definition != nullptr) logIfFailed(api.graphDestroy(definition));
  }

  Device& device;
  CUgraph definition = nullptr;  // owns the nodes
  CUgraphExec executable = nullptr;
  std::vector<CUgraphNode> launches;
};

class Recorder final : public Queue {
 public:
  explicit Recorder(Device& device)
      : Queue(device, Priority::Normal), graph_(std::make_unique<Graph>(device)), capturing_(device.captureMutex()) {
    becomeRecorder();
    const CurrentContext current(device.context());
    // A relaxed capture forbids nothing to other threads.
    check(api.streamBeginCapture(stream(), kCaptureRelaxed));
  }

  ~Recorder() override {
    if (!capturing_) return;
    const CurrentContext current(device().context(), std::nothrow);
    logIfFailed(endCapture());
  }

  std::unique_ptr<Graph> finish() {
    const DeviceScope scope(device().context());
    check(endCapture());
    check(api.graphInstantiate(&graph_->executable, graph_->definition, 0));
    return std::move(graph_);
  }

 private:
  Outcome endCapture() {
    const Outcome outcome = api.streamEndCapture(stream(), &graph_->definition);
    capturing_.unlock();
    return outcome;
  }

  void noteRecordedLaunch() override {
    const CurrentContext current(device().context());
    CaptureStatus status{};
    const CUgraphNode* latest = nullptr;
    std::size_t count = 0;
    check(api.streamGetCaptureInfo(stream(), &status, nullptr, nullptr, &latest, &count));
    if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE || count != 1) {
      fail(PKA_ERROR_DRIVER, "the driver did not capture a launch as one graph node");
    }
    graph_->launches.push_back(*latest);
  }

  std::unique_ptr<Graph> graph_;
  std::shared_lock<std::shared_mutex> capturing_;
};

void begin(pkaPluginQueue_t* recorder, pkaPluginDevice_t device) {
  *recorder = toHandle<Queue>(std::make_unique<Recorder>(as<Device>(device)));
}

void end(pkaPluginGraph_t* graph, pkaPluginQueue_t handle) {
  const std::unique_ptr<Recorder> recorder(static_cast<Recorder*>(&as<Queue>(handle)));
  if (graph != nullptr) *graph = toHandle(recorder->finish());
}

void setLaunch(pkaPluginGraph_t handle, std::uint32_t index, const pkaPluginLaunch_t* launch) {
  const auto& graph = as<Graph>(handle);
  auto& kernel = as<Kernel>(launch->kernel);
  const DeviceScope scope(graph.device.context());
  kernel.prepareLaunch(launch->sharedBytes);
  LaunchArguments arguments(*launch);
  const CUDA_KERNEL_NODE_PARAMS node{kernel.function(),  launch->grid[0],  launch->grid[1],  launch->grid[2],
                                     launch->block[0],   launch->block[1], launch->block[2], launch->sharedBytes,
                                     arguments.params(), arguments.extra()};
  check(api.graphSetKernelNode(graph.executable, graph.launches.at(index), &node));
}

void submit(pkaPluginGraph_t graph, pkaPluginQueue_t handle) {
  auto& queue = as<Queue>(handle);
  queue.refuseDuringCapture("submitting a graph");
  const RelaxedCapture relaxed;  // the first launch allocates
  check(queue.call(CallKind::Graph, [&](Stream on) { return api.graphLaunch(as<Graph>(graph).executable, on); }));
}

}  // namespace

void addGraphFunctions(pkaPluginApi_t& table) {
  table.graphBegin = guarded<begin>;
  table.graphEnd = guarded<end>;
  table.graphSetLaunch = guarded<setLaunch>;
  table.graphSubmit = guarded<submit>;
  table.graphDestroy = destroy<Graph>;
}

}  // namespace pka::vendor
