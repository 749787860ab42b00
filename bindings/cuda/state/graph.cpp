#include "state/graph.h"

#include <algorithm>
#include <queue>

namespace pka::cudart {
namespace {

// A graph that is wider than this runs some of its unrelated nodes one after the other.
constexpr std::size_t kMostQueues = 32;

// Keeps the nodes in their own order as far as their dependencies allow.
std::vector<std::size_t> runningOrder(const std::vector<Node>& nodes) {
  std::vector<std::vector<std::size_t>> followers(nodes.size());
  std::vector<std::size_t> unmet(nodes.size());
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    for (const std::size_t earlier : nodes[index].after) followers[earlier].push_back(index);
    unmet[index] = nodes[index].after.size();
    if (unmet[index] == 0) ready.push(index);
  }
  std::vector<std::size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const std::size_t follower : followers[order.back()]) {
      if (--unmet[follower] == 0) ready.push(follower);
    }
  }
  if (order.size() != nodes.size()) {
    fail(cudaErrorInvalidValue, "the graph's dependencies form a cycle, so ", nodes.size() - order.size(),
         " of its nodes could never run");
  }
  return order;
}

// One of pka's captures, on queues of its own. Destroying them discards it.
class Playback {
 public:
  Playback(Device& device, std::size_t nodes) : device_(device), ends_(nodes) {
    lanes_.push_back({OwnedQueue(outputOf(pkaQueueCreate, device.handle, 0))});
    check(pkaQueueBeginCaptureWithFlags(origin(), PKA_CAPTURE_BRANCHES | PKA_CAPTURE_LAZY));
    start_ = record(origin());
  }

  void play(const Node& node, std::size_t index) {
    Lane& lane = laneFor(node);
    for (const std::size_t earlier : node.after) {
      if (earlier != lane.lastNode) check(pkaQueueWaitEvent(lane.queue.get(), ends_[earlier].get()));
    }
    if (node.work.enqueue) node.work.enqueue(lane.queue.get());
    ends_[index] = record(lane.queue.get());
    lane.lastNode = index;
  }

  OwnedGraph finish() {
    for (const Lane& lane : lanes_) {
      if (lane.lastNode) check(pkaQueueWaitEvent(origin(), ends_[*lane.lastNode].get()));
    }
    return OwnedGraph(outputOf(pkaQueueEndCapture, origin()));
  }

 private:
  struct Lane {
    OwnedQueue queue;
    std::optional<std::size_t> lastNode;
  };

  [[nodiscard]] pkaQueue_t origin() const { return lanes_.front().queue.get(); }

  OwnedEvent record(pkaQueue_t queue) const {
    OwnedEvent event(outputOf(pkaEventCreate, device_.handle, PKA_EVENT_NO_TIMING));
    check(pkaEventRecord(event.get(), queue));
    return event;
  }

  Lane& laneAt(std::size_t number) {
    while (lanes_.size() <= number) {
      lanes_.push_back({OwnedQueue(outputOf(pkaQueueCreate, device_.handle, 0))});
      check(pkaQueueWaitEvent(lanes_.back().queue.get(), start_.get()));
    }
    return lanes_[number];
  }

  // A queue orders the node after its last one, so that should be one that the node follows anyway.
  Lane& laneFor(const Node& node) {
    if (node.stream) return laneAt(*node.stream % kMostQueues);
    for (Lane& lane : lanes_) {
      if (!lane.lastNode || std::ranges::count(node.after, *lane.lastNode) != 0) return lane;
    }
    return lanes_.size() < kMostQueues ? laneAt(lanes_.size()) : *std::ranges::min_element(lanes_, {}, &Lane::lastNode);
  }

  Device& device_;
  std::vector<Lane> lanes_;
  OwnedEvent start_;
  std::vector<OwnedEvent> ends_;  // for each node
};

}  // namespace

Definition& Graph::editable() {
  if (native) {
    fail(cudaErrorNotSupported, "NVIDIA's driver captured this graph, because other libraries in the process can use ",
         "its streams, so it cannot be changed or put in another graph; capture it anew, and use cudaGraphExecUpdate");
  }
  return definition;
}

cudaGraph_t addGraph(Graph graph) {
  auto* const handle = newHandle<cudaGraph_t>();
  for (std::size_t index = 0; const Node& node : graph.definition.nodes) {
    table<NodePlace>().add(std::make_shared<NodePlace>(NodePlace{handle, index++}), node.handle);
  }
  return table<Graph>().add(std::make_shared<Graph>(std::move(graph)), handle);
}

void removeGraph(cudaGraph_t handle) {
  const std::shared_ptr<Graph> graph = table<Graph>().remove(handle);
  for (const Node& node : graph->definition.nodes) table<NodePlace>().remove(node.handle);
}

Instance::Instance(Device& device, const Definition& definition) : firstLaunch(definition.nodes.size()) {
  Playback playback(device, definition.nodes.size());
  std::uint32_t launches = 0;
  for (const std::size_t index : runningOrder(definition.nodes)) {
    playback.play(definition.nodes[index], index);
    firstLaunch[index] = launches;
    launches += definition.nodes[index].work.launches;
  }
  graph = playback.finish();
}

Work childWork(Device& device, const Definition& definition) {
  const std::shared_ptr<pkaGraph_st> child = Instance(device, definition).graph;
  const auto keptAlive = std::make_shared<const Definition>(definition);
  return {.type = cudaGraphNodeTypeGraph,
          .enqueue = [child, keptAlive](pkaQueue_t queue) { check(pkaGraphSubmit(child.get(), queue)); },
          .launches = outputOf(pkaGraphGetLaunchCount, child.get())};
}

}  // namespace pka::cudart
