// Staging speeds up transfers between pageable host memory and a device, by passing the data through pinned memory.
//
// Short writes go through the WriteRing, and the shortest reads through the Mailbox. Other transfers are cut into
// pieces, so that the host copies one piece while the device transfers another, and large ones use several threads.
// Each thread has a "lane" of two pinned chunks, which it uses in turn. A box is packed while it is in pinned memory.
//
// The device owns the pinned memory, which is allocated only once the program has moved enough data to pay for it (see
// PinningCredit). One queue at a time uses the lanes. Staging is optional: if it cannot get memory, the caller uses the
// driver's plain copy. If a transfer through the lanes fails, it waits for the queue before it throws.
#pragma once

#include <chrono>

#include "core/transfer/copy_threads.h"
#include "core/transfer/mailbox.h"
#include "core/transfer/write_ring.h"

namespace pka {

class Staging final : public DevicePart {
 public:
  static constexpr Slot kSlot = Slot::Staging;

  explicit Staging(Device& device) : device_(device), threads_(device.info()) {}

  // These return false, without transferring anything, if the plain copy is better or if another queue is using the
  // lanes: one queue's transfer never waits for another's. When they return true, a write's source may be reused, and a
  // read's data has arrived.
  bool tryWrite(Submission& submission, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                const Extent& extent);
  bool tryRead(Submission& submission, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
               const Extent& extent);

  // Frees the pinned memory, unless it is in use.
  void trim() override;

 private:
  // One lane: pinned memory in two or more chunks. Each chunk has an event after the last copy that used it.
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

  bool applies(const pkaPluginRegion_t& onDevice, const pkaPluginRegion_t& onHost, const Extent& extent);
  bool worthUsingHelpers(std::size_t bytes);
  bool claimLanes(const Timeline& queue);
  Chunks* lane(unsigned threadIndex) noexcept;
  void run(Transfer& transfer, void (Transfer::*direction)(Chunks&));

  Device& device_;

  PinningCredit credit_;
  WriteRing ring_{device_, credit_};
  Mailbox mailbox_{device_};

  std::mutex lanesMutex_;
  std::array<std::unique_ptr<Chunks>, CopyThreads::kMaxThreads> lanes_;
  std::uint64_t lanesUser_ = 0;
  std::chrono::steady_clock::time_point lastLargeTransfer_;
  CopyThreads threads_;
};

}  // namespace pka
