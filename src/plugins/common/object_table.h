// Fills a plugin's table from classes that stand for its objects. OpenCL and Level Zero have the same object model:
// explicit contexts, kernels that hold their arguments, events that are recorded once, and no host calls.
#pragma once

#include <utility>

#include "plugins/common/boundary.h"

namespace pka::plugin {

// Adapters() returns the devices that the driver offers. The members of the classes throw Error, and keep the contracts
// in plugin.h.
template <auto Adapters, typename Device, typename Queue, typename Gate, typename Event, typename Module,
          typename Kernel>
class ObjectTable {
 public:
  static pkaPluginApi_t make() {
    pkaPluginApi_t table{};
    table.initialize = guarded<initialize>;
    table.deviceGetInfo = guarded<deviceGetInfo>;
    table.deviceOpen = guarded<deviceOpen>;
    table.deviceClose = destroy;
    table.deviceGetContext = guarded<getNative<pkaPluginDevice_t>>;
    table.deviceTrim = deviceTrim;
    table.queueCreate = guarded<queueCreate>;
    table.queueImport = guarded<queueImport>;
    table.queueGetNative = guarded<getNative<pkaPluginQueue_t>>;
    table.queueQuery = guarded<query<pkaPluginQueue_t>>;
    table.queueSynchronize = guarded<synchronize<pkaPluginQueue_t>>;
    table.queueWaitEvent = guarded<queueWaitEvent>;
    table.queueDestroy = destroy;
    table.gateCreate = guarded<gateCreate>;
    table.gateWait = guarded<synchronize<pkaPluginGate_t>>;
    table.gateOpen = destroy;
    table.eventCreate = guarded<eventCreate>;
    table.eventImport = guarded<eventImport>;
    table.eventGetNative = guarded<getNative<pkaPluginEvent_t>>;
    table.eventRecord = guarded<eventRecord>;
    table.eventQuery = guarded<query<pkaPluginEvent_t>>;
    table.eventSynchronize = guarded<synchronize<pkaPluginEvent_t>>;
    table.eventGetElapsedTime = guarded<eventGetElapsedTime>;
    table.eventDestroy = destroy;
    table.memoryAllocate = guarded<memoryAllocate>;
    table.memoryFree = memoryFree;
    table.copy = guarded<copyBox>;
    table.fill = guarded<fillBox>;
    table.moduleLoad = guarded<moduleLoad>;
    table.moduleGetVariable = guarded<moduleGetVariable>;
    table.moduleDestroy = destroy;
    table.kernelCreate = guarded<kernelCreate>;
    table.kernelDestroy = destroy;
    table.launch = guarded<launch>;
    return table;
  }

  static Device& of(pkaPluginDevice_t handle) { return *reinterpret_cast<Device*>(handle); }
  static Queue& of(pkaPluginQueue_t handle) { return *reinterpret_cast<Queue*>(handle); }
  static Gate& of(pkaPluginGate_t handle) { return *reinterpret_cast<Gate*>(handle); }
  static Event& of(pkaPluginEvent_t handle) { return *reinterpret_cast<Event*>(handle); }
  static Module& of(pkaPluginModule_t handle) { return *reinterpret_cast<Module*>(handle); }
  static Kernel& of(pkaPluginKernel_t handle) { return *reinterpret_cast<Kernel*>(handle); }

 private:
  template <typename Handle, typename... Args>
  static void create(Handle* handle, Args&&... args) {
    using Object = std::remove_reference_t<decltype(of(*handle))>;
    *handle = reinterpret_cast<Handle>(new Object(std::forward<Args>(args)...));
  }
  template <typename Handle>
  static void destroy(Handle handle) {
    delete &of(handle);
  }
  template <typename Handle>
  static void getNative(void** native, Handle handle) {
    *native = of(handle).exportNative();
  }
  template <typename Handle>
  static pkaResult_t query(Handle handle) {
    return of(handle).finished() ? PKA_SUCCESS : PKA_NOT_READY;
  }
  template <typename Handle>
  static void synchronize(Handle handle) {
    of(handle).synchronize();
  }

  static void initialize(std::uint32_t* count) { *count = static_cast<std::uint32_t>(Adapters().size()); }
  static void deviceGetInfo(pkaPluginDeviceInfo_t* info, std::uint32_t ordinal) { *info = Adapters().at(ordinal).info; }
  static void deviceOpen(pkaPluginDevice_t* device, std::uint32_t ordinal, void* nativeContext) {
    create(device, Adapters().at(ordinal), nativeContext);
  }
  static void deviceTrim(pkaPluginDevice_t device) { of(device).trim(); }

  static void queueCreate(pkaPluginQueue_t* queue, pkaPluginDevice_t device, std::int32_t priority) {
    create(queue, of(device), priority);
  }
  static void queueImport(pkaPluginQueue_t* queue, pkaPluginDevice_t device, void* native) {
    if (native == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the native queue is null; this backend has no default queue");
    create(queue, of(device), native);
  }
  static void queueWaitEvent(pkaPluginQueue_t queue, pkaPluginEvent_t event) { of(queue).waitFor(of(event)); }
  static void gateCreate(pkaPluginGate_t* gate, pkaPluginQueue_t queue) { create(gate, of(queue)); }

  static void eventCreate(pkaPluginEvent_t* event, pkaPluginDevice_t device, std::uint32_t flags) {
    create(event, of(device), flags);
  }
  static void eventImport(pkaPluginEvent_t* event, pkaPluginDevice_t device, void* native) {
    if (native == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the native event is null");
    create(event, of(device), native);
  }
  static void eventRecord(pkaPluginEvent_t event, pkaPluginQueue_t queue) { of(event).record(of(queue)); }
  static void eventGetElapsedTime(double* milliseconds, pkaPluginEvent_t start, pkaPluginEvent_t end) {
    *milliseconds = of(end).nanosecondsSince(of(start)) * 1e-6;
  }

  static void memoryAllocate(void** pointer, pkaPluginDevice_t device, std::uint32_t memory, std::uint64_t bytes) {
    *pointer = of(device).allocate(memory, bytes);
  }
  static void memoryFree(pkaPluginDevice_t device, std::uint32_t /*memory*/, void* pointer) {
    of(device).free(pointer);
  }
  static pkaResult_t copyBox(pkaPluginQueue_t queue, const pkaPluginCopy_t* copy) {
    return of(queue).copy(*copy) ? PKA_SUCCESS : PKA_ERROR_NOT_SUPPORTED;
  }
  static void fillBox(pkaPluginQueue_t queue, const pkaPluginFill_t* fill) { of(queue).fill(*fill); }

  static void moduleLoad(pkaPluginModule_t* module, pkaPluginDevice_t device, const pkaPluginImage_t* image) {
    create(module, of(device), *image);
  }
  static void moduleGetVariable(void** pointer, std::uint64_t* bytes, pkaPluginModule_t module, const char* symbol) {
    const auto variable = of(module).variable(symbol);
    *pointer = variable.data();
    *bytes = variable.size();
  }
  static void kernelCreate(pkaPluginKernel_t* kernel, pkaPluginKernelInfo_t* info, pkaPluginModule_t module,
                           const pkaPluginKernelDesc_t* desc) {
    create(kernel, of(module), *desc, *info);
  }
  static void launch(pkaPluginQueue_t queue, const pkaPluginLaunch_t* launch) {
    of(launch->kernel).launch(of(queue), *launch);
  }
};

}  // namespace pka::plugin
