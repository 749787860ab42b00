// Kernels whose vector code must do what their scalar code does, for blocks of any shape. `in` has `n` random words,
// a few less than there are threads, with no memory on either side. `out` has 16 words for each thread.
#include <cuda_fp16.h>

#define KERNEL(name) extern "C" __global__ void name(unsigned* out, const unsigned* in, int n)

namespace {

__device__ unsigned threads() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ unsigned local() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
__device__ int global() { return blockIdx.x * threads() + local(); }
// For kernels that leave threadIdx.y alone, and so are compiled fewer times. They run in blocks of one row.
__device__ int alongX() { return blockIdx.x * blockDim.x + threadIdx.x; }

}  // namespace

KERNEL(indices) {
  unsigned* mine = out + 16 * global();
  mine[0] = threadIdx.x | threadIdx.y << 10 | threadIdx.z << 20;
  mine[1] = (threadIdx.x ^ 5) + (threadIdx.x >> 2) * n + (threadIdx.x & 12) + (31 - threadIdx.x) / 8;
  mine[2] = threadIdx.y * n + blockIdx.x % 3 + local() / 32 + local() % 16;
  mine[3] = (local() < 64) + 2 * (local() > 31) + 4 * (local() <= 32) + 8 * (threadIdx.y >= 2) + 16 * (global() < n);
  mine[4] = static_cast<unsigned char>(local() + 250) + static_cast<signed char>(local() + 120);
}

KERNEL(neighbours) {
  const int i = global();
  if (i >= n) return;
  const unsigned before = i - 1;
  out[i] = (i > 0 ? in[before] : 7) + 3 * in[min(i + 1, n - 1)] + 5 * in[n - 1 - i] + 7 * in[i / 2] + in[in[i] % n];
}

KERNEL(rows) {
  __shared__ unsigned tile[1024];
  tile[local()] = in[global() % n];
  __syncthreads();
  unsigned sum = tile[threadIdx.x * blockDim.y + threadIdx.y];
  const int width = n / 64;
  for (int k = 0; k < 4; ++k) {
    sum = sum * 31 + tile[threadIdx.y * blockDim.x + k % blockDim.x];
    // The rows that are left out would read far outside the buffer.
    if (threadIdx.y % 3 == 0 && threadIdx.y < 60) sum += in[threadIdx.y % 3 * (1 << 26) + threadIdx.y * width + k];
  }
  out[global()] = sum;
}

KERNEL(lineIndexWraps) {
  // Lanes 0 to 6 have indices just below 2^32, and only those read.
  const unsigned index = threadIdx.x + n - (n + 7U) + blockIdx.x * (n >> 30);
  const unsigned* far = in - 0xfffffff9ULL;
  out[16 * alongX()] = index >= 0xfffffff9U ? far[index] : index < n ? in[index] : 0;
  const size_t wide = index;
  out[16 * alongX() + 1] = wide >> 16;
}

KERNEL(lineRecords) {
  const int i = alongX();
  if (4 * i + 3 < n) {
    struct Record {
      unsigned x, y, z, w;
    };
    const Record record = reinterpret_cast<const Record*>(in + n % 4)[i];
    reinterpret_cast<uint3*>(out)[i] = {record.w + record.x, record.y, record.z ^ record.x};
  }
  if (2 * i < n && i % 3 != 0) out[3 * n + 2 * i] = in[2 * i];
}

KERNEL(lineNarrowAndWide) {
  const int i = alongX();
  if (i < 4 * n && i % 5 != 0)
    reinterpret_cast<unsigned char*>(out)[i] = reinterpret_cast<const unsigned char*>(in)[i] + 1;
  if (i >= n) return;
  reinterpret_cast<short*>(out + n)[i] = reinterpret_cast<const short*>(in)[in[i] % n] / 3;
  reinterpret_cast<unsigned long long*>(out)[n + i] = in[i] * 0x100000001ULL;
}

