// Memory with raw pointers on an OpenCL device. There is an implementation for each way in which a driver can offer
// that: Intel's unified shared memory (USM), shared virtual memory (SVM), and plain host memory on a CPU.
#pragma once

#include <pka/plugin.h>

#include <array>
#include <cstdint>
#include <memory>

#include "plugins/opencl/adapter.h"

namespace pka::opencl {

// A launch whose arguments are set.
struct NdRange {
  cl_command_queue queue;
  cl_kernel kernel;
  std::array<std::size_t, 3> global;
  std::array<std::size_t, 3> local;

  [[nodiscard]] Owned<cl_event> enqueue() const;
};

// Thread-safe. Calls that take a kernel need that kernel's lock.
class Memory {
 public:
  virtual ~Memory() = default;

  virtual void* allocate(std::uint32_t kind, std::size_t bytes) = 0;
  virtual void free(void* pointer) noexcept = 0;

  // These enqueue one command and return its event. copy returns null for a box that the driver cannot take.
  virtual Owned<cl_event> copy(cl_command_queue queue, const pkaPluginCopy_t& copy) = 0;
  virtual Owned<cl_event> fill(cl_command_queue queue, const pkaPluginFill_t& fill) = 0;

  virtual cl_int setArgument(cl_kernel kernel, cl_uint index, const void* pointer) {
    return api.clSetKernelArgSVMPointer(kernel, index, pointer);
  }

  // Enqueues a kernel so that it can reach every allocation, even through pointers that are not its arguments. In
  // `declared`, the implementation notes what it has already told the driver about this kernel. The caller keeps one
  // such value for each kernel, starting at 0.
  virtual Owned<cl_event> launch(const NdRange& range, std::uint64_t& /*declared*/) { return range.enqueue(); }

  // Returns some valid SVM pointer, for calls that need one. Null on devices that use no SVM buffers.
  virtual void* samplePointer() { return nullptr; }
  // Notes that other libraries now know the context, and may pass pointers to memory of their own.
  virtual void noteSharedContext() noexcept {}
  // Carries out deferred frees, if that is safe now.
  virtual void trim() noexcept {}
};

// Each allocation starts at a multiple of this. It is the size of a long16, and a driver may refuse or ignore more.
inline constexpr cl_uint kMemoryAlignment = 128;

std::unique_ptr<Memory> makeUsmMemory(const Adapter& adapter, cl_context context);
std::unique_ptr<Memory> makeHostMemory();
std::unique_ptr<Memory> makeSvmMemory(const Adapter& adapter, cl_context context);

}  // namespace pka::opencl
