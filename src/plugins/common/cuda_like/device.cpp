#include "plugins/common/cuda_like/device.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstring>
#include <forward_list>
#include <mutex>

#include "plugins/common/cuda_like/queue.h"
#include "plugins/common/cuda_like/table.h"

namespace pka::cuda_like {

using vendor::api;

std::uint32_t readAttribute(vendor::DeviceAttribute attribute, vendor::DeviceId device) {
  int value = 0;
  if (failedWith(vendor::kInvalidValue, api.deviceGetAttribute(&value, attribute, device))) return 0;
  return static_cast<std::uint32_t>(value);
}

Device::Device(vendor::DeviceId device, void* borrowedContext)
    : id_(device),
      maxPitch_(readAttribute(vendor::kMaxPitch, device)),
      context_(device, borrowedContext),
      latches_(context(), vendor::canHoldStreams(device)) {}

void Device::noteRefusal(CallKind kind, const char* call) {
  kindsThatNeedContext_.fetch_or(static_cast<std::uint32_t>(kind), std::memory_order_relaxed);
  plugin::log(PKA_LOG_DEBUG, concat(call, " needs its context to be current; from now on it is"));
}

namespace {

void initialize(std::uint32_t* deviceCount) { *deviceCount = vendor::loadDriver(); }

vendor::DeviceId deviceAt(std::uint32_t ordinal) {
  vendor::DeviceId device{};
  check(api.deviceGet(&device, static_cast<int>(ordinal)));
  return device;
}

const DeviceText* keepForever(DeviceText text) {
  static std::mutex mutex;
  static auto* kept = new std::forward_list<DeviceText>;
  const std::lock_guard lock(mutex);
  return &kept->emplace_front(std::move(text));
}

void readIdentity(pkaPluginDeviceInfo_t& info, DeviceText& text, vendor::DeviceId device) {
  std::array<char, 257> buffer{};
  check(api.deviceGetName(buffer.data(), buffer.size() - 1, device));
  text.name = buffer.data();

  check(api.deviceGetPciAddress(buffer.data(), buffer.size() - 1, device));
  text.pciAddress = buffer.data();
  std::ranges::transform(text.pciAddress, text.pciAddress.begin(), [](unsigned char c) { return std::tolower(c); });

  vendor::Uuid uuid{};
  check(api.deviceGetUuid(&uuid, device));
  std::memcpy(info.uuid, uuid.bytes, sizeof info.uuid);
}

void readLimits(pkaPluginDeviceInfo_t& info, vendor::DeviceId device) {
  std::size_t memoryBytes = 0;
  check(api.deviceGetTotalMemory(&memoryBytes, device));
  info.memoryBytes = info.maxBufferBytes = memoryBytes;
  info.cacheBytes = readAttribute(vendor::kCacheBytes, device);
  info.computeUnits = readAttribute(vendor::kComputeUnits, device);
  info.clockKhz = readAttribute(vendor::kClockKhz, device);
  info.memoryClockKhz = readAttribute(vendor::kMemoryClockKhz, device);
  info.memoryBusBits = readAttribute(vendor::kMemoryBusBits, device);
  info.maxThreadsPerBlock = readAttribute(vendor::kMaxThreadsPerBlock, device);
  info.maxThreadsPerUnit = readAttribute(vendor::kMaxThreadsPerUnit, device);
  info.maxSharedBytes = readAttribute(vendor::kMaxSharedBytes, device);
  info.maxSubGroupSize = readAttribute(vendor::kWarpSize, device);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    info.maxBlock[axis] = readAttribute(vendor::kMaxBlock[axis], device);
    info.maxGrid[axis] = readAttribute(vendor::kMaxGrid[axis], device);
  }
}

void getInfo(pkaPluginDeviceInfo_t* info, std::uint32_t ordinal) {
  const vendor::DeviceId device = deviceAt(ordinal);
  DeviceText text;
  readIdentity(*info, text, device);
  readLimits(*info, device);
  info->type = PKA_DEVICE_TYPE_GPU;
  info->nativeDevice = reinterpret_cast<void*>(static_cast<std::intptr_t>(device));
  info->fillPatternSizes = 1 + 2 + 4;
  info->features = PKA_FEATURE_PINNED_MEMORY | PKA_FEATURE_HOST_REGISTER | PKA_FEATURE_BOX_COPY | PKA_FEATURE_BOX_FILL |
                   PKA_FEATURE_REUSABLE_EVENTS | PKA_FEATURE_QUEUE_PRIORITIES | PKA_FEATURE_VARIABLES |
                   PKA_FEATURE_FREE_MEMORY | PKA_FEATURE_RAW_ARGUMENTS | PKA_FEATURE_PEER_COPY |
                   PKA_FEATURE_STAGED_TRANSFERS | PKA_FEATURE_SHARED_HARDWARE_QUEUES;
  if (readAttribute(vendor::kHasManagedMemory, device) != 0) info->features |= PKA_FEATURE_MANAGED_MEMORY;
  vendor::completeDeviceInfo(*info, text, device);

  const DeviceText* kept = keepForever(std::move(text));
  info->name = kept->name.c_str();
  info->architecture = kept->architecture.c_str();
  info->driverVersion = kept->driverVersion.c_str();
  info->ptxVersion = kept->ptxVersion.empty() ? nullptr : kept->ptxVersion.c_str();
  info->pciAddress = kept->pciAddress.c_str();
}

void open(pkaPluginDevice_t* device, std::uint32_t ordinal, void* nativeContext) {
  const RelaxedCapture relaxed;
  *device = toHandle(std::make_unique<Device>(deviceAt(ordinal), nativeContext));
}

void getContext(void** nativeContext, pkaPluginDevice_t device) {
  *nativeContext = vendor::exportContext(as<Device>(device).context());
}

void getFreeMemory(std::uint64_t* bytes, pkaPluginDevice_t device) {
  const DeviceScope scope(as<Device>(device).context());
  std::size_t freeBytes = 0;
  std::size_t totalBytes = 0;
  check(api.getMemoryInfo(&freeBytes, &totalBytes));
  *bytes = freeBytes;
}

// Both drivers number their limits in the order of pka's keys.
vendor::Limit limitOf(std::uint32_t key) { return static_cast<vendor::Limit>(key - PKA_LIMIT_STACK_BYTES); }

template <typename Function, typename... Arguments>
void callForLimit(pkaPluginDevice_t device, const Function& function, Arguments... arguments) {
  if (!function) fail(PKA_ERROR_NOT_SUPPORTED, "this release of the driver has no ", function.name);
  const DeviceScope scope(as<Device>(device).context());
  const vendor::Outcome outcome = function(arguments...);
  if (outcome.status == vendor::kUnsupportedLimit) raiseAs(PKA_ERROR_NOT_SUPPORTED, outcome);
  if (outcome.status == vendor::kInvalidValue) raiseAs(PKA_ERROR_INVALID_VALUE, outcome);
  check(outcome);
}

void getLimit(std::uint64_t* value, pkaPluginDevice_t device, std::uint32_t key) {
  callForLimit(device, api.getLimit, value, limitOf(key));
}

void setLimit(pkaPluginDevice_t device, std::uint32_t key, std::uint64_t value) {
  callForLimit(device, api.setLimit, limitOf(key), value);
}

void synchronizeDevice(pkaPluginDevice_t handle) {
  auto& device = as<Device>(handle);
  // Querying the default stream detects a capture on any blocking stream. No call detects one on the other streams.
  Queue(device, vendor::Stream{}).refuseDuringCapture("waiting for the whole device");
  const DeviceScope scope(device.context());
  check(api.deviceSynchronize());
}

void trim(pkaPluginDevice_t device) noexcept { as<Device>(device).events().clear(); }

void canAccessPeer(std::uint32_t* canAccess, pkaPluginDevice_t device, pkaPluginDevice_t peer) {
  int answer = 0;
  const vendor::DeviceId from = as<Device>(device).id();
  const vendor::DeviceId to = as<Device>(peer).id();
  if (from != to) check(api.deviceCanAccessPeer(&answer, from, to));
  *canAccess = answer != 0 ? 1 : 0;
}

void enablePeerAccess(pkaPluginDevice_t device, pkaPluginDevice_t peer) {
  const DeviceScope scope(as<Device>(device).context());
  failedWith(vendor::kPeerAccessAlreadyEnabled, api.enablePeerAccess(as<Device>(peer).context(), 0));
}

}  // namespace

void addDeviceFunctions(pkaPluginApi_t& table) {
  table.initialize = guarded<initialize>;
  table.deviceGetInfo = guarded<getInfo>;
  table.deviceOpen = guarded<open>;
  table.deviceClose = destroy<Device>;
  table.deviceGetContext = guarded<getContext>;
  table.deviceGetFreeMemory = guarded<getFreeMemory>;
  table.deviceGetLimit = guarded<getLimit>;
  table.deviceSetLimit = guarded<setLimit>;
  table.deviceSynchronize = guarded<synchronizeDevice>;
  table.deviceTrim = trim;
  table.deviceCanAccessPeer = guarded<canAccessPeer>;
  table.deviceEnablePeerAccess = guarded<enablePeerAccess>;
}

}  // namespace pka::cuda_like
