// Kernels as CUDA programs usually have them. everyday.cl has the same ones in OpenCL C.
#include <cuda_fp16.h>

#define KERNEL(name) extern "C" __global__ void name(float* out, const float* a, const float* b, int n)

KERNEL(empty) {}

KERNEL(triad) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = a[i] + 3 * b[i];
}

KERNEL(gridStride) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = a[i] + 3 * b[i];
}

KERNEL(quadruples) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float4 v = reinterpret_cast<const float4*>(a)[i];
  const float scale = v.x + v.y + v.z + v.w;
  reinterpret_cast<float4*>(out)[i] = make_float4(v.x * scale, v.y * scale, v.z * scale, v.w * scale);
}

KERNEL(stencil2d) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  const int i = y * n + x;
  out[i] = 0.2F * (a[i] + a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

KERNEL(stencil3d) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1) return;
  const int i = (z * n + y) * n + x;
  out[i] = a[i] + 0.1F * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n] + a[i - n * n] + a[i + n * n]);
}

KERNEL(treeReduction) {
  __shared__ float sums[256];
  const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  sums[t] = i < n ? a[i] : 0;
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

__device__ float warpSum(float value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0U, value, step);
  return value;
}

KERNEL(warpReduction) {
  __shared__ float sums[32];
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  float sum = warpSum(i < n ? a[i] : 0);
  if (lane == 0) sums[warp] = sum;
  __syncthreads();
  if (warp != 0) return;
  sum = warpSum(lane < blockDim.x / 32 ? sums[lane] : 0);
  if (lane == 0) out[blockIdx.x] = sum;
}

KERNEL(scan) {
  __shared__ float sums[256];
  const int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  sums[t] = a[i];
  __syncthreads();
  for (int step = 1; step < blockDim.x; step *= 2) {
    const float before = t >= step ? sums[t - step] : 0;
    __syncthreads();
    sums[t] += before;
    __syncthreads();
  }
  out[i] = sums[t];
}

KERNEL(transpose) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x, y = threadIdx.y;
  for (int j = 0; j < 32; j += 8) tile[y + j][x] = a[(blockIdx.y * 32 + y + j) * n + blockIdx.x * 32 + x];
  __syncthreads();
  for (int j = 0; j < 32; j += 8) out[(blockIdx.x * 32 + y + j) * n + blockIdx.y * 32 + x] = tile[x][y + j];
}

KERNEL(tiledProduct) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

KERNEL(warpForEachRow) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = threadIdx.x; k < n; k += 32) sum += a[row * n + k] * b[k];
  sum = warpSum(sum);
  if (threadIdx.x == 0) out[row] = sum;
}

KERNEL(nBody) {
  __shared__ float4 tile[256];
  const float4* bodies = reinterpret_cast<const float4*>(a);
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[i];
  float3 pull = {0, 0, 0};
  for (int start = 0; start < n; start += 256) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 256; ++j) {
      const float x = tile[j].x - self.x, y = tile[j].y - self.y, z = tile[j].z - self.z;
      const float inverse = rsqrtf(x * x + y * y + z * z + 0.01F);
      const float strength = tile[j].w * inverse * inverse * inverse;
      pull.x += x * strength, pull.y += y * strength, pull.z += z * strength;
    }
    __syncthreads();
  }
  out[i] = pull.x * pull.x + pull.y * pull.y + pull.z * pull.z;
}

KERNEL(histogram) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = blockIdx.x * n + threadIdx.x; i < (blockIdx.x + 1) * n; i += blockDim.x) {
    atomicAdd(&bins[static_cast<int>(a[i] * 256)], 1);
  }
  __syncthreads();
  out[blockIdx.x * 256 + threadIdx.x] = bins[threadIdx.x];
}

KERNEL(transcendental) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = expf(-a[i]) * sinf(10 * b[i]) + logf(1 + a[i]) * cosf(3 * b[i]) + sqrtf(b[i]);
}

KERNEL(halfPairs) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const half2* x = reinterpret_cast<const half2*>(a);
  const half2* y = reinterpret_cast<const half2*>(b);
  if (i < n) reinterpret_cast<half2*>(out)[i] = __hfma2(__float2half2_rn(3), y[i], x[i]);
}

KERNEL(mandelbrot) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  const float real = 3.0F * column / n - 2, imaginary = 3.0F * row / n - 1.5F;
  float x = 0, y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  out[row * n + column] = steps;
}

// For the gain from more cores: it touches no memory until its end.
KERNEL(recurrence) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = a[i];
  for (int k = 0; k < n; ++k) x = x * 0.5F + 1;
  out[i] = x;
}
