#include "core/transfer/write_ring.h"

#include <algorithm>

#include "core/base/log.h"
#include "core/transfer/copy.h"
#include "core/transfer/host_copy.h"

namespace pka {
namespace {
constexpr std::size_t kFirstSegmentBytes = 65536;  // small enough to cost a program's start-up nothing
constexpr std::size_t kSmallestRingPiece = 131072;
// A device reads data sooner if it was written with streaming stores. But CUDA reads a write of up to this size with
// the CPU, so that is better left in the cache.
constexpr std::size_t kLongestInlined = 24 * std::size_t{1024};
}  // namespace

bool WriteRing::grow(std::size_t bytes) {
  const std::size_t total = segmentUsers_.size() * (bytes <= kFirstSegmentBytes ? kFirstSegmentBytes : kLongestWrite);
  if (bytes > kFirstSegmentBytes && !credit_.trySpend(total)) return false;
  return attempt("pinning memory for short writes", [&] {
    outgrown_ = std::exchange(memory_, std::make_unique<Allocation>(device_, PKA_MEMORY_PINNED, total));
  });
}

std::byte* WriteRing::reserve(Submission& submission, std::size_t bytes) {
  if (bytes > segmentBytes() && !grow(bytes)) return nullptr;
  // Restart an idle segment, since its first bytes are probably still in the cache.
  if (segmentUsers_[segment_].precedes(nullptr)) segmentUsed_ = 0;
  if (segmentUsed_ + bytes > segmentBytes()) {
    const std::size_t next = (segment_ + 1) % segmentUsers_.size();
    // Record a marker, so that a later call can see that this segment's copies have finished. `poll` cannot record one
    // itself while the queue is locked.
    submission.timeline().mark();
    if (!segmentUsers_[next].poll()) return nullptr;
    segment_ = next;
    segmentUsed_ = 0;
  }
  segmentUsers_[segment_].add(submission.sharedTimeline());
  std::byte* slot = memory_->pointer() + segment_ * segmentBytes() + segmentUsed_;
  segmentUsed_ += (bytes + kCacheLine - 1) & ~(kCacheLine - 1);
  return slot;
}

bool WriteRing::tryWrite(Submission& submission, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                         const Extent& extent) {
  const std::size_t bytes = volume(extent);
  const std::unique_lock lock(mutex_, std::try_to_lock);
  std::byte* slot = lock ? reserve(submission, bytes) : nullptr;
  if (slot == nullptr) return false;
  // Copy in pieces, so that the device starts while the host is still copying.
  const Pieces pieces(extent,
                      std::max<std::size_t>(kSmallestRingPiece, (bytes / 3 + kCacheLine - 1) & ~(kCacheLine - 1)));
  for (std::uint64_t index = 0; index < pieces.size(); ++index) {
    const Pieces::Piece piece = pieces[index];
    const pkaPluginRegion_t packed = denseRegion(slot, PKA_MEMORY_PINNED, piece.extent);
    copyHostBox(volume(piece.extent) > kLongestInlined ? copyPiece<Stores::Streaming> : nullptr, packed, piece.in(src),
                piece.extent);
    submission.enqueue([to = piece.in(dst), packed, size = piece.extent](CommandTarget& target) {
      copyOwnMemory(target, to, packed, size);
    });
    slot += volume(piece.extent);
  }
  return true;
}

void WriteRing::trim() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || !std::ranges::all_of(segmentUsers_, &PendingWork::poll)) return;
  memory_.reset();
  outgrown_.reset();
}

}  // namespace pka
