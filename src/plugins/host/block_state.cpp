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
  if (warp.atExchange != 0 && (warp.live & ~warp.waiting) == 0) releaseCompleteExchanges(thread / kWarpSize);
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

// Lanes belong together if they pass the same mask. So do those whose masks name each other but not themselves.
void BlockState::releaseCompleteExchanges(std::uint32_t index) {
  const Warp& warp = warps_[index];
  const auto namedBy = [&](std::uint32_t lane) { return lanes_[index * kWarpSize + lane].mask & warp.live; };
  std::uint32_t leftOut = 0;
  std::uint32_t namedByThose = 0;
  forEachLane(warp.atExchange, [&](std::uint32_t lane) {
    if ((namedBy(lane) >> lane & 1) != 0) return;
    leftOut |= 1U << lane;
    namedByThose |= namedBy(lane);
  });
  if ((namedByThose & ~leftOut) == 0) releaseExchange(index, leftOut);

  for (std::uint32_t left = warp.atExchange; left != 0;) {
    const std::uint32_t named = namedBy(static_cast<std::uint32_t>(std::countr_zero(left)));
    std::uint32_t group = 0;
    forEachLane(left, [&](std::uint32_t lane) { group |= static_cast<std::uint32_t>(namedBy(lane) == named) << lane; });
    left &= ~group;
    if ((named & ~group) == 0) releaseExchange(index, group);
  }
}

void BlockState::releaseExchange(std::uint32_t index, std::uint32_t group) {
  const std::uint32_t base = index * kWarpSize;
  std::uint32_t ballot = 0;
  forEachLane(
      group, [&](std::uint32_t lane) { ballot |= static_cast<std::uint32_t>(lanes_[base + lane].value != 0) << lane; });
  warps_[index].atExchange &= ~group;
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
