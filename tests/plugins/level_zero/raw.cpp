#include "raw.h"

#include <array>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <vector>

#include "support/text.h"

namespace pka::test::raw {

void ok(ze_result_t result) {
  if (result != ZE_RESULT_SUCCESS) throw std::runtime_error("a Level Zero call failed with " + hex(result));
}

Context::Context() {
  ok(zeInit(ZE_INIT_FLAG_GPU_ONLY));
  std::uint32_t count = 1;
  ze_driver_handle_t driver = nullptr;
  ok(zeDriverGet(&count, &driver));
  ok(zeDeviceGet(driver, &count, &device));
  const ze_context_desc_t desc{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ok(zeContextCreate(driver, &desc, &handle));
}

ze_command_list_handle_t Context::makeList(ze_command_queue_flags_t flags) const {
  constexpr std::uint32_t kComputeGroup = 1;
  const ze_command_queue_desc_t desc{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, nullptr, kComputeGroup, 0, flags,
                                     ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
  ze_command_list_handle_t list = nullptr;
  ok(zeCommandListCreateImmediate(handle, device, &desc, &list));
  return list;
}

ze_event_pool_handle_t Context::makePool() const {
  const ze_event_pool_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr, ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 8};
  ze_event_pool_handle_t pool = nullptr;
  ok(zeEventPoolCreate(handle, &desc, 0, nullptr, &pool));
  return pool;
}

std::uint32_t* Context::allocateOnDevice(std::size_t bytes) const {
  const ze_device_mem_alloc_desc_t desc{ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};
  void* pointer = nullptr;
  ok(zeMemAllocDevice(handle, &desc, bytes, 8, device, &pointer));
  return static_cast<std::uint32_t*>(pointer);
}

std::uint32_t* Context::allocateOnHost(std::size_t bytes) const {
  const ze_host_mem_alloc_desc_t desc{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  void* pointer = nullptr;
  ok(zeMemAllocHost(handle, &desc, bytes, 8, &pointer));
  return static_cast<std::uint32_t*>(pointer);
}

ze_module_handle_t Context::loadSpirv(const char* path) const {
  std::ifstream file(path, std::ios::binary);
  const std::vector<std::uint8_t> code(std::istreambuf_iterator<char>(file), {});
  const ze_module_desc_t desc{ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, ZE_MODULE_FORMAT_IL_SPIRV, code.size(),
                              code.data()};
  ze_module_handle_t module = nullptr;
  ok(zeModuleCreate(handle, device, &desc, &module, nullptr));
  return module;
}

ze_event_handle_t makeEvent(ze_event_pool_handle_t pool, std::uint32_t index) {
  const ze_event_desc_t desc{ZE_STRUCTURE_TYPE_EVENT_DESC, nullptr, index, ZE_EVENT_SCOPE_FLAG_HOST,
                             ZE_EVENT_SCOPE_FLAG_HOST};
  ze_event_handle_t event = nullptr;
  ok(zeEventCreate(pool, &desc, &event));
  return event;
}

void finish(ze_command_list_handle_t list, ze_event_handle_t unused) {
  ok(zeCommandListAppendBarrier(list, unused, 0, nullptr));
  ok(zeEventHostSynchronize(unused, UINT64_MAX));
}

}  // namespace pka::test::raw
