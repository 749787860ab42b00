// All that the plugin uses of Level Zero after 1.4, the version of the packaged headers. It follows ze_api.h 1.17 and
// Intel's compute runtime. The names are pka's own, so that newer headers do not clash with them.
#pragma once

#include <level_zero/ze_api.h>

#include <cstdint>
#include <string_view>

namespace pka::level_zero {

// 1.6 and 1.7: ZE_COMMAND_QUEUE_FLAG_IN_ORDER and zeCommandListHostSynchronize.
inline constexpr std::uint32_t kInOrderVersion = ZE_MAKE_VERSION(1, 7);
inline constexpr ze_command_queue_flags_t kQueueFlagInOrder = 2;
using CommandListHostSynchronize = ze_result_t(ze_command_list_handle_t, std::uint64_t timeout);

// 1.9 and 1.17: queries about a command list.
inline constexpr std::uint32_t kListQueriesVersion = ZE_MAKE_VERSION(1, 9);
using CommandListGetContextHandle = ze_result_t(ze_command_list_handle_t, ze_context_handle_t*);
using CommandListGetDeviceHandle = ze_result_t(ze_command_list_handle_t, ze_device_handle_t*);
using CommandListIsImmediate = ze_result_t(ze_command_list_handle_t, ze_bool_t*);
inline constexpr std::uint32_t kListFlagsVersion = ZE_MAKE_VERSION(1, 17);
using CommandListImmediateGetFlags = ze_result_t(ze_command_list_handle_t, ze_command_queue_flags_t*);

// 1.10: ze_init_driver_type_desc_t and zeInitDrivers.
struct InitDriverTypeDesc {
  std::uint32_t stype = 0x20021;
  const void* pNext = nullptr;
  std::uint32_t flags = 1;  // ZE_INIT_DRIVER_TYPE_FLAG_GPU
};
using InitDrivers = ze_result_t(std::uint32_t* count, ze_driver_handle_t*, InitDriverTypeDesc*);

// ze_device_ip_version_ext_t. Intel's number has an architecture in bits 22 and up, and a release in bits 14 to 21.
struct DeviceIpVersion {
  static constexpr std::string_view kExtension = "ZE_extension_device_ip_version";
  std::uint32_t stype = 0x1000f;
  const void* pNext = nullptr;
  std::uint32_t ipVersion = 0;
};

// ze_device_usablemem_size_ext_properties_t.
struct DeviceUsableMemory {
  static constexpr std::string_view kExtension = "ZE_extension_device_usablemem_size_properties";
  std::uint32_t stype = 0x20041;
  void* pNext = nullptr;
  std::uint64_t currUsableMemSize = 0;
};

// The loader's zelCheckIsLoaderInTearDown.
using LoaderIsInTearDown = bool();

// Only with this flag does Intel's driver promise the addresses of a module's variables.
inline constexpr std::string_view kKeepVariablesFlag = "-ze-take-global-address";

}  // namespace pka::level_zero
