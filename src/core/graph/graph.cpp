#include "core/graph/graph.h"

#include <algorithm>

#include "core/base/sized_struct.h"
#include "core/graph/dependencies.h"
#include "core/graph/dot.h"
#include "core/graph/lanes.h"
#include "core/graph/native_graph.h"

namespace pka {
namespace {

// A schedule and its native graphs list every command of every nested graph. If nesting adds more commands than this,
// the graph is replayed in order instead, to save memory.
constexpr std::size_t kMostNestedCommands = std::size_t{1} << 17;
// A changed command returns to the native graph after this many submits without such a change.
constexpr std::uint32_t kSubmitsToSettle = 256;

// How many commands a device's native graphs may have.
struct NativeSizes {
  std::size_t least;
  std::size_t most;
};

NativeSizes nativeSizes(const Device& device) {
  // A single command is submitted more quickly on its own. plugin.h promises the other range.
  return device.has(PKA_FEATURE_GRAPHS_OF_LAUNCHES) ? NativeSizes{8, 4096} : NativeSizes{2, SIZE_MAX};
}

bool canRecord(const Device& device, const Command& command) {
  if (device.has(PKA_FEATURE_GRAPHS)) return command.type() != Command::Type::HostFunction;
  if (!device.has(PKA_FEATURE_GRAPHS_OF_LAUNCHES) || command.type() != Command::Type::Launch) return false;
  const pkaPluginLaunch_t& launch = static_cast<const CapturedLaunch&>(command).native();
  return launch.flags == 0 && launch.cluster[0] == 0 && hasBlocks(launch);
}

void replay(const Command& command, Submission& submission) {
  submission.applyBackPressure();
  command.replay(submission);
}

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

// How a graph reaches the driver. Only the pools change after it is made.
struct Graph::Schedule {
  Schedule(Device& device, const CommandList& commands, const Plan::IsRecordable& isRecordable)
      : plan(commands, isRecordable, nativeSizes(device).most), lanes(plan.sections) {
    const std::span<const Section> sections = plan.sections;
    const bool fitsInOne = commands.hasBranches() ? device.has(PKA_FEATURE_GRAPH_BRANCHES) : sections.size() == 2;
    const bool isOneGraph = fitsInOne && commands.size() >= nativeSizes(device).least &&
                            std::ranges::all_of(sections.subspan(1), &Section::recordable);
    pools.reserve(sections.size());
    pools.emplace_back(device, sections.first(isOneGraph ? sections.size() : 0));
    for (const Section& section : sections.subspan(1)) {
      const bool isNative = !isOneGraph && section.recordable && section.positions.size() >= nativeSizes(device).least;
      pools.emplace_back(device, std::span(&section, isNative ? 1 : 0));
    }
  }

