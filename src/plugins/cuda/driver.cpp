// Opening libcuda, and what its versions and error codes mean.
#include "plugins/common/cuda_like/status.h"
#include "plugins/common/vendor_library.h"
#include "plugins/cuda/extensions.h"

namespace pka::vendor {
namespace {

constexpr int kOldestDriver = 12000;
constexpr int kFirstWithTypedEdges = 12030;

int majorVersion() { return api.driverVersion / 1000; }
int minorVersion() { return api.driverVersion % 1000 / 10; }

void checkStart(Outcome outcome) {
  switch (outcome.status) {
    case CUDA_SUCCESS:
      return;
    case CUDA_ERROR_STUB_LIBRARY:
      fail(PKA_ERROR_NO_DEVICE, "the libcuda.so.1 that was found is the toolkit's stub, not a driver (CUDA error 34); ",
           "take its stubs folder off the library path");
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
      cuda_like::raiseAs(PKA_ERROR_NO_DEVICE, outcome,
                         "libcuda does not match the kernel module: reboot after a driver upgrade, and take any "
                         "cuda-compat folder off the library path");
    default:
      cuda_like::raise(outcome);
  }
}

}  // namespace

std::uint32_t loadDriver() {
  const plugin::VendorLibrary library({"libcuda.so.1"});
  cuda_like::EntryPoint<PFN_cuDriverGetVersion_v2020> getVersion{"cuDriverGetVersion"};
  library.bind(getVersion.function, getVersion.name);
  checkStart(getVersion(&api.driverVersion));
  if (api.driverVersion < kOldestDriver) {
    fail(PKA_ERROR_NOT_SUPPORTED, "the driver is for CUDA ", driverRelease(), "; pka needs 12.0 (driver 525) or later");
  }
#define PKA_BIND(member, symbol, signature) library.bind(api.member.function, symbol);
  PKA_CUDA_FUNCTIONS(PKA_BIND)
#undef PKA_BIND
  if (api.driverVersion >= kFirstWithTypedEdges) library.bind(api.graphAddEdges.function, api.graphAddEdges.name);

  const Outcome started = api.init(0);
  if (started.status == CUDA_ERROR_NO_DEVICE) return 0;
  checkStart(started);
  int count = 0;
  cuda_like::check(api.deviceGetCount(&count));
  return static_cast<std::uint32_t>(count);
}

void completeTable(pkaPluginApi_t& table) {
  addGraphUpdates(table);
  addRangeFunctions(table);
}

std::string driverRelease() { return concat(majorVersion(), '.', minorVersion()); }

std::string newestPtxVersion() {
  // CUDA 12.6 brought no new PTX.
  if (majorVersion() == 12) return concat("8.", minorVersion() <= 5 ? minorVersion() : minorVersion() - 1);
  return majorVersion() == 13 ? concat("9.", minorVersion()) : "";
}

pkaResult_t classify(Outcome failure) noexcept {
  // Older headers lack these.
  constexpr int kContained = 226;
  constexpr int kTensorMemoryLeak = 721;
  switch (static_cast<int>(failure.status)) {
    case CUDA_ERROR_OUT_OF_MEMORY:
      return PKA_ERROR_OUT_OF_MEMORY;
    case CUDA_ERROR_NOT_SUPPORTED:
    case CUDA_ERROR_PEER_ACCESS_UNSUPPORTED:
      return PKA_ERROR_NOT_SUPPORTED;
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_INVALID_SOURCE:
    case CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND:
    case CUDA_ERROR_SHARED_OBJECT_INIT_FAILED:
      return PKA_ERROR_INVALID_IMAGE;
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
      return PKA_ERROR_NO_IMAGE_FOR_DEVICE;
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE:
    case CUDA_ERROR_INVALID_CLUSTER_SIZE:
      return PKA_ERROR_INVALID_LAUNCH_CONFIG;
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
    case CUDA_ERROR_STREAM_CAPTURE_INVALIDATED:
    case CUDA_ERROR_STREAM_CAPTURE_MERGE:
    case CUDA_ERROR_STREAM_CAPTURE_ISOLATION:
    case CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
    case CUDA_ERROR_CAPTURED_EVENT:
      return PKA_ERROR_INVALID_STATE;
    case CUDA_ERROR_DEINITIALIZED:
    case CUDA_ERROR_ECC_UNCORRECTABLE:
    case CUDA_ERROR_NVLINK_UNCORRECTABLE:
    case kContained:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case kTensorMemoryLeak:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE:
      return PKA_ERROR_DEVICE_LOST;
    default:
      return PKA_ERROR_DRIVER;
  }
}

std::string describe(Status status) {
  const char* name = nullptr;
  const char* meaning = nullptr;
  if (!api.getErrorName || !api.getErrorName(status, &name).ok() || !api.getErrorString(status, &meaning).ok()) {
    return concat("a CUDA error (", static_cast<int>(status), ")");
  }
  return concat(name, " (", static_cast<int>(status), "): ", meaning);
}

// The driver API keeps no last error.
void forgetLastError() noexcept {}

}  // namespace pka::vendor
