// The host device's memory. Linux overcommits: it grants an allocation of almost any size, and kills the process later
// if the memory runs out. So this class refuses what the machine, or the process's cgroups, cannot hold.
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
  std::mutex mutex_;                 // held from checking an allocation until it has been counted
  std::uint64_t approvedBytes_ = 0;  // how much may be allocated before the free memory is checked again
};

}  // namespace pka::host
