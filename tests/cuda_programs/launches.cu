// Launches: their arguments, configurations, attributes and occupancy.
#include <utility>

#include "check.h"

struct alignas(16) Mixed {
  char tag;
  double value;
};
struct Empty {};

__global__ void sum(double* out, char a, bool b, short c, Empty, int d, long long e, float f, double g, Mixed h) {
  *out = g + a + b + c + d + e + f + h.tag + h.value;
}

template <typename... Numbers>
__global__ void sumAll(int* out, Numbers... numbers) {
  *out = (numbers + ...);
}

__global__ void addByReference(Mixed& total, const double& term) { total.value += term; }

__global__ void count(int* out) { atomicAdd(out, 1); }

__global__ void __launch_bounds__(64) reverse(int* out, int last) {
  extern __shared__ int room[];
  room[last - threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = room[last - (blockDim.x - 1 - threadIdx.x)];
}

__global__ void architecture(int* out) {
#ifdef __CUDA_ARCH__
  *out = __CUDA_ARCH__;
#endif
}

namespace {

template <int... kNumbers>
void launchSumAll(int* out, std::integer_sequence<int, kNumbers...> /*numbers*/) {
  sumAll<<<1, 1>>>(out, kNumbers...);
}

int* launchOnTheWay(int* out) {
  count<<<3, 1>>>(out);
  return out;
}

void arguments() {
  const OnDevice<double> total;
  sum<<<1, 1>>>(total, 1, true, -4, {}, 8, 1LL << 40, 0.5F, 0.25, {16, 0.125});
  CHECK(total.read()[0] == 22.875 + static_cast<double>(1LL << 40));
  const OnDevice<int> number;
  launchSumAll(number, std::make_integer_sequence<int, 40>());
  CHECK(number.read()[0] == 780);
  const OnDevice<Mixed> mixed;
  addByReference<<<1, 1>>>(*mixed.data, *total.data);
  CHECK(mixed.read()[0].value == total.read()[0]);
}

void everyWayToLaunch() {
  const OnDevice<int> threads;
  int* out = threads;
  void* list[] = {&out};
  cudaStream_t stream = nullptr;
  CHECK_OK(cudaStreamCreate(&stream));
  count<<<dim3(2, 3, 2), dim3(5, 2, 3), 0, stream>>>(out);
  count<<<1, 7>>>(launchOnTheWay(out));
  CHECK_OK(cudaLaunchKernel(count, 10, 100, list));
  cudaLaunchConfig_t config{};
  config.gridDim = 20;
  config.blockDim = 1000;
  config.stream = stream;
  CHECK_OK(cudaLaunchKernelEx(&config, count, out));
  CHECK(threads.read()[0] == 360 + 10 + 1000 + 20000);
  CHECK_OK(cudaStreamDestroy(stream));

  if (attribute(cudaDevAttrCooperativeLaunch) == 0) return;
  CHECK_OK(cudaLaunchCooperativeKernel(count, 1, 30, list));
  CHECK_GIVES(cudaErrorCooperativeLaunchTooLarge, cudaLaunchCooperativeKernel(count, 1 << 20, 32, list));
  CHECK(threads.read()[0] == 21400);
}

void badLaunchesRunNothing() {
  const OnDevice<int> threads(128);
  const auto errorOf = [&](dim3 grid, dim3 block) {
    count<<<grid, block>>>(threads);
    return cudaGetLastError();
  };
  CHECK_GIVES(cudaErrorInvalidValue, errorOf(0, 1));
  CHECK_GIVES(cudaErrorInvalidValue, errorOf(1, 0));
  CHECK_GIVES(cudaErrorInvalidValue, errorOf(1, 1025));
  CHECK_GIVES(cudaErrorInvalidValue, errorOf(1, dim3(32, 32, 2)));
  reverse<<<1, 65, 1024>>>(threads, 64);
  CHECK_GIVES(cudaErrorInvalidValue, cudaGetLastError());
  CHECK_GIVES(cudaErrorInvalidResourceHandle, cudaLaunchKernel(launchOnTheWay, 1, 1, nullptr));
  CHECK(threads.read() == std::vector<int>(128));
}

__global__ void countInShared(int* out, int last) {
  extern __shared__ int cells[];
  cells[last - threadIdx.x] = static_cast<int>(threadIdx.x);
  const int count = __syncthreads_count(1);
  out[threadIdx.x] = count + __shfl_xor_sync(3, cells[last - threadIdx.x], 1);
}

// Some targets keep barriers and shuffles in shared memory of their own, which must not count.
void usualSharedMemoryIsAllTheProgramsOwn() {
  const OnDevice<int> out(2);
  const int bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlock);
  countInShared<<<1, 2, bytes>>>(out, bytes / 4 - 1);
  CHECK_OK(cudaGetLastError());
  CHECK(out.read() == std::vector<int>{3, 2});
}

void largeSharedMemoryMustBeAskedFor() {
  const OnDevice<int> out(2);
  const int most = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  constexpr int kBytes = 50 << 10;
  reverse<<<1, 2, kBytes>>>(out, kBytes / 4 - 1);
  CHECK_GIVES(cudaErrorInvalidValue, cudaGetLastError());
  CHECK_GIVES(cudaErrorInvalidValue,
              cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, most + 1));
  CHECK_OK(cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, kBytes));
  reverse<<<1, 2, kBytes>>>(out, kBytes / 4 - 1);
  CHECK(out.read() == std::vector<int>{1, 0});
}

void attributesAndOccupancy() {
  const OnDevice<int> compiledFor;
  architecture<<<1, 1>>>(compiledFor);
  cudaFuncAttributes attributes{};
  CHECK_OK(cudaFuncGetAttributes(&attributes, architecture));
  CHECK(attributes.ptxVersion * 10 == compiledFor.read()[0]);
  CHECK_OK(cudaFuncGetAttributes(&attributes, reverse));
  CHECK(attributes.maxThreadsPerBlock == 64 && attributes.numRegs > 0 &&
        attributes.maxDynamicSharedSizeBytes == 50 << 10);
  CHECK_OK(cudaFuncSetCacheConfig(count, cudaFuncCachePreferL1));

  int blocks = 0;
  int threads = 0;
  CHECK_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 256, 0));
  CHECK(blocks >= 1 && blocks * 256 <= attribute(cudaDevAttrMaxThreadsPerMultiProcessor));
  CHECK_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 256, 1 << 30));
  CHECK(blocks == 0);
  CHECK_OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, reverse));
  CHECK(threads == 64 && blocks >= attribute(cudaDevAttrMultiProcessorCount));
  size_t sharedBytes = 0;
  CHECK_OK(cudaOccupancyAvailableDynamicSMemPerBlock(&sharedBytes, count, 1, 32));
  CHECK(sharedBytes >= 32 << 10);
}

}  // namespace

int main() {
  arguments();
  everyWayToLaunch();
  badLaunchesRunNothing();
  usualSharedMemoryIsAllTheProgramsOwn();
  largeSharedMemoryMustBeAskedFor();
  attributesAndOccupancy();
  return verdict();
}
