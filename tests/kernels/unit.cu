// One of two source files of a library, by UNIT. Both have a variable and a static kernel of the same names, and a copy
// of one template's instance.
#ifndef LINKAGE
#define LINKAGE static
#endif

__device__ unsigned counter = 10 * UNIT;

#if UNIT == 1
__global__ void first(unsigned* out) { *out = counter; }
#else
__global__ void second(unsigned* out) { *out = counter; }
#endif

LINKAGE __global__ void quiet(unsigned* out) { *out = UNIT; }

template <typename T>
__global__ void common(unsigned* out) {
  *out = sizeof(T);
}
template __global__ void common<double>(unsigned*);
