// Copies and fills in one, two and three dimensions.
#include <numeric>

#include "check.h"

namespace {

std::vector<int> counting(size_t count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

void everyDirection(size_t count, bool namesDirection) {
  const auto kind = [&](cudaMemcpyKind named) { return namesDirection ? named : cudaMemcpyDefault; };
  const size_t bytes = count * sizeof(int);
  std::vector<int> source = counting(count);
  std::vector<int> middle(count);
  std::vector<int> result(count);
  const OnDevice<int> first(count);
  const OnDevice<int> second(count);
  int* pinned = nullptr;
  CHECK_OK(cudaMallocHost(&pinned, bytes));
  stall(nullptr);
  CHECK_OK(cudaMemcpyAsync(first, source.data(), bytes, kind(cudaMemcpyHostToDevice)));
  source.assign(count, 0);  // pageable memory is free again when the call returns
  CHECK_OK(cudaMemcpy(second, first, bytes, kind(cudaMemcpyDeviceToDevice)));
  CHECK_OK(cudaMemcpy(pinned, second, bytes, kind(cudaMemcpyDeviceToHost)));
  CHECK(pinned[count - 1] == static_cast<int>(count));
  CHECK_OK(cudaMemcpy(middle.data(), pinned, bytes, kind(cudaMemcpyHostToHost)));
  CHECK_OK(cudaMemcpy(source.data(), middle.data(), bytes, kind(cudaMemcpyHostToHost)));
  CHECK_OK(cudaMemset(first, 0, bytes));
  CHECK_OK(cudaMemcpy(first, source.data(), bytes, kind(cudaMemcpyHostToDevice)));
  CHECK_OK(cudaMemcpyAsync(result.data(), first, bytes, kind(cudaMemcpyDeviceToHost)));
  CHECK(result == counting(count));
  CHECK_OK(cudaFreeHost(pinned));
}

void anUploadWaitsForEarlierWork() {
  const OnDevice<int> number;
  const int seven = 7;
  std::atomic<bool> hasEnded{false};
  stall(nullptr, &hasEnded);
  CHECK_OK(cudaMemcpy(number, &seven, sizeof seven, cudaMemcpyHostToDevice));
  CHECK(hasEnded);
  CHECK(number.read()[0] == 7);
}

// CUDA leaves this undefined, but programs do it.
void aCopyMayOverlapItself() {
  const OnDevice<int> values(4);
  CHECK_OK(cudaMemcpy(values, counting(4).data(), 4 * sizeof(int), cudaMemcpyHostToDevice));
  CHECK_OK(cudaMemcpy(values, values + 1, 3 * sizeof(int), cudaMemcpyDeviceToDevice));
  CHECK(values.read() == std::vector<int>{2, 3, 4, 4});
}

void badCopiesAreRefused() {
  const OnDevice<int> device(64);
  std::vector<int> host(1 << 20);
  CHECK_OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  CHECK_OK(cudaMemset(nullptr, 0, 0));
  CHECK_OK(cudaMemcpy(device, device, 4, cudaMemcpyDeviceToDevice));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemcpy(nullptr, host.data(), 4, cudaMemcpyHostToDevice));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemcpy(host.data(), nullptr, 4, cudaMemcpyDeviceToHost));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemcpy(device, host.data(), 257, cudaMemcpyHostToDevice));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemcpy(host.data(), device + 1, 256, cudaMemcpyDeviceToHost));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemcpy(host.data(), device, 4, cudaMemcpyHostToDevice));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemcpy(device, host.data(), 4, cudaMemcpyDeviceToHost));
  CHECK_GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpy(device, host.data(), 4, static_cast<cudaMemcpyKind>(7)));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemset(device, 0, 257));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemset(host.data(), 0, 4));
  CHECK_GIVES(cudaErrorInvalidPitchValue, cudaMemcpy2D(device, 8, host.data(), 16, 16, 2, cudaMemcpyHostToDevice));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemset2D(device, 8, 0, 16, 2));
}

void rows() {
  constexpr size_t kRowBytes = 5 * sizeof(int);
  int* device = nullptr;
  size_t pitch = 0;
  CHECK_OK(cudaMallocPitch(&device, &pitch, kRowBytes, 3));
  CHECK(pitch == 512);
  std::vector<int> host = counting(15);
  stall(nullptr);
  CHECK_OK(cudaMemcpy2DAsync(device, pitch, host.data(), kRowBytes, kRowBytes, 3, cudaMemcpyHostToDevice));
  host.assign(15, 0);
  CHECK_OK(cudaMemset2D(device + 1, pitch, 0xff, 2 * sizeof(int), 2));
  CHECK_OK(cudaMemcpy2D(host.data(), kRowBytes, device, pitch, kRowBytes, 3, cudaMemcpyDeviceToHost));
  CHECK(host == std::vector<int>{1, -1, -1, 4, 5, 6, -1, -1, 9, 10, 11, 12, 13, 14, 15});
  CHECK_OK(cudaFree(device));
}

void slices() {
  const cudaExtent whole = make_cudaExtent(4 * sizeof(int), 3, 3);
  cudaPitchedPtr device{};
  CHECK_OK(cudaMalloc3D(&device, whole));
  CHECK(device.xsize == whole.width && device.ysize == 3 && device.pitch >= whole.width);
  std::vector<int> host = counting(36);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(host.data(), whole.width, 4, 3);
  copy.dstPtr = device;
  copy.extent = whole;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK_OK(cudaMemcpy3D(&copy));
  CHECK_OK(cudaMemset3D(device, 0, make_cudaExtent(2 * sizeof(int), 2, 2)));

  std::vector<int> corner(8);
  copy.srcPtr = device;
  copy.srcPos = make_cudaPos(sizeof(int), 1, 1);
  copy.dstPtr = make_cudaPitchedPtr(corner.data(), 2 * sizeof(int), 2, 2);
  copy.extent = make_cudaExtent(2 * sizeof(int), 2, 2);
  copy.kind = cudaMemcpyDeviceToHost;
  CHECK_OK(cudaMemcpy3D(&copy));
  CHECK(corner == std::vector<int>{0, 19, 22, 23, 30, 31, 34, 35});
  copy.srcPos.y = 2;
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemcpy3D(&copy));
  CHECK_OK(cudaFree(device.ptr));
}

}  // namespace

int main() {
  for (const size_t count : {1, 1000, 3 << 19}) everyDirection(count, true);
  everyDirection(1000, false);
  anUploadWaitsForEarlierWork();
  aCopyMayOverlapItself();
  badCopiesAreRefused();
  rows();
  slices();
  return verdict();
}
