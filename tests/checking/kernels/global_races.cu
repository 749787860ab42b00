// Races in global memory, within one launch.
#include "cases.h"

BUG(sumWithoutAtomics, 4, 1, "argument 2 .b., in a race with .*blocks run in no order") {
  bug ? b[0] += a[I] : atomicAdd(b, a[I]);  // here
}

BUG(blockIndexForgotten, 2, 64, "writes 4 bytes .* in a race with a write by thread") {
  b[bug ? T : I] = I;  // here
}

BUG(stencilInPlace, 2, 127, "argument 1 .a., in a race") {
  const int sum = a[I] + a[I + 2];  // here
  (bug ? a : b)[I + 1] = sum;       // here
}

BUG(barrierIsNotForTheGrid, 2, 64, "blocks run in no order") {
  b[I] = a[I] + 1;  // here
  __syncthreads();
  fresh[I] = b[bug ? 127 - I : I ^ 63];  // here
}

BUG(globalWithoutBarrier, 1, 64, "argument 2 .b., in a race .*no __syncthreads") {
  b[T] = a[T] + 1;  // here
  if (!bug) __syncthreads();
  fresh[T] = b[63 - T];  // here
}

BUG(firstBlockClearsTheSum, 4, 32, "in a race with .*blocks run in no order") {
  if (bug && I == 0) b[0] = 0;  // here
  __syncthreads();
  atomicAdd(b, a[I]);  // here
}

BUG(overlappingBytes, 2, 32, "writes [12] bytes? at offset 3[23] .* in a race") {
  char* bytes = reinterpret_cast<char*>(b);
  if (blockIdx.x == 0) bytes[T + 1 + bug] = 1;                               // here
  if (I == 32) *reinterpret_cast<short*>(bytes + (bug ? 32 : 34)) = 0x0202;  // here
}

BUG(oneOfManyReadersWrites, 8, 32, "argument 1 .a., in a race") {
  b[I] = a[7];  // here
  __syncthreads();
  if (I == 255) a[bug ? 7 : 8] = -1;  // here
}

__device__ int tickets;
BUG(variableWithoutAtomics, 2, 1, "the variable tickets, in a race") {
  b[I] = bug ? tickets++ : atomicAdd(&tickets, 1);  // here
}

BUG(lastBlockWithoutFence, 8, 32, "argument 3 .fresh., in a race with a write") {
  __shared__ bool isLast;
  if (T == 0) {
    fresh[blockIdx.x] = a[I];  // here
    if (!bug) __threadfence();
    isLast = atomicAdd(b, 1) == 7;
  }
  __syncthreads();
  if (isLast && T < 8) b[T + 1] = fresh[T];  // here
  if (isLast && T == 0) b[0] = 0;
}

BUG(fenceForOneBlockOnly, 2, 1, "in a race with a write") {
  volatile int* flag = b;
  if (blockIdx.x == 0) {
    fresh[0] = a[5];  // here
    bug ? __threadfence_block() : __threadfence();
    *flag = 1;
  } else {
    while (*flag == 0) {
    }
    __threadfence();
    b[1] = fresh[0];  // here
  }
}

BUG(flagBeforeTheData, 2, 1, "argument 1 .a., in a race") {
  if (blockIdx.x == 0) {
    if (!bug) a[0] = a[5];
    __threadfence();
    atomicExch(b, 1);
    if (bug) a[0] = a[5];  // here
  } else {
    while (atomicAdd(b, 0) == 0) {
    }
    __threadfence();
    b[1] = a[0];  // here
  }
}

BUG(oneWarpWaitsForAll, 2, 64, "argument 1 .a., in a race") {
  if (I == 0) {
    a[0] = a[5];  // here
    __threadfence();
    atomicExch(b, 1);
  }
  if (blockIdx.x == 0) return;
  while (T == 0 && atomicAdd(b, 0) == 0) {
  }
  if (!bug) __syncthreads();
  fresh[T] = a[0];  // here
}

BUG(lockWithoutFences, 4, 1, "argument 1 .a., in a race") {
  while (atomicCAS(b, 0, 1) != 0) {
  }
  if (!bug) __threadfence();
  a[0] += 1;  // here
  if (!bug) __threadfence();
  atomicExch(b, 0);
}

// Adjacent words are judged together, so these hide one race in the middle of a warp's accesses.
BUG(oneReadOfAnotherLane, 1, 64, "thread .(49|50), 0, 0. .* offset (196|200) .* by thread .(49|50), 0, 0.") {
  const int value = b[bug && (T == 49 || T == 50) ? T ^ 3 : T];  // here
  b[T] = value + 1;                                              // here
}

BUG(oneWordFromAnotherWarp, 1, 64, "offset 212 .*no __syncthreads") {
  if (T == 0) b[bug ? 53 : 0] = 1;  // here
  fresh[T] = b[T];                  // here
}

BUG(halfOfOneWideValue, 1, 64, "argument 2 .b., in a race .*no __syncthreads") {
  if (T == 0) b[bug ? 107 : 1] = 1;                                             // here
  reinterpret_cast<long long*>(fresh)[T] = reinterpret_cast<long long*>(b)[T];  // here
}
