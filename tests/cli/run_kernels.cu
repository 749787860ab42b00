// Kernels for the tests of pka run.
#include <cuda_fp16.h>

struct __nv_bfloat16 {
  unsigned short bits;
};

template <typename T>
struct Traits {
  using Real = T;
};

// The symbol has the first two types as they are written here.
template <typename T, typename... Rest>
__global__ void copyAliased(const typename Traits<T>::Real* in, typename Traits<T>::Real* out, Rest...) {
  out[threadIdx.x] = in[threadIdx.x];
}
template __global__ void copyAliased<float, unsigned>(const float*, float*, unsigned);

extern "C" {

__global__ void saxpy(int n, float a, const float* x, float* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

// These have no bounds test, and the first knows of one block only.
__global__ void scale(float* x, float factor) { x[threadIdx.x] *= factor; }
__global__ void number(int* out, int* threads) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  atomicAdd(threads, 1);
}
__global__ void spread(float4* x) { x[blockIdx.x * blockDim.x + threadIdx.x].w = 1; }

__global__ void perBlock(int* out) { out[blockIdx.x] += static_cast<int>(blockIdx.x) + 1; }
__global__ void inTiles(int* out) { out[blockIdx.x * 8 + threadIdx.x] += 1; }
__global__ void inPlane(int* out) { out[threadIdx.y * blockDim.x + threadIdx.x] += 1; }
__global__ void once(int* out) { out[1] += 1; }
__global__ void sum(float* total, const float* x) { atomicAdd(total, x[blockIdx.x * blockDim.x + threadIdx.x]); }

__global__ void storeNarrow(float* out, __half narrow, __nv_bfloat16 brain, bool flag) {
  out[0] = __half2float(narrow);
  out[1] = __int_as_float(brain.bits << 16);
  out[2] = flag ? 1 : 0;
}

__global__ void storeShape(unsigned* out) {
  const unsigned shape[] = {gridDim.x, gridDim.y, gridDim.z, blockDim.x, blockDim.y, blockDim.z};
  for (int i = 0; i < 6; ++i) out[i] = shape[i];
}

struct Pair {
  int first, second;
};

__global__ void storeValues(long long* out, signed char byte, long long wide, double real, Pair pair, const int* none) {
  out[0] = byte;
  out[1] = wide;
  out[2] = static_cast<long long>(real * 4);
  out[3] = pair.second;
  out[4] = none == nullptr;
}

struct Bits16 {
  unsigned char low, high;
};

__global__ void storeBits16(Bits16* out, Bits16 value) { out[threadIdx.x] = value; }

__global__ void reverse(int* values, int* scratch) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = values[threadIdx.x] + scratch[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}
}
