// Captured work. Each run of commands between host functions becomes a native graph where the driver has them, and is
// replayed command by command elsewhere.
#pragma once

#include "core/reclaimer.h"
#include "core/recording.h"

namespace pka {

class Graph final : public Object {
 public:
  static constexpr Kind kKind = Kind::Graph;

  Graph(Device& device, std::unique_ptr<Recording> recording);
  ~Graph() override;

  [[nodiscard]] Device& device() const override { return *device_; }
  [[nodiscard]] std::uint32_t launchCount() const { return static_cast<std::uint32_t>(launches_.size()); }

  void setArg(std::uint32_t launchIndex, std::uint32_t argIndex, const pkaArg_t* arg);
  void submit(Queue& queue);

 private:
  struct NativeGraph;
  struct Segment {
    std::span<const Command> commands;
    std::unique_ptr<NativeGraph, reclaimer::Retire> native;  // null if the commands are replayed
  };
  struct LaunchPlace {
    PreparedLaunch* launch;
    std::size_t segment;
    std::optional<std::uint32_t> nativeIndex;
  };

  void buildNative(std::size_t segment) noexcept;
  void enqueue(Submission& submission) const;
  void record(Sink& recorder, std::size_t segment);

  Ref<Device> device_;
  std::mutex mutex_;  // taken after a queue's lock
  std::unique_ptr<Recording> recording_;
  std::vector<Segment> segments_;
  std::vector<LaunchPlace> launches_;
  bool hasHostFunctions_ = false;
};

}  // namespace pka
