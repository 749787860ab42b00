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

}  // namespace pka::opencl
