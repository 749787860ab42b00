#include "core/graph/native_graph.h"

#include <algorithm>

#include "core/base/log.h"
#include "core/launch/captured_launch.h"

namespace pka {
namespace {

// If more queues than this run the same sections at once, the others replay their commands.
constexpr std::size_t kMostGraphsInPool = 8;

}  // namespace

NativeGraph::NativeGraph(Device& device, const CommandList& commands, std::span<const Section> sections)
    : device_(device) {
  const pkaPluginApi_t& api = device.api();
  CommandTarget recorder{device, nullptr};
  device.check(api.graphBegin(&recorder.queue, device.native()));
  try {
    record(recorder, commands, sections);
  } catch (...) {
    api.graphEnd(nullptr, recorder.queue);
    throw;
  }
  device.check(api.graphEnd(&handle_, recorder.queue));
}

void NativeGraph::record(CommandTarget& recorder, const CommandList& commands, std::span<const Section> sections) {
  for (const Section& section : sections) {
    if (commands.hasBranches() && &section != &sections.front()) {
      const auto count = static_cast<std::uint32_t>(section.after.size());
      device_->check(device_->api().graphBranch(recorder.queue, section.after.data(), count));
    }
    for (const std::uint32_t position : section.positions) {
      const Command& command = commands.at(position);
      const std::uint32_t next = recorder.launches;
      command.record(recorder);
      if (command.type() == Command::Type::Launch && recorder.launches != next) launches_.push_back({position, next});
    }
  }
  std::ranges::sort(launches_, {}, &Launch::position);
  changed_.reserve(launches_.size());
}

void NativeGraph::noteChange(std::uint32_t position) noexcept {
  const auto launch = std::ranges::lower_bound(launches_, position, {}, &Launch::position);
  if (launch == launches_.end() || launch->position != position) return;
  if (!std::exchange(launch->changed, true)) changed_.push_back(&*launch);
}

void NativeGraph::applyChanges(const CommandList& commands) {
  for (Launch* launch : changed_) {
    const auto& captured = static_cast<const CapturedLaunch&>(commands.at(launch->position));
    device_->check(device_->api().graphSetLaunch(handle_, launch->nativeIndex, &captured.native()));
    launch->changed = false;
  }
  changed_.clear();
}

void NativeGraph::submit(Submission& submission) {
  latestSubmit_.replaceWith(submission.sharedTimeline());
  submission.timeline().rememberLaunch("those of a graph");
  submission.enqueue([graph = handle_](CommandTarget& target) {
    target.device.check(target.device.api().graphSubmit(graph, target.queue));
  });
  if (!submission.timeline().holding()) return;
  heldIn_ = submission.timeline().backlog();
  heldAt_ = heldIn_->end();
}

std::shared_ptr<NativeGraph> NativePool::lend(const CommandList& commands, const Timeline& queue) {
  bool changesWhileHeld = false;
  const auto find = [&](const auto& isFree) {
    return std::ranges::find_if(graphs_, [&](const std::shared_ptr<NativeGraph>& graph) {
      if (graph.use_count() > 1) return false;
      if (graph->canApplyChanges()) return isFree(*graph);
      changesWhileHeld = true;
      return false;
    });
  };
  auto found = find([&](const NativeGraph& graph) { return graph.isKnownFreeFor(queue); });
  if (found == graphs_.end()) found = find([](NativeGraph& graph) { return graph.hasFinished(); });
  if (found != graphs_.end()) {
    if (attempt("updating a native graph", [&] { (*found)->applyChanges(commands); })) return *found;
    graphs_.erase(found);
  }
  // If every submit is held and brings a change, a new graph for each would cost more than replay.
  return changesWhileHeld && queue.holding() ? nullptr : build(commands);
}

// Replay does the same work, so a driver's refusal costs only speed.
std::shared_ptr<NativeGraph> NativePool::build(const CommandList& commands) noexcept {
  if (sections_.empty() || graphs_.size() == kMostGraphsInPool) return nullptr;
  const auto add = [&] {
    auto graph = std::make_unique<NativeGraph>(device_, commands, sections_);
    graphs_.push_back(std::shared_ptr<NativeGraph>(graph.release(), reclaimer::Retire()));
  };
  if (attempt("building a native graph", add)) return graphs_.back();
  sections_ = {};
  return nullptr;
}

void NativePool::noteChange(std::uint32_t position) noexcept {
  for (const auto& graph : graphs_) graph->noteChange(position);
}

}  // namespace pka
