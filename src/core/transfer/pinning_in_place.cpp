#include "core/transfer/pinning_in_place.h"

#include <unistd.h>

#include <algorithm>

#include "core/base/log.h"
#include "core/memory/pinning_lock.h"
#include "core/queue/timeline_registry.h"
#include "core/transfer/copy.h"

namespace pka {
namespace {

constexpr std::size_t kMiB = std::size_t{1} << 20;
constexpr std::size_t kLeastBytes = 32 * kMiB;
// The device transfers one piece while the host pins the next.
constexpr std::size_t kPieceBytes = 16 * kMiB;
constexpr std::size_t kMostPiecesAtOnce = 16;

// Pieces of host memory that stay pinned until the queue has finished with them.
class PinnedPieces {
 public:
  explicit PinnedPieces(Timeline& queue) : queue_(queue) { pieces_.reserve(kMostPiecesAtOnce); }
  PinnedPieces(const PinnedPieces&) = delete;
  PinnedPieces& operator=(const PinnedPieces&) = delete;
  ~PinnedPieces() {
    if (!pieces_.empty()) queue_.synchronizeAfterFailure();
    unpin();
  }

  // Returns the device's address for the piece. It is null if the driver refuses, as it does read-only memory.
  void* pin(void* start, std::size_t bytes) {
    if (pieces_.size() == kMostPiecesAtOnce) waitAndUnpin();
    Device& device = queue_.device();
    void* address = nullptr;
    const pkaResult_t result = device.api().hostRegister(&address, device.native(), start, bytes);
    if (result == PKA_SUCCESS) {
      pieces_.push_back(start);
      return address;
    }
    if (result == PKA_ERROR_DEVICE_LOST) device.check(result);
    log(PKA_LOG_DEBUG, "copying without pinning: ", takePluginMessage());
    return nullptr;
  }

  void waitAndUnpin() {
    queue_.synchronize();
    unpin();
  }

 private:
  void unpin() noexcept {
    const Device& device = queue_.device();
    for (void* piece : pieces_) device.api().hostUnregister(device.openedNative(), piece);
    pieces_.clear();
  }

  Timeline& queue_;
  std::vector<void*> pieces_;
};

}  // namespace

bool tryPinningInPlace(Submission& submission, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                       std::size_t bytes) {
  Timeline& queue = submission.timeline();
  // Unpinning waits for the whole device.
  if (bytes < kLeastBytes || !submission.device().has(PKA_FEATURE_HOST_REGISTER) || !timelines::othersAreIdle(queue)) {
    return false;
  }
  queue.synchronize();
  const bool toHost = dst.memory == PKA_MEMORY_PAGEABLE;
  const pkaPluginRegion_t& host = toHost ? dst : src;
  CommandTarget target = submission.target();
  const auto copyPart = [&](std::size_t offset, std::size_t count, void* onHost, std::uint32_t hostMemory) {
    void* onDevice = advanced(toHost ? src : dst, offset).pointer;
    if (toHost) return copyRow(target, onHost, hostMemory, onDevice, PKA_MEMORY_DEVICE, count);
    copyRow(target, onDevice, PKA_MEMORY_DEVICE, onHost, hostMemory, count);
  };

  // Only whole pages are pinned, since the first and the last may also hold other data.
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t head = -addressOf(host) % page;
  const std::size_t endOfPages = head + (bytes - head) / page * page;
  std::size_t done = head;
  submission.enqueueOrWait(true, [&] {
    if (const std::unique_lock lock{pinningLock(), std::try_to_lock}) {
      PinnedPieces pieces(queue);
      while (done < endOfPages) {
        const std::size_t count = std::min(kPieceBytes, endOfPages - done);
        void* pinned = pieces.pin(advanced(host, done).pointer, count);
        if (pinned == nullptr) break;
        copyPart(done, count, pinned, PKA_MEMORY_PINNED);
        done += count;
      }
      pieces.waitAndUnpin();
    }
    if (head != 0) copyPart(0, head, host.pointer, PKA_MEMORY_PAGEABLE);
    if (done != bytes) copyPart(done, bytes - done, advanced(host, done).pointer, PKA_MEMORY_PAGEABLE);
  });
  queue.synchronize();
  return true;
}

}  // namespace pka
