// Kernels whose parameters differ in type but not in size.
#include <cuda_fp16.h>

#include "parameters.h"

enum class Mode { Off, On };

template <typename T>
struct Traits {
  using Real = T;
};

__global__ void twice(float* x) { x[threadIdx.x] *= 2; }
extern "C" __global__ void twiceInC(float* x, const double* unused, bool on) { x[threadIdx.x] *= on ? 2 : 1; }
__global__ void sumLanes(float* out, const float4* in) { *out = in->x + in->y + in->z + in->w; }
__global__ void copyByte(void* out, const unsigned char* in, const bool* mask, Mixed* records, float** rows) {
  *static_cast<unsigned char*>(out) = *in;
}

__global__ void storeDouble(float* out, double value) { *out = value; }
__global__ void storeHalf(float* out, half value) { *out = value; }
__global__ void storeShort(float* out, short value) { *out = value; }
__global__ void storeFlag(float* out, bool value) { *out = value ? 1 : 0; }
__global__ void storeMode(float* out, Mode value) { *out = value == Mode::On ? 1 : 0; }
__global__ void storeSecond(float* out, float2 value) { *out = value.y; }
__global__ void storeFirstOfView(float* out, View value) { *out = *value.data; }

template <typename T>
__global__ void storeAliased(float* out, typename Traits<T>::Real value) {
  *out = value;
}
template __global__ void storeAliased<float>(float*, float);
