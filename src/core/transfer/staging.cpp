#include "core/transfer/staging.h"

#include <algorithm>

#include "core/base/log.h"
#include "core/transfer/copy.h"
#include "core/transfer/host_copy.h"
#include "core/transfer/pinning_in_place.h"

namespace pka {
namespace {

constexpr std::size_t kKiB = 1024;
// Below this size, waking other threads takes more time than they save.
constexpr std::size_t kMinBytesForHelpers = WriteRing::kLongestWrite;
// The same threshold for threads that have slept longer than kTimeToGoCold, and so are slower to wake.
constexpr std::size_t kMinBytesForColdHelpers = 6144 * kKiB;
constexpr std::chrono::milliseconds kTimeToGoCold{3};
constexpr std::size_t kSmallestPiece = 128 * kKiB;
constexpr std::size_t kChunkBytes = 2048 * kKiB;
constexpr std::size_t kChunksPerLane = 2;
// A write uses only this much of each chunk, so that its lane stays in the core's own cache.
constexpr std::size_t kWrittenChunkBytes = 1024 * kKiB;
constexpr std::size_t kBytesPerThread = 384 * kKiB;
// Each piece of a box costs a launch, so a box is cut into fewer.
constexpr std::size_t kBoxBytesPerThread = 2 * kBytesPerThread;
// Reads bypass the cache, and so need fewer cores than writes to saturate the bus.
constexpr unsigned kMostReaders = 8;
// From this size on, a read uses streaming stores, since its data would leave the cache before anybody used it.
constexpr std::size_t kLargeRead = 8192 * kKiB;
// Smaller writes use streaming stores, since a device reads data sooner if no core's cache holds it. From this size on,
// the source is not cached either, so writes use cached stores and leave the memory bus to reading the source. They
// also use whole chunks, since the driver's calls are then what holds the threads up.
constexpr std::size_t kLargeWrite = 131072 * kKiB;

}  // namespace

Staging::Chunks::Chunks(Device& device, std::size_t count, std::size_t bytesEach)
    : memory(device, PKA_MEMORY_PINNED, count * bytesEach), chunkBytes(bytesEach), pending(count) {
  while (fences.size() < count) fences.push_back(std::make_unique<Fence>(device, std::uint32_t{PKA_EVENT_NO_TIMING}));
}

void Staging::Chunks::fence(std::size_t index, pkaPluginQueue_t queue) {
  Device& device = memory.device();
  if (!device.has(PKA_FEATURE_REUSABLE_EVENTS)) {
    fences[index] = std::make_unique<Fence>(device, std::uint32_t{PKA_EVENT_NO_TIMING});
  }
  fences[index]->record(queue);
  pending[index] = 1;
}

bool Staging::Chunks::isFree(std::size_t index) {
  if (pending[index] != 0 && fences[index]->done()) pending[index] = 0;
  return pending[index] == 0;
}

void Staging::Chunks::waitUntilFree(std::size_t index) {
  if (pending[index] != 0) fences[index]->wait();
  pending[index] = 0;
}

// One transfer, which several threads may share. Each thread takes the next piece when it is free. All pieces go to the
// user's own queue, in any order.
struct Staging::Transfer {
  CommandTarget target;
  pkaPluginRegion_t dst;
  pkaPluginRegion_t src;
  Extent extent;
  unsigned mostThreads;
  std::size_t largestPiece;
  std::size_t bytes = volume(extent);
  unsigned threadCount = static_cast<unsigned>(
      std::clamp<std::size_t>(bytes / (isOneRow(extent) ? kBytesPerThread : kBoxBytesPerThread), 1, mostThreads));
  // A driver call costs several times more when threads take turns calling, so a shared transfer uses few pieces.
  std::size_t share = bytes / (threadCount > 1 ? 2 * threadCount : 4);
  std::size_t pieceBytes =
      std::clamp(isOneRow(extent) ? std::bit_floor(share) : std::bit_ceil(share), kSmallestPiece, largestPiece);
  Pieces pieces{extent, pieceBytes};
  std::atomic<std::uint64_t> next{0};
  CountingLock enqueuing;
  std::mutex failureMutex;
  std::exception_ptr failure;

