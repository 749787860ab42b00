// A graph is captured work that can be submitted many times. If the driver has graphs, each run of commands between
// host functions becomes a native graph. Otherwise the commands are replayed one by one.
#pragma once

#include "core/graph/native_graph.h"

namespace pka {

class Graph final : public Object {
 public:
  static constexpr Kind kKind = Kind::Graph;

  Graph(Device& device, const Recording& recording);

  [[nodiscard]] Device& device() const override { return *device_; }
  [[nodiscard]] std::uint32_t launchCount() const { return launchCount_; }

  void setArg(std::uint32_t launchIndex, std::uint32_t argIndex, const pkaArg_t* arg);
  void submit(Queue& queue);

 private:
  // One host function, or a run of commands that has none.
  struct Segment {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t firstLaunch = 0;
    // A driver runs a native graph on only one queue at a time, so queues that run concurrently each get their own.
    std::vector<NativeGraph::Owner> natives;
    bool mayBuild = false;
  };

  void divideIntoSegments();
  NativeGraph* buildNative(Segment& segment) noexcept;
  NativeGraph* nativeFor(Segment& segment, const Timeline& queue);
  void enqueueSegments(Submission& submission);

  Ref<Device> device_;
  std::mutex mutex_;  // guards commands_ and segments_; taken after a queue's lock
  CommandList commands_;
  std::vector<Segment> segments_;  // empty until they are needed
  const std::uint32_t launchCount_ = commands_.launchCount();
  const bool usesNatives_;
};

}  // namespace pka
