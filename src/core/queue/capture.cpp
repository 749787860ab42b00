#include "core/queue/capture.h"

#include <algorithm>

#include "core/queue/queue.h"

namespace pka {
namespace {

const Command& lastWorkBefore(const CommandList& commands, std::uint32_t end) {
  while (commands.at(end - 1).type() == Command::Type::Junction) --end;
  return commands.at(end - 1);
}

}  // namespace

void Frontier::advance(std::size_t member, std::uint32_t end) {
  latest_.resize(std::max(latest_.size(), member + 1));
  tips_.assign(1, member);
  latest_[member] = end;
}

bool Frontier::hasTip(std::size_t member, std::uint32_t end) const {
  return std::ranges::find(tips_, member) != tips_.end() && latest_[member] == end;
}

Frontier Frontier::joinedWith(const Frontier& other) const {
  Frontier joined{*this};
  std::erase_if(joined.tips_, [&](std::size_t member) {
    return other.covers(member, latest_[member]) && !other.hasTip(member, latest_[member]);
  });
  for (const std::size_t member : other.tips_) {
    if (!covers(member, other.latest_[member])) joined.tips_.push_back(member);
  }
  joined.latest_.resize(std::max(latest_.size(), other.latest_.size()));
  for (std::size_t member = 0; member < other.latest_.size(); ++member) {
    joined.latest_[member] = std::max(joined.latest_[member], other.latest_[member]);
  }
  return joined;
}

CommandList Frontier::junctionAfter(std::uint32_t size) const {
  if (tips_.empty()) return size == 0 ? CommandList() : CommandList::of<Junction>(std::vector{size + 1});
  if (tips_.size() == 1 && latest_[tips_.front()] == size) return {};
  std::vector<std::uint32_t> distances;
  distances.reserve(tips_.size());
  for (const std::size_t member : tips_) distances.push_back(size + 1 - latest_[member]);
  std::ranges::sort(distances);
  return CommandList::of<Junction>(std::move(distances));
}

void Capture::requireBranches(const char* action) const {
  if ((flags_ & PKA_CAPTURE_BRANCHES) != 0) return;
  fail(PKA_ERROR_INVALID_STATE, "the queue is being captured without PKA_CAPTURE_BRANCHES, so ", action,
       " cannot be captured; give that flag to pkaQueueBeginCaptureWithFlags, or do it outside the capture");
}

void Capture::requireOpen() const {
  if (ended_) fail(PKA_ERROR_INVALID_STATE, "the capture has just ended on another thread");
}

void Capture::admit(Queue& queue, Frontier start) {
  auto branch = std::make_unique<Branch>(Point{shared_from_this(), std::move(start)});
  const std::lock_guard lock(mutex_);
  requireOpen();
  branch->member = members_.size();
  members_.push_back({queue.handle()});
  queue.branch_.swap(branch);
  queue.captureOrigin_ = origin_;
}

void Capture::add(Branch& branch, CommandList commands) {
  if (commands.size() == 0) return;
  const std::lock_guard lock(mutex_);
  requireOpen();
  const std::size_t nested = commands.size() - 1;
  const CommandList junction = branch.frontier.junctionAfter(recording_.size());
  recording_.requireRoomFor(std::uint64_t{junction.size()} + commands.size());
  commands = junction.followedBy(commands);
  Frontier next = branch.frontier;
  next.advance(branch.member, recording_.size() + commands.size());
  recording_.append(std::move(commands));
  nestedCommands_ += nested;
  members_[branch.member].end = recording_.size();
  branch.frontier = std::move(next);
}

void Capture::close() noexcept {
  {
    const std::lock_guard lock(mutex_);
    ended_ = true;
  }
  for (const Member& member : members_) {
    if (member.queue == origin_) continue;
    if (const auto queue = Ref<Queue>::tryAcquire(member.queue)) queue->captureOrigin_ = 0;
  }
}

Capture::Result Capture::end(const Branch& origin) {
  close();
  Recording recording = std::exchange(recording_, {});
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const Member& member = members_[index];
    if (origin.frontier.covers(index, member.end)) continue;
    fail(PKA_ERROR_INVALID_STATE, "the capture is discarded, because the branch on the queue ", hex(member.queue),
         " was not joined; its last command is \"",
         abbreviate(lastWorkBefore(recording.commands(), member.end).describe().name),
         "\". Record an event on that queue after its work, and make the queue that began the capture wait for it");
  }
  if (CommandList last = origin.frontier.junctionAfter(recording.size()); last.size() != 0) {
    recording.append(std::move(last));
  }
  return {recording.commands(), nestedCommands_, flags_};
}

void Capture::discard() noexcept {
  close();
  recording_ = {};
}

}  // namespace pka
