// Atomics on global and shared memory. As in CUDA they are relaxed, and come in three scopes.
#pragma once

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// clang gives every atomic the system's scope. The pass scopeAtomics narrows it for those whose address is the direct
// result of one of these calls, and removes the calls.
extern "C" {
__device__ void* __pka_in_block_scope(const void* address);
__device__ void* __pka_in_device_scope(const void* address);
}
#define PKA_IN_BLOCK_SCOPE(address) static_cast<decltype(+(address))>(__pka_in_block_scope(address))
#define PKA_IN_DEVICE_SCOPE(address) static_cast<decltype(+(address))>(__pka_in_device_scope(address))
#define PKA_IN_SYSTEM_SCOPE(address) (address)
// A fence has no address, so the call comes right after it.
#define PKA_FENCE(order, scope) (__atomic_thread_fence(order), (void)PKA_IN_##scope##_SCOPE(static_cast<int*>(nullptr)))

#define PKA_ATOMIC(T, name, scope, operation)                                                    \
  PKA_INTRINSIC T name(T* address, T value) {                                                    \
    return __scoped_atomic_##operation(PKA_IN_##scope##_SCOPE(address), value, __ATOMIC_RELAXED, \
                                       __MEMORY_SCOPE_SYSTEM);                                   \
  }
#define PKA_COMPARE_AND_SWAP(T, name, scope)                                                                \
  PKA_INTRINSIC T name(T* address, T expected, T value) {                                                   \
    __atomic_compare_exchange_n(PKA_IN_##scope##_SCOPE(address), &expected, value, false, __ATOMIC_RELAXED, \
                                __ATOMIC_RELAXED);                                                          \
    return expected;                                                                                        \
  }

