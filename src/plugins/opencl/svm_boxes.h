// Copies boxes (2D and 3D regions) of SVM. OpenCL has such copies only for cl_mem objects, so this class makes a cl_mem
// on top of an SVM allocation, which then shares its storage.
#pragma once

#include <pka/plugin.h>

#include <atomic>
#include <map>
#include <mutex>
#include <optional>

#include "plugins/opencl/api.h"

namespace pka::opencl {

// Thread-safe.
class SvmBoxes {
 public:
  explicit SvmBoxes(cl_context context) : context_(context) {}

  void add(void* allocation, std::size_t bytes);
  // Call this before the allocation is freed.
  void remove(void* allocation) noexcept;
  // From now on, an unknown pointer may be another library's SVM, and not the host's memory.
  void noteSharedContext() noexcept { contextIsShared_ = true; }

  // Returns null, and enqueues nothing, if the driver cannot copy this box.
  Owned<cl_event> copy(cl_command_queue queue, const pkaPluginCopy_t& copy);

 private:
  struct Allocation {
    std::size_t bytes;
    Owned<cl_mem> alias;  // made on first need
  };
  struct Side;

  std::optional<Side> locate(const pkaPluginRegion_t& region, const std::uint64_t* extent);

  cl_context context_;
  std::atomic<bool> contextIsShared_ = false;
  std::mutex mutex_;
  std::map<std::uintptr_t, Allocation> allocations_;
};

}  // namespace pka::opencl
