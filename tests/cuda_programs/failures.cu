// Fails in the way that its argument names. test_failures.py checks what is printed.
#include <cooperative_groups.h>

#include <cassert>
#include <climits>
#include <string>

#include "check.h"

template <typename T>
__global__ void insist(T value) {
  assert(value == 1);
}

__global__ void waitForEver(unsigned failingBlock) {
  assert(blockIdx.x != failingBlock || threadIdx.x != 0);
  for (int round = 0; round < INT_MAX; ++round) cooperative_groups::this_grid().sync();
}

// Its destructor runs after the runtime has shut down.
struct Late {
  ~Late() {
    cudaFree(memory);
    cudaDeviceSynchronize();
  }
  void* memory = nullptr;
} late;

int main(int argumentCount, char** arguments) {
  const std::string mode = argumentCount > 1 ? arguments[1] : "";
  CHECK_OK(cudaMalloc(&late.memory, 4));
  int value = 0;
  if (mode == "unread" || mode == "read" || mode == "unread_then_abort") {
    insist<<<0, 1>>>(1);
    cudaDeviceSynchronize();
    if (mode == "read") CHECK(cudaGetLastError() != cudaSuccess);
    if (mode != "unread") cudaMemcpy(&value, late.memory, sizeof value, cudaMemcpyDeviceToHost);
    if (mode == "unread_then_abort") std::_Exit(verdict());
  } else if (mode == "unread_in_loop") {
    for (int i = 0; i < 1000; ++i) insist<<<1, 2000 + i / 10>>>(1);
  } else if (mode == "unread_in_thread") {
    std::thread([] { insist<<<0, 1>>>(1); }).join();
  } else if (mode == "assertion") {
    insist<<<1, 1>>>(2);
    CHECK_GIVES(cudaErrorAssert, cudaDeviceSynchronize());
    CHECK_GIVES(cudaErrorAssert, cudaDeviceSynchronize());
    CHECK_GIVES(cudaErrorAssert, cudaMemcpy(&value, late.memory, sizeof value, cudaMemcpyDeviceToHost));
    CHECK_OK(cudaGetLastError());
    insist<<<1, 1>>>(1);
    CHECK_GIVES(cudaErrorAssert, cudaGetLastError());
  } else if (mode == "grid_in_plain_launch") {
    waitForEver<<<2, 32>>>(2);
    CHECK(cudaDeviceSynchronize() != cudaSuccess);
  } else if (mode == "assertion_in_grid" || mode == "assertion_in_grid_of_one") {
    const unsigned blocks = mode == "assertion_in_grid" ? attribute(cudaDevAttrMultiProcessorCount) : 1;
    unsigned last = blocks - 1;
    void* list[] = {&last};
    CHECK_OK(cudaLaunchCooperativeKernel(waitForEver, blocks, 32, list));
    CHECK_GIVES(cudaErrorAssert, cudaDeviceSynchronize());
  } else if (mode == "assertion_without_wait") {
    insist<<<1, 1>>>(1);  // a driver may take longer to compile it than the runtime waits at exit
    CHECK_OK(cudaDeviceSynchronize());
    insist<<<1, 1>>>(2);
  } else {
    insist<<<1, 1>>>(1);
    CHECK_OK(cudaDeviceSynchronize());
  }
  return verdict();
}
