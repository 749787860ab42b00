// The driver, its two devices and their contexts.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "drivers/level_zero/driver.h"

using namespace pka::ze_stand_in;
using namespace pka::level_zero;

namespace {

std::array<_ze_device_handle_t, 2> devices{{{0}, {1}}};

// The protocol of every list: a count of zero asks for the count.
template <typename Item, typename Fill>
ze_result_t answerList(std::uint32_t* count, Item* items, std::size_t total, const Fill& fill) {
  const bool wanted = *count != 0 && items != nullptr;
  if (*count == 0 || *count > total) *count = static_cast<std::uint32_t>(total);
  for (std::uint32_t index = 0; wanted && index < *count; ++index) fill(items[index], index);
  return ZE_RESULT_SUCCESS;
}

template <typename Structure>
void requireType(const Structure* structure, ze_structure_type_t type) {
  require(structure->stype == type, "a structure has stype ", pka::hex(structure->stype), ", not ", pka::hex(type));
}

ze_result_t init(ze_init_flags_t /*flags*/) {
  const char* pose = std::getenv("STAND_IN_LEVEL_ZERO");
  return pose != nullptr && std::string_view(pose) == "absent" ? ZE_RESULT_ERROR_UNINITIALIZED : ZE_RESULT_SUCCESS;
}

ze_result_t getDrivers(std::uint32_t* count, ze_driver_handle_t* drivers) {
  if (init(0) != ZE_RESULT_SUCCESS) return ZE_RESULT_ERROR_UNINITIALIZED;
  return answerList(count, drivers, 1,
                    [](auto& driver, auto) { driver = reinterpret_cast<ze_driver_handle_t>(&devices); });
}

ze_result_t initDrivers(std::uint32_t* count, ze_driver_handle_t* drivers, InitDriverTypeDesc* /*desc*/) {
  return getDrivers(count, drivers);
}

ze_result_t getApiVersion(ze_driver_handle_t /*driver*/, ze_api_version_t* version) {
  const std::uint32_t number = isNew() ? ZE_MAKE_VERSION(1, 17) : ZE_MAKE_VERSION(1, isOld() ? 1 : 3);
  std::memcpy(version, &number, sizeof number);
  return ZE_RESULT_SUCCESS;
}

ze_result_t getDriverProperties(ze_driver_handle_t /*driver*/, ze_driver_properties_t* properties) {
  properties->driverVersion = isNew() ? 0x01039000 : isOld() ? 0x01014000 : 0x01030000 + 27642;
  return ZE_RESULT_SUCCESS;
}

ze_result_t getExtensions(ze_driver_handle_t /*driver*/, std::uint32_t* count, ze_driver_extension_properties_t* out) {
  constexpr std::array<std::string_view, 4> kNames{ZE_PCI_PROPERTIES_EXT_NAME, ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME,
                                                   DeviceIpVersion::kExtension, DeviceUsableMemory::kExtension};
  return answerList(count, out, isNew() ? kNames.size() : 0, [&](auto& extension, std::uint32_t index) {
    extension = {{}, ZE_MAKE_VERSION(1, 0)};
    std::ranges::copy(kNames[index], extension.name);
  });
}

ze_result_t getDevices(ze_driver_handle_t /*driver*/, std::uint32_t* count, ze_device_handle_t* out) {
  return answerList(count, out, devices.size(), [](auto& device, std::uint32_t index) { device = &devices[index]; });
}

void answerExtension(ze_device_handle_t device, void* extension) {
  require(isNew(), "an extension's structure is given to a driver without that extension");
  if (auto* ip = static_cast<DeviceIpVersion*>(extension); ip->stype == DeviceIpVersion().stype) {
    ip->ipVersion = 0x030f0007;  // Ponte Vecchio
    return;
  }
  auto* usable = static_cast<DeviceUsableMemory*>(extension);
  require(usable->stype == DeviceUsableMemory().stype, "unknown stype ", pka::hex(usable->stype));
  const std::lock_guard lock(state().mutex);
  usable->currUsableMemSize = kMemoryBytes - std::min(device->usedBytes, kMemoryBytes);
}

ze_result_t getProperties(ze_device_handle_t device, ze_device_properties_t* out) {
  const bool wantsFrequency = !isOld() && out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
  if (!wantsFrequency) requireType(out, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES);
  if (out->pNext != nullptr) answerExtension(device, out->pNext);
  *out = {out->stype, out->pNext, ZE_DEVICE_TYPE_GPU, 0x8086, 0x0bd5};
  out->coreClockRate = 1600;
  out->maxMemAllocSize = kPlainAllocationLimit;
  out->numThreadsPerEU = out->numEUsPerSubslice = 8;
  out->physicalEUSimdWidth = 16;
  out->numSubslicesPerSlice = 2;
  out->numSlices = 1;
  out->timerResolution = wantsFrequency ? 1'000'000'000 / kNanosecondsPerTick : kNanosecondsPerTick;
  out->timestampValidBits = out->kernelTimestampValidBits = kTimestampBits;
  std::ranges::fill(out->uuid.id, static_cast<std::uint8_t>(0xa0 + device->index));
  std::ranges::copy("Level Zero stand-in", out->name);
  return ZE_RESULT_SUCCESS;
}

ze_result_t getComputeProperties(ze_device_handle_t /*device*/, ze_device_compute_properties_t* out) {
  requireType(out, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES);
  out->maxTotalGroupSize = out->maxGroupSizeX = out->maxGroupSizeY = out->maxGroupSizeZ = kMaxGroupSize;
  out->maxGroupCountX = out->maxGroupCountY = out->maxGroupCountZ = UINT32_MAX;
  out->maxSharedLocalMemory = kMaxLocalBytes;
  out->numSubGroupSizes = kSubGroupSizes.size();
  std::ranges::copy(kSubGroupSizes, out->subGroupSizes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t getModuleProperties(ze_device_handle_t /*device*/, ze_device_module_properties_t* out) {
  requireType(out, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES);
  out->flags = ZE_DEVICE_MODULE_FLAG_FP64;
  out->spirvVersionSupported = ZE_MAKE_VERSION(1, 2);
  return ZE_RESULT_SUCCESS;
}

ze_result_t getQueueGroups(ze_device_handle_t /*device*/, std::uint32_t* count,
                           ze_command_queue_group_properties_t* out) {
  return answerList(count, out, kComputeGroup + 1, [](auto& group, std::uint32_t index) {
    requireType(&group, ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES);
    group.flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    group.maxMemoryFillPatternSize = 1;
    group.numQueues = 1;
    if (index != kComputeGroup) return;
    group.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
    if (isNew()) group.flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS;
    group.maxMemoryFillPatternSize = maxFillPattern();
  });
}

// Two halves, as on a GPU of two tiles.
ze_result_t getMemories(ze_device_handle_t /*device*/, std::uint32_t* count, ze_device_memory_properties_t* out) {
  return answerList(count, out, 2, [](auto& memory, auto) {
    requireType(&memory, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES);
    memory.totalSize = kMemoryBytes / 2;
  });
}

ze_result_t getCaches(ze_device_handle_t /*device*/, std::uint32_t* count, ze_device_cache_properties_t* out) {
  return answerList(count, out, 1, [](auto& cache, auto) {
    requireType(&cache, ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES);
    cache.cacheSize = 4U << 20U;
  });
}

ze_result_t getMemoryAccess(ze_device_handle_t /*device*/, ze_device_memory_access_properties_t* out) {
  requireType(out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES);
  out->hostAllocCapabilities = out->deviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  out->sharedSingleDeviceAllocCapabilities = isNew() ? ZE_MEMORY_ACCESS_CAP_FLAG_RW : 0;
  return ZE_RESULT_SUCCESS;
}

ze_result_t canAccessPeer(ze_device_handle_t device, ze_device_handle_t peer, ze_bool_t* answer) {
  *answer = static_cast<ze_bool_t>(isNew() || device == peer);
  return ZE_RESULT_SUCCESS;
}

ze_result_t getPci(ze_device_handle_t device, ze_pci_ext_properties_t* out) {
  requireType(out, ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES);
  out->address = {0, 0x3a + device->index, 0, 0};
  return ZE_RESULT_SUCCESS;
}

ze_result_t createContext(ze_driver_handle_t /*driver*/, const ze_context_desc_t* desc, ze_context_handle_t* context) {
  requireType(desc, ZE_STRUCTURE_TYPE_CONTEXT_DESC);
  *context = new _ze_context_handle_t;
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroyContext(ze_context_handle_t context) {
  const std::lock_guard lock(state().mutex);
  require(context->children == 0, "a context is destroyed before ", context->children, " of its objects");
  delete context;
  return ZE_RESULT_SUCCESS;
}

}  // namespace

ze_result_t zeGetGlobalProcAddrTable(ze_api_version_t version, ze_global_dditable_t* table) {
  PKA_OFFER(, Init, init);
  if (isNew() && version >= ZE_MAKE_VERSION(1, 10)) setLaterSlot(table, 1, Entry<initDrivers>::named("zeInitDrivers"));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDriverProcAddrTable(ze_api_version_t /*version*/, ze_driver_dditable_t* table) {
  PKA_OFFER(Driver, Get, getDrivers);
  PKA_OFFER(Driver, GetApiVersion, getApiVersion);
  PKA_OFFER(Driver, GetProperties, getDriverProperties);
  PKA_OFFER(Driver, GetExtensionProperties, getExtensions);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetDeviceProcAddrTable(ze_api_version_t /*version*/, ze_device_dditable_t* table) {
  PKA_OFFER(Device, Get, getDevices);
  PKA_OFFER(Device, GetProperties, getProperties);
  PKA_OFFER(Device, GetComputeProperties, getComputeProperties);
  PKA_OFFER(Device, GetModuleProperties, getModuleProperties);
  PKA_OFFER(Device, GetCommandQueueGroupProperties, getQueueGroups);
  PKA_OFFER(Device, GetMemoryProperties, getMemories);
  PKA_OFFER(Device, GetCacheProperties, getCaches);
  PKA_OFFER(Device, GetMemoryAccessProperties, getMemoryAccess);
  PKA_OFFER(Device, CanAccessPeer, canAccessPeer);
  if (isNew()) PKA_OFFER(Device, PciGetPropertiesExt, getPci);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetContextProcAddrTable(ze_api_version_t /*version*/, ze_context_dditable_t* table) {
  PKA_OFFER(Context, Create, createContext);
  table->pfnDestroy = destroyContext;
  return ZE_RESULT_SUCCESS;
}
