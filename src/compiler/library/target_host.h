// The host's primitives, as far as they are plain code. The passes in src/compiler/host replace the others, differently
// for scalar and for vector code.
#pragma once

#include "host_routines.h"
#include "primitives.h"

namespace pka::host {

// As in pka/kernel/host_abi.h: how far shared memory reaches below and above __pka_shared_memory().
constexpr unsigned kSharedBelow = 512 * 1024;
constexpr unsigned kSharedAbove = 256 * 1024;

template <typename Result, typename Number>
PKA_INTRINSIC Result divide(Number dividend, Number divisor) {
  return divisor != 0 ? Result{dividend / divisor, dividend % divisor} : Result{-1, -1};
}

}  // namespace pka::host

extern "C" {

__device__ __attribute__((const)) char* __pka_shared_memory();

__device__ unsigned __pka_shared_address(const void* pointer) {
  return static_cast<const char*>(pointer) - __pka_shared_memory() + pka::host::kSharedBelow;
}
__device__ void* __pka_shared_pointer(unsigned address) {
  return __pka_shared_memory() + static_cast<int>(address - pka::host::kSharedBelow);
}
__device__ bool __pka_is_shared(const void* pointer) {
  const size_t offset = reinterpret_cast<size_t>(pointer) - reinterpret_cast<size_t>(__pka_shared_memory());
  return offset + pka::host::kSharedBelow < pka::host::kSharedBelow + pka::host::kSharedAbove;
}

__device__ unsigned long long __pka_nanoseconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ULL + now.tv_nsec;
}
__device__ unsigned long long __pka_clock() { return __pka_nanoseconds(); }
// A system's shortest sleep is some 50 microseconds, and it holds up all threads of the block. On a GPU they sleep at
// the same time, so here the first sleeps for all.
__device__ void __pka_sleep(unsigned nanoseconds) {
  constexpr unsigned kShortest = 50000;
  constexpr unsigned kLongest = 1000000;
  if (nanoseconds < kShortest || (__pka_thread_index(0) | __pka_thread_index(1) | __pka_thread_index(2)) != 0) return;
  const timespec pause{0, nanoseconds < kLongest ? nanoseconds : kLongest};
  nanosleep(&pause, nullptr);
}

// The C library returns these structs in other registers than device code expects.
__device__ div_t div(int a, int b) noexcept { return pka::host::divide<div_t>(a, b); }
__device__ ldiv_t ldiv(long a, long b) noexcept { return pka::host::divide<ldiv_t>(a, b); }
__device__ lldiv_t lldiv(long long a, long long b) noexcept { return pka::host::divide<lldiv_t>(a, b); }
}
