// Accesses outside their object, and misaligned ones.
#include "cases.h"

BUG(pastTheEnd, 3, 128,
    "thread .0, 0, 0. of block .2, 0, 0. writes 4 bytes at offset 1024 of argument 2 .b., which has 1024 bytes; the "
    "access ends 4 bytes past the end") {
  if (I < 256 + bug) b[I] = 1;  // here
}

BUG(beforeTheStart, 2, 128, "reads 4 bytes at offset -4 of argument 1 .a..* starts 4 bytes before the start") {
  if (bug || I > 0) b[I] = a[I - 1];  // here
}

BUG(farPastTheEnd, 1, 32, "at offset 4000000000000 of argument 2") {
  b[(bug ? 1000000000000 : 0) + T] = 1;  // here
}

BUG(intoAnotherBuffer, 1, 32, "writes 4 bytes at offset .* of argument 1 .a.") {
  a[(bug ? b - a : 0) + T] = 1;  // here
}

BUG(rowsAndColumnsSwapped, 1, 32x8, "thread .8, 0, 0. of block .0, 0, 0. writes") {
  b[bug ? threadIdx.x * 32 + threadIdx.y : threadIdx.y * 32 + threadIdx.x] = 1;  // here
}

BUG(indexFromMemory, 1, 256, "thread .128, 0, 0. .* updates 4 bytes at offset 1024") {
  atomicAdd(&b[bug ? 2 * a[T] : a[T] / 2], 1);  // here
}

BUG(vectorOverTheEnd, 1, 20x4, "reads 12 bytes at offset 1020 .* ends 8 bytes past the end") {
  const int i = threadIdx.y * 20 + threadIdx.x;
  const int3 v = reinterpret_cast<const int3*>(a)[i + (bug ? 6 : 5)];  // here
  b[i] = v.x + v.y + v.z;
}

BUG(cachedLoadPastTheEnd, 1, 256, "reads 4 bytes at offset 1024 of argument 1") {
  b[T] = __ldg(a + T + bug);  // here
}

BUG(copyTooLong, 1, 1, "writes 1028 bytes at offset 0 of argument 2") {
  memset(b, 1, (a[255] + 1 + bug) * sizeof(int));  // here
}

BUG(pointerThatWalks, 1, 32, "at offset 1024 of argument 1") {
  int sum = 0;
  for (const int* p = a + T; p < a + 256 + bug; p += 32) sum += *p;  // here
  b[T] = sum;
}

struct View {
  int* data;
  int size;
  __device__ int& operator[](int i) const { return data[i]; }
};
BUG(throughAView, 1, 64, "of argument 2 .b.") {
  const View view{b, 256};
  view[view.size - T - !bug] = 1;  // here
}

BUG(nullPointer, 1, 32, "at 0x0.* the pointer is null") {
  int* out = bug ? reinterpret_cast<int*>(b[0]) : fresh;
  out[T] = 1;  // here
}

BUG(numberAsPointer, 1, 1, "at 0x300000002.*in no buffer") {
  char* table[] = {reinterpret_cast<char*>(b), reinterpret_cast<char**>(a)[1]};
  *table[a[bug]] = 1;  // here
}

__device__ int weights[8] = {1, 2, 3};
__device__ int afterWeights[8];
BUG(pastAVariable, 1, 32, "at offset 32 of the array weights") {
  if (T < 8 + bug) b[T] = weights[T] + afterWeights[0];  // here
}

__constant__ int coefficients[4] = {1, 2, 3, 4};
BUG(pastAConstant, 1, 32, "at offset 16 of the .*array coefficients") {
  b[T] = coefficients[T % (4 + bug)];  // here
}

BUG(pastASharedArray, 1, 128, "thread .64, 0, 0. .* offset 256 of the shared array tile, which has 256 bytes") {
  __shared__ int tile[64];
  if (T < 64 + bug) tile[T] = T;  // here
  __syncthreads();
  b[T] = tile[T % 64];
}

BUG(intoAnotherSharedArray, 1, 64, "offset -4 of the shared array middle") {
  __shared__ int left[64], middle[64], right[64];
  left[T] = middle[T] = right[T] = T;
  __syncthreads();
  b[T] = left[63 - T] + middle[bug ? T - 1 : T] + right[63 - T];  // here
}

BUG(pastSwappedSharedArrays, 1, 64, "offset 256 of the shared array odd") {
  __shared__ int even[64], odd[64];
  int *from = even, *to = odd;
  from[T] = T;
  for (int round = 0; round < a[3]; ++round) {
    __syncthreads();
    to[T] = from[bug && round == 1 ? T + 1 : 63 - T];  // here
    int* const old = from;
    from = to;
    to = old;
  }
  b[T] = from[T];
}

BUG(tooLittleDynamicShared, 1, 128, "offset 256 of the block's dynamic shared memory, which has 256 bytes") {
  extern __shared__ int dynamic[];
  if (T < (bug ? 128 : 64)) dynamic[T] = T;  // here
  __syncthreads();
  b[T] = dynamic[T % 64];
}

BUG(pastALocalArray, 1, 32, "writes 4 bytes at offset 32 of a local array, which has 32 bytes") {
  int sums[8];
  for (int i = 0; i < 8 + bug; ++i) sums[i] = a[i] + T;  // here
  b[T] = sums[a[T] % 8];
}

BUG(intoAnotherLocalArray, 1, 32, "thread .4, 0, 0. .* offset 16 of a local array") {
  int first[4] = {}, second[4] = {};
  first[a[T] % (bug ? 8 : 4)] = 1;  // here
  second[a[T] % 4] = 2;
  b[T] = first[a[1]] + second[a[2]];
}

BUG(pastAChosenLocalArray, 1, 32, "offset 8 of a local array, which has 8 bytes") {
  int small[2] = {}, large[8] = {};
  int* chosen = T % 2 != 0 ? small : large;
  chosen[bug ? 2 : 1] = T;  // here
  b[T] = small[a[1]] + large[a[1]];
}

BUG(misalignedVector, 1, 32,
    "reads 16 bytes at offset 4 of argument 1 .a., which is misaligned: its type needs a multiple of 16") {
  const int4 v = reinterpret_cast<const int4*>(a + (bug ? 1 : 4))[T];  // here
  b[T] = v.x + v.y + v.z + v.w;
}

BUG(misalignedStore, 1, 32, "writes 4 bytes at offset 2 .* misaligned") {
  reinterpret_cast<int*>(reinterpret_cast<char*>(b) + (bug ? 2 : 4))[T] = T;  // here
}

BUG(misalignedAtomic, 1, 32, "updates 8 bytes at offset 4 .* misaligned") {
  atomicAdd(reinterpret_cast<unsigned long long*>(b + (bug ? 1 : 2)), 1);  // here
}

BUG(misalignedInShared, 1, 16, "writes 8 bytes at offset 4 of the block's dynamic shared memory, which is misaligned") {
  extern __shared__ int dynamic[];
  double* values = reinterpret_cast<double*>(dynamic + (bug ? 1 : 2));
  values[T] = T;  // here
  __syncthreads();
  b[T] = values[15 - T];
}
