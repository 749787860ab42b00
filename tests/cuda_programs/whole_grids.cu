// Cooperative launches whose blocks wait for each other.
#include <cooperative_groups.h>

#include <algorithm>

#include "check.h"

namespace cg = cooperative_groups;

constexpr int kRounds = 5;

__device__ __noinline__ void waitFor(const cg::thread_group& group) { group.sync(); }

// In each round every thread takes the value from the same place in the next block, and adds 1.
template <bool kAsAnyGroup>
__global__ void rotate(int* values) {
  const cg::grid_group grid = cg::this_grid();
  __shared__ int step;
  if (cg::this_thread_block().thread_rank() == 0) step = grid.is_valid() ? 1 : 0;
  values[grid.thread_rank()] = grid.thread_rank();
  for (int round = 0; round < kRounds; ++round) {
    kAsAnyGroup ? waitFor(grid) : grid.sync();
    const int taken = values[(grid.thread_rank() + cg::this_thread_block().size()) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = taken + step;
  }
}

void rotateOnTwoStreams(void (*kernel)(int*), dim3 block) {
  const int threads = block.x * block.y;
  int blocksPerUnit = 0;
  CHECK_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocksPerUnit, kernel, threads, 0));
  const int blocks = std::min(blocksPerUnit, 2) * attribute(cudaDevAttrMultiProcessorCount);
  const dim3 grid = block.y == 1 ? dim3(blocks) : dim3(1, blocks);
  OnDevice<int> first(blocks * threads), second(blocks * threads);
  std::vector<cudaStream_t> streams;
  for (int* values : {first.data, second.data}) {
    CHECK_OK(cudaStreamCreate(&streams.emplace_back()));
    void* arguments[] = {&values};
    CHECK_OK(cudaLaunchCooperativeKernel(kernel, grid, block, arguments, 0, streams.back()));
  }
  std::vector<int> expected(first.count);
  for (size_t i = 0; i < expected.size(); ++i) expected[i] = (i + kRounds * threads) % expected.size() + kRounds;
  CHECK(first.read() == expected);
  CHECK(second.read() == expected);
  for (cudaStream_t stream : streams) CHECK_OK(cudaStreamDestroy(stream));
}

int main() {
  if (attribute(cudaDevAttrCooperativeLaunch) == 0) {
    OnDevice<int> values;
    void* arguments[] = {&values.data};
    CHECK_GIVES(cudaErrorNotSupported, cudaLaunchCooperativeKernel(rotate<false>, 1, 1, arguments));
    return verdict();
  }
  for (const dim3 block : {dim3(128), dim3(37), dim3(16, 4)}) {
    rotateOnTwoStreams(rotate<false>, block);
    rotateOnTwoStreams(rotate<true>, block);
  }
  return verdict();
}
