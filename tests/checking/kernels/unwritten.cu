// Reads of memory that nothing has written.
#include "cases.h"

BUG(inputNeverSet, 2, 128, "reads 4 bytes at offset .* of argument 3 .fresh., which nothing has written") {
  b[I] = (bug ? fresh : a)[I];  // here
}

BUG(sumNeverCleared, 2, 128, "of argument 3 .fresh., which nothing has written") {
  if (!bug) fresh[I] = 0;
  fresh[I] += a[I];  // here
}

BUG(counterNeverCleared, 1, 64, "updates 4 bytes at offset 0 .* nothing has written") {
  if (!bug && T == 0) fresh[0] = 0;
  __syncthreads();
  atomicAdd(fresh, 1);  // here
}

BUG(lastElementLeftOut, 1, 64, "thread .0, 0, 0. .* offset 252 .* nothing has written") {
  if (T < 64 - bug) fresh[T] = T;
  __syncthreads();
  b[T] = fresh[63 - T];  // here
}

BUG(oneByteLeftOut, 1, 64, "reads 1 byte at offset 41 .* nothing has written") {
  char* text = reinterpret_cast<char*>(fresh);
  if (!bug || T != 41) text[T] = 'x';
  b[T] = text[T];  // here
}

BUG(haloNeverLoaded, 1, 64, "offset 256 of the shared array tile, which no thread of the block has written") {
  __shared__ int tile[65];
  tile[T] = a[T];
  if (!bug && T == 0) tile[64] = a[64];
  __syncthreads();
  b[T] = tile[T] + tile[T + 1];  // here
}

BUG(binsNeverCleared, 1, 64, "updates 4 bytes .* the shared array bins, which no thread") {
  __shared__ int bins[16];
  if (!bug && T < 16) bins[T] = 0;
  __syncthreads();
  atomicAdd(&bins[a[T] % 16], 1);  // here
  __syncthreads();
  b[T] = bins[T % 16];
}

BUG(leftFromAnEarlierBlock, 8, 32, "of block .[1-7], 0, 0. reads .* the shared variable scale") {
  __shared__ int scale;
  if (T == 0 && (!bug || blockIdx.x == 0)) scale = a[2];
  __syncthreads();
  b[I] = scale;  // here
}

BUG(tailOfAReduction, 1, 48, "dynamic shared memory, which no thread") {
  extern __shared__ int sums[];
  sums[T] = a[T];
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    if (T < step && (bug || T + step < 48)) sums[T] += sums[T + step];  // here
  }
  if (T == 0) b[0] = sums[0];
}
