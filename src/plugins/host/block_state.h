// Tracks which threads of a block are waiting, and which may run. grid.cpp does the actual switching between them.
//
// A thread can wait at a *barrier* for the whole block, at an *exchange* (a shuffle or a vote) for the lanes of its
// warp that a mask names, or at a *site*: a numbered place in the code where the lanes of a warp converge.
#pragma once

#include <array>
#include <cstdint>

#include "plugins/host/engine.h"

namespace pka::host {

// As in CUDA, a thread that has exited counts as having arrived wherever the others wait for it.
class BlockState {
 public:
  static constexpr std::uint32_t kNobody = ~0U;

  // The threads before `first` have already exited.
  void reset(std::uint32_t first, std::uint32_t count);

  // After each of these the thread waits until takeReady returns it.
  void arriveAtBarrier(std::uint32_t thread, bool vote);
  void arriveAtExchange(std::uint32_t thread, std::uint32_t mask, std::uint64_t value, std::uint32_t sourceLane);
  void arriveAtSite(std::uint32_t thread, std::uint32_t site);
  void exit(std::uint32_t thread);

  std::uint32_t takeReady() { return readyBegin_ != readyEnd_ ? ready_[readyBegin_++ % ready_.size()] : kNobody; }
  // Releases, in each warp, the threads that wait at the earliest site. Call it when no other thread can run.
  void releaseSites();

  [[nodiscard]] std::uint32_t liveThreads() const { return live_; }
  [[nodiscard]] std::uint32_t barrierResult() const { return barrierResult_; }
  [[nodiscard]] const dialect::HostExchange& exchangeResult(std::uint32_t thread) const {
    return lanes_[thread].result;
  }

 private:
  struct Lane {
    std::uint64_t value;  // the value to exchange, or the number of the site
    std::uint32_t mask;
    std::uint32_t source;
    dialect::HostExchange result;
  };
  struct Warp {  // each field is a mask of lanes
    std::uint32_t live;
    std::uint32_t waiting;  // anywhere
    std::uint32_t atExchange;
    std::uint32_t atSite;
  };

  void makeReady(std::uint32_t thread);
  void stop(std::uint32_t thread);
  void releaseBarrierIfComplete();
  // `index` is the warp's.
  void releaseCompleteExchanges(std::uint32_t index);
  void releaseExchange(std::uint32_t index, std::uint32_t group);

  std::array<Lane, kMaxThreadsPerBlock> lanes_;
  std::array<Warp, kMaxThreadsPerBlock / kWarpSize> warps_;
  std::array<std::uint16_t, kMaxThreadsPerBlock> ready_;
  std::uint32_t readyBegin_ = 0;
  std::uint32_t readyEnd_ = 0;
  std::uint32_t warpCount_ = 0;
  std::uint32_t live_ = 0;
  std::uint32_t atBarrier_ = 0;
  std::uint32_t votes_ = 0;
  std::uint32_t barrierResult_ = 0;
};

}  // namespace pka::host
