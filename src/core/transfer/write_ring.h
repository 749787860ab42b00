// A ring of pinned memory for short writes. A write is copied into the ring and sent on from there, so it returns at
// once and needs no event of its own. The ring has four segments, and each is reused when its copies have finished.
#pragma once

#include "core/memory/memory_pool.h"
#include "core/queue/submission.h"
#include "core/transfer/box.h"
#include "core/transfer/pinning_credit.h"

namespace pka {

class WriteRing {
 public:
  static constexpr std::size_t kLongestWrite = 768 * std::size_t{1024};

  WriteRing(Device& device, PinningCredit& credit) : device_(device), credit_(credit) {}

  // Returns false, without writing anything, if there is no room now. It never waits for room.
  bool tryWrite(Submission& submission, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                const Extent& extent);
  void trim();

 private:
  [[nodiscard]] std::size_t segmentBytes() const { return memory_ ? memory_->bytes() / segmentUsers_.size() : 0; }
  bool grow(std::size_t bytes);
  std::byte* reserve(Submission& submission, std::size_t bytes);

  Device& device_;
  PinningCredit& credit_;
  std::mutex mutex_;
  std::unique_ptr<Allocation> memory_;
  std::unique_ptr<Allocation> outgrown_;  // the earlier, smaller ring; freeing it would wait for the whole device
  std::array<PendingWork, 4> segmentUsers_;
  std::size_t segment_ = 0;
  std::size_t segmentUsed_ = 0;
};

}  // namespace pka
