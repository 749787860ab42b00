#include "plugins/level_zero/device.h"

namespace pka::level_zero {

Device::Device(const Adapter& adapter, void* nativeContext)
    : adapter_(adapter),
      context_(nativeContext != nullptr ? static_cast<ze_context_handle_t>(nativeContext)
                                        : adapter.driver->defaultContext()),
      gateSignals_(context_, adapter.device),
      signals_(context_, adapter.device) {}

std::shared_ptr<ListLock> Device::lockOf(ze_command_list_handle_t list) {
  const std::lock_guard lock(mutex_);
  for (const auto& [known, listLock] : listLocks_) {
    if (known == list) return listLock;
  }
  std::erase_if(listLocks_, [](const auto& entry) { return entry.second.use_count() == 1; });
  return listLocks_.emplace_back(list, std::make_shared<ListLock>()).second;
}

void* Device::gridCounterOf(ze_command_list_handle_t list) {
  const std::lock_guard lock(mutex_);
  auto& counter = gridCounters_.try_emplace(list, nullptr, FreeMemory{context_}).first->second;
  if (!counter) counter.reset(allocate(PKA_MEMORY_DEVICE, kGridCounterBytes));
  return counter.get();
}

void Device::freeGridCounterOf(ze_command_list_handle_t list) noexcept {
  const std::lock_guard lock(mutex_);
  gridCounters_.erase(list);
}

void* Device::allocate(std::uint32_t kind, std::size_t bytes) {
  constexpr std::size_t kAlignment = 256;
  const ze_relaxed_allocation_limits_exp_desc_t relaxed{ZE_STRUCTURE_TYPE_RELAXED_ALLOCATION_LIMITS_EXP_DESC, nullptr,
                                                        ZE_RELAXED_ALLOCATION_LIMITS_EXP_FLAG_MAX_SIZE};
  const bool relax = bytes > adapter_.plainBufferLimit && adapter_.info.maxBufferBytes > adapter_.plainBufferLimit;
  const ze_device_mem_alloc_desc_t onDevice{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC, relax ? &relaxed : nullptr};
  ze_host_mem_alloc_desc_t onHost{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};

  void* pointer = nullptr;
  ze_result_t result = ZE_RESULT_SUCCESS;
  if (kind == PKA_MEMORY_PINNED) {
    onHost.pNext = onDevice.pNext;
    result = api.zeMemAllocHost(context_, &onHost, bytes, kAlignment, &pointer);
  } else if (kind == PKA_MEMORY_MANAGED) {
    result = api.zeMemAllocShared(context_, &onDevice, &onHost, bytes, kAlignment, handle(), &pointer);
  } else {
    result = api.zeMemAllocDevice(context_, &onDevice, bytes, kAlignment, handle(), &pointer);
  }
  if (result == ZE_RESULT_ERROR_UNSUPPORTED_SIZE) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "the driver refused ", bytes, " bytes with ", resultName(result));
  }
  check(result, "allocating memory");
  return pointer;
}

void Device::trim() noexcept {
  output_.flush();
  signals_.trim();
  gateSignals_.trim();
}

std::uint64_t Device::freeMemory() const {
  DeviceUsableMemory usable;
  ze_device_properties_t properties{ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2, &usable};
  PKA_ZE(zeDeviceGetProperties, handle(), &properties);
  return usable.currUsableMemSize;
}

bool Device::canAccess(const Device& peer) const {
  if (peer.context_ != context_) return false;
  ze_bool_t answer = 0;
  PKA_ZE(zeDeviceCanAccessPeer, handle(), peer.handle(), &answer);
  return answer != 0;
}

}  // namespace pka::level_zero
