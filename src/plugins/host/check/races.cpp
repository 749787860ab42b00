// The half of RaceDetector that keeps time. race_pass.cpp compares the accesses.
#include "plugins/host/check/races.h"

#include <utility>

namespace pka::host::check {

CommandOrder::CommandOrder(std::shared_ptr<const Command> described, const Clocks& before)
    : command(std::move(described)), listed_(before), after_(before) {
  std::ranges::copy(before, before_.begin());
  after_.reserve(Record::kRecorders);
}

Clocks CommandOrder::after() {
  const std::lock_guard lock(mutex_);
  return after_;
}

void RaceDetector::finishWithRecorder() noexcept {
  const std::lock_guard lock(order_.mutex_);
  Clocks& after = order_.after_;
  after.resize(std::max<std::size_t>(after.size(), recorder_->index + 1));
  after[recorder_->index] = recorder_->clock;
}

void RaceDetector::beginBlock(std::uint64_t block) {
  if (recorder_->isWorn()) {
    finishWithRecorder();
    recorder_ = Recorder::borrow(order_.listed_);
    wholeWarpsMet_ = {};
    lanesMet_.clear();
  }
  blockStart_ = barrier_ = recorder_->beginBlock(order_.command, block);
  if (std::atomic<std::uint32_t>& first = order_.firstOwn_[recorder_->index]; first == 0) first = blockStart_;
  fencedForBlock_ = fencedForDevice_ = publishedInBlock_ = observingWarps_ = 0;
}

void RaceDetector::passBarrier() {
  barrier_ = recorder_->tick();
  if (observingWarps_ != 0) observingWarps_ = UINT32_MAX;
}

// The block's own barrier follows, and ticks the clock.
void RaceDetector::passGridBarrier() { order_.before_[recorder_->index] = recorder_->clock; }

// Each lane learns all that any of the others knows.
void RaceDetector::passWarpFunction(std::uint32_t warp, std::uint32_t lanes) {
  const std::uint32_t now = recorder_->tick();
  if (lanes == UINT32_MAX) {
    wholeWarpsMet_[warp] = now;
    return;
  }
  if (lanesMet_.size() <= warp * 32UL) lanesMet_.resize((warp + 1) * 32UL);
  std::array<std::uint32_t, 32> known{};
  forEachLane(lanes, [&](std::uint32_t lane) {
    for (std::size_t other = 0; other < known.size(); ++other) {
      known[other] = std::max(known[other], lanesMet_[warp * 32 + lane][other]);
    }
    known[lane] = now;
  });
  forEachLane(lanes, [&](std::uint32_t lane) { lanesMet_[warp * 32 + lane] = known; });
}

void RaceDetector::passFence(bool isForDevice) {
  fencedForBlock_ = recorder_->clock;
  if (isForDevice) fencedForDevice_ = recorder_->clock;
  recorder_->tick();
}

void RaceDetector::observe(Lanes lanes) {
  forEachWarp(lanes, [this](std::uint32_t warp, std::uint32_t) { observingWarps_ |= 1U << warp; });
}

void RaceDetector::publish(bool isForDevice) {
  publishedInBlock_ = fencedForBlock_;
  if (isForDevice && fencedForDevice_ > recorder_->published) recorder_->published = fencedForDevice_;
}

}  // namespace pka::host::check
