// The few operations that each target must provide. All of CUDA's cooperation between threads is written over these.
//
// A target's part of the library defines them, or leaves them undefined for the target's passes to replace. Atomics and
// fences are LLVM's own instructions, with NVPTX's scopes "block" and "device", or the system scope.
#pragma once

extern "C" {

// `axis` is the constant 0, 1 or 2.
__device__ __attribute__((const)) unsigned __pka_thread_index(unsigned axis);
__device__ __attribute__((const)) unsigned __pka_block_index(unsigned axis);
__device__ __attribute__((const)) unsigned __pka_block_size(unsigned axis);
__device__ __attribute__((const)) unsigned __pka_grid_size(unsigned axis);
// The thread's linear index in its block, modulo 32.
__device__ __attribute__((const)) unsigned __pka_lane();

// Each waits for the threads of the block that have not exited. The second returns how many of them voted.
__device__ void __pka_barrier();
__device__ unsigned __pka_barrier_count(bool vote);

// Each waits for the lanes of `mask` that have not exited. `lane` is below 32.
__device__ unsigned __pka_shuffle(unsigned mask, unsigned value, unsigned lane);
__device__ unsigned __pka_ballot(unsigned mask, bool vote);
__device__ void __pka_sync_warp(unsigned mask);
// The lanes that reach this call together, on a GPU that runs a warp in step.
__device__ unsigned __pka_active_mask();
// Made by the pass placeMeetingPoints. It waits until no lane of the warp can go on. Then only the lanes that wait at
// the lowest `point` continue, and the result is their mask.
__device__ unsigned __pka_meet(unsigned point);

#if PKA_TARGET_HOST
__device__ __attribute__((const)) bool __pka_launch_is_cooperative();
// One thread of each block calls it, and it waits for those of the other blocks.
__device__ void __pka_wait_for_grid();
#else
// A word that no other running launch uses, and whose lower 31 bits start at 0. Null unless the launch is cooperative.
// On SPIR-V a second word follows, which is 0 until a thread fails.
__device__ __attribute__((const)) unsigned* __pka_grid_counter();
#endif

// Each ends the launch with an error.
[[noreturn]] __device__ void __pka_trap();
[[noreturn]] __device__ void __pka_assert_fail(const char* text, const char* file, unsigned line, const char* function);

// Counters that never go backwards for one thread: in the device's own ticks, and in nanoseconds.
__device__ unsigned long long __pka_clock();
__device__ unsigned long long __pka_nanoseconds();
// May return at once.
__device__ void __pka_sleep(unsigned nanoseconds);

// The 32-bit addresses that PTX uses for shared memory. The distance between two of them is that between the pointers.
__device__ __attribute__((const)) unsigned __pka_shared_address(const void* pointer);
__device__ __attribute__((const)) void* __pka_shared_pointer(unsigned address);
__device__ __attribute__((const)) bool __pka_is_shared(const void* pointer);
__device__ __attribute__((const)) bool __pka_is_private(const void* pointer);
}
