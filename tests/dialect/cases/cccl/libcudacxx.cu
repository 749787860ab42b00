// libcu++: its standard library, its atomics, and a barrier at which threads wait for each other by polling.
// block 64
// want: [0, 64, 2016, 63]
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/complex>
#include <cuda/std/limits>

#include "../checks.h"

extern "C" __global__ void k(int* out, const int* in) {
  using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;
  __shared__ BlockBarrier barrier;
  __shared__ cuda::atomic<float, cuda::thread_scope_block> sum;
  __shared__ int copied[64];
  Checks checks(out, in);
  const int t = in[threadIdx.x];
  if (t == 0) {
    init(&barrier, 64);
    sum = 0;
  }
  __syncthreads();

  const cuda::std::array<int, 2> pair{t, cuda::std::numeric_limits<int>::max()};
  CHECK(pair.front() == t && pair.back() == 2147483647 && cuda::std::popcount(unsigned(t)) == __popc(t));
  CHECK(cuda::std::abs(cuda::std::abs(cuda::std::complex<float>(3 * t, 4 * t)) - 5 * t) < 0.01f);

  cuda::atomic_ref<int, cuda::thread_scope_device>(out[2]).fetch_add(t, cuda::memory_order_relaxed);
  cuda::atomic_ref<int>(out[3]).fetch_max(t);
  sum.fetch_add(0.5f);
  cuda::memcpy_async(copied + t, in + t, sizeof(int), barrier);
  barrier.arrive_and_wait();
  CHECK(sum.load(cuda::memory_order_acquire) == 32 && copied[63 - t] == 63 - t);
  checks.finish();
}
