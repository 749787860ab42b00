#include "plugins/level_zero/adapter.h"

#include <cstring>

#include "plugins/common/boundary.h"

namespace pka::level_zero {
namespace {

constexpr std::uint32_t kIntelVendorId = 0x8086;
constexpr std::uint32_t kIntelVersionBase = 0x01030000;  // Intel's driver adds its build number to this

// Returns the name that a zebin uses for this GPU. Each entry covers the releases from its own up to the next entry's.
std::string architectureName(std::uint32_t ipVersion) {
  struct Product {
    std::uint32_t architecture;
    std::uint32_t release;
    const char* name;
  };
  static constexpr auto kProducts = std::to_array<Product>({{12, 0, "tgllp"},
                                                            {12, 1, "rkl"},
                                                            {12, 2, "adl-s"},
                                                            {12, 3, "adl-p"},
                                                            {12, 4, "adl-n"},
                                                            {12, 10, "dg1"},
                                                            {12, 55, "dg2"},
                                                            {12, 60, "pvc"},
                                                            {12, 70, "mtl"},
                                                            {12, 74, "arl"},
                                                            {20, 1, "bmg"},
                                                            {20, 4, "lnl"},
                                                            {30, 0, "ptl"},
                                                            {30, 3, nullptr}});
  const std::uint32_t architecture = ipVersion >> 22U;
  const std::uint32_t release = (ipVersion >> 14U) & 0xFFU;
  const char* name = nullptr;
  for (const Product& product : kProducts) {
    if (product.architecture == architecture && product.release <= release) name = product.name;
  }
  return name != nullptr ? name : concat("intel-ip-", architecture, '.', release);
}

// zeInit is deprecated, but it is the only way to start a driver older than 1.10.
std::vector<ze_driver_handle_t> listDrivers() {
  if (api.zeInitDrivers != nullptr) {
    const auto initGpuDrivers = [](std::uint32_t* count, ze_driver_handle_t* drivers) {
      InitDriverTypeDesc desc;
      return api.zeInitDrivers(count, drivers, &desc);
    };
    std::uint32_t count = 0;
    if (initGpuDrivers(&count, nullptr) == ZE_RESULT_SUCCESS && count != 0) {
      return enumerate("zeInitDrivers", ze_driver_handle_t{}, initGpuDrivers);
    }
  }
  const ze_result_t result = api.zeInit(ZE_INIT_FLAG_GPU_ONLY);
  if (result == ZE_RESULT_ERROR_UNINITIALIZED) return {};  // no driver, or none that found a GPU
  check(result, "zeInit");
  return enumerate("zeDriverGet", ze_driver_handle_t{}, api.zeDriverGet);
}

std::deque<Adapter> discover() {
  loadApi();
  std::deque<Adapter> found;
  std::exception_ptr failure;
  for (ze_driver_handle_t handle : listDrivers()) {
    try {
      const auto driver = std::make_shared<Driver>(handle);
      for (ze_device_handle_t device : enumerate("zeDeviceGet", ze_device_handle_t{}, api.zeDeviceGet, handle)) {
        found.emplace_back(driver, device);
      }
    } catch (const Error& error) {  // one driver's failure does not hide another's devices
      plugin::log(PKA_LOG_WARNING, concat("passing over a Level Zero driver: ", error.what()));
      failure = std::current_exception();
    }
  }
  watchForTeardown();
  if (found.empty() && failure) std::rethrow_exception(failure);
  return found;
}

}  // namespace

const std::deque<Adapter>& adapters() {
  static const auto* const list = new std::deque<Adapter>(discover());  // never freed: static destructors may use pka
  return *list;
}

Driver::Driver(ze_driver_handle_t driver)
    : handle(driver),
      extensions_(enumerate("zeDriverGetExtensionProperties", ze_driver_extension_properties_t{},
                            api.zeDriverGetExtensionProperties, driver)) {
  ze_api_version_t reported = ZE_API_VERSION_1_0;
  PKA_ZE(zeDriverGetApiVersion, handle, &reported);
  apiVersion = reported;
  ze_driver_properties_t properties{ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
  PKA_ZE(zeDriverGetProperties, handle, &properties);
  version = properties.driverVersion;
  versionText = concat(version >> 24U, '.', (version >> 16U) & 0xFFU, '.', version & 0xFFFFU, " (API ",
                       ZE_MAJOR_VERSION(apiVersion), '.', ZE_MINOR_VERSION(apiVersion), ")");
}

bool Driver::hasExtension(std::string_view name) const {
  return std::ranges::any_of(extensions_, [&](const auto& extension) { return name == extension.name; });
}

ze_context_handle_t Driver::defaultContext() {
  const std::lock_guard lock(mutex_);
  const ze_context_desc_t desc{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  if (!context_) context_ = create<ze_context_handle_t>("zeContextCreate", api.zeContextCreate, handle, &desc);
  return context_.get();
}

Adapter::Adapter(std::shared_ptr<Driver> owner, ze_device_handle_t handle) : driver(std::move(owner)), device(handle) {
  readIdentity();
  readComputeLimits();
  readMemory();
  chooseQueueGroup();
  info.features |= PKA_FEATURE_BOX_COPY | PKA_FEATURE_VARIABLES | PKA_FEATURE_QUEUE_PRIORITIES;

  ze_device_module_properties_t modules{ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};
  PKA_ZE(zeDeviceGetModuleProperties, device, &modules);
  spirvVersion = modules.spirvVersionSupported;
  info.formats = PKA_FORMAT_ZEBIN | (modules.spirvVersionSupported != 0 ? PKA_FORMAT_SPIRV : 0);
  if (intelGpu) intelGpu->hasDoubles = (modules.flags & ZE_DEVICE_MODULE_FLAG_FP64) != 0;
}

// Intel's driver had them for two years before it reported an API version that does.
bool Adapter::hasInOrderLists() const {
  return api.zeCommandListHostSynchronize != nullptr &&
         (driver->apiVersion >= kInOrderVersion || (intelGpu && intelGpu->build >= plugin::IntelGpu::kHasInOrderLists));
}

void Adapter::readIdentity() {
  // The structure's type decides the unit of timerResolution: ticks in a second, or nanoseconds in a tick.
  const bool givesFrequency = driver->apiVersion >= ZE_API_VERSION_1_2;
  ze_device_properties_t properties{givesFrequency ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2
                                                   : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
  DeviceIpVersion ip;
  if (driver->hasExtension(DeviceIpVersion::kExtension)) properties.pNext = &ip;
  PKA_ZE(zeDeviceGetProperties, device, &properties);

  const auto resolution = static_cast<double>(properties.timerResolution);
  nanosecondsPerTick = givesFrequency && resolution != 0 ? 1e9 / resolution : resolution;
  if (properties.timestampValidBits != 0) timestampBits = std::min(properties.timestampValidBits, 64U);
  plainBufferLimit = properties.maxMemAllocSize;

  const bool intel = properties.vendorId == kIntelVendorId;
  info.type = PKA_DEVICE_TYPE_OTHER;
  if (properties.type == ZE_DEVICE_TYPE_GPU) info.type = PKA_DEVICE_TYPE_GPU;
  if (properties.type == ZE_DEVICE_TYPE_CPU) info.type = PKA_DEVICE_TYPE_CPU;
  if (intel && info.type == PKA_DEVICE_TYPE_GPU) {
    intelGpu = {.build = std::max(driver->version, kIntelVersionBase) - kIntelVersionBase};
  }
  info.nativeDevice = device;
  info.name = keep({properties.name, strnlen(properties.name, sizeof properties.name)});
  info.vendor = intel ? "Intel" : keep(hex(properties.vendorId));
  info.driverVersion = driver->versionText.c_str();
  if (intel && ip.ipVersion != 0) info.architecture = keep(architectureName(ip.ipVersion));
  std::ranges::copy(properties.uuid.id, info.uuid);
  info.clockKhz = properties.coreClockRate * 1000;
  // A work-group runs on one sub-slice, as a block does on one multiprocessor.
  info.computeUnits = properties.numSlices * properties.numSubslicesPerSlice;
  info.maxThreadsPerUnit = properties.numEUsPerSubslice * properties.numThreadsPerEU * properties.physicalEUSimdWidth;

  ze_pci_ext_properties_t pci{ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES};
  if (driver->hasExtension(ZE_PCI_PROPERTIES_EXT_NAME) && api.zeDevicePciGetPropertiesExt != nullptr &&
      api.zeDevicePciGetPropertiesExt(device, &pci) == ZE_RESULT_SUCCESS) {
    setPciAddress(pci.address.domain, pci.address.bus, pci.address.device, pci.address.function);
  }
}

void Adapter::readComputeLimits() {
  ze_device_compute_properties_t compute{ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
  PKA_ZE(zeDeviceGetComputeProperties, device, &compute);
  info.maxThreadsPerBlock = compute.maxTotalGroupSize;
  info.maxThreadsPerUnit = std::max(info.maxThreadsPerUnit, info.maxThreadsPerBlock);
  std::ranges::copy(std::array{compute.maxGroupSizeX, compute.maxGroupSizeY, compute.maxGroupSizeZ}, info.maxBlock);
  std::ranges::transform(std::array{compute.maxGroupCountX, compute.maxGroupCountY, compute.maxGroupCountZ},
                         info.maxGrid, saturate);
  info.maxSharedBytes = compute.maxSharedLocalMemory;
  for (std::uint32_t index = 0; index < std::min<std::uint32_t>(compute.numSubGroupSizes, ZE_SUBGROUPSIZE_COUNT);
       ++index) {
    info.maxSubGroupSize = std::max(info.maxSubGroupSize, compute.subGroupSizes[index]);
  }
}

void Adapter::readMemory() {
  for (const auto& memory : enumerate("zeDeviceGetMemoryProperties",
                                      ze_device_memory_properties_t{ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES},
                                      api.zeDeviceGetMemoryProperties, device)) {
    info.memoryBytes += memory.totalSize;
  }
  for (const auto& cache :
       enumerate("zeDeviceGetCacheProperties", ze_device_cache_properties_t{ZE_STRUCTURE_TYPE_DEVICE_CACHE_PROPERTIES},
                 api.zeDeviceGetCacheProperties, device)) {
    info.cacheBytes = std::max<std::uint64_t>(info.cacheBytes, cache.cacheSize);
  }
  const bool relaxed = driver->hasExtension(ZE_RELAXED_ALLOCATION_LIMITS_EXP_NAME);
  info.maxBufferBytes = std::max(plainBufferLimit, relaxed ? info.memoryBytes : 0);

  ze_device_memory_access_properties_t access{ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
  PKA_ZE(zeDeviceGetMemoryAccessProperties, device, &access);
  offer(PKA_FEATURE_PINNED_MEMORY, (access.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW) != 0);
  offer(PKA_FEATURE_MANAGED_MEMORY, (access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW) != 0);
  // With concurrent access, pages move when a kernel touches them.
  offer(PKA_FEATURE_EARLY_MIGRATION,
        (access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT) == 0);
  offer(PKA_FEATURE_FREE_MEMORY, driver->hasExtension(DeviceUsableMemory::kExtension));
}

void Adapter::chooseQueueGroup() {
  const auto groups = enumerate("zeDeviceGetCommandQueueGroupProperties",
                                ze_command_queue_group_properties_t{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES},
                                api.zeDeviceGetCommandQueueGroupProperties, device);
  constexpr ze_command_queue_group_property_flags_t kNeeded =
      ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
  const auto group = std::ranges::find_if(groups, [](const auto& each) { return (each.flags & kNeeded) == kNeeded; });
  if (group == groups.end()) {
    info.unusableReason = "it has no queue that runs both kernels and copies";
    return;
  }
  computeGroup = static_cast<std::uint32_t>(group - groups.begin());
  offer(PKA_FEATURE_COOPERATIVE_LAUNCH, (group->flags & ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COOPERATIVE_KERNELS) != 0);
  // For each longer pattern, Intel's driver keeps 11 KiB until the list is destroyed, or in later drivers is found
  // idle. pka's own fill kernel keeps nothing.
  const std::size_t longestPattern = std::min<std::size_t>(intelGpu ? 1 : 16, group->maxMemoryFillPatternSize);
  for (std::uint32_t size = 1; size <= longestPattern; size *= 2) info.fillPatternSizes += size;
}

}  // namespace pka::level_zero
