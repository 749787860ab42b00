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

#if !PKA_TARGET_HOST

__device__ bool __pka_launch_is_cooperative() { return __pka_grid_counter() != nullptr; }

#if PKA_TARGET_SPIRV
// A failure ends only its own thread there. That thread calls this, and the others end at their next grid.sync().
__device__ void __pka_abandon_grid(unsigned* counter) {
  if (counter != nullptr) __scoped_atomic_store_n(counter + 1, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
static PKA_INTRINSIC bool __pka_grid_is_abandoned() {
  return __scoped_atomic_load_n(__pka_grid_counter() + 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) != 0;
}
#else
static PKA_INTRINSIC bool __pka_grid_is_abandoned() { return false; }
#endif

// The blocks' contributions add up to 2^31, so the top bit flips when the last one arrives and nothing needs resetting.
static PKA_INTRINSIC void __pka_wait_for_grid() {
  unsigned* counter = __pka_grid_counter();
  const bool isFirst = (blockIdx.x | blockIdx.y | blockIdx.z) == 0;
  const unsigned otherBlocks = gridDim.x * gridDim.y * gridDim.z - 1;
  __threadfence();
  const unsigned before = atomicAdd(counter, isFirst ? 0x80000000 - otherBlocks : 1);
  while ((__scoped_atomic_load_n(counter, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE) ^ before) >> 31 == 0) {
    if (__pka_grid_is_abandoned()) break;
  }
  __threadfence();
}

#endif

// Unlike __syncthreads, it may be reached from different branches.
static PKA_INTRINSIC void __pka_sync_block() {
#if PKA_TARGET_NVIDIA
  asm volatile("barrier.sync 0;" ::: "memory");
#else
  __pka_barrier();
#endif
}

__device__ void __pka_sync_grid() {
#if !PKA_TARGET_HOST
  // In every thread, since on SPIR-V a trap ends only its own. The host plugin says what is wrong by itself.
  if (!__pka_launch_is_cooperative()) __pka_trap();
#endif
  __pka_sync_block();
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) __pka_wait_for_grid();
  __pka_sync_block();
#if PKA_TARGET_SPIRV
  if (__pka_grid_is_abandoned()) __pka_trap();
#endif
}
}
