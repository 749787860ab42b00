// What cooperative groups and asynchronous copies need beyond the warp functions.
#pragma once

extern "C" {

__device__ void __pka_copy_async(void* shared, const void* global, unsigned bytes, unsigned bytesToRead) {
  if (bytesToRead != bytes) {
    for (unsigned i = 0; i < bytes; ++i)
      static_cast<char*>(shared)[i] = i < bytesToRead ? static_cast<const char*>(global)[i] : 0;
  } else if (bytes == 16) {
    __builtin_memcpy(static_cast<uint4*>(shared), static_cast<const uint4*>(global), 16);
  } else if (bytes == 8) {
    __builtin_memcpy(static_cast<uint2*>(shared), static_cast<const uint2*>(global), 8);
  } else {
    __builtin_memcpy(static_cast<unsigned*>(shared), static_cast<const unsigned*>(global), 4);
  }
}

#if PKA_TARGET_NVIDIA

// For a cooperative launch the driver puts the address of two words in these registers. The second is the barrier.
static PKA_INTRINSIC unsigned* __pka_grid_workspace() {
  unsigned* workspace;
  asm("{ .reg .u32 high, low; mov.u32 high, %%envreg1; mov.u32 low, %%envreg2; mov.b64 %0, {low, high}; }"
      : "=l"(workspace));
  return workspace;
}
__device__ bool __pka_launch_is_cooperative() { return __pka_grid_workspace() != nullptr; }
extern "C++" {
namespace pka::dialect {
__device__ __attribute__((always_inline)) unsigned* gridBarrier() {
  if (!__pka_launch_is_cooperative()) __pka_trap();
  return __pka_grid_workspace() + 1;
}
}  // namespace pka::dialect
}

// The blocks' contributions add up to 2^31, so the top bit flips when the last one arrives and nothing needs resetting.
__device__ void __pka_sync_grid(unsigned* barrier) {
  asm volatile("barrier.sync 0;" ::: "memory");
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) {
    const bool isFirst = (blockIdx.x | blockIdx.y | blockIdx.z) == 0;
    const unsigned otherBlocks = gridDim.x * gridDim.y * gridDim.z - 1;
    __threadfence();
    const unsigned before = atomicAdd(barrier, isFirst ? 0x80000000 - otherBlocks : 1);
    while ((*static_cast<volatile unsigned*>(barrier) ^ before) >> 31 == 0) {
    }
    __threadfence();
  }
  asm volatile("barrier.sync 0;" ::: "memory");
}

#else

__device__ bool __pka_launch_is_cooperative() { return false; }
// thread_group::sync names this, but no group holds a grid's barrier, since gridBarrier is refused. Using the
// argument keeps that call from being optimised away.
__device__ void __pka_sync_grid(unsigned* barrier) {
  if (barrier != nullptr) __pka_trap();
}

#endif
}
