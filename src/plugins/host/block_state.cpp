#include "plugins/host/block_state.h"

#include <algorithm>
#include <bit>

namespace pka::host {
namespace {

template <typename Function>
void forEachLane(std::uint32_t lanes, const Function& function) {
  for (; lanes != 0; lanes &= lanes - 1) function(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

}  // namespace

void BlockState::reset(std::uint32_t first, std::uint32_t count) {
  warpCount_ = (count + kWarpSize - 1) / kWarpSize;
  for (std::uint32_t warp = 0; warp < warpCount_; ++warp) {
    const auto lanesBefore = [base = warp * kWarpSize](std::uint32_t thread) {
      return static_cast<std::uint32_t>((std::uint64_t{1} << (std::clamp(thread, base, base + kWarpSize) - base)) - 1);
    };
    warps_[warp] = {.live = lanesBefore(count) & ~lanesBefore(first), .waiting = 0, .atExchange = 0, .atSite = 0};
  }
  live_ = count - first;
  readyBegin_ = readyEnd_ = atBarrier_ = votes_ = 0;
}

void BlockState::makeReady(std::uint32_t thread) {
  warps_[thread / kWarpSize].waiting &= ~(1U << thread % kWarpSize);
  ready_[readyEnd_++ % ready_.size()] = thread;
}

// An exchange ends only once the whole warp has stopped, since lanes that its mask leaves out may still come to it.
void BlockState::stop(std::uint32_t thread) {
  Warp& warp = warps_[thread / kWarpSize];
  warp.waiting |= 1U << thread % kWarpSize;
  if ((warp.live & ~warp.waiting) != 0) return;
  forEachLane(warp.atExchange, [&](std::uint32_t lane) {
    if ((warp.atExchange >> lane & 1) != 0) releaseExchangeIfComplete(thread - thread % kWarpSize + lane);
  });
}

void BlockState::arriveAtBarrier(std::uint32_t thread, bool vote) {
  ++atBarrier_;
  votes_ += static_cast<std::uint32_t>(vote);
  stop(thread);
  releaseBarrierIfComplete();
}

void BlockState::releaseBarrierIfComplete() {
  if (atBarrier_ != live_) return;
  barrierResult_ = votes_;
  atBarrier_ = votes_ = 0;
  for (std::uint32_t warp = 0; warp < warpCount_; ++warp) {
    forEachLane(warps_[warp].live, [&](std::uint32_t lane) { makeReady(warp * kWarpSize + lane); });
  }
}

void BlockState::arriveAtExchange(std::uint32_t thread, std::uint32_t mask, std::uint64_t value,
                                  std::uint32_t sourceLane) {
  lanes_[thread].value = value;
  lanes_[thread].mask = mask;
  lanes_[thread].source = sourceLane % kWarpSize;
  warps_[thread / kWarpSize].atExchange |= 1U << thread % kWarpSize;
  stop(thread);
}

void BlockState::releaseExchangeIfComplete(std::uint32_t thread) {
  Warp& warp = warps_[thread / kWarpSize];
  const std::uint32_t named = lanes_[thread].mask & warp.live;
  if ((warp.atExchange & named) != named) return;

  const std::uint32_t base = thread - thread % kWarpSize;
  const std::uint32_t partners = named | 1U << thread % kWarpSize;
  std::uint32_t group = 0;
  std::uint32_t ballot = 0;
  forEachLane(warp.atExchange, [&](std::uint32_t lane) {
    const std::uint32_t theirs = lanes_[base + lane].mask & warp.live;
    if (theirs != named && (theirs | 1U << lane) != partners) return;
    group |= 1U << lane;
    ballot |= static_cast<std::uint32_t>(lanes_[base + lane].value != 0) << lane;
  });
  if ((named & ~group) != 0) return;  // some lane is still in an exchange with other partners
  warp.atExchange &= ~group;
  forEachLane(group, [&](std::uint32_t lane) {
    Lane& receiver = lanes_[base + lane];
    const bool sourceTookPart = (group >> receiver.source & 1) != 0;
    receiver.result = {lanes_[base + (sourceTookPart ? receiver.source : lane)].value, ballot, group};
    makeReady(base + lane);
  });
}

void BlockState::arriveAtSite(std::uint32_t thread, std::uint32_t site) {
  lanes_[thread].value = site;
  warps_[thread / kWarpSize].atSite |= 1U << thread % kWarpSize;
  stop(thread);
}

// Only the lanes at each warp's earliest site go on, so that lanes which took a branch catch up with those that skipped
// it.
void BlockState::releaseSites() {
  for (std::uint32_t index = 0; index < warpCount_; ++index) {
    Warp& warp = warps_[index];
    const std::uint32_t base = index * kWarpSize;
    std::uint64_t earliest = UINT64_MAX;
    std::uint32_t group = 0;
    forEachLane(warp.atSite, [&](std::uint32_t lane) { earliest = std::min(earliest, lanes_[base + lane].value); });
    forEachLane(warp.atSite, [&](std::uint32_t lane) {
      group |= static_cast<std::uint32_t>(lanes_[base + lane].value == earliest) << lane;
    });
    warp.atSite &= ~group;
    forEachLane(group, [&](std::uint32_t lane) {
      lanes_[base + lane].result.lanes = group;
      makeReady(base + lane);
    });
  }
}

void BlockState::exit(std::uint32_t thread) {
  warps_[thread / kWarpSize].live &= ~(1U << thread % kWarpSize);
  --live_;
  stop(thread);
  releaseBarrierIfComplete();
}

}  // namespace pka::host
