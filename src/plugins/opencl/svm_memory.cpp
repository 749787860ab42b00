#include <chrono>
#include <list>
#include <map>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>

#include "plugins/opencl/memory.h"
#include "plugins/opencl/svm_boxes.h"
#include "support/region.h"

namespace pka::opencl {
namespace {

struct FreeSvm {
  cl_context context = nullptr;
  void operator()(void* pointer) const { api.clSVMFree(context, pointer); }
};
using SvmBuffer = std::unique_ptr<void, FreeSvm>;

// NVIDIA's driver now and then refuses even a few bytes while other threads are busy in it, and gives no reason.
SvmBuffer makeSvmBuffer(cl_context context, std::size_t bytes, cl_svm_mem_flags flags) {
  constexpr int kAttempts = 8;
  static std::mutex oneAtATime;
  const std::lock_guard lock(oneAtATime);
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (void* pointer = api.clSVMAlloc(context, CL_MEM_READ_WRITE | flags, bytes, kMemoryAlignment)) {
      return SvmBuffer(pointer, FreeSvm{context});
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(attempt));
  }
  fail(PKA_ERROR_OUT_OF_MEMORY, "clSVMAlloc refused ", bytes, " bytes");
}

// SVM buffers on a device whose kernels reach all of them.
class SvmMemory : public Memory {
 public:
  explicit SvmMemory(cl_context context) : context_(context) {}

  void* allocate(std::uint32_t kind, std::size_t bytes) override {
    SvmBuffer buffer = makeSvmBuffer(context_, bytes, kind != PKA_MEMORY_DEVICE ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0);
    boxes_.add(buffer.get(), bytes);
    return buffer.release();
  }

  void free(void* pointer) noexcept override {
    boxes_.remove(pointer);
    api.clSVMFree(context_, pointer);
  }

  void* samplePointer() override {
    const std::lock_guard lock(sampleMutex_);
    if (!sample_) sample_ = makeSvmBuffer(context_, 1, 0);
    return sample_.get();
  }

  void noteSharedContext() noexcept override { boxes_.noteSharedContext(); }

  Owned<cl_event> copy(cl_command_queue queue, const pkaPluginCopy_t& copy) override {
    if (!isOneRow(copy.extent)) return boxes_.copy(queue, copy);
    return enqueue("clEnqueueSVMMemcpy", api.clEnqueueSVMMemcpy, queue, CL_FALSE, copy.dst.pointer, copy.src.pointer,
                   copy.extent[0]);
  }

  Owned<cl_event> fill(cl_command_queue queue, const pkaPluginFill_t& fill) override {
    return enqueue("clEnqueueSVMMemFill", api.clEnqueueSVMMemFill, queue, fill.dst.pointer, fill.pattern,
                   fill.patternBytes, fill.extent[0]);
  }

 private:
  cl_context context_;
  SvmBoxes boxes_{context_};
  std::mutex sampleMutex_;
  SvmBuffer sample_;
};

// By the specification, a kernel must be given a list of all SVM buffers that it may reach. Every launch therefore
// names every buffer, and a buffer is freed only after the launches that named it.
class ListedSvmMemory final : public SvmMemory {
 public:
  using SvmMemory::SvmMemory;
  ~ListedSvmMemory() override {
    for (const auto& [pointer, revision] : retired_) SvmMemory::free(pointer);
  }

  void* allocate(std::uint32_t kind, std::size_t bytes) override {
    trim();
    const auto release = [this](void* pointer) { SvmMemory::free(pointer); };
    std::unique_ptr<void, decltype(release)> owner(SvmMemory::allocate(kind, bytes), release);
    const std::lock_guard lock(listMutex_);
    live_.emplace(owner.get(), 0);
    ++revision_;
    return owner.release();
  }

  void free(void* pointer) noexcept override {
    {
      const std::lock_guard lock(listMutex_);
      auto entry = live_.extract(pointer);
      entry.mapped() = ++revision_;
      retired_.insert(std::move(entry));
    }
    trim();
  }

  void trim() noexcept override {
    const std::lock_guard lock(listMutex_);
    const std::uint64_t oldest = oldestRevisionInUse();
    std::erase_if(retired_, [&](const auto& entry) {
      if (entry.second <= oldest) SvmMemory::free(entry.first);
      return entry.second <= oldest;
    });
  }

  Owned<cl_event> launch(const NdRange& range, std::uint64_t& declared) override {
    const std::shared_lock lock(listMutex_);
    if (declared != revision_) declare(range.kernel);
    declared = revision_;

    std::list<Use> use(1);  // allocated first: nothing may fail once the kernel is enqueued
    auto command = range.enqueue();
    api.clRetainEvent(command.get());
    use.front() = {range.queue, revision_, Owned<cl_event>(command.get())};
    const std::lock_guard usesLock(usesMutex_);
    uses_.remove_if([&](const Use& earlier) {
      return earlier.queue == range.queue && (earlier.revision == revision_ || hasEnded(earlier.command.get()));
    });
    uses_.splice(uses_.end(), use);
    return command;
  }

 private:
  // For one queue and one revision of the buffer list, the last launch that was given that revision.
  struct Use {
    cl_command_queue queue = nullptr;
    std::uint64_t revision = 0;
    Owned<cl_event> command;
  };

  std::uint64_t oldestRevisionInUse() {
    const std::lock_guard lock(usesMutex_);
    uses_.remove_if([](const Use& use) { return hasEnded(use.command.get()); });
    std::uint64_t oldest = revision_;
    for (const Use& use : uses_) oldest = std::min(oldest, use.revision);
    return oldest;
  }

  // Older drivers refuse an empty list, so samplePointer() is always on it.
  void declare(cl_kernel kernel) {
    std::vector<void*> pointers{samplePointer()};
    pointers.reserve(live_.size() + 1);
    for (const auto& [pointer, unused] : live_) pointers.push_back(pointer);
    check(
        api.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, pointers.size() * sizeof(void*), pointers.data()),
        "clSetKernelExecInfo");
  }

  std::shared_mutex listMutex_;  // held shared from the declaration to the launch
  std::uint64_t revision_ = 1;
  std::map<void*, std::uint64_t> live_;
  std::map<void*, std::uint64_t> retired_;  // freed buffers, each with the first revision of the list that omits it

  std::mutex usesMutex_;
  std::list<Use> uses_;
};

}  // namespace

std::unique_ptr<Memory> makeSvmMemory(const Adapter& adapter, cl_context context) {
  // NVIDIA keeps every buffer mapped, and a list would cost each launch microseconds for each entry.
  if (adapter.isNvidia) return std::make_unique<SvmMemory>(context);
  return std::make_unique<ListedSvmMemory>(context);
}

}  // namespace pka::opencl
