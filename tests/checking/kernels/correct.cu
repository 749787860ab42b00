// Code that is right, or that works on every GPU, though a simple checker would complain.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "cases.h"

namespace cg = cooperative_groups;

CORRECT(allSetOneFlag, 8, 64) {
  if (a[T] % 3 == 0) fresh[0] = 1;
}

CORRECT(allSetAValueAndReadIt, 4, 64) {
  __shared__ int base;
  base = a[blockIdx.x];
  fresh[0] = a[9];
  b[I] = base + fresh[0];
}

struct Padded {
  char tag;
  double value;
};
CORRECT(structsWithPadding, 1, 32) {
  __shared__ Padded staged[32];
  __shared__ Padded common;
  Padded* items = reinterpret_cast<Padded*>(fresh);
  items[T].tag = 1;
  items[T].value = T;
  Padded own = items[T];
  own.value += 1;
  staged[T] = own;
  Padded same;
  same.tag = 2;
  same.value = a[3];
  common = same;
  __syncthreads();
  b[T] = staged[31 - T].value + common.tag;
}

CORRECT(vectorWithAnUnsetMember, 1, 32) {
  int4* points = reinterpret_cast<int4*>(fresh);
  points[T].x = points[T].y = points[T].z = T;
  const int4 point = points[T];
  b[T] = point.x + point.y + point.z;
}

CORRECT(bitFieldsInNewMemory, 1, 32) {
  struct Bits {
    unsigned low : 4, high : 12;
  }* bits = reinterpret_cast<Bits*>(fresh);
  bits[T].low = T;
  bits[T].high = 0;
  b[T] = bits[T].low;
}

CORRECT(neighbouringBytes, 4, 61) {
  __shared__ short halves[64];
  halves[T] = T;
  reinterpret_cast<char*>(fresh)[I] = halves[T];
}

CORRECT(volatileReduction, 2, 32) {
  __shared__ int storage[64];
  storage[T] = a[I];
  volatile int* sums = storage;
  for (int step = 16; step > 0; step /= 2) sums[T] += sums[T + step];
  b[I] = storage[0];
}

CORRECT(returnsBeforeABarrier, 1, 128) {
  __shared__ int tile[128];
  if (T >= 50) {
    b[T] = -1;
    return;
  }
  tile[T] = a[T];
  __syncthreads();
  b[T] = __shfl_xor_sync(kAll, tile[49 - T], 1);
}

CORRECT(barrierForThoseWithWork, 1, 64) {
  if (T < 40) {
    fresh[T] = a[T];
    __syncthreads();
  }
  if (T == 0) b[0] = fresh[39];
}

CORRECT(shufflesFromTwoBranches, 1, 32) {
  int value = a[T];
  if (T % 2 == 0) {
    value = __shfl_xor_sync(kAll, value + 1, 1);
  } else {
    value = __shfl_xor_sync(kAll, value * 2, 1);
  }
  b[T] = value;
}

CORRECT(maskFromAVote, 1, 48) {
  const unsigned mask = __ballot_sync(kAll, T < 21);
  int value = a[T];
  if (T < 21) {
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(mask, value, step);
  }
  b[T] = value;
}

CORRECT(tilesOfEight, 1, 64) {
  __shared__ int values[64];
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  values[T] = a[T];
  tile.sync();
  b[T] = cg::reduce(tile, values[T ^ 7], cg::plus<int>());
}

CORRECT(orderPassedOnBetweenLanes, 1, 32) {
  __shared__ int value;
  if (T == 0) value = a[4];
  if (T == 0 || T == 1) __syncwarp(3);
  if (T == 1 || T == 2) __syncwarp(6);
  if (T == 2) b[0] = value;
}

CORRECT(atomicsFromCompareAndSwap, 4, 64) {
  int old = b[0], assumed = 0;
  do {
    assumed = old;
    old = atomicCAS(b, assumed, assumed * 3 + 1);
  } while (old != assumed);
  if (a[I] > b[1]) atomicMax(&b[1], a[I]);
  atomicExch(fresh, T);
}

CORRECT(compaction, 4, 64) {
  if (a[I] % 3 == 0) fresh[atomicAdd(b, 1)] = I;
}

CORRECT(lockForEachThread, 4, 8) {
  for (bool isDone = false; !isDone;) {
    if (atomicCAS(b, 0, 1) != 0) continue;
    __threadfence();
    a[0] += 1;
    __threadfence();
    b[0] = 0;
    isDone = true;
  }
}

CORRECT(chainOfBlocks, 8, 32) {
  while (T == 0 && __nv_atomic_load_n(b, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) != blockIdx.x) {
  }
  __syncthreads();
  fresh[I] = blockIdx.x == 0 ? 1 : fresh[I - 1 - T] + fresh[31 - T];
  __syncthreads();
  if (T == 0) __nv_atomic_store_n(b, blockIdx.x + 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
}

CORRECT(flagBetweenWarps, 1, 64) {
  __shared__ int message;
  __shared__ volatile int isReady;
  if (T == 0) isReady = 0;
  __syncthreads();
  if (T == 40) {
    message = a[6];
    __threadfence_block();
    isReady = 1;
  } else if (T == 0) {
    while (isReady == 0) {
    }
    b[0] = message;
  }
}

CORRECT(pointersOutsideTheirArrays, 1, 32) {
  __shared__ int tile[32];
  int* volatile shifted[] = {a - 1, a + 256, a - 100000000, tile + 32};
  tile[T] = T;
  b[T] = shifted[0][T + 1] + shifted[1][-1 - T] + shifted[2][100000000 + T] + shifted[3][T - 32];
}

CORRECT(arraysReadAsVectors, 1, 32) {
  __shared__ char odd[3];
  __shared__ int tile[128];
  int own[4] = {T, T, T, T};
  odd[0] = 1;
  reinterpret_cast<int4*>(tile)[T] = *reinterpret_cast<int4*>(own);
  b[T] = tile[4 * T] + odd[0];
}

CORRECT(mathThatWritesThroughPointers, 1, 32) {
  __shared__ int quotients[32];
  b[T] = remquof(a[T], 3, &quotients[T]) + remquof(a[T], 5, &fresh[T]);
  b[T] += quotients[T] + fresh[T];
}

__device__ int sumDown(const int* values, int count) {
  return count == 0 ? 0 : values[count - 1] ^ 3 * sumDown(values, count - 1);
}
CORRECT(recursionAndTheHeap, 1, 4) {
  int own[3] = {T, 1, 2};
  int* heap = new int[2]{T, T};
  b[T] = sumDown(own, a[3]) + sumDown(heap, a[2]);
  delete[] heap;
}
