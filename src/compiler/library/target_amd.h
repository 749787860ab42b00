// The primitives on AMD's GPUs. A wavefront of 64 lanes acts as two warps.
#pragma once

// The pass linkRocmLibraries defines these.
extern "C" __constant__ const int __oclc_ISA_version, __oclc_ABI_version;
extern "C" __constant__ const bool __oclc_wavefrontsize64, __pka_can_print;

namespace pka::library {

template <typename T>
using ConstantPointer = const __attribute__((address_space(4))) T*;
using SharedPointer = __attribute__((address_space(3))) void*;

#define PKA_AMD(name) asm("llvm.amdgcn." name)
__device__ unsigned threadX() PKA_AMD("workitem.id.x"), threadY() PKA_AMD("workitem.id.y"),
    threadZ() PKA_AMD("workitem.id.z");
__device__ unsigned blockX() PKA_AMD("workgroup.id.x"), blockY() PKA_AMD("workgroup.id.y"),
    blockZ() PKA_AMD("workgroup.id.z");
__device__ ConstantPointer<char> dispatchPacket() PKA_AMD("dispatch.ptr");
__device__ ConstantPointer<char> hiddenArguments() PKA_AMD("implicitarg.ptr");
__device__ unsigned countLowLanes(unsigned mask, unsigned start) PKA_AMD("mbcnt.lo");
__device__ unsigned countHighLanes(unsigned mask, unsigned start) PKA_AMD("mbcnt.hi");
__device__ unsigned readFromLane(unsigned laneTimesFour, unsigned value) PKA_AMD("ds.bpermute");
__device__ unsigned long long ballotOfWave(bool vote) PKA_AMD("ballot.i64");
__device__ void waitForWaves() PKA_AMD("s.barrier");
__device__ void keepOrderInWave() PKA_AMD("wave.barrier");
__device__ void sleep(unsigned units) PKA_AMD("s.sleep");
__device__ bool isShared(const void* pointer) PKA_AMD("is.shared");
__device__ bool isPrivate(const void* pointer) PKA_AMD("is.private");
#undef PKA_AMD

// The real target's ISA version: 9402 for gfx942.
PKA_INTRINSIC int architecture() { return __oclc_ISA_version; }

PKA_INTRINSIC unsigned laneInWave() {
  const unsigned low = countLowLanes(~0U, 0);
  return __oclc_wavefrontsize64 ? countHighLanes(~0U, low) : low;
}

PKA_INTRINSIC unsigned ballotOfWarp(bool vote) { return ballotOfWave(vote) >> (laneInWave() & 32); }

template <typename T>
PKA_INTRINSIC T element(ConstantPointer<char> array, unsigned index) {
  return ((ConstantPointer<T>)array)[index];
}

}  // namespace pka::library

