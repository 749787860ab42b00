// All that the plugin assumes about ROCm beyond HIP 5.2's headers, the oldest that it builds with. Checked against
// hip_runtime_api.h and the runtime's source at ROCm 5.7.1, 6.2.2 and 7 (ROCm/rocm-systems, commit ac0429ee81c1). The
// attributes, flags and error codes that the plugin uses have the same values in all four.
#pragma once

// Without its C++ overloads, each of HIP's names has one type.
#define __HIP_DISABLE_CPP_FUNCTIONS__  // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>

#include <cstddef>

namespace pka::vendor::abi {

// A release's number as hipRuntimeGetVersion gives it, without the patch number.
constexpr int release(int major, int minor) { return major * 10'000'000 + minor * 100'000; }

// Only hipDeviceProp_t has the architecture's name. ROCm 6 changed that struct's layout, and exports the function for
// the new layout under a new name.
struct PropertiesLayout {
  const char* function;
  std::size_t bytes;
  std::size_t architectureOffset;  // of char gcnArchName[256]
};
inline constexpr PropertiesLayout kRocm5Properties{"hipGetDeviceProperties", 792, 396};
inline constexpr PropertiesLayout kRocm6Properties{"hipGetDevicePropertiesR0600", 1472, 1160};
using GetProperties = hipError_t (*)(void* properties, int device);

// hipModuleLaunchCooperativeKernel, which 5.2 lacks.
using LaunchCooperative = hipError_t (*)(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                         unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                                         hipStream_t stream, void** params);

// 5.2 lacks hipDeviceSetLimit and hipLimitStackSize, which is 0. So the enumerations here are plain numbers.
using GetLimit = hipError_t (*)(std::size_t* value, int limit);
using SetLimit = hipError_t (*)(int limit, std::size_t value);
using Prefetch = hipError_t (*)(const void* pointer, std::size_t bytes, int device, hipStream_t stream);
using Advise = hipError_t (*)(const void* pointer, std::size_t bytes, int advice, int device);

// Earlier releases may ignore the offset of hipStreamWaitValue32's word within its allocation.
inline constexpr int kFirstWithStreamWaitOffsets = release(5, 6);
inline constexpr int kFirstWithCodeObjectV5 = release(5, 3);
// Earlier releases take a kernel's hidden_dynamic_lds_size for one more explicit parameter.
inline constexpr int kFirstWithDynamicSharedSize = release(6, 1);
// In code object version 5 it lies this far into the hidden parameters, which start at a multiple of 8 bytes.
inline constexpr std::size_t kDynamicSharedSizeOffset = 120;

// Earlier releases either prepare no packets for a graph, or leave a destroyed graph for its stream's next wait to
// free.
inline constexpr int kFirstWithUsefulGraphs = release(6, 3);

// The value of hipStreamLegacy. Only later releases know it, but in all of them the null stream means the same.
inline constexpr std::size_t kLegacyStream = 1;

// roctxRangePushA and roctxRangePop, from roctx.h.
using RoctxPush = int (*)(const char* label);
using RoctxPop = int (*)();

}  // namespace pka::vendor::abi
