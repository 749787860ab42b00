// With per-thread default streams, the null stream of one thread does not wait for that of another.
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1

#include "check.h"

int main() {
  const OnDevice<char> values(3);
  Gate gate(nullptr);
  CHECK_OK(cudaMemsetAsync(values, 1, 1));
  std::thread([&] {
    CHECK_OK(cudaMemsetAsync(values + 1, 2, 1));
    CHECK_OK(cudaStreamSynchronize(nullptr));
    stall(nullptr);
    CHECK_OK(cudaMemsetAsync(values + 2, 3, 1));  // this outlives its thread
  }).join();
  CHECK_GIVES(cudaErrorNotReady, cudaStreamQuery(cudaStreamPerThread));
  gate.open();
  CHECK_OK(cudaStreamSynchronize(cudaStreamLegacy));
  CHECK(values.read() == std::vector<char>{1, 2, 3});
  return verdict();
}
