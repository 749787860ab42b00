#include "core/graph/graph.h"

#include <algorithm>

#include "core/base/log.h"
#include "core/launch/captured_launch.h"

namespace pka {
namespace {

// If more queues than this run a segment at once, the others replay its commands.
constexpr std::size_t kMostNativesPerSegment = 8;
// A native graph stores its own copy of every command of every nested graph. If nesting adds more commands than this,
// the graph is replayed instead, to save memory.
constexpr std::size_t kMostNestedCommandsInNatives = std::size_t{1} << 17;

void replay(const CommandList& commands, std::uint32_t first, std::uint32_t count, Submission& submission) {
  commands.forEach(first, count, [&](const Command& command) {
    submission.applyBackPressure();
    command.replay(submission);
  });
}

bool isInUse(const std::shared_ptr<NativeGraph>& native) { return native.use_count() > 1; }

// Releases a lock for as long as it lives.
class Unlocked {
 public:
  explicit Unlocked(std::unique_lock<std::mutex>& lock) : lock_(lock) { lock_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock_.lock(); }

 private:
  std::unique_lock<std::mutex>& lock_;
};

}  // namespace

Graph::Graph(Device& device, const Recording& recording)
    : device_(device),
      commands_(recording.commands()),
      usesNatives_(device.has(PKA_FEATURE_GRAPHS) &&
                   commands_.size() <= recording.calls() + kMostNestedCommandsInNatives) {
  device.throwIfLost();
  // A graph that contains graphs may only ever be used inside a larger one, so build its native graphs on first submit.
  if (!usesNatives_ || commands_.size() > recording.calls()) return;
  divideIntoSegments();
  for (Segment& segment : segments_) buildNative(segment);
}

void Graph::divideIntoSegments() {
  std::vector<Segment> segments;
  std::uint32_t position = 0;
  std::uint32_t launches = 0;
  bool startsSegment = true;
  commands_.forEach([&](const Command& command) {
    const bool isHostFunction = command.type() == Command::Type::HostFunction;
    if (startsSegment || isHostFunction) segments.push_back({.first = position, .firstLaunch = launches});
    startsSegment = isHostFunction;
    // A single command is submitted more quickly on its own.
    segments.back().mayBuild = ++segments.back().count > 1;
    ++position;
    if (command.type() == Command::Type::Launch) ++launches;
  });
  segments_ = std::move(segments);
}

// Returns null if the segment must be replayed. Replay does the same work, so a driver's refusal costs only speed.
std::shared_ptr<NativeGraph> Graph::buildNative(Segment& segment) noexcept {
  if (!segment.mayBuild || segment.natives.size() == kMostNativesPerSegment) return nullptr;
  segment.mayBuild = attempt("building a native graph", [&] {
    auto native = std::make_unique<NativeGraph>(*device_, commands_, segment.first, segment.count);
    segment.natives.push_back(std::shared_ptr<NativeGraph>(native.release(), reclaimer::Retire()));
  });
  return segment.mayBuild ? segment.natives.back() : nullptr;
}

std::shared_ptr<NativeGraph> Graph::nativeFor(Segment& segment, const Timeline& queue) {
  for (const auto& native : segment.natives) {
    if (!isInUse(native) && native->isKnownFreeFor(queue)) return native;
  }
  for (const auto& native : segment.natives) {
    if (!isInUse(native) && native->hasFinished()) return native;
  }
  return segment.changesWhileHeld && queue.holding() ? nullptr : buildNative(segment);
}

void Graph::setArg(std::uint32_t launchIndex, std::uint32_t argIndex, const pkaArg_t* arg) {
  if (launchIndex >= launchCount_) {
    fail(PKA_ERROR_OUT_OF_RANGE, "there is no launch ", launchIndex, ": the graph has ", launchCount_);
  }
  const std::lock_guard lock(mutex_);
  const auto changed = static_cast<const CapturedLaunch&>(commands_.launch(launchIndex)).cloneWith(argIndex, arg);
  commands_ = commands_.withLaunch(launchIndex, changed);
  ++changes_;
  if (segments_.empty()) return;
  Segment& segment = *std::prev(std::ranges::upper_bound(segments_, launchIndex, {}, &Segment::firstLaunch));
  std::erase_if(segment.natives, isInUse);
  if (std::erase_if(segment.natives, [](const auto& native) { return native->isHeld(); }) != 0) {
    segment.changesWhileHeld = true;
  }
  const auto update = [&] {
    for (const auto& native : segment.natives) native->setLaunch(launchIndex - segment.firstLaunch, changed->native());
  };
  if (!attempt("updating a native graph", update)) segment.natives.clear();  // the next submit builds one anew
}

void Graph::submit(Queue& queue) {
  if (&queue.device() != device_.get()) refuseOtherDevice("the graph", *device_, queue.device());
  Submission submission(queue);
  std::unique_lock lock(mutex_);
  if (submission.capturing()) return submission.capture(commands_);
  if (commands_.hasHostFunctions()) submission.refuseAnyCapture("a graph with host functions");
  submission.enqueueAndFinish(false, [&] {
    if (usesNatives_ && !submission.watchesLaunches() && !submission.capturedByOthers()) {
      enqueueSegments(submission, lock);
      return lock.unlock();
    }
    const CommandList snapshot = commands_;
    lock.unlock();
    replay(snapshot, 0, snapshot.size(), submission);
  });
}

void Graph::enqueueSegments(Submission& submission, std::unique_lock<std::mutex>& lock) {
  if (segments_.empty()) divideIntoSegments();
  const CommandList snapshot = commands_;
  const std::uint64_t changesBefore = changes_;
  for (Segment& segment : segments_) {
    // If an argument has changed meanwhile, only the snapshot still has the one that this submit began with.
    const std::shared_ptr<NativeGraph> native =
        changes_ == changesBefore ? nativeFor(segment, submission.timeline()) : nullptr;
    const Unlocked unlocked(lock);
    if (native) {
      native->submit(submission);
    } else {
      replay(snapshot, segment.first, segment.count, submission);
    }
  }
}

}  // namespace pka
