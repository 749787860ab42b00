#include <cstdlib>

#include "plugins/opencl/memory.h"
#include "support/host_box.h"

namespace pka::opencl {
namespace {

// A CPU with system SVM, whose kernels reach all of the process's memory. Buffers are plain memory, because PoCL tracks
// its own allocations at a cost to every launch. Transfers run as native kernels, which take any box at any address.
class HostMemory final : public Memory {
 public:
  void* allocate(std::uint32_t /*kind*/, std::size_t bytes) override {
    void* pointer = nullptr;
    if (posix_memalign(&pointer, kMemoryAlignment, bytes) != 0) {
      fail(PKA_ERROR_OUT_OF_MEMORY, "the host has no room for ", bytes, " bytes");
    }
    return pointer;
  }

  void free(void* pointer) noexcept override { std::free(pointer); }

  Owned<cl_event> copy(cl_command_queue queue, const pkaPluginCopy_t& copy) override {
    return runOnHost<pkaPluginCopy_t, copyOnHost>(queue, copy);
  }

  Owned<cl_event> fill(cl_command_queue queue, const pkaPluginFill_t& fill) override {
    return runOnHost<pkaPluginFill_t, fillOnHost>(queue, fill);
  }

 private:
  // The driver copies `description`, so it need not outlive this call.
  template <typename Description, void (*Run)(const Description&)>
  static Owned<cl_event> runOnHost(cl_command_queue queue, Description description) {
    const auto run = [](void* copied) { Run(*static_cast<const Description*>(copied)); };
    return enqueue("clEnqueueNativeKernel", api.clEnqueueNativeKernel, queue, +run, &description, sizeof description, 0,
                   nullptr, nullptr);
  }
};

}  // namespace

std::unique_ptr<Memory> makeHostMemory() { return std::make_unique<HostMemory>(); }

}  // namespace pka::opencl
