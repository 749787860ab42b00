// Thrust's algorithms, and through them CUB's, against the standard library's. Each input spans several blocks.
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include <algorithm>
#include <cub/cub.cuh>
#include <numeric>
#include <random>
#include <vector>

#include "check.h"

template <typename T>
std::vector<T> toHost(const thrust::device_vector<T>& values, std::size_t count) {
  std::vector<T> copy(count);
  thrust::copy_n(values.begin(), count, copy.begin());
  return copy;
}

void checkHistogram(const std::vector<int>& keys, const thrust::device_vector<int>& onDevice) {
  constexpr int kBins = 10;
  const OnDevice<int> bins(kBins);
  size_t bytes = 0;
  const auto count = [&](void* scratch) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, onDevice.data().get(), bins.data, kBins + 1, 0, 1000,
                                               int(keys.size()));
  };
  CHECK_OK(count(nullptr));
  const OnDevice<char> scratch(bytes);
  CHECK_OK(count(scratch));
  std::vector<int> want(kBins);
  for (const int key : keys) {
    if (key >= 0 && key < 1000) ++want[key / 100];
  }
  CHECK(bins.read() == want);
}

int main(int count, char** arguments) {
  const std::size_t size = count > 1 ? std::atoi(arguments[1]) : 12345;
  std::vector<int> keys(size), want(size);
  std::generate(keys.begin(), keys.end(), [random = std::mt19937(1)]() mutable { return int(random() % 2001) - 1000; });
  thrust::device_vector<int> onDevice = keys, results(size);

  CHECK(thrust::reduce(onDevice.begin(), onDevice.end()) == std::reduce(keys.begin(), keys.end()));
  checkHistogram(keys, onDevice);

  const auto square = [] __host__ __device__(int key) { return key * key; };
  thrust::transform(onDevice.begin(), onDevice.end(), results.begin(), square);
  std::transform(keys.begin(), keys.end(), want.begin(), square);
  CHECK(toHost(results, size) == want);

  // A block publishes a 64-bit sum and its flag in one access of 16 bytes.
  std::vector<long long> sums(size);
  thrust::device_vector<long long> sumsOnDevice(size);
  thrust::exclusive_scan(results.begin(), results.end(), sumsOnDevice.begin(), 1LL << 40);
  std::exclusive_scan(want.begin(), want.end(), sums.begin(), 1LL << 40);
  CHECK(toHost(sumsOnDevice, size) == sums);

  const auto isOdd = [] __host__ __device__(int key) { return key % 2 != 0; };
  const auto kept = thrust::copy_if(onDevice.begin(), onDevice.end(), results.begin(), isOdd) - results.begin();
  want.erase(std::copy_if(keys.begin(), keys.end(), want.begin(), isOdd), want.end());
  CHECK(toHost(results, kept) == want);

  std::vector<int> places(size);
  std::iota(places.begin(), places.end(), 0);
  results = places;
  thrust::sort_by_key(onDevice.begin(), onDevice.end(), results.begin());
  std::stable_sort(places.begin(), places.end(), [&](int left, int right) { return keys[left] < keys[right]; });
  std::sort(keys.begin(), keys.end());
  CHECK(toHost(onDevice, size) == keys);
  CHECK(toHost(results, size) == places);

  const auto distinct = thrust::unique(onDevice.begin(), onDevice.end()) - onDevice.begin();
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  CHECK(toHost(onDevice, distinct) == keys);
  return verdict();
}
