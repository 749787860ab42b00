// A graph is captured work that can be submitted many times.
//
// If the driver can take all of its commands, the graph becomes one native graph. Otherwise it is divided into sections
// (plan.h) that run on several queues (lanes.h), and each section either becomes a native graph or is replayed command
// by command.
#pragma once

#include <set>

#include "core/launch/captured_launch.h"

namespace pka {

class NativePool;

class Graph final : public Object {
 public:
  static constexpr Kind kKind = Kind::Graph;

  Graph(Device& device, Capture::Result captured);

  [[nodiscard]] Device& device() const override { return *device_; }
  [[nodiscard]] std::uint32_t launchCount() const { return snapshot().launchCount(); }
  [[nodiscard]] std::string string(std::uint32_t key) const;

  void setArg(std::uint32_t launchIndex, std::uint32_t argIndex, const pkaArg_t* arg);
  void setConfig(std::uint32_t launchIndex, const pkaLaunchConfig_t* config);
  void update(const Graph& source, std::uint32_t flags);
  void submit(Queue& queue);

 private:
  struct Schedule;

  [[nodiscard]] CommandList snapshot() const;
  void changeLaunch(std::uint32_t index, const std::function<void(PreparedLaunch&)>& change);
  // These need the lock.
  void enqueue(Submission& submission, std::unique_lock<std::mutex> lock);
  bool submitNative(NativePool& pool, Submission& submission, std::unique_lock<std::mutex>& lock);
  [[nodiscard]] bool needsSchedule() const;
  void makeSchedule();
  void noteChange(std::uint32_t position, const Command& from, const Command& to);

  Ref<Device> device_;
  // Guards the rest. It is taken after a queue's lock, and is not held while work is enqueued: that may wait for one
  // queue, and must not hold up the graph's use on others.
  mutable std::mutex mutex_;
  CommandList commands_;
  std::size_t nestedCommands_;
  std::uint64_t changes_ = 0;
  // The positions of the commands that have lately changed in a way that a native graph cannot follow. They are left
  // out of native graphs, so that changing them again builds no new one.
  std::set<std::uint32_t> unsettled_;
  std::uint32_t submitsUntilSettled_ = 0;
  std::shared_ptr<Schedule> schedule_;  // null until it is needed
  bool scheduleIsStale_ = false;
};

}  // namespace pka
