// The stand-in's memory. Device memory is mapped only while a command runs, and its addresses are never reused.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "drivers/level_zero/driver.h"

namespace pka::ze_stand_in {

using Range = std::span<const std::byte>;

// All of these need the state's mutex.

// Keeps the allocation that holds a range from being freed. A range outside the driver's memory is the host's own.
class MemoryUse {
 public:
  // Stops the process unless the range lies in one live allocation of the context, or wholly outside.
  MemoryUse(ze_context_handle_t context, const void* pointer, std::size_t bytes);
  MemoryUse(MemoryUse&& other) noexcept;
  ~MemoryUse();

  [[nodiscard]] bool isDriverMemory() const { return allocation_ != nullptr; }
  [[nodiscard]] Range allocation() const;

  struct Allocation;

 private:
  Allocation* allocation_ = nullptr;
};

// Maps device memory for one command: the given allocations, or all of it.
class DeviceAccess {
 public:
  DeviceAccess(const std::vector<MemoryUse>& uses, bool everything);
  DeviceAccess(const DeviceAccess&) = delete;
  ~DeviceAccess();
};

// Intel's driver moves a shared allocation to the device when a kernel is appended, so the kernel misses what the host
// writes later. If STAND_IN_MIGRATES is set, this returns those of the kernel's allocations with their contents, which
// the kernel must start from. It leaves out those that an earlier command is still using.
std::map<std::byte*, std::vector<std::byte>> migrateSharedMemory(const std::vector<MemoryUse>& uses);

// A module's variable lies in PoCL's memory, and counts as the driver's until it is forgotten.
void adoptVariable(ze_context_handle_t context, void* pointer, std::size_t bytes);
void forgetVariable(void* pointer);

}  // namespace pka::ze_stand_in
