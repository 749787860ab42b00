// Votes, matches and reductions. The second warp has 8 lanes, and masks still name all 32.
// block 40
// want: [0, 40]
#include "../checks.h"

__device__ static int valueOf(u32 lane) { return Checks::hash(lane); }

template <typename T, typename Operation>
__device__ T fold(u32 lanes, Operation operation) {
  T result = valueOf(__ffs(lanes) - 1);
  for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1) result = operation(result, T(valueOf(__ffs(lanes) - 1)));
  return result;
}

// `lanes` are the lanes of `mask` that exist.
__device__ static void checkGroup(Checks& checks, u32 mask, u32 lanes) {
  const u32 lane = threadIdx.x % 32, first = __ffs(lanes) - 1;
  CHECK(__ballot_sync(mask, lane % 3) == (lanes & lanesWhere(32, [](u32 other) { return other % 3; })));
  CHECK(__any_sync(mask, lane == first) == 1);
  CHECK(__any_sync(mask, 0) == 0);
  CHECK(__all_sync(mask, 7) == 1);
  CHECK(__all_sync(mask, lane != first) == 0);
  CHECK(__uni_sync(mask, 0) == 1);
  CHECK(__uni_sync(mask, lane + 1) == 1);
  CHECK(__uni_sync(mask, lane == first) == 0);

  const u32 peers = lanes & lanesWhere(32, [&](u32 other) { return other % 5 == lane % 5; });
  CHECK(__match_any_sync(mask, lane % 5) == peers);
  CHECK(__match_any_sync(mask, u64(lane % 5) << 40) == peers);
  CHECK(__match_any_sync(mask, lane % 5 * 0.5) == peers);
  // Floats match by their bits.
  CHECK(__match_any_sync(mask, lane % 5 == 0 ? -0.0F : lane % 5 - 1.0F) == peers);
  int allMatch = -1;
  CHECK((__match_all_sync(mask, 7L, &allMatch) & lanes) == lanes && allMatch == 1);
  CHECK(__match_all_sync(mask, int(lane == first), &allMatch) == 0 && allMatch == 0);

#if !defined(__NVCC__) || __CUDA_ARCH__ >= 800
#define REDUCTION(name, T, ...) \
  CHECK(__reduce_##name##_sync(mask, T(valueOf(lane))) == fold<T>(lanes, [](T a, T b) { return T(__VA_ARGS__); }))
  REDUCTION(add, int, u32(a) + b);
  REDUCTION(add, u32, a + b);
  REDUCTION(min, int, min(a, b));
  REDUCTION(min, u32, min(a, b));
  REDUCTION(max, int, max(a, b));
  REDUCTION(max, u32, max(a, b));
  REDUCTION(or, u32, a | b);
  REDUCTION(xor, u32, a ^ b);
  CHECK(__reduce_and_sync(mask, ~(1U << lane)) == ~lanes);
#endif
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 present = threadIdx.x < 32 ? ~0U : 0xff, scattered = 0x8c0311a6;
  CHECK(__activemask() == present);
  checkGroup(checks, ~0U, present);
  if (scattered >> threadIdx.x % 32 & 1) checkGroup(checks, scattered, scattered & present);
  __syncwarp();
  checks.finish();
}
