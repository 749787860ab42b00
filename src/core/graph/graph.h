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
    // A submit that is using one holds a second reference to it.
    std::vector<std::shared_ptr<NativeGraph>> natives;
    bool mayBuild = false;
    // An argument has changed while a backlog held the segment. Building it anew each time would cost more than replay.
    bool changesWhileHeld = false;
  };

  void divideIntoSegments();
  std::shared_ptr<NativeGraph> buildNative(Segment& segment) noexcept;
  std::shared_ptr<NativeGraph> nativeFor(Segment& segment, const Timeline& queue);
  void enqueueSegments(Submission& submission, std::unique_lock<std::mutex>& lock);

  Ref<Device> device_;
  // Guards the next three members. It is taken after a queue's lock, and is not held while work is enqueued: that may
  // wait for one queue, and must not hold up the graph's use on others.
  std::mutex mutex_;
  CommandList commands_;
  std::uint64_t changes_ = 0;      // counts the calls of setArg
  std::vector<Segment> segments_;  // empty until they are needed
  const std::uint32_t launchCount_ = commands_.launchCount();
  const bool usesNatives_;
};

}  // namespace pka
