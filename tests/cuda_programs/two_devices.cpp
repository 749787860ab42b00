// Each thread's current device, and copies and waits between two devices.
#include "check.h"

int main() {
  int count = 0;
  CHECK_OK(cudaGetDeviceCount(&count));
  if (count < 2) {
    std::printf("skipped: this needs two devices\n");
    return 77;
  }
  const OnDevice<char> first(100);
  cudaEvent_t filled = nullptr;
  CHECK_OK(cudaEventCreate(&filled));
  stall(nullptr);
  CHECK_OK(cudaMemsetAsync(first, 7, 100));

  CHECK_OK(cudaSetDevice(1));
  std::thread([] {
    int device = -1;
    CHECK(cudaGetDevice(&device) == cudaSuccess && device == 0);
  }).join();
  const OnDevice<char> second(100);
  cudaPointerAttributes attributes{};
  CHECK_OK(cudaPointerGetAttributes(&attributes, second));
  CHECK(attributes.device == 1);
  CHECK_OK(cudaMemcpyPeer(second, 1, first, 0, 100));
  CHECK(second.read() == std::vector<char>(100, 7));
  CHECK(first.read() == std::vector<char>(100, 7));
  CHECK_GIVES(cudaErrorInvalidResourceHandle, cudaEventRecord(filled));

  CHECK_OK(cudaSetDevice(0));
  stall(nullptr);
  CHECK_OK(cudaMemsetAsync(first, 8, 100));
  CHECK_OK(cudaEventRecord(filled));
  CHECK_OK(cudaSetDevice(1));
  CHECK_OK(cudaStreamWaitEvent(nullptr, filled));
  CHECK_OK(cudaMemcpyPeerAsync(second, 1, first, 0, 100));
  CHECK(second.read() == std::vector<char>(100, 8));

  int canAccess = 0;
  CHECK_OK(cudaDeviceCanAccessPeer(&canAccess, 1, 0));
  CHECK_GIVES(cudaErrorPeerAccessNotEnabled, cudaDeviceDisablePeerAccess(0));
  CHECK_GIVES(canAccess != 0 ? cudaSuccess : cudaErrorPeerAccessUnsupported, cudaDeviceEnablePeerAccess(0, 0));
  if (canAccess != 0) {
    CHECK_GIVES(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(0, 0));
    CHECK_OK(cudaDeviceDisablePeerAccess(0));
  }
  return verdict();
}
