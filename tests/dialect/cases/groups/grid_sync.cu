// A kernel that can synchronise its grid also runs in an ordinary launch, if it asks first.
// block 2
// want: [1, 0]
#include <cooperative_groups.h>

extern "C" __global__ void k(int* out, const int* in) {
  const auto grid = cooperative_groups::this_grid();
  if (grid.is_valid() || in[0] != 0) grid.sync();
  out[threadIdx.x] = threadIdx.x == 0 || grid.is_valid();
}
