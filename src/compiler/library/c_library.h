// The parts of C's and C++'s libraries, other than math, that device code calls.
#pragma once

__device__ void* operator new(size_t bytes) { return malloc(bytes); }
__device__ void* operator new[](size_t bytes) { return malloc(bytes); }
__device__ void operator delete(void* memory) noexcept { free(memory); }
__device__ void operator delete[](void* memory) noexcept { free(memory); }
__device__ void operator delete(void* memory, size_t) noexcept { free(memory); }
__device__ void operator delete[](void* memory, size_t) noexcept { free(memory); }

extern "C" __device__ void __cxa_pure_virtual() { __pka_trap(); }