// pka has each operation for every 32- and 64-bit integer. Sources often define the overloads that CUDA lacks, so here
// those are templates, which give way to a function of the same type.
#define PKA_IN_CUDA
#define PKA_ADDED template <int = 0>
#define PKA_INTEGER_ATOMICS(T, suffix, scope, arithmetic, subtraction, logic) \
  arithmetic PKA_COMPARE_AND_SWAP(T, atomicCAS##suffix, scope)                \
  arithmetic PKA_ATOMIC(T, atomicExch##suffix, scope, exchange_n)             \
  arithmetic PKA_ATOMIC(T, atomicAdd##suffix, scope, fetch_add)               \
  subtraction PKA_ATOMIC(T, atomicSub##suffix, scope, fetch_sub)              \
  logic PKA_ATOMIC(T, atomicMin##suffix, scope, fetch_min)                    \
  logic PKA_ATOMIC(T, atomicMax##suffix, scope, fetch_max)                    \
  logic PKA_ATOMIC(T, atomicAnd##suffix, scope, fetch_and)                    \
  logic PKA_ATOMIC(T, atomicOr##suffix, scope, fetch_or)                      \
  logic PKA_ATOMIC(T, atomicXor##suffix, scope, fetch_xor)

#if __CUDA_ARCH__ >= 600
#define PKA_FROM_SM_60 PKA_IN_CUDA
#else
#define PKA_FROM_SM_60 PKA_ADDED
#endif

#define PKA_ATOMICS(suffix, scope)                                                                       \
  PKA_INTEGER_ATOMICS(int, suffix, scope, PKA_IN_CUDA, PKA_IN_CUDA, PKA_IN_CUDA)                         \
  PKA_INTEGER_ATOMICS(unsigned, suffix, scope, PKA_IN_CUDA, PKA_IN_CUDA, PKA_IN_CUDA)                    \
  PKA_INTEGER_ATOMICS(long, suffix, scope, PKA_ADDED, PKA_ADDED, PKA_ADDED)                              \
  PKA_INTEGER_ATOMICS(unsigned long, suffix, scope, PKA_ADDED, PKA_ADDED, PKA_ADDED)                     \
  PKA_INTEGER_ATOMICS(long long, suffix, scope, PKA_ADDED, PKA_ADDED, PKA_IN_CUDA)                       \
  PKA_INTEGER_ATOMICS(unsigned long long, suffix, scope, PKA_IN_CUDA, PKA_ADDED, PKA_IN_CUDA)            \
  PKA_ATOMIC(unsigned, atomicInc##suffix, scope, fetch_uinc)                                             \
  PKA_ATOMIC(unsigned, atomicDec##suffix, scope, fetch_udec)                                             \
  PKA_ATOMIC(float, atomicAdd##suffix, scope, fetch_add)                                                 \
  PKA_FROM_SM_60 PKA_ATOMIC(double, atomicAdd##suffix, scope, fetch_add)                                 \
  PKA_INTRINSIC float atomicExch##suffix(float* address, float value) {                                  \
    const int old = atomicExch##suffix(reinterpret_cast<int*>(address), __builtin_bit_cast(int, value)); \
    return __builtin_bit_cast(float, old);                                                               \
  }
PKA_ATOMICS(, DEVICE)
PKA_ATOMICS(_block, BLOCK)
PKA_ATOMICS(_system, SYSTEM)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
PKA_COMPARE_AND_SWAP(unsigned short, atomicCAS, DEVICE)
#endif
#undef PKA_ATOMICS
#undef PKA_FROM_SM_60
#undef PKA_INTEGER_ATOMICS
#undef PKA_ADDED
#undef PKA_IN_CUDA
#undef PKA_COMPARE_AND_SWAP
#undef PKA_ATOMIC

// nvcc's atomics with a memory order. They get the system's scope, which includes whichever one the caller names.
#define PKA_ORDERED_UPDATE(name)                                                          \
  template <typename T, typename Value>                                                   \
  PKA_INTRINSIC T __nv_atomic_fetch_##name(T* address, Value value, int order, int = 0) { \
    return __atomic_fetch_##name(address, static_cast<T>(value), order);                  \
  }                                                                                       \
  template <typename T, typename Value>                                                   \
  PKA_INTRINSIC void __nv_atomic_##name(T* address, Value value, int order, int = 0) {    \
    __nv_atomic_fetch_##name(address, value, order);                                      \
  }
PKA_ORDERED_UPDATE(add)
PKA_ORDERED_UPDATE(sub)
PKA_ORDERED_UPDATE(min)
PKA_ORDERED_UPDATE(max)
PKA_ORDERED_UPDATE(and)
PKA_ORDERED_UPDATE(or)
PKA_ORDERED_UPDATE(xor)
#undef PKA_ORDERED_UPDATE

template <typename T>
PKA_INTRINSIC void __nv_atomic_load(const T* address, T* result, int order, int = 0) {
  __atomic_load(address, result, order);
}
template <typename T>
PKA_INTRINSIC T __nv_atomic_load_n(const T* address, int order, int = 0) {
  return __atomic_load_n(address, order);
}
template <typename T>
PKA_INTRINSIC void __nv_atomic_store(T* address, T* value, int order, int = 0) {
  __atomic_store(address, value, order);
}
template <typename T, typename Value>
PKA_INTRINSIC void __nv_atomic_store_n(T* address, Value value, int order, int = 0) {
  __atomic_store_n(address, value, order);
}
template <typename T>
PKA_INTRINSIC void __nv_atomic_exchange(T* address, T* value, T* old, int order, int = 0) {
  __atomic_exchange(address, value, old, order);
}
template <typename T, typename Value>
PKA_INTRINSIC T __nv_atomic_exchange_n(T* address, Value value, int order, int = 0) {
  return __atomic_exchange_n(address, value, order);
}
template <typename T>
PKA_INTRINSIC bool __nv_atomic_compare_exchange(T* address, T* expected, T* value, bool /*weak*/, int order,
                                                int failureOrder, int = 0) {
  return __atomic_compare_exchange(address, expected, value, false, order, failureOrder);
}
template <typename T, typename Value>
PKA_INTRINSIC bool __nv_atomic_compare_exchange_n(T* address, T* expected, Value value, bool /*weak*/, int order,
                                                  int failureOrder, int = 0) {
  return __atomic_compare_exchange_n(address, expected, value, false, order, failureOrder);
}
PKA_INTRINSIC void __nv_atomic_thread_fence(int order, int = 0) { __atomic_thread_fence(order); }
