// Tests of a pointer's address space, and conversions between pointers and PTX's addresses within one space.
#pragma once

extern "C" {

#if PKA_TARGET_NVIDIA

__device__ unsigned __isGlobal(const void* pointer) { return __nvvm_isspacep_global(pointer); }
__device__ unsigned __isShared(const void* pointer) { return __nvvm_isspacep_shared(pointer); }
__device__ unsigned __isLocal(const void* pointer) { return __nvvm_isspacep_local(pointer); }
__device__ unsigned __isConstant(const void* pointer) { return __nvvm_isspacep_const(pointer); }

#define PKA_CONVERSIONS(space, number)                                          \
  __device__ size_t __cvta_generic_to_##space(const void* pointer) {            \
    return (size_t)(const __attribute__((address_space(number))) void*)pointer; \
  }                                                                             \
  __device__ void* __cvta_##space##_to_generic(size_t address) {                \
    return (void*)(__attribute__((address_space(number))) void*)address;        \
  }
PKA_CONVERSIONS(shared, 3)

#else

// Constant memory is part of global memory here, so __isConstant has no answer and stays undefined.
__device__ unsigned __isShared(const void* pointer) { return __pka_is_shared(pointer); }
__device__ unsigned __isLocal(const void* pointer) { return __pka_is_private(pointer); }
__device__ unsigned __isGlobal(const void* pointer) { return !__isShared(pointer) & !__isLocal(pointer); }
__device__ bool __pka_nvvm_isspacep_shared(const void* pointer) { return __isShared(pointer); }
__device__ bool __pka_nvvm_isspacep_local(const void* pointer) { return __isLocal(pointer); }
__device__ bool __pka_nvvm_isspacep_global(const void* pointer) { return __isGlobal(pointer); }

__device__ size_t __cvta_generic_to_shared(const void* pointer) { return __pka_shared_address(pointer); }
__device__ void* __cvta_shared_to_generic(size_t address) { return __pka_shared_pointer(address); }

#define PKA_CONVERSIONS(space, number)                                                                           \
  __device__ size_t __cvta_generic_to_##space(const void* pointer) { return reinterpret_cast<size_t>(pointer); } \
  __device__ void* __cvta_##space##_to_generic(size_t address) { return reinterpret_cast<void*>(address); }

#endif

PKA_CONVERSIONS(global, 1)
PKA_CONVERSIONS(constant, 4)
PKA_CONVERSIONS(local, 5)
#undef PKA_CONVERSIONS
}
