#include "core/graph.h"

#include <algorithm>

#include "core/launch/shape.h"
#include "core/log.h"

namespace pka {
namespace {

template <typename... Visitors>
struct Overloaded : Visitors... {
  using Visitors::operator()...;
};
template <typename... Visitors>
Overloaded(Visitors...) -> Overloaded<Visitors...>;

using LaunchCommand = std::unique_ptr<PreparedLaunch>;

void replay(Submission& submission, const Command& command) {
  std::visit(Overloaded{[&](const LaunchCommand& launch) { launch->enqueue(submission); },
                        [&](const HostFunction& call) { enqueueHostFunction(submission, call); },
                        [&](const auto& transfer) { transfer.submit(submission); }},
             command);
}

Command clone(const Command& command) {
  return std::visit(
      Overloaded{[](const LaunchCommand& launch) -> Command { return std::make_unique<PreparedLaunch>(*launch); },
                 [](const auto& other) -> Command { return other; }},
      command);
}

}  // namespace

struct Graph::NativeGraph final : Resource {
  explicit NativeGraph(Device& device) : owner(device) {}
  ~NativeGraph() override {
    if (handle != nullptr) owner->api().graphDestroy(handle);
  }
  [[nodiscard]] Device& device() const override { return *owner; }

  Ref<Device> owner;
  pkaPluginGraph_t handle = nullptr;
};

Graph::Graph(Device& device, std::unique_ptr<Recording> recording) : device_(device), recording_(std::move(recording)) {
  device.throwIfLost();
  bool startsSegment = true;
  for (const Command& command : recording_->commands) {
    const bool isHostFunction = std::holds_alternative<HostFunction>(command);
    if (startsSegment || isHostFunction) segments_.push_back({{&command, 0}});
    startsSegment = isHostFunction;
    hasHostFunctions_ |= isHostFunction;
    std::span<const Command>& commands = segments_.back().commands;
    commands = {commands.data(), commands.size() + 1};
    if (const auto* launch = std::get_if<LaunchCommand>(&command)) {
      launches_.push_back({launch->get(), segments_.size() - 1});
    }
  }
  for (std::size_t segment = 0; segment < segments_.size(); ++segment) buildNative(segment);
}

Graph::~Graph() = default;

// Replay does the same work, so a driver that refuses costs only speed.
void Graph::buildNative(std::size_t segment) noexcept {
  segments_[segment].native.reset();
  // A single command is submitted more quickly on its own.
  if (!device_->has(PKA_FEATURE_GRAPHS) || segments_[segment].commands.size() < 2) return;
  attempt("building a native graph", [&] {
    const pkaPluginApi_t& api = device_->api();
    auto native = std::make_unique<NativeGraph>(*device_);
    Sink recorder{*device_, nullptr};
    device_->check(api.graphBegin(&recorder.queue, device_->native()));
    try {
      record(recorder, segment);
    } catch (...) {
      api.graphEnd(nullptr, recorder.queue);
      throw;
    }
    device_->check(api.graphEnd(&native->handle, recorder.queue));
    segments_[segment].native.reset(native.release());
  });
}

void Graph::record(Sink& recorder, std::size_t segment) {
  auto place = std::ranges::lower_bound(launches_, segment, {}, &LaunchPlace::segment);
  const Overloaded recordOne{[&](const LaunchCommand& launch) {
                               if (hasBlocks(launch->native())) {
                                 place->nativeIndex = recorder.launches;
                                 recorder.launch(launch->native());
                               }
                               ++place;
                             },
                             [](const HostFunction&) {}, [&](const auto& transfer) { transfer.enqueue(recorder); }};
  for (const Command& command : segments_[segment].commands) std::visit(recordOne, command);
}

void Graph::setArg(std::uint32_t launchIndex, std::uint32_t argIndex, const pkaArg_t* arg) {
  if (launchIndex >= launches_.size()) {
    fail(PKA_ERROR_OUT_OF_RANGE, "there is no launch ", launchIndex, ": the graph has ", launches_.size());
  }
  const std::lock_guard lock(mutex_);
  const LaunchPlace& place = launches_[launchIndex];
  place.launch->setArg(argIndex, arg);
  const NativeGraph* native = segments_[place.segment].native.get();
  if (native == nullptr || !place.nativeIndex) return;
  const auto update = [&, index = *place.nativeIndex] {
    device_->check(device_->api().graphSetLaunch(native->handle, index, &place.launch->native()));
  };
  if (!attempt("updating a native graph", update)) buildNative(place.segment);
}

void Graph::submit(Queue& queue) {
  if (&queue.device() != device_.get()) refuseOtherDevice("the graph", *device_, queue.device());
  Submission submission(queue);
  std::unique_lock lock(mutex_);
  if (Recording* outer = submission.recording()) {
    std::vector<Command> copies;
    std::ranges::transform(recording_->commands, std::back_inserter(copies), clone);
    outer->commands.insert(outer->commands.end(), std::move_iterator(copies.begin()), std::move_iterator(copies.end()));
    return;
  }
  if (hasHostFunctions_) submission.refuseAnyCapture("a graph with host functions");
  submission.enqueueAndFinish(false, [&] {
    enqueue(submission);
    lock.unlock();
  });
}

void Graph::enqueue(Submission& submission) const {
  const bool replays = submission.watchesLaunches() || submission.capturedByOthers();
  for (const Segment& segment : segments_) {
    if (segment.native && !replays) {
      submission.timeline().noteLaunch("those of a graph");
      device_->check(device_->api().graphSubmit(segment.native->handle, submission.timeline().native()));
    } else {
      for (const Command& command : segment.commands) replay(submission, command);
    }
  }
}

}  // namespace pka
