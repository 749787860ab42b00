#include "plugins/opencl/device.h"

#include <vector>

#include "plugins/common/boundary.h"
#include "plugins/opencl/pocl_compiles.h"

namespace pka::opencl {
namespace {

// Drivers use this callback for details that their error codes do not give.
void CL_CALLBACK logDriverMessage(const char* message, const void* /*data*/, std::size_t /*bytes*/, void* /*user*/) {
  plugin::logIfPossible(PKA_LOG_WARNING, [&] { return concat("the OpenCL driver says: ", message); });
}

Owned<cl_context> makeContext(const Adapter& adapter) {
  const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                        reinterpret_cast<cl_context_properties>(adapter.platform), 0};
  return create("clCreateContext", api.clCreateContext, properties.data(), 1, &adapter.device, logDriverMessage,
                nullptr);
}

Owned<cl_context> borrowContext(const Adapter& adapter, cl_context context) {
  const auto devices = queryList<std::vector<cl_device_id>>(api.clGetContextInfo, context, CL_CONTEXT_DEVICES);
  if (std::ranges::find(devices, adapter.device) == devices.end()) {
    fail(PKA_ERROR_INVALID_VALUE, "the cl_context does not hold the device ", adapter.info.name);
  }
  check(api.clRetainContext(context), "clRetainContext");
  return Owned<cl_context>(context);
}

std::unique_ptr<Memory> makeMemory(const Adapter& adapter, cl_context context) {
  if (adapter.memoryModel == MemoryModel::Host) return makeHostMemory();
  if (adapter.memoryModel == MemoryModel::Usm) return makeUsmMemory(adapter, context);
  return makeSvmMemory(adapter, context);
}

}  // namespace

Device::Device(const Adapter& adapter, void* nativeContext)
    : adapter_(adapter),
      context_(nativeContext != nullptr ? borrowContext(adapter, static_cast<cl_context>(nativeContext))
                                        : makeContext(adapter)),
      memory_(makeMemory(adapter, context())) {
  if (nativeContext != nullptr) memory_->noteSharedContext();
  if (adapter.isPocl) awaitPoclCompilesAtExit();
}

void* Device::allocate(std::uint32_t kind, std::size_t bytes) {
  const bool padded = needsPadding_;
  std::set<void*> entry{nullptr};  // made first, so that nothing can fail after the driver's call
  void* const pointer = memory_->allocate(kind, bytes + (padded ? kMemoryAlignment : 0));
  if (reinterpret_cast<std::uintptr_t>(pointer) % (std::uintptr_t{2} * kMemoryAlignment) == 0) return pointer;
  if (!padded) {
    memory_->free(pointer);
    needsPadding_ = true;
    return allocate(kind, bytes);
  }
  auto node = entry.extract(entry.begin());
  node.value() = static_cast<std::byte*>(pointer) + kMemoryAlignment;
  const std::lock_guard lock(shiftedMutex_);
  return *shifted_.insert(std::move(node)).position;
}

void Device::free(void* pointer) noexcept {
  std::unique_lock lock(shiftedMutex_);
  const bool isShifted = shifted_.erase(pointer) != 0;
  lock.unlock();
  memory_->free(static_cast<std::byte*>(pointer) - (isShifted ? kMemoryAlignment : 0));
}

}  // namespace pka::opencl
