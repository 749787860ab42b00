// A source may define names that the headers also use, and macros with any everyday name.
// nvcc finds this `lerp` ambiguous in C++20, and accepts it in its default of C++17.
// not on: nvcc
// block 1
// want: [32, 6, 5, 15]
#define T float
#define X 5
#define value 3
#define width height
#include <cuda_runtime.h>
#include <vector_types.h>
constexpr int warpSize = 32;
__device__ float lerp(float from, float to, float part) { return from + (to - from) * part; }
__device__ int twice(int number) { return 2 * number; }

extern "C" __global__ void k(int* out, const int* in) {
  out[0] = warpSize;
  out[1] = twice(T(value));
  out[2] = make_int2(X, 0).x;
  out[3] = lerp(10.0f, 20.0f, 0.5f);
}