KERNEL(lineDivision) {
  const int i = alongX();
  const unsigned a = in[i % n], b = in[(i + 1) % n] >> i % 33;
  unsigned* mine = out + 16 * i;
  mine[0] = a / b, mine[1] = a % b, mine[2] = int(a) / int(b), mine[3] = int(a) % -int(b);
  mine[4] = a / n, mine[5] = int(a) / -n, mine[6] = i / 32 + i % 32 * 1000, mine[7] = (a - a % n) / n;
  const long long wide = blockIdx.x % 2 != 0 ? a * -12345LL : a >> 1;
  mine[8] = wide / n, mine[9] = wide % 1000;
  mine[10] = (static_cast<unsigned __int128>(wide) << 40) / (b + 3ULL) >> 20;
  mine[11] = static_cast<int>(__uint_as_float(a)) + static_cast<unsigned>(__uint_as_float(a));
  mine[12] = __half_as_ushort(__hmul(__ushort_as_half(a), __float2half(b)));
}

KERNEL(lineLoops) {
  unsigned value = in[alongX() % n], steps = 0;
  for (int outer = 0; outer < 5; ++outer) {
    if (value % 7 == 0) continue;
    for (int inner = 0;; ++inner) {
      value = value * 1664525 + 1013904223;
      if (value >> 28 == 0) goto done;
      if (inner > n % 5 + 2) break;
      if (value >> 28 < 3) {
        steps += inner;
        break;
      }
      if (value >> 24 == 99) return;
    }
    steps += 100 * outer;
  }
  ++steps;
done:
  switch (value % 5) {
    case 0:
      steps += in[0];
      [[fallthrough]];
    case 3:
      steps *= in[value % n];
      break;
    case 1:
      out[n + 32 + alongX()] = steps;
  }
  out[alongX()] = steps;
}

KERNEL(lineTwoWaysIntoALoop) {
  unsigned value = in[alongX() % n];
  if (value & 1) goto middle;
  while (value > 100) {
    out[alongX()] += value;
  middle:
    value /= 3;
  }
}

KERNEL(lineGridStride) {
  for (size_t i = alongX(); i < 4 * n; i += gridDim.x * blockDim.x) out[i] = in[i / 4] + i;
  __syncthreads();
  for (int i = threadIdx.x + blockIdx.x; i < n; i += blockDim.x) out[8 * n + alongX()] += in[i];
}

KERNEL(lineLocalArrays) {
  const unsigned seed = in[alongX() % n];
  unsigned counts[40] = {};
  struct Mixed {
    char small[6];
    long long large;
  } mixed[3] = {};
  for (int k = 0; k < n % 7 + 20; ++k) {
    counts[k] += k;
    counts[(seed >> k) % 40] += seed;
    mixed[k % 3].small[(seed >> k) % 6] += k;
    mixed[(seed >> k) % 3].large += seed;
  }
  __syncthreads();
  out[alongX()] = counts[seed % 40] + counts[n % 40] + mixed[seed % 3].small[n % 6] + (mixed[n % 3].large >> 8);
}

KERNEL(barriers) {
  __shared__ unsigned first[1024], second[1024];
  unsigned* const buffers[] = {first, second};
  const unsigned mine = local(), start = in[global() % n];
  first[mine] = start;
  const int odd = __syncthreads_count(start & 1);
  int side = 0;
  for (unsigned distance = 1; distance < threads(); distance *= 2, side ^= 1) {
    buffers[side ^ 1][mine] = buffers[side][mine] + (mine >= distance ? buffers[side][mine - distance] : 0);
    __syncthreads();
  }
  out[global()] = buffers[side][mine] + __syncthreads_or(start == 5) + odd + start;
}

// The lanes leave the first loop at different times, and still agree on how often the second one runs.
KERNEL(lineRowSum) {
  __shared__ unsigned sums[1024];
  unsigned sum = 0;
  for (int i = threadIdx.x; i < n; i += blockDim.x) sum += in[i];
  sums[threadIdx.x] = sum;
  __syncthreads();
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
    __syncthreads();
  }
  out[alongX()] = sums[0];
}

