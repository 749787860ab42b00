// What the runtime asks of NVIDIA's driver, as its stand-in counts it. With an argument, the program loads the driver
// first, as a library of NVIDIA's would.
#include <dlfcn.h>

#include "check.h"
#include "drivers/stand_in.h"

namespace {

// This must not name dlopen as a symbol, or the runtime would share its streams in both cases.
template <typename Function>
Function* fromDriver(const char* name) {
  const auto open = reinterpret_cast<void* (*)(const char*, int)>(dlsym(RTLD_DEFAULT, "dlopen"));
  return reinterpret_cast<Function*>(dlsym(open(std::getenv("STAND_IN_LIBRARY"), RTLD_NOW), name));
}

std::uint64_t callsOf(const char* name) {
  return fromDriver<const pka::stand_in::Control*()>("pkaStandInControl")()->callCount(name);
}

void orderingIsCheap() {
  cudaDeviceProp properties{};
  CHECK_OK(cudaGetDeviceProperties(&properties, 0));
  CHECK(callsOf("cuDevicePrimaryCtxRetain") == 0);

  const OnDevice<char> memory(3);
  cudaStream_t streams[2] = {};
  for (cudaStream_t& stream : streams) CHECK_OK(cudaStreamCreate(&stream));
  const std::uint64_t records = callsOf("cuEventRecord");
  for (int i = 0; i < 50; ++i) CHECK_OK(cudaMemsetAsync(memory + 2, i, 1));
  CHECK(callsOf("cuEventRecord") == records);
  for (int i = 0; i < 50; ++i) CHECK_OK(cudaMemsetAsync(memory + i % 2, i, 1, streams[i % 2]));
  CHECK(callsOf("cuEventRecord") == records + 1);
  for (int i = 0; i < 50; ++i) CHECK_OK(cudaMemsetAsync(memory + 2, i, 1));
  CHECK(callsOf("cuEventRecord") == records + 3);

  CHECK_OK(cudaDeviceSynchronize());
  const std::uint64_t all = callsOf(nullptr);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(callsOf(nullptr) == all);
}

void streamsAreTheDriversOwn() {
  const auto addCallback =
      fromDriver<int(cudaStream_t, void (*)(cudaStream_t, int, void*), void*, unsigned)>("cuStreamAddCallback");
  const auto finishLate = [](cudaStream_t, int, void* count) {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    ++*static_cast<std::atomic<int>*>(count);
  };
  std::atomic<int> finished{0};
  cudaStream_t stream = nullptr;
  CHECK_OK(cudaStreamCreate(&stream));
  CHECK(addCallback(stream, finishLate, &finished, 0) == 0);
  CHECK(OnDevice<int>().read()[0] == 0 && finished == 1);
  CHECK(addCallback(nullptr, finishLate, &finished, 0) == 0);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(finished == 2);

  std::uintptr_t foreign = 0;
  CHECK(fromDriver<int(std::uintptr_t*, size_t)>("cuMemAlloc_v2")(&foreign, 4) == 0);
  cudaPointerAttributes attributes{};
  CHECK_OK(cudaPointerGetAttributes(&attributes, reinterpret_cast<void*>(foreign)));
  CHECK(attributes.type == cudaMemoryTypeDevice);
  CHECK_OK(cudaMemset(attributes.devicePointer, 0, 4));
}

void theContextFollowsTheDevice() {
  int device = -1;
  CHECK_OK(cudaSetDevice(1));
  CHECK(fromDriver<int(int*)>("cuCtxGetDevice")(&device) == 0 && device == 1);
}

}  // namespace

int main(int argumentCount, char** /*arguments*/) {
  if (argumentCount > 1) {
    streamsAreTheDriversOwn();
  } else {
    orderingIsCheap();
  }
  std::thread(theContextFollowsTheDevice).join();
  return verdict();
}
