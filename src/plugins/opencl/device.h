// An OpenCL device in one context.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "plugins/opencl/adapter.h"
#include "plugins/opencl/memory.h"

namespace pka::opencl {

class Device {
 public:
  // Makes a context of this device alone, unless it is given one.
  Device(const Adapter& adapter, void* nativeContext);

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] cl_device_id id() const { return adapter_.device; }
  [[nodiscard]] cl_context context() const { return context_.get(); }
  [[nodiscard]] Memory& memory() const { return *memory_; }
  [[nodiscard]] void* exportNative() const {
    memory_->noteSharedContext();
    return context();
  }

  // The address is a multiple of 256, as CUDA programs expect.
  void* allocate(std::uint32_t kind, std::size_t bytes);
  void free(void* pointer) noexcept;
  void trim() noexcept { memory_->trim(); }

 private:
  const Adapter& adapter_;
  Owned<cl_context> context_;
  std::unique_ptr<Memory> memory_;
  std::atomic<bool> needsPadding_{false};  // the driver has given an address that was no multiple of 256
  std::mutex shiftedMutex_;
  std::set<void*> shifted_;  // the addresses that lie kMemoryAlignment after the driver's
};

}  // namespace pka::opencl
