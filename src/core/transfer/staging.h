// Moves pageable memory through pinned chunks, so that the host's copying overlaps the device's, on several cores.
#pragma once

#include <chrono>

#include "core/transfer/copy_threads.h"
#include "core/transfer/write_ring.h"

namespace pka {

class Staging final : public DevicePart {
 public:
  static constexpr Slot kSlot = Slot::Staging;

  explicit Staging(Device& device) : device_(device), threads_(device.info()) {}

  // These return false, having done nothing, if the plain copy is the better way, or if another queue has the chunks:
  // one queue's transfer never waits for another's. After a write the source may be reused; after a read the data is
  // there.
  bool tryWrite(Submission& submission, const pkaPluginRegion_t& dst, const void* src, std::size_t bytes);
  bool tryRead(Submission& submission, void* dst, const pkaPluginRegion_t& src, std::size_t bytes);

  // Frees the pinned memory, unless it is in use.
  void trim() override;

 private:
  // Pinned memory in two or more parts, each with an event behind the last copy that used it.
  struct Chunks {
    Chunks(Device& device, std::size_t count, std::size_t bytesEach);
    [[nodiscard]] std::byte* at(std::size_t index) const { return memory.pointer() + index * chunkBytes; }
    void fence(std::size_t index, pkaPluginQueue_t queue);
    bool isFree(std::size_t index);
    void waitUntilFree(std::size_t index);

    Allocation memory;
    std::size_t chunkBytes;
    std::vector<std::unique_ptr<Fence>> fences;
    std::vector<std::uint8_t> pending;
    std::size_t current = 0;  // the next to be written
  };
  struct Transfer;

  bool applies(const pkaPluginRegion_t& region, const void* host, std::size_t bytes);
  bool worthSharing(std::size_t bytes);
  bool claimLanes(const Timeline& queue);
  Chunks* lane(unsigned threadIndex) noexcept;
  void run(Transfer& transfer, void (Transfer::*direction)(Chunks&));

  Device& device_;

  PinningCredit credit_;
  WriteRing ring_{device_, credit_};

  std::mutex lanesMutex_;
  std::array<std::unique_ptr<Chunks>, CopyThreads::kMaxThreads> lanes_;
  std::uint64_t lanesUser_ = 0;
  std::chrono::steady_clock::time_point lastLargeTransfer_;
  CopyThreads threads_;
};

}  // namespace pka
