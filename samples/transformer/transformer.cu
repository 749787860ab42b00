// The kernels of a decoder-only transformer, for one token at a time. Widths are multiples of 128, and a head is as
// wide as a warp.

constexpr int kWarp = 32;
constexpr int kWarps = 8;  // in each block

__device__ float warpSum(float value) {
  for (int distance = kWarp / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

// One warp's product of two vectors.
__device__ float warpDot(const float* a, const float* b, int width) {
  float sum = 0;
#pragma unroll 4
  for (int i = threadIdx.x % kWarp; i < width / 4; i += kWarp) {
    const float4 left = reinterpret_cast<const float4*>(a)[i], right = reinterpret_cast<const float4*>(b)[i];
    sum += left.x * right.x + left.y * right.y + left.z * right.z + left.w * right.w;
  }
  return warpSum(sum);
}

__device__ int threadIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

extern "C" {

__global__ void embed(float* x, const float* tokens, const float* positions, int token, int position, int width) {
  const int i = threadIndex();
  if (i < width) x[i] = tokens[token * width + i] + positions[position * width + i];
}

__global__ void normalize(float* out, const float* x, int width) {
  const float scale = rsqrtf(warpDot(x, x, width) / width + 1e-5F);
  if (const int i = threadIndex(); i < width) out[i] = x[i] * scale;
}

// A warp for each row of the matrix.
__global__ void project(float* out, const float* matrix, const float* x, int width) {
  const size_t row = threadIndex() / kWarp;
  const float sum = warpDot(matrix + row * width, x, width);
  if (threadIdx.x % kWarp == 0) out[row] = sum;
}

// `qkv` is this token's query, key and value. The cache has the key and the value of each position.
__global__ void remember(float* cache, const float* qkv, int position, int width) {
  const int i = threadIndex();
  if (i < 2 * width) cache[position * 2 * width + i] = qkv[width + i];
}

// A block for each head. Its warps share the positions, and each keeps a softmax of its own until the end.
__global__ void attend(float* out, const float* qkv, const float* cache, int position, int width) {
  __shared__ float largests[kWarps], totals[kWarps], sums[kWarps][kWarp];
  const int lane = threadIdx.x % kWarp, warp = threadIdx.x / kWarp, i = blockIdx.x * kWarp + lane;
  const float query = qkv[i] * rsqrtf(kWarp);
  float largest = -1e30F, total = 0, sum = 0;
  const auto include = [&](float score, float weight, float value) {
    const float next = fmaxf(largest, score), old = expf(largest - next), added = expf(score - next);
    total = total * old + weight * added;
    sum = sum * old + value * added;
    largest = next;
  };
  for (int earlier = warp; earlier <= position; earlier += kWarps) {
    const float key = cache[earlier * 2 * width + i], value = cache[earlier * 2 * width + width + i];
    include(warpSum(query * key), 1, value);
  }
  if (lane == 0) largests[warp] = largest, totals[warp] = total;
  sums[warp][lane] = sum;
  __syncthreads();
  if (warp != 0) return;
  for (int other = 1; other < kWarps; ++other) include(largests[other], totals[other], sums[other][lane]);
  out[i] = sum / total;
}

__global__ void activate(float* x, int width) {
  if (const int i = threadIndex(); i < width) x[i] /= 1 + expf(-x[i]);
}

__global__ void add(float* x, const float* change, int width) {
  if (const int i = threadIndex(); i < width) x[i] += change[i];
}
}
