#include "core/graph/lanes.h"

#include <algorithm>
#include <optional>

#include "core/base/log.h"
#include "core/queue/event.h"

namespace pka {
namespace {

// Drivers have about this many hardware queues. Any further branches share a lane.
constexpr std::size_t kMostLanes = 8;

// For each lane, the latest of its steps that is known to come earlier, plus 1. Zero means none.
using Progress = std::array<std::uint32_t, kMostLanes>;

void include(Progress& progress, const Progress& other) {
  std::ranges::transform(progress, other, progress.begin(), [](auto a, auto b) { return std::max(a, b); });
}

// Prefers a lane that ends with a step in `after`, and then one whose steps all come earlier anyway. Only if there is
// neither does the section queue up behind an unrelated one.
std::size_t chooseLane(const Progress& ends, const Progress& earlier, const std::vector<std::uint32_t>& after) {
  for (std::size_t lane = 0; lane < kMostLanes; ++lane) {
    if (ends[lane] != 0 && std::ranges::find(after, ends[lane] - 1) != after.end()) return lane;
  }
  for (std::size_t lane = 0; lane < kMostLanes; ++lane) {
    if (earlier[lane] == ends[lane]) return lane;
  }
  return static_cast<std::size_t>(std::ranges::min_element(ends) - ends.begin());
}

QueuePoint pointAfter(const Submission& submission) {
  return {submission.timeline().record(), submission.deferredError()};
}

// Whatever was enqueued before a failure still runs, and the queue's later work and waits must cover it.
void joinAfterFailure(Submission& submission, Queue& helper) noexcept {
  const auto join = [&] { pointAfter(Submission(helper)).makeWait(submission); };
  if (submission.device().lost() || !attempt("joining a branch of a graph", join)) {
    helper.timeline()->synchronizeAfterFailure();
  }
}

}  // namespace

Lanes::Lanes(const std::vector<Section>& sections) {
  std::vector<Progress> progress;  // at the end of each step
  Progress ends{};
  const auto addStep = [&](std::size_t lane, std::vector<std::uint32_t> after) {
    Progress reached = ends[lane] != 0 ? progress[ends[lane] - 1] : Progress{};
    Step step{lane};
    std::ranges::sort(after, std::greater());  // waiting for a later step may cover an earlier one
    for (const std::uint32_t earlier : after) {
      if (reached[steps_[earlier].lane] > earlier) continue;
      step.waitsFor.push_back(earlier);
      steps_[earlier].awaited = true;
      include(reached, progress[earlier]);
    }
    steps_.push_back(std::move(step));
    reached[lane] = ends[lane] = static_cast<std::uint32_t>(steps_.size());
    progress.push_back(reached);
  };
  for (const Section& section : sections) {
    Progress earlier{};
    for (const std::uint32_t index : section.after) include(earlier, progress[index]);
    addStep(chooseLane(ends, earlier, section.after), section.after);
  }
  std::vector<std::uint32_t> lastSteps;
  for (const std::uint32_t end : ends) {
    if (end != 0) lastSteps.push_back(end - 1);
  }
  addStep(0, std::move(lastSteps));
}

void Lanes::run(Submission& submission, const std::function<void(std::uint32_t, Submission&)>& enqueue) const {
  std::vector<QueuePoint> points(steps_.size());
  std::array<Queue*, kMostLanes> helpers{};
  try {
    for (std::uint32_t index = 0; index < steps_.size(); ++index) {
      const Step& step = steps_[index];
      std::optional<Submission> onHelper;
      if (step.lane != 0) onHelper.emplace(*(helpers[step.lane] = &submission.helper(step.lane - 1)));
      Submission& lane = onHelper ? *onHelper : submission;
      for (const std::uint32_t earlier : step.waitsFor) points[earlier].makeWait(lane);
      if (index != 0 && index + 1 != steps_.size()) enqueue(index, lane);
      if (step.awaited) points[index] = pointAfter(lane);
    }
  } catch (...) {
    for (Queue* helper : helpers) {
      if (helper != nullptr) joinAfterFailure(submission, *helper);
    }
    throw;
  }
}

}  // namespace pka
