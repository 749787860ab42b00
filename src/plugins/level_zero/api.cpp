#include "plugins/level_zero/api.h"

#include "plugins/common/boundary.h"
#include "plugins/common/vendor_library.h"

namespace pka::level_zero {
namespace {

const char* constantName(ze_result_t result) {
#define PKA_NAME(constant) \
  case constant:           \
    return #constant
  switch (result) {
    PKA_NAME(ZE_RESULT_ERROR_DEVICE_LOST);
    PKA_NAME(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY);
    PKA_NAME(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY);
    PKA_NAME(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE);
    PKA_NAME(ZE_RESULT_ERROR_MODULE_LINK_FAILURE);
    PKA_NAME(ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET);
    PKA_NAME(ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE);
    PKA_NAME(ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS);
    PKA_NAME(ZE_RESULT_ERROR_NOT_AVAILABLE);
    PKA_NAME(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE);
    PKA_NAME(ZE_RESULT_ERROR_UNINITIALIZED);
    PKA_NAME(ZE_RESULT_ERROR_UNSUPPORTED_VERSION);
    PKA_NAME(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_ARGUMENT);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_NULL_HANDLE);
    PKA_NAME(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_NULL_POINTER);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_SIZE);
    PKA_NAME(ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    PKA_NAME(ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_NATIVE_BINARY);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_GLOBAL_NAME);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_KERNEL_NAME);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_KERNEL_ATTRIBUTE_VALUE);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED);
    PKA_NAME(ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE);
    PKA_NAME(ZE_RESULT_ERROR_OVERLAPPING_REGIONS);
    PKA_NAME(ZE_RESULT_ERROR_UNKNOWN);
    default:
      return "an error";
  }
#undef PKA_NAME
}

pkaResult_t portableCode(ze_result_t result) {
  switch (result) {
    case ZE_RESULT_ERROR_DEVICE_LOST:
    case ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET:
      return PKA_ERROR_DEVICE_LOST;
    case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
    case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
      return PKA_ERROR_OUT_OF_MEMORY;
    case ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION:
    case ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION:
      return PKA_ERROR_INVALID_LAUNCH_CONFIG;
    case ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX:
    case ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE:
      return PKA_ERROR_ARGUMENT_MISMATCH;
    case ZE_RESULT_ERROR_INVALID_KERNEL_NAME:
    case ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED:
      return PKA_ERROR_INVALID_IMAGE;
    default:
      return PKA_ERROR_DRIVER;
  }
}

}  // namespace

void loadApi() {
  const plugin::VendorLibrary loader{"libze_loader.so.1", "libze_loader.so"};
#define PKA_BIND(name) loader.bind(api.name, #name);
  PKA_LEVEL_ZERO_REQUIRED_FUNCTIONS(PKA_BIND)
#undef PKA_BIND
#define PKA_BIND(type, name) loader.bindOptional(api.name, #name);
  PKA_LEVEL_ZERO_OPTIONAL_FUNCTIONS(PKA_BIND)
#undef PKA_BIND
}

std::string resultName(ze_result_t result) { return concat(constantName(result), " (", hex(result), ")"); }

void failCall(ze_result_t result, const char* call) {
  fail(portableCode(result), call, " failed with ", resultName(result));
}

void logIfFailed(ze_result_t result, const char* call) noexcept {
  if (result == ZE_RESULT_SUCCESS || result == ZE_RESULT_NOT_READY) return;
  // On a lost device every call fails, and the loss has been reported.
  plugin::logIfPossible(portableCode(result) == PKA_ERROR_DEVICE_LOST ? PKA_LOG_DEBUG : PKA_LOG_WARNING,
                        [&] { return concat(call, " failed with ", resultName(result)); });
}

}  // namespace pka::level_zero
