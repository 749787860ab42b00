// Makes a caller wait when it is far ahead of its queue. Some drivers would otherwise accept work until memory ran out.
#pragma once

#include <chrono>
#include <deque>

#include "core/queue/timeline.h"

namespace pka {

// Guarded by its queue's submission lock.
class BackPressure {
 public:
  // Call before each command. It waits while the backlog is too long.
  void waitForRoom(Timeline& timeline);

 private:
  using Clock = std::chrono::steady_clock;

  void dropFinishedBatches();
  [[nodiscard]] bool hasRoom() const;

  std::uint32_t commandsInBatch_ = 0;
  std::uint64_t ticketOfLastBatch_ = 0;
  std::deque<std::shared_ptr<Fence>> batches_;  // an event after each batch of commands that may be unfinished
  Clock::time_point lastProgress_;
};

}  // namespace pka
