// Races in shared memory.
#include "cases.h"

BUG(readBeforeBarrier, 1, 64, "the shared array tile, in a race with a read by thread .*no __syncthreads") {
  __shared__ int tile[64];
  tile[T] = a[T];  // here
  if (!bug) __syncthreads();
  b[T] = tile[63 - T];  // here
}

BUG(tileOverwrittenEarly, 1, 16x16, "in a race with") {
  __shared__ int tile[16][16];
  int sum = 0;
  for (int round = 0; round < a[2]; ++round) {
    tile[threadIdx.y][threadIdx.x] = a[threadIdx.x] + round;  // here
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += tile[k][threadIdx.x];  // here
    if (!bug) __syncthreads();
  }
  b[threadIdx.y * 16 + threadIdx.x] = sum;
}

BUG(reductionOfZeros, 1, 256, "the shared array sums, in a race with") {
  __shared__ int sums[256];
  sums[T] = b[T];
  __syncthreads();
  for (int step = 128; step > 0; step /= 2) {
    if (T < step) sums[T] += sums[T + step];  // here
    if (!bug) __syncthreads();
  }
  if (T == 0) fresh[0] = sums[0];
}

BUG(scanInPlace, 1, 128, "in a race with") {
  __shared__ int sums[128];
  sums[T] = a[T];
  for (int step = 1; step < 128; step *= 2) {
    __syncthreads();
    const int before = T >= step ? sums[T - step] : 0;  // here
    if (!bug) __syncthreads();
    sums[T] += before;  // here
  }
  b[T] = sums[T];
}

BUG(warpWithoutSyncwarp, 1, 32, "in a race with .*no __syncwarp") {
  __shared__ int values[32];
  values[T] = a[T];  // here
  if (!bug) __syncwarp();
  b[T] = values[T ^ 1];  // here
}

BUG(syncwarpForTheWrongLanes, 1, 32, "no __syncwarp") {
  __shared__ int values[32];
  values[T] = a[T];  // here
  __syncwarp(T < 16 ? 0x0000ffff : 0xffff0000);
  b[T] = values[T ^ (bug ? 16 : 8)];  // here
}

BUG(syncwarpBetweenWarps, 1, 64, "no __syncthreads") {
  __shared__ int values[64];
  values[T] = a[T];  // here
  bug ? __syncwarp() : __syncthreads();
  b[T] = values[T ^ 32];  // here
}

BUG(allWriteOneWord, 1, 32,
    "thread .1, 0, 0. .* the shared variable winner, in a race with a write by thread .0, 0, 0.") {
  __shared__ int winner;
  if (bug || T == 0) winner = T;  // here
  __syncthreads();
  b[T] = winner;
}

BUG(histogramWithoutAtomics, 1, 64, "the shared array bins, in a race") {
  __shared__ int bins[8];
  if (T < 8) bins[T] = 0;
  __syncthreads();
  bug ? ++bins[a[T] % 8] : atomicAdd(&bins[a[T] % 8], 1);  // here
  __syncthreads();
  b[T] = bins[T % 8];
}

BUG(clearedWhileCounting, 1, 64, "updates 4 bytes .* in a race with a write") {
  __shared__ int count;
  if (T == 0) count = 0;  // here
  if (!bug) __syncthreads();
  atomicAdd(&count, 1);  // here
  __syncthreads();
  b[T] = count;
}

BUG(readWhileCounting, 1, 64, "the shared variable count, in a race") {
  __shared__ int count;
  if (T == 0) count = 0;
  __syncthreads();
  atomicAdd(&count, 1);  // here
  if (!bug) __syncthreads();
  if (T == 63) b[0] = count;  // here
}

BUG(neighbouringBitFields, 1, 64, "the shared variable flags, in a race") {
  struct Flags {
    unsigned low : 4, high : 4;
  };
  __shared__ Flags flags;
  if (T == 0) flags.low = 1;  // here
  if (!bug) __syncthreads();
  if (T == 32) flags.high = 2;  // here
  __syncthreads();
  b[T] = flags.low + flags.high;
}
