// A thread's place in its grid, barriers, fences and clocks. __syncthreads is built into clang, and clock is C's.
#pragma once

#ifdef __CUDA_ARCH__
// Declares a variable such as threadIdx, whose members read the registers named `source`.
#define PKA_INDEX_VARIABLE(name, source)                                                 \
  namespace pka::dialect {                                                               \
  struct name##Type {                                                                    \
    __declspec(property(get = getX)) unsigned x;                                         \
    __declspec(property(get = getY)) unsigned y;                                         \
    __declspec(property(get = getZ)) unsigned z;                                         \
    static PKA_INTRINSIC unsigned getX() { return __nvvm_read_ptx_sreg_##source##_x(); } \
    static PKA_INTRINSIC unsigned getY() { return __nvvm_read_ptx_sreg_##source##_y(); } \
    static PKA_INTRINSIC unsigned getZ() { return __nvvm_read_ptx_sreg_##source##_z(); } \
    PKA_INTRINSIC operator uint3() const { return {getX(), getY(), getZ()}; }            \
    PKA_INTRINSIC operator dim3() const { return {getX(), getY(), getZ()}; }             \
  };                                                                                     \
  }                                                                                      \
  static constexpr __device__ __attribute__((nodebug)) pka::dialect::name##Type name {}
PKA_INDEX_VARIABLE(threadIdx, tid);
PKA_INDEX_VARIABLE(blockIdx, ctaid);
PKA_INDEX_VARIABLE(blockDim, ntid);
PKA_INDEX_VARIABLE(gridDim, nctaid);
#undef PKA_INDEX_VARIABLE
#else
// No code that reads these runs on this side. They have CUDA's own types, since cuRAND's headers declare them again.
static const uint3 threadIdx = {}, blockIdx = {};
static const dim3 blockDim, gridDim;
#endif

namespace pka::fallback {
// The same on every target, because CUDA sources take it for granted.
constexpr int warpSize = 32;
}  // namespace pka::fallback

PKA_INTRINSIC int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
PKA_INTRINSIC int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
PKA_INTRINSIC int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
PKA_INTRINSIC void __threadfence_block() { __nvvm_membar_cta(); }
PKA_INTRINSIC void __threadfence() { __nvvm_membar_gl(); }
PKA_INTRINSIC void __threadfence_system() { __nvvm_membar_sys(); }

// pka starts a kernel only once the one before it has ended, so there is nothing to wait for or to announce.
PKA_INTRINSIC void cudaGridDependencySynchronize() {}
PKA_INTRINSIC void cudaTriggerProgrammaticLaunchCompletion() {}

extern "C" __device__ void __pka_sleep(unsigned nanoseconds);
PKA_INTRINSIC void __nanosleep(unsigned nanoseconds) { __pka_sleep(nanoseconds); }
PKA_INTRINSIC long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
[[noreturn]] PKA_INTRINSIC void __trap() { __builtin_trap(); }
[[noreturn]] PKA_INTRINSIC void __brkpt() { __builtin_trap(); }