extern "C" {

__device__ unsigned __pka_thread_index(unsigned axis) {
  using namespace pka::library;
  return axis == 0 ? threadX() : axis == 1 ? threadY() : threadZ();
}
__device__ unsigned __pka_block_index(unsigned axis) {
  using namespace pka::library;
  return axis == 0 ? blockX() : axis == 1 ? blockY() : blockZ();
}
// From code object version 5 on, the hidden arguments start with the grid's size and then the block's. Before that,
// only the dispatch packet has them, and it counts the grid in threads.
__device__ unsigned __pka_block_size(unsigned axis) {
  using namespace pka::library;
  return element<unsigned short>(__oclc_ABI_version >= 500 ? hiddenArguments() + 12 : dispatchPacket() + 4, axis);
}
__device__ unsigned __pka_grid_size(unsigned axis) {
  using namespace pka::library;
  if (__oclc_ABI_version >= 500) return element<unsigned>(hiddenArguments(), axis);
  return element<unsigned>(dispatchPacket() + 12, axis) / __pka_block_size(axis);
}
__device__ unsigned __pka_lane() { return pka::library::laneInWave() % 32; }

__device__ void __pka_barrier() {
  PKA_FENCE(__ATOMIC_RELEASE, BLOCK);
  pka::library::waitForWaves();
  PKA_FENCE(__ATOMIC_ACQUIRE, BLOCK);
}
// Any thread may have exited, so all that are left clear the count.
__device__ unsigned __pka_barrier_count(bool vote) {
  __shared__ unsigned votes;
  votes = 0;
  __pka_barrier();
  if (vote) __scoped_atomic_fetch_add(&votes, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  __pka_barrier();
  const unsigned count = votes;
  __pka_barrier();
  return count;
}

__device__ unsigned __pka_shuffle(unsigned, unsigned value, unsigned lane) {
  return pka::library::readFromLane(((pka::library::laneInWave() & 32) + lane) * 4, value);
}
__device__ unsigned __pka_ballot(unsigned mask, bool vote) { return pka::library::ballotOfWarp(vote) & mask; }
__device__ void __pka_sync_warp(unsigned) {
  PKA_FENCE(__ATOMIC_RELEASE, BLOCK);
  pka::library::keepOrderInWave();
  PKA_FENCE(__ATOMIC_ACQUIRE, BLOCK);
}
__device__ unsigned __pka_active_mask() { return pka::library::ballotOfWarp(true); }

// The runtime sets the hidden argument multigrid_sync_arg only for a cooperative launch. It runs all of those on one
// queue of the device, one after another, so they can share a counter.
__device__ unsigned* __pka_grid_counter() {
  using namespace pka::library;
  static unsigned counter;
  return element<size_t>(hiddenArguments() + (__oclc_ABI_version >= 500 ? 88 : 48), 0) != 0 ? &counter : nullptr;
}

using Message = unsigned long long;
__device__ Message __ockl_fprintf_stderr_begin();
__device__ Message __ockl_fprintf_append_string_n(Message message, const char* text, size_t bytes, unsigned isLast);
__device__ Message __ockl_fprintf_append_args(Message message, unsigned count, size_t, size_t, size_t, size_t, size_t,
                                              size_t, size_t, unsigned isLast);

// LLVM 22 miscompiles some functions that hold a trap beside other code, for RDNA 3.
__device__ __attribute__((noinline)) void __pka_trap() { __builtin_trap(); }
__device__ void __pka_assert_fail(const char* text, const char* file, unsigned line, const char* function) {
  // To stderr, since the runtime ends the process without flushing stdout.
  if (__pka_can_print) {
    Message message = __ockl_fprintf_stderr_begin();
    const auto append = [&](const char* words, bool isLast = false) {
      size_t bytes = 1;
      while (words[bytes - 1] != 0) ++bytes;
      message = __ockl_fprintf_append_string_n(message, words, bytes, isLast);
    };
    append("%s:%u: block: [%u,%u,%u], thread: [%u,%u,%u] in %s: Assertion `%s` failed.\n");
    append(file);
    message = __ockl_fprintf_append_args(message, 7, line, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y,
                                         threadIdx.z, false);
    append(function);
    append(text, true);
  }
  __pka_trap();
}

// The cycle counter of RDNA 2 and 3 has only 20 bits, so both use the steady one. It runs at 100 MHz, or at 25 on CDNA
// 1 and 2.
__device__ unsigned long long __pka_clock() { return __builtin_readsteadycounter(); }
__device__ unsigned long long __pka_nanoseconds() {
  const int version = pka::library::architecture();
  return __builtin_readsteadycounter() * (version == 9008 || version == 9010 ? 40 : 10);
}
__device__ void __pka_sleep(unsigned) { pka::library::sleep(1); }

__device__ unsigned __pka_shared_address(const void* pointer) { return reinterpret_cast<size_t>(pointer); }
__device__ void* __pka_shared_pointer(unsigned address) { return (void*)(pka::library::SharedPointer)(size_t)address; }
__device__ bool __pka_is_shared(const void* pointer) { return pka::library::isShared(pointer); }
__device__ bool __pka_is_private(const void* pointer) { return pka::library::isPrivate(pointer); }
}
