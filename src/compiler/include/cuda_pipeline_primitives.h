// Asynchronous copies from global to shared memory. Before sm_80, and on other targets, a copy is done at once.
#pragma once

extern "C" {
__device__ void __pka_copy_async(void* shared, const void* global, unsigned bytes, unsigned bytesToRead);
}

// `bytes` is 4, 8 or 16, and both addresses are aligned to it. The last `zeros` bytes are not read, and become 0.
PKA_INTRINSIC void __pipeline_memcpy_async(void* shared, const void* global, size_t bytes, size_t zeros = 0) {
#if __CUDA_ARCH__ >= 800
  const auto to = (__attribute__((address_space(3))) void*)shared;
  const auto from = (const __attribute__((address_space(1))) void*)global;
  if (bytes == 16) __nvvm_cp_async_cg_shared_global_16(to, from, static_cast<int>(bytes - zeros));
  if (bytes == 8) __nvvm_cp_async_ca_shared_global_8(to, from, static_cast<int>(bytes - zeros));
  if (bytes == 4) __nvvm_cp_async_ca_shared_global_4(to, from, static_cast<int>(bytes - zeros));
#else
  __pka_copy_async(shared, global, bytes, bytes - zeros);
#endif
}

PKA_INTRINSIC void __pipeline_commit() {
#if __CUDA_ARCH__ >= 800
  __nvvm_cp_async_commit_group();
#endif
}

// The instruction needs a constant. Waiting for more groups than asked is always right.
PKA_INTRINSIC void __pipeline_wait_prior([[maybe_unused]] size_t groupsLeft) {
#if __CUDA_ARCH__ >= 800
  switch (groupsLeft) {
    case 0:
      return __nvvm_cp_async_wait_group(0);
    case 1:
      return __nvvm_cp_async_wait_group(1);
    case 2:
      return __nvvm_cp_async_wait_group(2);
    case 3:
      return __nvvm_cp_async_wait_group(3);
    default:
      return __nvvm_cp_async_wait_group(4);
  }
#endif
}
