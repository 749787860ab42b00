#include <atomic>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "plugins/opencl/memory.h"

namespace pka::opencl {
namespace {

// Memory through cl_intel_unified_shared_memory. One kernel flag for each kind of memory lets a kernel reach all
// allocations of that kind.
//
// The driver counts a kernel with those flags as using every allocation, even one that libpka freed before the launch.
// So a free is deferred until all launches have finished, or else uses the driver's blocking free.
class UsmMemory final : public Memory {
 public:
  UsmMemory(const Adapter& adapter, cl_context context) : adapter_(adapter), context_(context) {
    require(allocateDevice_, "clDeviceMemAllocINTEL");
    require(allocateHost_, "clHostMemAllocINTEL");
    require(allocateShared_, "clSharedMemAllocINTEL");
    require(free_, "clMemFreeINTEL");
    require(freeBlocking_, "clMemBlockingFreeINTEL");
    require(copy_, "clEnqueueMemcpyINTEL");
    require(fill_, "clEnqueueMemFillINTEL");
    require(setArgument_, "clSetKernelArgMemPointerINTEL");
  }

  ~UsmMemory() override { freeRetiredAfterLaunches(); }

  void* allocate(std::uint32_t kind, std::size_t bytes) override {
    trim();
    if (retiredBytes_ > adapter_.info.memoryBytes / 16) freeRetiredAfterLaunches();
    Sizes entry{{nullptr, bytes}};  // made first, so that nothing can fail after the driver's call
    cl_int status = CL_SUCCESS;
    void* pointer = askDriver(kind, bytes, status);
    if (status != CL_SUCCESS && freeRetiredAfterLaunches()) pointer = askDriver(kind, bytes, status);
    if (status == CL_OUT_OF_RESOURCES || status == CL_INVALID_BUFFER_SIZE) {
      fail(PKA_ERROR_OUT_OF_MEMORY, "the driver refused ", bytes, " bytes of USM with ", statusName(status));
    }
    check(status, "allocating USM");
    auto node = entry.extract(entry.begin());
    node.key() = pointer;
    const std::lock_guard lock(mutex_);
    live_.insert(std::move(node));
    return pointer;
  }

  void free(void* pointer) noexcept override {
    {
      const std::lock_guard lock(mutex_);
      retiredBytes_ += retired_.insert(live_.extract(pointer)).position->second;
    }
    trim();
  }

  void trim() noexcept override {
    const std::lock_guard lock(mutex_);
    std::erase_if(latestLaunches_, [](const auto& entry) {
      const Owned<cl_event>& command = entry.second.command;
      return !command || hasEnded(command.get());
    });
    if (!latestLaunches_.empty()) return;
    for (const auto& [pointer, bytes] : takeRetired()) free_(context_, pointer);
  }

  Owned<cl_event> copy(cl_command_queue queue, const pkaPluginCopy_t& copy) override {
    return enqueue("clEnqueueMemcpyINTEL", copy_, queue, CL_FALSE, copy.dst.pointer, copy.src.pointer, copy.extent[0]);
  }

  Owned<cl_event> fill(cl_command_queue queue, const pkaPluginFill_t& fill) override {
    return enqueue("clEnqueueMemFillINTEL", fill_, queue, fill.dst.pointer, fill.pattern, fill.patternBytes,
                   fill.extent[0]);
  }

  cl_int setArgument(cl_kernel kernel, cl_uint index, const void* pointer) override {
    return setArgument_(kernel, index, pointer);
  }

  Owned<cl_event> launch(const NdRange& range, std::uint64_t& declared) override {
    if (declared == 0) allowIndirectAccess(range.kernel);
    declared = 1;
    const std::shared_lock lock(mutex_);
    LatestLaunch& latest = latestLaunchOn(range.queue);
    const std::lock_guard inOrder(latest.mutex);
    Owned<cl_event> command = range.enqueue();
    api.clRetainEvent(command.get());
    latest.command.reset(command.get());
    return command;
  }

 private:
  using Sizes = std::map<void*, std::size_t>;
  struct LatestLaunch {
    std::mutex mutex;  // two imports of one queue may launch at once
    Owned<cl_event> command;
  };

  void* askDriver(std::uint32_t kind, std::size_t bytes, cl_int& status) const {
    if (kind == PKA_MEMORY_PINNED) return allocateHost_(context_, nullptr, bytes, kMemoryAlignment, &status);
    auto* const onDevice = kind == PKA_MEMORY_MANAGED ? allocateShared_ : allocateDevice_;
    return onDevice(context_, adapter_.device, nullptr, bytes, kMemoryAlignment, &status);
  }

  LatestLaunch& latestLaunchOn(cl_command_queue queue) {
    const std::lock_guard lock(launchesMutex_);
    return latestLaunches_[queue];
  }

  // The caller must hold `mutex_` exclusively.
  Sizes takeRetired() noexcept {
    retiredBytes_ = 0;
    return std::exchange(retired_, {});
  }

  // Returns whether there was anything to free.
  bool freeRetiredAfterLaunches() noexcept {
    std::unique_lock lock(mutex_);
    const Sizes retired = takeRetired();
    lock.unlock();
    for (const auto& [pointer, bytes] : retired) freeBlocking_(context_, pointer);
    return !retired.empty();
  }

  static void allowIndirectAccess(cl_kernel kernel) {
    const cl_bool yes = CL_TRUE;
    for (const cl_kernel_exec_info kind :
         {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
          CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL}) {
      check(api.clSetKernelExecInfo(kernel, kind, sizeof yes, &yes), "clSetKernelExecInfo");
    }
  }

  template <typename Function>
  void require(Function*& function, const char* name) {
    adapter_.bind(function, name);
    if (function == nullptr) fail(PKA_ERROR_NOT_SUPPORTED, "the OpenCL driver announces USM, but has no ", name);
  }

  const Adapter& adapter_;
  cl_context context_;
  decltype(clDeviceMemAllocINTEL)* allocateDevice_ = nullptr;
  decltype(clHostMemAllocINTEL)* allocateHost_ = nullptr;
  decltype(clSharedMemAllocINTEL)* allocateShared_ = nullptr;
  decltype(clMemFreeINTEL)* free_ = nullptr;
  decltype(clMemBlockingFreeINTEL)* freeBlocking_ = nullptr;
  decltype(clEnqueueMemcpyINTEL)* copy_ = nullptr;
  decltype(clEnqueueMemFillINTEL)* fill_ = nullptr;
  decltype(clSetKernelArgMemPointerINTEL)* setArgument_ = nullptr;

  std::shared_mutex mutex_;  // guards all below; held shared through each launch
  Sizes live_;
  Sizes retired_;
  std::atomic<std::uint64_t> retiredBytes_{0};
  std::mutex launchesMutex_;  // lets concurrent launches add a queue to the map
  std::map<cl_command_queue, LatestLaunch> latestLaunches_;
};

}  // namespace

std::unique_ptr<Memory> makeUsmMemory(const Adapter& adapter, cl_context context) {
  return std::make_unique<UsmMemory>(adapter, context);
}

}  // namespace pka::opencl