  Pieces::Piece take() { return pieces[next++]; }

  // Pieces are packed into a chunk one after another, so that a short transfer never waits and records only one event.
  void write(Chunks& lane) {
    const auto copyIn = bytes < kLargeWrite ? copyPiece<Stores::Streaming> : copyPiece<Stores::Cached>;
    std::size_t filled = 0;
    const auto closeChunk = [&] {
      lane.fence(lane.current, target.queue);
      lane.current = (lane.current + 1) % kChunksPerLane;
      filled = 0;
    };
    for (Pieces::Piece piece = take(); !isEmpty(piece.extent); piece = take()) {
      if (filled == 0) lane.waitUntilFree(lane.current);
      const pkaPluginRegion_t packed = denseRegion(lane.at(lane.current) + filled, PKA_MEMORY_PINNED, piece.extent);
      copyHostBox(copyIn, packed, piece.in(src), piece.extent);
      const std::lock_guard lock(enqueuing);
      copyOwnMemory(target, piece.in(dst), packed, piece.extent);
      filled += pieceBytes;
      if (filled == largestPiece) closeChunk();
    }
    const std::lock_guard lock(enqueuing);
    if (filled != 0) closeChunk();
  }

  void read(Chunks& lane) {
    const auto copyOut = bytes < kLargeRead ? nullptr : copyPiece<Stores::Streaming>;
    std::array<Pieces::Piece, kChunksPerLane> inFlight;
    const auto packed = [&](std::size_t chunk) {
      return denseRegion(lane.at(chunk), PKA_MEMORY_PINNED, inFlight[chunk].extent);
    };
    const auto request = [&](std::size_t chunk) {
      const Pieces::Piece& piece = inFlight[chunk] = take();
      if (isEmpty(piece.extent)) return;
      const std::lock_guard lock(enqueuing);
      copyOwnMemory(target, packed(chunk), piece.in(src), piece.extent);
      lane.fence(chunk, target.queue);
    };
    for (std::size_t chunk = 0; chunk < kChunksPerLane; ++chunk) request(chunk);
    for (std::size_t chunk = 0; !isEmpty(inFlight[chunk].extent); chunk = (chunk + 1) % kChunksPerLane) {
      lane.waitUntilFree(chunk);
      copyHostBox(copyOut, inFlight[chunk].in(dst), packed(chunk), inFlight[chunk].extent);
      request(chunk);
    }
  }
};

bool Staging::applies(const pkaPluginRegion_t& onDevice, const pkaPluginRegion_t& onHost, const Extent& extent) {
  if (!device_.has(PKA_FEATURE_STAGED_TRANSFERS) || onDevice.memory != PKA_MEMORY_DEVICE) return false;
  if (volume(extent) > kSmallestPiece && Buffer::holding(device_, onHost.pointer))
    return false;  // it is pinned already
  credit_.earn(volume(extent), extent[1] * extent[2]);
  return true;
}

bool Staging::worthUsingHelpers(std::size_t bytes) {
  const auto now = std::chrono::steady_clock::now();
  const bool cold = now - std::exchange(lastLargeTransfer_, now) > kTimeToGoCold;
  return threads_.hasHelpers() && (!cold || bytes >= kMinBytesForColdHelpers);
}

bool Staging::claimLanes(const Timeline& queue) {
  if (lane(0) == nullptr) return false;
  if (lanesUser_ == queue.identity() && !queue.imported()) return true;
  for (const auto& each : lanes_) {
    for (std::size_t chunk = 0; each && chunk < kChunksPerLane; ++chunk) {
      if (!each->isFree(chunk)) return false;
    }
  }
  lanesUser_ = queue.identity();
  return true;
}

// Each thread pins its own lane, so that the pages lie on its NUMA node.
Staging::Chunks* Staging::lane(unsigned threadIndex) noexcept {
  if (!lanes_[threadIndex] && credit_.trySpend(kChunksPerLane * kChunkBytes)) {
    attempt("pinning memory for transfers",
            [&] { lanes_[threadIndex] = std::make_unique<Chunks>(device_, kChunksPerLane, kChunkBytes); });
  }
  return lanes_[threadIndex].get();
}

void Staging::run(Transfer& transfer, void (Transfer::*direction)(Chunks&)) {
  threads_.run(transfer.threadCount, [&](unsigned threadIndex) {
    try {
      if (Chunks* chunks = lane(threadIndex)) (transfer.*direction)(*chunks);
    } catch (...) {
      transfer.next = transfer.pieces.size();
      const std::lock_guard lock(transfer.failureMutex);
      transfer.failure = std::current_exception();
    }
  });
  if (!transfer.failure) return;
  device_.api().queueSynchronize(transfer.target.queue);  // a copy may be running with no event recorded after it
  std::rethrow_exception(transfer.failure);
}

// One thread stages contiguous bytes no faster than the driver does, but it is far faster on a box.
bool Staging::tryWrite(Submission& submission, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                       const Extent& extent) {
  if (!applies(dst, src, extent)) return false;
  const std::size_t bytes = volume(extent);
  if (bytes <= WriteRing::kLongestWrite) return ring_.tryWrite(submission, dst, src, extent);
  if (submission.timeline().holding()) return false;
  const std::unique_lock lock(lanesMutex_, std::try_to_lock);
  if (!lock) return false;
  const bool shared = worthUsingHelpers(bytes);
  if (!shared && isOneRow(extent)) return tryPinningInPlace(submission, dst, src, bytes);
  if (!claimLanes(submission.timeline())) return false;
  Transfer transfer{submission.target(),
                    dst,
                    src,
                    extent,
                    shared ? CopyThreads::kMaxThreads : 1,
                    bytes < kLargeWrite ? kWrittenChunkBytes : kChunkBytes};
  run(transfer, &Transfer::write);
  return true;
}

bool Staging::tryRead(Submission& submission, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                      const Extent& extent) {
  if (submission.timeline().holding() || !applies(src, dst, extent)) return false;
  const std::size_t bytes = volume(extent);
  if (isOneRow(extent) && mailbox_.tryRead(submission, dst.pointer, src.pointer, bytes)) return true;
  const std::unique_lock lock(lanesMutex_, std::try_to_lock);
  if (!lock) return false;
  const bool isLarge = bytes >= kMinBytesForHelpers;
  const bool shared = isLarge && worthUsingHelpers(bytes);
  if (isLarge && !shared && isOneRow(extent)) return tryPinningInPlace(submission, dst, src, bytes);
  if (!claimLanes(submission.timeline())) return false;
  CommandTarget target = submission.target();
  if (bytes <= kSmallestPiece) {
    const pkaPluginRegion_t packed = denseRegion(lanes_[0]->at(0), PKA_MEMORY_PINNED, extent);
    copyOwnMemory(target, packed, src, extent);
    submission.timeline().synchronize();
    copyHostBox(nullptr, dst, packed, extent);
  } else {
    Transfer transfer{target, dst, src, extent, shared ? kMostReaders : 1, kChunkBytes};
    run(transfer, &Transfer::read);
  }
  submission.markAllFinished();
  return true;
}

void Staging::trim() {
  credit_.forfeit();
  ring_.trim();
  mailbox_.trim();
  if (const std::unique_lock lock{lanesMutex_, std::try_to_lock}) {
    for (auto& each : lanes_) {
      if (each && (device_.lost() || (each->isFree(0) && each->isFree(1)))) each.reset();
    }
  }
}

}  // namespace pka
