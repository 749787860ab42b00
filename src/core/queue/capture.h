// A capture collects the commands of one or more queues, in the order of the calls, and notes which of them must follow
// which. The queue that began it is its origin. Another queue becomes a member by waiting for a captured event.
#pragma once

#include <atomic>
#include <mutex>

#include "core/base/handle.h"
#include "core/queue/command.h"

namespace pka {

class Queue;

// The captured commands that a queue's next command must follow. A command is known here by its end, which is its
// position in the recording plus 1.
class Frontier {
 public:
  // Makes it the end of a new command of that member, which follows all that the frontier stood for.
  void advance(std::size_t member, std::uint32_t end);
  [[nodiscard]] Frontier joinedWith(const Frontier& other) const;

  // Whether the next command follows that command of that member.
  [[nodiscard]] bool covers(std::size_t member, std::uint32_t end) const {
    return end <= (member < latest_.size() ? latest_[member] : 0);
  }
  // The junction that must come between a recording of this size and the next command. It is empty if none is needed.
  [[nodiscard]] CommandList junctionAfter(std::uint32_t size) const;

 private:
  [[nodiscard]] bool hasTip(std::size_t member, std::uint32_t end) const;

  std::vector<std::uint32_t> latest_;  // for each member, the end of the latest of its commands that is covered
  std::vector<std::size_t> tips_;      // the members whose latest covered command precedes no other covered command
};

// Its methods may be called on any thread. It takes its own lock after a queue's.
class Capture : public std::enable_shared_from_this<Capture> {
 public:
  // A point in the captured work, which a captured event stands for.
  struct Point {
    std::shared_ptr<Capture> capture;
    Frontier frontier;
  };
  // How far a member has got. The member's lock guards it.
  struct Branch : Point {
    std::size_t member = 0;
  };
  struct Result {
    CommandList commands;
    std::size_t nestedCommands;  // how many more there are than captured calls, because some calls submitted graphs
    std::uint32_t flags;
  };

  // `flags` are PKA_CAPTURE_*.
  Capture(Handle origin, std::uint32_t flags) : origin_(origin), flags_(flags) {}

  [[nodiscard]] bool hasEnded() const { return ended_; }
  // Throws unless the capture may have branches. `action` names what was refused.
  void requireBranches(const char* action) const;

  // These two need the queue's lock. They throw, and change nothing, if another thread has ended the capture.
  void admit(Queue& queue, Frontier start);
  void add(Branch& branch, CommandList commands);

  // These two release the members, except for the origin. `end` throws if the origin has not waited for all commands.
  Result end(const Branch& origin);
  void discard() noexcept;

 private:
  struct Member {
    Handle queue;
    std::uint32_t end = 0;  // of its latest command
  };

  void requireOpen() const;
  void close() noexcept;

  const Handle origin_;
  const std::uint32_t flags_;
  std::mutex mutex_;  // guards the rest until the capture ends. Then only the thread that ended it uses them.
  std::atomic<bool> ended_{false};
  std::vector<Member> members_;
  Recording recording_;
  std::size_t nestedCommands_ = 0;
};

}  // namespace pka