  const Plan plan;
  const Lanes lanes;
  std::vector<NativePool> pools;  // one for each section. The first section is empty, so its pool is the whole graph's.
};

Graph::Graph(Device& device, Capture::Result captured)
    : device_(device), commands_(std::move(captured.commands)), nestedCommands_(captured.nestedCommands) {
  device.throwIfLost();
  // A graph that contains graphs may only ever be used inside a larger one, so it waits for its first submit too.
  if ((captured.flags & PKA_CAPTURE_LAZY) != 0 || nestedCommands_ != 0 || !needsSchedule()) return;
  makeSchedule();
  for (NativePool& pool : schedule_->pools) pool.build(commands_);
}

CommandList Graph::snapshot() const {
  const std::lock_guard lock(mutex_);
  return commands_;
}

std::string Graph::string(std::uint32_t key) const {
  if (key != PKA_GRAPH_DOT) fail(PKA_ERROR_INVALID_VALUE, "unknown graph string ", key, "; use PKA_GRAPH_DOT");
  return drawAsDot(snapshot());
}

bool Graph::needsSchedule() const {
  return nestedCommands_ <= kMostNestedCommands &&
         (commands_.hasBranches() || device_->has(PKA_FEATURE_GRAPHS) || device_->has(PKA_FEATURE_GRAPHS_OF_LAUNCHES));
}

void Graph::makeSchedule() {
  schedule_ = std::make_shared<Schedule>(*device_, commands_, [&](std::uint32_t position, const Command& command) {
    return canRecord(*device_, command) && !unsettled_.contains(position);
  });
  scheduleIsStale_ = false;
}

// Call it before the change is made. If that then fails, the note does no harm.
void Graph::noteChange(std::uint32_t position, const Command& from, const Command& to) {
  if (!schedule_ || from.recordsTheSameAs(to)) return;
  const std::uint32_t section = schedule_->plan.sectionOf[position];
  const bool inPlace = device_->has(PKA_FEATURE_GRAPHS) && from.type() == Command::Type::Launch &&
                       static_cast<const CapturedLaunch&>(from).canBecome(static_cast<const CapturedLaunch&>(to));
  if (inPlace) {
    schedule_->pools.front().noteChange(position);
    return schedule_->pools[section].noteChange(position);
  }
  submitsUntilSettled_ = kSubmitsToSettle;
  if (!schedule_->plan.sections[section].recordable) return;
  unsettled_.insert(position);
  scheduleIsStale_ = true;
}

void Graph::changeLaunch(std::uint32_t index, const std::function<void(PreparedLaunch&)>& change) {
  const std::lock_guard lock(mutex_);
  if (index >= commands_.launchCount()) {
    fail(PKA_ERROR_OUT_OF_RANGE, "there is no launch ", index, ": the graph has ", commands_.launchCount());
  }
  const std::uint32_t position = commands_.positionOfLaunch(index);
  const auto& launch = static_cast<const CapturedLaunch&>(commands_.at(position));
  const auto changed = launch.changed(change);
  noteChange(position, launch, *changed);
  commands_ = commands_.with(position, changed);
  ++changes_;
}

void Graph::setArg(std::uint32_t launchIndex, std::uint32_t argIndex, const pkaArg_t* arg) {
  changeLaunch(launchIndex, [&](PreparedLaunch& launch) { launch.setArg(argIndex, arg); });
}

void Graph::setConfig(std::uint32_t launchIndex, const pkaLaunchConfig_t* config) {
  changeLaunch(launchIndex, [&](PreparedLaunch& launch) { launch.setConfig(readConfig(config)); });
}

void Graph::update(const Graph& source, std::uint32_t flags) {
  checkFlags(flags, PKA_UPDATE_SAME_SHAPE, "update");
  if (&source.device() != device_.get()) refuseOtherDevice("the source graph", source.device(), *device_);
  std::unique_lock sourceLock(source.mutex_);
  CommandList commands = source.commands_;
  const std::size_t nestedCommands = source.nestedCommands_;
  sourceLock.unlock();

  const std::lock_guard lock(mutex_);
  const bool insists = (flags & PKA_UPDATE_SAME_SHAPE) != 0;
  if ((insists || schedule_) && haveSameShape(commands_, commands)) {
    for (std::uint32_t position = 0; schedule_ && position < commands.size(); ++position) {
      noteChange(position, commands_.at(position), commands.at(position));
    }
    if (scheduleIsStale_) schedule_.reset();  // before the modules that it refers to may go
  } else if (insists) {
    fail(PKA_ERROR_INVALID_VALUE,
         "the source differs from the graph in its branches, or in the number or kinds of its ", "commands (it has ",
         commands.launchCount(), " launches, and the graph ", commands_.launchCount(),
         "); capture the same calls in the same order, or leave out PKA_UPDATE_SAME_SHAPE");
  } else {
    schedule_.reset();
    unsettled_.clear();
  }
  commands_ = std::move(commands);
  nestedCommands_ = nestedCommands;
  ++changes_;
}

void Graph::submit(Queue& queue) {
  if (&queue.device() != device_.get()) refuseOtherDevice("the graph", *device_, queue.device());
  Submission submission(queue);
  std::unique_lock lock(mutex_);
  if (submission.capturing()) return submission.capture(commands_);
  if (commands_.hasHostFunctions()) submission.refuseAnyCapture("a graph with host functions");
  submission.enqueueAndFinish(false, [&] { enqueue(submission, std::move(lock)); });
}

void Graph::enqueue(Submission& submission, std::unique_lock<std::mutex> lock) {
  const CommandList commands = commands_;
  if (!needsSchedule() || submission.watchesLaunches() || submission.capturedByOthers()) {
    lock.unlock();
    return commands.forEach([&](const Command& command) { replay(command, submission); });
  }
  if (!unsettled_.empty() && --submitsUntilSettled_ == 0) {
    unsettled_.clear();
    scheduleIsStale_ = true;
  }
  if (!schedule_ || scheduleIsStale_) makeSchedule();
  const std::shared_ptr<Schedule> schedule = schedule_;
  const std::uint64_t changes = changes_;
  if (submitNative(schedule->pools.front(), submission, lock)) return;
  lock.unlock();
  schedule->lanes.run(submission, [&](std::uint32_t index, Submission& lane) {
    const Section& section = schedule->plan.sections[index];
    if (section.recordable) {
      // If the graph has changed meanwhile, only `commands` still has the work that this submit began with.
      std::unique_lock again(mutex_);
      if (changes_ == changes && submitNative(schedule->pools[index], lane, again)) return;
    }
    for (const std::uint32_t position : section.positions) replay(commands.at(position), lane);
  });
}

// Returns false if the pool has no graph to lend. It releases the lock only while it submits one.
bool Graph::submitNative(NativePool& pool, Submission& submission, std::unique_lock<std::mutex>& lock) {
  const std::shared_ptr<NativeGraph> native = pool.lend(commands_, submission.timeline());
  if (!native) return false;
  const Unlocked unlocked(lock);
  native->submit(submission);
  return true;
}

}  // namespace pka
