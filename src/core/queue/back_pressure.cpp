#include "core/queue/back_pressure.h"

#include <cmath>
#include <thread>

namespace pka {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t kCommandsPerBatch = 64;
constexpr std::size_t kBatches = 32;
// A stalled queue may be waiting for the very thread that is being held back, through a host function, an event or a
// flag in memory. To avoid a deadlock, the limit doubles each time this period passes without a batch finishing.
constexpr std::chrono::duration<double> kDoublingTime = 500ms;

}  // namespace

void BackPressure::waitForRoom(Timeline& timeline) {
  if (++commandsInBatch_ < kCommandsPerBatch) return;
  commandsInBatch_ = 0;
  // A caller that waits for its work now and then needs no events.
  if (timeline.reached(std::exchange(ticketOfLastBatch_, timeline.submissions().issued()))) return batches_.clear();
  // Wait for at most two batches. That shrinks the backlog, without making one call wait for all of it.
  const std::size_t before = batches_.size();
  for (dropFinishedBatches(); !hasRoom() && batches_.size() + 2 > before; dropFinishedBatches()) {
    std::this_thread::sleep_for(500us);
  }
  if (batches_.size() < kBatches) lastProgress_ = Clock::now();
  batches_.push_back(timeline.record());
}

void BackPressure::dropFinishedBatches() {
  while (!batches_.empty() && batches_.front()->done()) {
    batches_.pop_front();
    lastProgress_ = Clock::now();
  }
}

bool BackPressure::hasRoom() const {
  const double doublings = (Clock::now() - lastProgress_) / kDoublingTime;
  return static_cast<double>(batches_.size() + 1) <= kBatches * std::exp2(doublings);
}

}  // namespace pka
