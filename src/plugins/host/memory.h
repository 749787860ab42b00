// The host device's memory. Linux promises any amount, and kills the process when it cannot keep the promise. So this
// class refuses what the machine, or the process's control groups, cannot hold.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "support/cgroup.h"

namespace pka::host {

class Memory {
 public:
  // `groups` must outlive it.
  Memory(std::uint64_t installedBytes, const ControlGroups& groups);

  [[nodiscard]] std::uint64_t totalBytes() const { return totalBytes_; }
  // Whether a control group allows less than the machine has.
  [[nodiscard]] bool isLimited() const { return isLimited_; }
  [[nodiscard]] std::uint64_t freeBytes() const;

  // Throws PKA_ERROR_OUT_OF_MEMORY.
  void* allocate(std::uint64_t bytes);
  void free(void* pointer) noexcept;

 private:
  [[nodiscard]] std::uint64_t bytesNotInBuffers() const;

  const ControlGroups& groups_;
  const std::uint64_t totalBytes_;
  const bool isLimited_;
  std::atomic<std::uint64_t> allocatedBytes_ = 0;
  std::mutex mutex_;                 // held from an allocation's check until it counts
  std::uint64_t approvedBytes_ = 0;  // what may be taken before the groups are asked again
};

}  // namespace pka::host
