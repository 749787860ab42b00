// Host code is ignored, whatever it includes, and its launches instantiate templates.
// block 2
// want: [1, 1, 1]
#include <cuda.h>

#include <algorithm>
#include <cassert>
#include <iostream>
#include <stdexcept>
#include <vector>

static std::vector<int> results(100);
void saveResults(FILE* to, time_t when);
cudaError_t startFill(int* values, cudaStream_t stream);

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
  const char* what() const noexcept override { return "failed"; }
};

extern "C" __global__ void k(int* out, const int* in) {
  assert(in[1] == 1);
  const long long start = clock64();
  out[threadIdx.x] = std::max(in[1], 0);
  out[2] = clock64() >= start;
}

int main() {
  int* values;
  if (cudaMalloc(&values, 64) != cudaSuccess) throw Failure("no memory");
  k<<<1, 2>>>(values, values);
  std::cout << results.size() << std::endl;
  return cudaDeviceSynchronize() != cudaSuccess;
}
