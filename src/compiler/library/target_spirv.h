// The primitives on SPIR-V. The writer knows the indices and the barrier, and spirv/cooperation.cpp replaces the warp
// functions.
#pragma once

#include "primitives.h"
#include "spirv_reports.h"
#include "spirv_steps.h"

extern "C" {

// The writer turns each of these into one instruction.
__device__ __attribute__((const)) unsigned __pka_spirv_sub_group();
__device__ __attribute__((const)) unsigned __pka_spirv_lane();
__device__ unsigned __pka_spirv_shuffle(unsigned value, unsigned lane);
__device__ unsigned __pka_spirv_ballot(bool vote);
__device__ void __pka_spirv_sub_group_barrier();

// A driver may deal threads out to sub-groups in any order. So a thread takes its index from its place in them.
__device__ unsigned __pka_sub_group_thread_index(unsigned axis) {
  const unsigned linear = __pka_spirv_sub_group() * 32 + __pka_spirv_lane();
  if (__pka_block_size(1) * __pka_block_size(2) == 1) return axis == 0 ? linear : 0;
  const unsigned row = linear / __pka_block_size(0);
  if (axis == 0) return linear - row * __pka_block_size(0);
  return axis == 1 ? row % __pka_block_size(1) : row / __pka_block_size(1);
}
__device__ unsigned __pka_sub_group_shuffle(unsigned /*mask*/, unsigned value, unsigned lane) {
  return __pka_spirv_shuffle(value, lane);
}
__device__ unsigned __pka_sub_group_ballot(unsigned mask, bool vote) { return __pka_spirv_ballot(vote) & mask; }
__device__ unsigned __pka_sub_group_meet(unsigned /*point*/) { return __pka_spirv_ballot(true); }
__device__ void __pka_sub_group_sync_warp(unsigned /*mask*/) { __pka_spirv_sub_group_barrier(); }

__device__ unsigned __pka_lane() { return pka::compiler::spirv::linearThreadIndex() % 32; }

// Any thread may have exited, so none can be told to clear the counter. Only its growth matters.
__device__ unsigned __pka_barrier_count(bool vote) {
  __shared__ unsigned votes;
  const unsigned before = votes;
  __pka_barrier();
  if (vote) __scoped_atomic_fetch_add(&votes, 1, __ATOMIC_RELAXED, __MEMORY_SCOPE_WRKGRP);
  __pka_barrier();
  return votes - before;
}

// Few drivers let a kernel read a clock. This one advances whenever it is read, by about the time that reading takes.
__device__ unsigned long long __pka_clock() {
  static unsigned long long ticks;
  return __scoped_atomic_add_fetch(&ticks, 32, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
__device__ unsigned long long __pka_nanoseconds() { return __pka_clock(); }
__device__ void __pka_sleep(unsigned /*nanoseconds*/) {}

// All of a block's shared memory is close together, so any shared variable supplies the upper half of an address.
__device__ unsigned __pka_shared_address(const void* pointer) { return reinterpret_cast<unsigned long long>(pointer); }
__device__ void* __pka_shared_pointer(unsigned address) {
  __shared__ int nearby;
  const auto base = reinterpret_cast<unsigned long long>(&nearby);
  return reinterpret_cast<void*>(base + static_cast<int>(address - static_cast<unsigned>(base)));
}
}
