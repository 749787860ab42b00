// The stand-in libamdhip64: what differs between releases. It is compiled once for each, as STAND_IN_ROCM.
#include <cstdlib>
#include <cstring>

#include "drivers/hip/front.h"

using namespace pka::stand_in;

const int pka::stand_in::kRocm = STAND_IN_ROCM;

int pka::stand_in::runtimeVersion() {
  const char* given = std::getenv("STAND_IN_HIP_MINOR");
  const int minor = given != nullptr ? std::stoi(given) : kRocm == 5 ? 4 : 2;
  return kRocm * 10'000'000 + minor * 100'000 + 12345;
}

namespace {

// Writes the whole struct, so that a buffer that is too small shows.
hipError_t writeProperties(const char* name, void* properties, int device, std::size_t bytes, std::size_t archOffset) {
  return call(name, [&] {
    checkedDevice(device);
    std::memset(properties, '?', bytes);
    std::snprintf(static_cast<char*>(properties) + archOffset, 256, "%s", kHipTarget.architecture);
  });
}

}  // namespace

extern "C" {

hipError_t hipRuntimeGetVersion(int* version) {
  return call(__func__, [&] { *version = runtimeVersion(); });
}

// Every release fills ROCm 5's layout here, whatever the headers that this is built with call it.
hipError_t fillRocm5Properties(void* properties, int device) __asm__("hipGetDeviceProperties");
hipError_t fillRocm5Properties(void* properties, int device) {
  return writeProperties("hipGetDeviceProperties", properties, device, 792, 396);
}

#if STAND_IN_ROCM >= 6
hipError_t fillRocm6Properties(void* properties, int device) __asm__("hipGetDevicePropertiesR0600");
hipError_t fillRocm6Properties(void* properties, int device) {
  return writeProperties("hipGetDevicePropertiesR0600", properties, device, 1472, 1160);
}

hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                            unsigned blockX, unsigned blockY, unsigned blockZ, unsigned shared,
                                            hipStream_t stream, void** params) {
  return call(__func__, [&] {
    launch(function, stream, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, shared, params, nullptr, nullptr, true});
  });
}
#endif

}  // extern "C"
