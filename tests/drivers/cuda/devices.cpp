// The stand-in libcuda: start-up, devices and contexts.
#include <cstdlib>

#include "drivers/cuda/front.h"
#include "drivers/engine/identity.h"

// CUDA 13's header gives these names to newer functions.
#undef cuDeviceGetUuid
#undef cuCtxCreate

namespace pka::stand_in {
namespace {

bool initialized = false;
// Plain data, because static destructors may call after a thread's own have run.
thread_local std::array<Context*, 16> stack{};
thread_local std::size_t depth = 0;

Context& contextOf(CUcontext handle) {
  require(forever<std::set<const void*>>().contains(handle), kInvalidContext);
  return *reinterpret_cast<Context*>(handle);
}

CUcontext publish(Context& context) {
  forever<std::set<const void*>>().insert(&context);
  return reinterpret_cast<CUcontext>(&context);
}

int attributeOf(CUdevice_attribute attribute) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
      return kMaxBlock[attribute - CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X];
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
      return kMaxGrid[attribute - CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X];
    default:
      return lookUp({{CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kMaxThreadsPerBlock},
                     {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, kMaxThreadsPerUnit},
                     {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, kComputeUnits},
                     {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, kCudaTarget.maxSharedBytes},
                     {CU_DEVICE_ATTRIBUTE_MAX_PITCH, kMaxPitch},
                     {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
                     {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1'000'000},
                     {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2'000'000},
                     {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 4096},
                     {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 1 << 20},
                     {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
                     {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
                     {CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, CU_COMPUTEMODE_DEFAULT},
                     {CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 1},
                     {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 1},
                     {CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 1},
                     {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1}},
                    attribute);
  }
}

}  // namespace

int driverVersion() {
  const char* setting = std::getenv("STAND_IN_CUDA_VERSION");
  return setting != nullptr ? static_cast<int>(std::strtol(setting, nullptr, 10)) : 13000;
}

void requireInitialized() { require(initialized, CUDA_ERROR_NOT_INITIALIZED); }

Context* currentOrNull() { return depth > 0 ? stack[depth - 1] : nullptr; }

Context& current() {
  require(depth > 0, kInvalidContext);
  return *currentOrNull();
}

void requireContextOf(const Context* owner) {
  static const bool strict = driverVersion() < 13000;
  if (strict) require(&current() == owner, kInvalidHandle);
}

std::shared_ptr<Stream> streamOf(CUstream handle) {
  std::shared_ptr<Stream> stream = findStream(handle, currentOrNull());
  requireContextOf(stream->context);
  return stream;
}

}  // namespace pka::stand_in

using namespace pka::stand_in;

extern "C" {

CUresult cuInit(unsigned flags) {
  return static_cast<CUresult>(enter(__func__, CallKind::Ordinary, [&] {
    require(flags == 0);
    initialized = true;
  }));
}

CUresult cuDriverGetVersion(int* version) {
  return static_cast<CUresult>(enter(__func__, CallKind::Ordinary, [&] { *version = driverVersion(); }));
}

CUresult cuGetErrorName(CUresult error, const char** name) {
  *name = error == CUDA_ERROR_ILLEGAL_ADDRESS ? "CUDA_ERROR_ILLEGAL_ADDRESS" : "CUDA_ERROR";
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult /*error*/, const char** meaning) {
  *meaning = "from the stand-in driver";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  return call(__func__, [&] { *count = kDeviceCount; });
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  return call(__func__, [&] { *device = checkedDevice(ordinal); });
}

CUresult cuDeviceGetName(char* name, int bytes, CUdevice device) {
  return call(__func__, [&] { writeName(name, bytes, kCudaTarget, device); });
}

CUresult cuDeviceGetUuid_v2(CUuuid* uuid, CUdevice device) {
  return call(__func__, [&] { writeUuid(uuid->bytes, kCudaTarget, device); });
}

CUresult cuDeviceGetPCIBusId(char* address, int bytes, CUdevice device) {
  return call(__func__, [&] { writePciAddress(address, bytes, kCudaTarget, device); });
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  return call(__func__, [&] { checkedDevice(device), *value = attributeOf(attribute); });
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice device) {
  return call(__func__, [&] { checkedDevice(device), *bytes = totalMemory(); });
}

CUresult cuDeviceCanAccessPeer(int* can, CUdevice device, CUdevice peer) {
  return call(__func__, [&] { *can = checkedDevice(device) != checkedDevice(peer) ? 1 : 0; });
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return call(__func__, [&] { *context = publish(primaryContext(device)); });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  return call(__func__, [&] { checkedDevice(device); }, CallKind::CleanUp);
}

CUresult cuCtxCreate_v2(CUcontext* context, unsigned /*flags*/, CUdevice device) {
  return call(__func__, [&] {
    stack.at(depth) = new Context{checkedDevice(device)};
    *context = publish(*stack[depth++]);
  });
}

CUresult cuCtxDestroy(CUcontext handle) {
  const auto destroy = [&] {
    Context& context = contextOf(handle);
    awaitAllStreams(context);
    context.fault = CUDA_ERROR_CONTEXT_IS_DESTROYED;
    if (currentOrNull() == &context) --depth;
  };
  return call(__func__, destroy, CallKind::CleanUp);
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return call(__func__, [&] { *context = reinterpret_cast<CUcontext>(currentOrNull()); }, CallKind::ThreadState);
}

CUresult cuCtxSetCurrent(CUcontext handle) {
  const auto replaceTop = [&] {
    Context* context = handle != nullptr ? &contextOf(handle) : nullptr;
    if (depth > 0) --depth;
    if (context != nullptr) stack.at(depth++) = context;
  };
  return call(__func__, replaceTop, CallKind::ThreadState);
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return call(__func__, [&] { *device = current().device; });
}

CUresult cuCtxSynchronize() {
  return call(__func__, [&] { synchronizeContext(current()); });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return call(__func__, [&] { enablePeerAccess(current(), contextOf(peer).device, flags); });
}

CUresult cuCtxGetLimit(size_t* value, CUlimit limit) {
  return call(__func__, [&] { *value = current().limits.at(limit); });
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  return call(__func__, [&] { current().limits.at(limit) = value; });
}

CUresult cuCtxGetStreamPriorityRange(int* lowest, int* highest) {
  return call(__func__, [&] { current(), *lowest = 0, *highest = -5; });
}

}  // extern "C"
