// Tests of address spaces, and addresses within one.
// block 32
// want: [0, 32]
#include "../checks.h"

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  __shared__ int shared[32];
  int local[2] = {in[1], in[2]};
  const int* const pointers[] = {in, shared + 3, local + 1};
  const int which = threadIdx.x % 3;
  CHECK(__isGlobal(pointers[which]) == (which == 0));
  CHECK(__isShared(pointers[which]) == (which == 1));
  CHECK(__isLocal(pointers[which]) == (which == 2));

  const u32 start = __cvta_generic_to_shared(shared);
  *static_cast<int*>(__cvta_shared_to_generic(start + 4 * threadIdx.x)) = 7 * threadIdx.x;
  __syncthreads();
  CHECK(shared[31 - threadIdx.x] == 7 * int(31 - threadIdx.x));
  CHECK(*static_cast<int*>(__cvta_global_to_generic(__cvta_generic_to_global(in) + 20)) == 5);
  CHECK(*static_cast<int*>(__cvta_local_to_generic(__cvta_generic_to_local(local) + 4)) == 2);
  __builtin_assume(in[9] > 0);
  CHECK(static_cast<const int*>(__builtin_assume_aligned(in, 16))[9] == 9);
  checks.finish();
}
