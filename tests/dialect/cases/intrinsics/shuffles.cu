// Shuffles of every width and of each of CUDA's types.
// block 16x4
// want: [0, 64]
#include "../checks.h"

template <typename T>
__device__ bool shuffles(u32 lane) {
  const auto of = [](u32 source) { return T(Checks::hash(source)) * 4099; };
  const T mine = of(lane);
  const T results[] = {__shfl_sync(~0U, mine, 5), __shfl_up_sync(~0U, mine, 1), __shfl_down_sync(~0U, mine, 1),
                       __shfl_xor_sync(~0U, mine, 9)};
  return results[0] == of(5) && results[1] == of(lane - (lane > 0)) && results[2] == of(lane + (lane < 31)) &&
         results[3] == of(lane ^ 9);
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  const u32 lane = checks.seed % 32;
  for (int width = in[1]; width <= 32; width *= 2) {
    const u32 operand = checks.below(40), step = operand % 32, first = lane / width * width, end = first + width;
    CHECK(__shfl_sync(~0U, lane, operand, width) == first + operand % width);
    CHECK(__shfl_sync(~0U, lane, -1, width) == end - 1);
    CHECK(__shfl_up_sync(~0U, lane, operand, width) == (lane >= first + step ? lane - step : lane));
    CHECK(__shfl_down_sync(~0U, lane, operand, width) == (lane + step < end ? lane + step : lane));
    CHECK(__shfl_xor_sync(~0U, lane, operand, width) == ((lane ^ step) < end ? lane ^ step : lane));
  }
  CHECK(shuffles<u32>(lane));
  CHECK(shuffles<float>(lane));
  CHECK(shuffles<double>(lane));
  CHECK(shuffles<long>(lane));
  CHECK(shuffles<size_t>(lane));
  CHECK(shuffles<s64>(lane));
  CHECK(shuffles<u64>(lane));

  // A narrow value comes back as an int.
  const u8 narrow = 200 + lane;
  auto sum = __shfl_xor_sync(~0U, narrow, 1);
  sum += narrow;
  CHECK(sum == 400 + int(lane + (lane ^ 1)));

  // The two halves of the warp shuffle apart.
  if (lane < 16) {
    CHECK(__shfl_sync(0xffff, lane, 3) == 3);
  } else {
    CHECK(__shfl_xor_sync(0xffff0000, lane, 7) == (lane ^ 7));
  }
  checks.finish();
}
