// The host plugin's table: kernels as native code, on the cores of this machine.
#include <pka/plugin.h>

#include "plugins/common/boundary.h"
#include "plugins/host/check/layer.h"
#include "plugins/host/machine.h"
#include "plugins/host/memory.h"
#include "plugins/host/queue.h"

namespace pka::host {
namespace {

struct EventHandle {
  Device& device;
  std::shared_ptr<Event> event = std::make_shared<Event>();
};

Device& from(pkaPluginDevice_t device) { return *reinterpret_cast<Device*>(device); }
Queue& from(pkaPluginQueue_t queue) { return *reinterpret_cast<Queue*>(queue); }
EventHandle& from(pkaPluginEvent_t event) { return *reinterpret_cast<EventHandle*>(event); }
Module& from(pkaPluginModule_t module) { return *reinterpret_cast<Module*>(module); }

// Never destroyed, since buffers may be freed while the process exits.
Memory& memory() {
  static auto* const instance = new Memory(machine().installedBytes, machine().groups);
  return *instance;
}

template <typename Handle>
void destroy(Handle handle) {
  delete &from(handle);
}

template <typename Work>
void enqueue(pkaPluginQueue_t queue, Work&& work) {
  from(queue).device().throwIfLost();
  from(queue).enqueue(std::forward<Work>(work));
}

void initialize(std::uint32_t* deviceCount) {
  memory();
  *deviceCount = 1;
}

void deviceGetInfo(pkaPluginDeviceInfo_t* info, std::uint32_t) {
  info->type = PKA_DEVICE_TYPE_CPU;
  info->name = machine().model.c_str();
  info->vendor = machine().vendor.c_str();
  info->architecture = image::kHostArchitecture.data();
  info->imageAdvice = "`pka build` makes an image for the host from the kernels' source";
  info->features = PKA_FEATURE_PINNED_MEMORY | PKA_FEATURE_MANAGED_MEMORY | PKA_FEATURE_HOST_REGISTER |
                   PKA_FEATURE_HOST_ADDRESSES | PKA_FEATURE_BOX_COPY | PKA_FEATURE_BOX_FILL | PKA_FEATURE_VARIABLES |
                   PKA_FEATURE_COOPERATIVE_LAUNCH;
  if (memory().isLimited()) info->features |= PKA_FEATURE_FREE_MEMORY;
  info->memoryBytes = info->maxBufferBytes = memory().totalBytes();
  info->cacheBytes = machine().cacheBytes;
  info->formats = PKA_FORMAT_HOST;
  info->fillPatternSizes = 1 + 2 + 4 + 8 + 16;
  info->computeUnits = machine().cores;
  // CUDA's limits, so that a shape that works here works there.
  info->maxThreadsPerBlock = info->maxThreadsPerUnit = info->maxBlock[0] = info->maxBlock[1] = kMaxThreadsPerBlock;
  info->maxBlock[2] = 64;
  info->maxGrid[0] = INT32_MAX;
  info->maxGrid[1] = info->maxGrid[2] = UINT16_MAX;
  info->maxSharedBytes = dialect::kHostSharedBytes;
  info->maxSubGroupSize = kWarpSize;
}

void deviceOpen(pkaPluginDevice_t* device, std::uint32_t, void* nativeContext) {
  if (nativeContext != nullptr) fail(PKA_ERROR_NOT_SUPPORTED, "the host backend has no native context to import");
  *device = reinterpret_cast<pkaPluginDevice_t>(new Device);
}

void deviceGetFreeMemory(std::uint64_t* bytes, pkaPluginDevice_t) { *bytes = memory().freeBytes(); }

void queueCreate(pkaPluginQueue_t* queue, pkaPluginDevice_t device, std::int32_t) {
  *queue = reinterpret_cast<pkaPluginQueue_t>(new Queue(from(device)));
}

pkaResult_t queueQuery(pkaPluginQueue_t queue) {
  if (!from(queue).isIdle()) return PKA_NOT_READY;
  from(queue).device().throwIfLost();
  return PKA_SUCCESS;
}

void queueSynchronize(pkaPluginQueue_t queue) {
  from(queue).synchronize();
  from(queue).device().throwIfLost();
}

void queueWaitEvent(pkaPluginQueue_t queue, pkaPluginEvent_t event) { enqueue(queue, WaitForEvent{from(event).event}); }

void queueHostCall(pkaPluginQueue_t queue, pkaHostFunction_t function, void* userData) {
  from(queue).enqueue(CallHost{function, userData});
}

void eventCreate(pkaPluginEvent_t* event, pkaPluginDevice_t device, std::uint32_t) {
  *event = reinterpret_cast<pkaPluginEvent_t>(new EventHandle{from(device)});
}

// This works on a lost device too. Other queues' kernels may still be running, and only an event tells when they are
// done.
void eventRecord(pkaPluginEvent_t event, pkaPluginQueue_t queue) {
  from(queue).enqueue(RecordEvent{from(event).event});
}

pkaResult_t eventQuery(pkaPluginEvent_t event) {
  if (!from(event).event->isComplete()) return PKA_NOT_READY;
  from(event).device.throwIfLost();
  return PKA_SUCCESS;
}

void eventSynchronize(pkaPluginEvent_t event) {
  from(event).event->wait();
  from(event).device.throwIfLost();
}

void eventGetElapsedTime(double* milliseconds, pkaPluginEvent_t start, pkaPluginEvent_t end) {
  *milliseconds =
      std::chrono::duration<double, std::milli>(from(end).event->wait() - from(start).event->wait()).count();
}

void memoryAllocate(void** pointer, pkaPluginDevice_t device, std::uint32_t, std::uint64_t bytes) {
  from(device).throwIfLost();
  *pointer = memory().allocate(bytes);
}

void memoryFree(pkaPluginDevice_t, std::uint32_t, void* pointer) { memory().free(pointer); }

void hostRegister(void** devicePointer, pkaPluginDevice_t, void* hostMemory, std::uint64_t) {
  *devicePointer = hostMemory;
}

template <typename Work>
void submit(pkaPluginQueue_t queue, const Work* work) {
  enqueue(queue, *work);
}

void moduleLoad(pkaPluginModule_t* module, pkaPluginDevice_t device, const pkaPluginImage_t* image) {
  from(device).throwIfLost();
  if (image->buildOptions != nullptr) {
    fail(PKA_ERROR_NOT_SUPPORTED, "a host object is already compiled, so it cannot honour the build options '",
         abbreviate(image->buildOptions), "'; give them to `pka build --host-flag`");
  }
  *module = reinterpret_cast<pkaPluginModule_t>(new Module({static_cast<const std::byte*>(image->data), image->bytes}));
}

void moduleGetVariable(void** pointer, std::uint64_t* bytes, pkaPluginModule_t module, const char* symbol) {
  const std::span<std::byte> variable = from(module).findVariable(symbol);
  if (variable.empty()) fail(PKA_ERROR_NOT_FOUND, "the host object has no variable ", abbreviate(symbol));
  *pointer = variable.data();
  *bytes = variable.size();
}

void kernelCreate(pkaPluginKernel_t* kernel, pkaPluginKernelInfo_t* info, pkaPluginModule_t module,
                  const pkaPluginKernelDesc_t* desc) {
  const Kernel* found = from(module).findKernel(desc->symbol);
  if (found == nullptr) fail(PKA_ERROR_NOT_FOUND, "the host object has no kernel ", abbreviate(desc->symbol));
  const image::LaunchRequirements& limits = found->description->requirements;
  info->maxThreadsPerBlock = std::min(limits.maxThreads != 0 ? limits.maxThreads : UINT32_MAX, kMaxThreadsPerBlock);
  info->subGroupSize = kWarpSize;
  info->staticSharedBytes = limits.staticSharedBytes;
  *kernel = reinterpret_cast<pkaPluginKernel_t>(const_cast<Kernel*>(found));
}

// A core runs one block at a time.
void kernelGetOccupancy(std::uint32_t* blocksPerUnit, pkaPluginKernel_t, std::uint32_t, std::uint32_t) {
  *blocksPerUnit = 1;
}

using plugin::guarded;

constinit pkaPluginApi_t table{
    .initialize = guarded<initialize>,
    .deviceGetInfo = guarded<deviceGetInfo>,
    .deviceOpen = guarded<deviceOpen>,
    .deviceClose = destroy,
    .deviceGetFreeMemory = guarded<deviceGetFreeMemory>,
    .queueCreate = guarded<queueCreate>,
    .queueQuery = guarded<queueQuery>,
    .queueSynchronize = guarded<queueSynchronize>,
    .queueWaitEvent = guarded<queueWaitEvent>,
    .queueDestroy = destroy,
    .queueHostCall = guarded<queueHostCall>,
    .eventCreate = guarded<eventCreate>,
    .eventRecord = guarded<eventRecord>,
    .eventQuery = guarded<eventQuery>,
    .eventSynchronize = guarded<eventSynchronize>,
    .eventGetElapsedTime = guarded<eventGetElapsedTime>,
    .eventDestroy = destroy,
    .memoryAllocate = guarded<memoryAllocate>,
    .memoryFree = memoryFree,
    .hostRegister = guarded<hostRegister>,
    .hostUnregister = [](pkaPluginDevice_t, void*) {},
    .copy = guarded<submit<pkaPluginCopy_t>>,
    .fill = guarded<submit<pkaPluginFill_t>>,
    .moduleLoad = guarded<moduleLoad>,
    .moduleGetVariable = guarded<moduleGetVariable>,
    .moduleDestroy = destroy,
    .kernelCreate = guarded<kernelCreate>,
    .kernelGetOccupancy = guarded<kernelGetOccupancy>,
    .kernelDestroy = [](pkaPluginKernel_t) {},  // its module owns it
    .launch = guarded<submit<pkaPluginLaunch_t>>,
    .deviceTrim = [](pkaPluginDevice_t) { releaseSpareMemory(); },
};

}  // namespace
}  // namespace pka::host

pkaResult_t pkaPluginGetApi(const pkaPluginApi_t** api, const pkaPluginHost_t* host) {
  return pka::plugin::negotiate(api, host, pka::host::check::withChecksIfWanted(pka::host::table));
}