KERNEL(lineEarlyExits) {
  extern __shared__ unsigned cells[];
  const unsigned value = in[alongX() % n];
  if (value % 4 == 0) {
    cells[threadIdx.x] = 1;
    return;
  }
  cells[threadIdx.x] = value;
  for (int round = 0; round < n % 3 + 4; ++round) {
    __syncthreads();
    out[alongX()] += cells[(threadIdx.x + round) % blockDim.x];
    if ((value >> 2 * round) % 8 == 1) return;
  }
}

KERNEL(warps) {
  const unsigned value = in[global() % n], lane = local() % 32, present = __activemask();
  unsigned* mine = out + 16 * global();
  mine[0] = __shfl_xor_sync(present, value, 1) + __shfl_up_sync(present, value, 3, 8) + __shfl_sync(present, value, 0);
  mine[1] = __shfl_sync(present, value, value % __popc(present));
  const unsigned chosen = __ballot_sync(present, value & 1);
  if (value & 1) mine[2] = __shfl_sync(chosen, value, __ffs(chosen) - 1) + __activemask();
  for (unsigned left = value % 4; left != 0; --left) mine[3] += __activemask() >> lane;
}

KERNEL(lineWarpSynchronous) {
  __shared__ volatile unsigned cells[1024 + 16];
  const unsigned i = threadIdx.x;
  cells[i] = in[alongX() % n];
  __syncthreads();
  if (i >= 32 || blockDim.x < 64) return;
  for (int step = 16; step > 0; step /= 2) cells[i] += cells[i + step];
  out[alongX()] = cells[i];
}

KERNEL(lineAtomics) {
  __shared__ unsigned bins[4], tickets;
  if (threadIdx.x == 0) bins[0] = bins[1] = bins[2] = bins[3] = tickets = 0;
  __syncthreads();
  const unsigned value = in[alongX() % n];
  atomicAdd(&bins[value % 4], value);
  if (value & 4) atomicXor(&out[8], atomicAdd(&tickets, 3) * 2654435761U);
  if (value & 8) atomicMax(&out[9], value);
  atomicAdd(reinterpret_cast<float*>(&out[10]), value % 16);
  atomicOr(&out[16 + value % 8], 1U << value % 31);
  atomicAdd(&out[11], atomicSub(&out[12], 1));
  for (unsigned seen = 0, expected = 1; seen != expected;) seen = atomicCAS(&out[13], expected = seen, seen + value);
  __syncthreads();
  if (threadIdx.x < 4) atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

// Lock step would hang these, or give other results, so they must stay scalar.

KERNEL(scalarSpinLock) {
  while (atomicCAS(&out[0], 0, 1) != 0) {
  }
  __threadfence();
  *static_cast<volatile unsigned*>(&out[1]) = *static_cast<volatile unsigned*>(&out[1]) + 1;
  __threadfence();
  atomicExch(&out[0], 0);
}

KERNEL(scalarShufflesInBothBranches) {
  const unsigned value = in[global() % n];
  if (value & 1) {
    out[global()] = __shfl_sync(~0U, value, 0);
  } else {
    out[n + 32 + global()] = __shfl_sync(~0U, ~value, 0) * 3;
  }
}

KERNEL(scalarBarriersInBothBranches) {
  __shared__ unsigned cells[1024];
  if (in[global() % n] & 1) {
    cells[local()] = 1;
    __syncthreads();
    out[global()] = cells[threads() - 1 - local()];
  } else {
    cells[local()] = in[local() % n];
    __syncthreads();
  }
}

__device__ unsigned paths(unsigned steps) { return steps < 2 ? threadIdx.x : paths(steps - 1) + 2 * paths(steps - 2); }
KERNEL(scalarRecursion) { out[global()] = paths(in[global() % n] % 8); }

// These are launched on their own.

extern "C" __global__ void failing(int guilty) {
  for (int round = 0; round < guilty; ++round) {
    assert(global() != guilty || round < 2);
    __syncthreads();
  }
}
