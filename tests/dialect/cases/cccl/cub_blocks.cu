// CUB's primitives for warps and blocks.
// block 64
// want: [0, 64]
#include <cub/block/block_histogram.cuh>
#include <cub/block/block_load.cuh>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "../checks.h"

extern "C" __global__ void k(int* out, const int* in) {
  using Load = cub::BlockLoad<int, 64, 2, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Reduce = cub::BlockReduce<float, 64>;
  using Scan = cub::BlockScan<long long, 64>;
  using Sort = cub::BlockRadixSort<unsigned char, 64, 2, int>;
  using Histogram = cub::BlockHistogram<int, 64, 2, 4, cub::BLOCK_HISTO_ATOMIC>;
  __shared__ union {
    Load::TempStorage load;
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
    Histogram::TempStorage histogram;
  } room;
  __shared__ cub::WarpReduce<int, 8>::TempStorage eighths[8];
  __shared__ cub::WarpScan<double>::TempStorage warps[2];
  __shared__ unsigned bins[4];
  Checks checks(out, in);
  const int t = threadIdx.x, lane = t % 32;

  const int partial = cub::WarpReduce<int, 8>(eighths[t / 8]).Sum(in[t]);
  CHECK(t % 8 != 0 || partial == 8 * t + 28);
  double running = 0;
  cub::WarpScan<double>(warps[t / 32]).InclusiveSum(in[lane], running);
  CHECK(running == lane * (lane + 1) / 2);

  int items[2];
  Load(room.load).Load(in, items);
  CHECK(items[0] == 2 * t && items[1] == 2 * t + 1);
  __syncthreads();
  const float total = Reduce(room.reduce).Sum(in[t], 50);
  CHECK(t != 0 || total == 1225);
  __syncthreads();
  long long before = 0;
  Scan(room.scan).ExclusiveSum(1LL << 32 | in[t], before);
  CHECK(before == (1LL << 32) * t + t * (t - 1) / 2);
  __syncthreads();
  unsigned char keys[] = {u8(items[0] * 37 % 128), u8(items[1] * 37 % 128)};
  Sort(room.sort).Sort(keys, items);
  CHECK(keys[0] == 2 * t && keys[1] == 2 * t + 1 && items[1] * 37 % 128 == keys[1]);
  __syncthreads();
  int samples[] = {t % 4, 0};
  Histogram(room.histogram).Histogram(samples, bins);
  __syncthreads();
  CHECK(bins[0] == 80 && bins[3] == 16);
  checks.finish();
}
