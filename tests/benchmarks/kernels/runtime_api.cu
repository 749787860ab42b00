// Times CUDA's runtime API. Both nvcc and `pka cc` build this. It prints one line: the seconds of each measurement, in
// the order of cuda/runtime_api.cpp. With an argument, it only launches one kernel.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

__global__ void add(int* total, int amount) { *total += amount; }

namespace {

template <typename Work>
void printMedian(int turns, int operations, const Work& work) {
  std::vector<double> seconds;
  for (int turn = 0; turn < turns; ++turn) {
    const auto start = std::chrono::steady_clock::now();
    work();
    cudaDeviceSynchronize();
    seconds.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(seconds.begin(), seconds.end());
  std::printf("%g ", seconds[seconds.size() / 2] / operations);
}

// Returns what the kernels should have added up.
int measureSmallCalls(int* total) {
  int expected = 0;
  const auto launch = [&](int amount) {
    add<<<1, 1>>>(total, amount);
    expected += amount;
  };
  printMedian(41, 500, [&] {
    for (int i = 0; i < 500; ++i) launch(expected % 3 + 1);
  });
  printMedian(2001, 1, [&] { launch(1); });
  int value = 0;
  printMedian(2001, 1, [&] {
    cudaMemcpy(total, &expected, sizeof expected, cudaMemcpyHostToDevice);
    launch(1);
    cudaMemcpy(&value, total, sizeof value, cudaMemcpyDeviceToHost);
  });
  printMedian(101, 1, [] {
    void* memory = nullptr;
    cudaMalloc(&memory, 16 << 20);
    cudaFree(memory);
  });
  return expected;
}

bool measureLargeCopies() {
  constexpr size_t kBytes = size_t{1} << 30;
  std::vector<char> host(kBytes, 7);
  void* device = nullptr;
  cudaMalloc(&device, kBytes);
  printMedian(3, 1, [&] { cudaMemcpy(device, host.data(), kBytes, cudaMemcpyHostToDevice); });
  std::fill(host.begin(), host.end(), 0);
  printMedian(3, 1, [&] { cudaMemcpy(host.data(), device, kBytes, cudaMemcpyDeviceToHost); });
  return static_cast<size_t>(std::count(host.begin(), host.end(), 7)) == kBytes;
}

}  // namespace

int main(int argumentCount, char** /*arguments*/) {
  int* total = nullptr;
  cudaMalloc(&total, sizeof *total);
  cudaMemset(total, 0, sizeof *total);
  const bool measures = argumentCount == 1;
  const int expected = measures ? measureSmallCalls(total) : 0;
  const bool copiesAreRight = !measures || measureLargeCopies();
  add<<<1, 1>>>(total, 1);
  int actual = 0;
  cudaMemcpy(&actual, total, sizeof actual, cudaMemcpyDeviceToHost);
  std::printf("\n");
  return copiesAreRight && actual == expected + 1 && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
