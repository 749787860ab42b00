#include "core/transfer/staging.h"

#include <algorithm>
#include <cstring>

#include "core/base/log.h"
#include "core/transfer/copy.h"
#include "core/transfer/host_copy.h"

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
// Reads bypass the cache, and so need fewer cores than writes to saturate the bus.
constexpr unsigned kMostReaders = 8;
// From this size on, a read uses streaming stores, since its data would leave the cache before anybody used it.
constexpr std::size_t kLargeRead = 8192 * kKiB;
// Smaller writes use streaming stores, since a device reads data sooner if no core's cache holds it. From this size on,
// the source is not cached either, so writes use cached stores and leave the memory bus to reading the source.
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
  struct Piece {
    std::size_t offset = 0;
    std::size_t bytes = 0;
  };

  CommandTarget target;
  std::byte* host;
  std::byte* device;
  std::size_t bytes;
  unsigned mostThreads;
  std::size_t largestPiece;
  unsigned threadCount = static_cast<unsigned>(std::clamp<std::size_t>(bytes / kBytesPerThread, 1, mostThreads));
  // A driver call costs several times more when threads take turns calling, so a shared transfer uses few pieces.
  std::size_t pieceBytes =
      std::clamp(std::bit_floor(bytes / (threadCount > 1 ? 2 * threadCount : 4)), kSmallestPiece, largestPiece);
  std::atomic<std::size_t> next{0};
  CountingLock enqueuing;
  std::mutex failureMutex;
  std::exception_ptr failure;

  Piece take() {
    const std::size_t offset = next.fetch_add(pieceBytes);
    return offset < bytes ? Piece{offset, std::min(pieceBytes, bytes - offset)} : Piece{};
  }

  // Pieces are packed into a chunk one after another, so that a short transfer never waits and records only one event.
  void write(Chunks& lane) {
    const auto copyIn = bytes < kLargeWrite ? copyPiece<Stores::Streaming> : copyPiece<Stores::Cached>;
    std::size_t filled = 0;
    const auto closeChunk = [&] {
      lane.fence(lane.current, target.queue);
      lane.current = (lane.current + 1) % kChunksPerLane;
      filled = 0;
    };
    for (Piece piece = take(); piece.bytes != 0; piece = take()) {
      if (filled == 0) lane.waitUntilFree(lane.current);
      std::byte* slot = lane.at(lane.current) + filled;
      copyIn(slot, host + piece.offset, piece.bytes);
      const std::lock_guard lock(enqueuing);
      copyRow(target, device + piece.offset, PKA_MEMORY_DEVICE, slot, PKA_MEMORY_PINNED, piece.bytes);
      filled += pieceBytes;
      if (filled == kWrittenChunkBytes) closeChunk();
    }
    const std::lock_guard lock(enqueuing);
    if (filled != 0) closeChunk();
  }

  void read(Chunks& lane) {
    std::array<Piece, kChunksPerLane> inFlight;
    const auto request = [&](std::size_t chunk) {
      const Piece piece = inFlight[chunk] = take();
      if (piece.bytes == 0) return;
      const std::lock_guard lock(enqueuing);
      copyRow(target, lane.at(chunk), PKA_MEMORY_PINNED, device + piece.offset, PKA_MEMORY_DEVICE, piece.bytes);
      lane.fence(chunk, target.queue);
    };
    for (std::size_t chunk = 0; chunk < kChunksPerLane; ++chunk) request(chunk);
    for (std::size_t chunk = 0; inFlight[chunk].bytes != 0; chunk = (chunk + 1) % kChunksPerLane) {
      lane.waitUntilFree(chunk);
      const Piece& piece = inFlight[chunk];
      if (bytes < kLargeRead) {
        std::memcpy(host + piece.offset, lane.at(chunk), piece.bytes);
      } else {
        copyPiece<Stores::Streaming>(host + piece.offset, lane.at(chunk), piece.bytes);
      }
      request(chunk);
    }
  }
};

bool Staging::applies(const pkaPluginRegion_t& region, const void* host, std::size_t bytes) {
  if (!device_.has(PKA_FEATURE_STAGED_TRANSFERS) || region.memory != PKA_MEMORY_DEVICE) return false;
  if (bytes > kSmallestPiece && Buffer::holding(device_, host)) return false;  // it is pinned already
  credit_.earn(bytes);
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
      transfer.next = transfer.bytes;
      const std::lock_guard lock(transfer.failureMutex);
      transfer.failure = std::current_exception();
    }
  });
  if (!transfer.failure) return;
  device_.api().queueSynchronize(transfer.target.queue);  // a copy may be running with no event recorded after it
  std::rethrow_exception(transfer.failure);
}

bool Staging::tryWrite(Submission& submission, const pkaPluginRegion_t& dst, const void* src, std::size_t bytes) {
  if (!applies(dst, src, bytes)) return false;
  if (bytes <= WriteRing::kLongestWrite) return ring_.tryWrite(submission, dst.pointer, src, bytes);
  if (submission.timeline().holding()) return false;
  const std::unique_lock lock(lanesMutex_, std::try_to_lock);
  if (!lock || !worthUsingHelpers(bytes) || !claimLanes(submission.timeline())) return false;
  Transfer transfer{submission.target(),
                    static_cast<std::byte*>(const_cast<void*>(src)),
                    static_cast<std::byte*>(dst.pointer),
                    bytes,
                    CopyThreads::kMaxThreads,
                    kWrittenChunkBytes};
  run(transfer, &Transfer::write);
  return true;
}

bool Staging::tryRead(Submission& submission, void* dst, const pkaPluginRegion_t& src, std::size_t bytes) {
  if (submission.timeline().holding() || !applies(src, dst, bytes)) return false;
  const std::unique_lock lock(lanesMutex_, std::try_to_lock);
  if (!lock || (bytes >= kMinBytesForHelpers && !worthUsingHelpers(bytes)) || !claimLanes(submission.timeline()))
    return false;
  CommandTarget target = submission.target();
  if (bytes <= kSmallestPiece) {
    copyRow(target, lanes_[0]->at(0), PKA_MEMORY_PINNED, src.pointer, PKA_MEMORY_DEVICE, bytes);
    submission.timeline().synchronize();
    std::memcpy(dst, lanes_[0]->at(0), bytes);
  } else {
    Transfer transfer{
        target, static_cast<std::byte*>(dst), static_cast<std::byte*>(src.pointer), bytes, kMostReaders, kChunkBytes};
    run(transfer, &Transfer::read);
  }
  submission.markAllFinished();
  return true;
}

void Staging::trim() {
  credit_.forfeit();
  ring_.trim();
  if (const std::unique_lock lock{lanesMutex_, std::try_to_lock}) {
    for (auto& each : lanes_) {
      if (each && (device_.lost() || (each->isFree(0) && each->isFree(1)))) each.reset();
    }
  }
}

}  // namespace pka
