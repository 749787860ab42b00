// Native graphs. They are built node by node, and not by capturing a stream, which would disturb other libraries.
#pragma once

#include <vector>

#include "plugins/common/cuda_like/queue.h"

namespace pka::cuda_like {

struct Graph : Immovable {
  using Handle = pkaPluginGraph_t;

  explicit Graph(Device& owner) : device(owner) {}
  ~Graph();

  Device& device;
  vendor::Graph definition = nullptr;  // owns the nodes
  vendor::GraphExec executable = nullptr;
  std::vector<vendor::GraphNode> launches;
};

// A queue that adds a node for each command, and runs nothing.
class Recorder final : public Queue {
 public:
  explicit Recorder(Device& device);

  void add(const pkaPluginLaunch_t& launch);
  vendor::Outcome add(const pkaPluginCopy_t& copy);
  vendor::Outcome add(const pkaPluginFill_t& fill);
  void startSection(std::span<const std::uint32_t> after);
  std::unique_ptr<Graph> finish();

 private:
  template <typename AddNode>
  vendor::Outcome append(const AddNode& addNode);

  std::unique_ptr<Graph> graph_;
  // For each section, the nodes that whatever comes after that section must follow.
  std::vector<std::vector<vendor::GraphNode>> ends_{1};
  vendor::GraphNode latestPlainLaunch_ = nullptr;
};

// Null for an ordinary queue.
inline Recorder* asRecorder(Queue& queue) { return queue.isRecorder() ? static_cast<Recorder*>(&queue) : nullptr; }

}  // namespace pka::cuda_like
