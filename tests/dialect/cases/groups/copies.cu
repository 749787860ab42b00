// Asynchronous copies to shared memory, by a group and by one thread.
// block 32
// want: [0, 32]
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda_pipeline.h>

#include "../checks.h"

namespace cg = cooperative_groups;

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  __shared__ __align__(16) int room[256];
  const auto block = cg::this_thread_block();
  const int self = threadIdx.x;
  for (int i = self; i < 256; i += 32) room[i] = -1;
  block.sync();
  cg::memcpy_async(block, room, in + 400, 64 * sizeof(int));
  cg::memcpy_async(block, room + 65, 40, in + 501, 33);
  cg::memcpy_async(block, reinterpret_cast<char*>(room + 100), reinterpret_cast<const char*>(in + 0x203), 5);
  cg::wait(block);
  CHECK(room[63 - self] == 463 - self && room[64] == -1 && room[66 + self] == 502 + self && room[98] == -1);
  CHECK(room[100] == 0x203 && room[101] == ~0xfb);

  int* own = room + 128 + 4 * self;
  __pipeline_memcpy_async(own, in + 4 * self, 16);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  CHECK(own[0] == 4 * self && own[3] == 4 * self + 3);
  __pipeline_memcpy_async(own, in + 600, 8, 4);
  __pipeline_memcpy_async(own + 3, in + 700, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  CHECK(own[0] == 600 && own[1] == 0 && own[2] == 4 * self + 2 && own[3] == 700);
  checks.finish();
}
