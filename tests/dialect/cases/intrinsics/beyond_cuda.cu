// What pka adds to CUDA's overloads, and that a source's own versions take precedence.
// block 32
// want: [0, 32]
#include "../checks.h"

struct Triple {
  short x;
  char y, z[4];
};

__device__ static long long atomicAdd(long long*, long long) { return 77; }
__device__ static int __shfl_down(int, int) { return 78; }
template <typename T>
__device__ T __ldca(const T*) {
  return T{79};
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  CHECK(atomicAdd(static_cast<s64*>(nullptr), 1LL) == 77 && __shfl_down(1, 1) == 78);
  CHECK(__ldca(static_cast<const Triple*>(nullptr)).x == 79);
#ifndef __NVCC__
  const int lane = threadIdx.x;
  const Triple theirs = __shfl_xor_sync(~0U, Triple{short(lane), 1, {2, 3, 4, char(lane)}}, 1);
  CHECK(theirs.x == (lane ^ 1) && theirs.y == 1 && theirs.z[3] == (lane ^ 1));
  CHECK(*__shfl_sync(~0U, in + lane, 7) == 7);
  CHECK(__ldg(reinterpret_cast<const int3*>(in) + lane).z == 3 * lane + 2);

  CHECK(__shfl(lane, 4) == 4);
  CHECK(__shfl_up(lane * 0.5, 1) == max(lane - 1, 0) * 0.5);
  CHECK(__shfl_xor(lane, 2, 4) == (lane ^ 2));
  CHECK(__ballot(lane < 3) == 7);
  CHECK(__any(lane == 3) == 1);
  CHECK(__all(lane != 3) == 0);

  long* wide = reinterpret_cast<long*>(out + 2 + 2 * lane);
  atomicSub(wide, 5);
  CHECK(atomicMax(wide, -2) == -5 && atomicCAS(wide, -2, 9) == -2 && *wide == 9);

  CHECK(__nvvm_shfl_sync_down_f32(~0U, lane, 1, 31) == min(lane + 1, 31));
  CHECK(__nvvm_vote_ballot_sync(~0U, lane < 5) == 31);
  CHECK(__nvvm_match_any_sync_i32(~0U, lane / 16) == (lane < 16 ? 0xffff : 0xffff0000));
  CHECK(__nvvm_atom_cta_add_gen_i(out + 100 + lane, 3) == 0 && __nvvm_atom_sys_cas_gen_i(out + 100 + lane, 3, 4) == 3);
  CHECK(__nvvm_mul24_i(lane, -3) == -3 * lane && __nvvm_sad_ui(lane, 40, 1) == 41 - lane);
#endif
  checks.finish();
}
