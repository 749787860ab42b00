// The order of streams, with and without the default stream; events; and host functions.
#include <random>

#include "check.h"

namespace {

cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  CHECK_OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

// Whether work on `second` waits for earlier work on `first`, after `link`.
template <typename Link>
void checkFollows(cudaStream_t first, cudaStream_t second, const Link& link) {
  const OnDevice<char> values(2);
  stall(first);
  CHECK_OK(cudaMemsetAsync(values, 9, 1, first));
  link();
  CHECK_OK(cudaMemcpyAsync(values + 1, values, 1, cudaMemcpyDeviceToDevice, second));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(values.read()[1] == 9);
}

void checkIndependent(cudaStream_t stopped, cudaStream_t other) {
  const OnDevice<char> value;
  Gate gate(stopped);
  CHECK_OK(cudaMemsetAsync(value, 1, 1, other));
  CHECK_OK(cudaStreamSynchronize(other));
  CHECK(cudaStreamQuery(stopped) == cudaErrorNotReady && cudaGetLastError() == cudaSuccess);
  gate.open();
  CHECK_OK(cudaStreamSynchronize(stopped));
  CHECK_OK(cudaStreamQuery(stopped));
}

void theLegacyStreamOrdersBlockingStreams() {
  cudaStream_t a = newStream();
  cudaStream_t b = newStream();
  cudaStream_t apart = newStream(cudaStreamNonBlocking);
  const OnDevice<char> scratch;
  for (int round = 0; round < 2; ++round) {
    checkFollows(a, nullptr, [] {});
    checkFollows(nullptr, a, [] {});
  }
  checkFollows(cudaStreamPerThread, cudaStreamLegacy, [] {});
  checkFollows(a, b, [&] { CHECK_OK(cudaMemsetAsync(scratch, 0, 1)); });
  checkIndependent(a, b);
  checkIndependent(apart, nullptr);
  checkIndependent(nullptr, apart);

  std::atomic<bool> hasEnded{false};
  stall(a, &hasEnded);
  CHECK_OK(cudaStreamSynchronize(nullptr));
  CHECK(hasEnded);
  checkFollows(a, nullptr, [&] { CHECK_OK(cudaStreamDestroy(a)); });

  hasEnded = false;
  stall(apart, &hasEnded);
  CHECK_OK(cudaStreamDestroy(apart));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(hasEnded);
  CHECK_OK(cudaStreamDestroy(b));
}

// Each thread passes a byte along, between its own stream and the legacy one.
void theOrderHoldsBetweenThreads() {
  constexpr int kSteps = 100;
  const auto relay = [](unsigned seed) {
    std::minstd_rand random(seed);
    cudaStream_t own = newStream();
    const OnDevice<char> chain(kSteps + 1);
    CHECK_OK(cudaMemsetAsync(chain, 5, 1, own));
    for (int i = 0; i < kSteps; ++i) {
      CHECK_OK(
          cudaMemcpyAsync(chain + i + 1, chain + i, 1, cudaMemcpyDeviceToDevice, random() % 2 == 0 ? own : nullptr));
    }
    CHECK_OK(cudaStreamDestroy(own));
    CHECK(chain.read().back() == 5);
  };
  std::thread other(relay, 1);
  relay(2);
  other.join();
}

void events() {
  cudaStream_t a = newStream(cudaStreamNonBlocking);
  cudaStream_t b = newStream(cudaStreamNonBlocking);
  cudaEvent_t start = nullptr;
  cudaEvent_t end = nullptr;
  cudaEvent_t untimed = nullptr;
  CHECK_OK(cudaEventCreate(&start));
  CHECK_OK(cudaEventCreateWithFlags(&end, cudaEventBlockingSync));
  CHECK_OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  float milliseconds = 0;
  CHECK_OK(cudaEventQuery(start));
  CHECK_OK(cudaStreamWaitEvent(a, start));
  CHECK_GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, end));
  checkFollows(a, b, [&] {
    CHECK_OK(cudaEventRecord(untimed, a));
    CHECK_OK(cudaStreamWaitEvent(b, untimed));
  });

  CHECK_OK(cudaEventRecord(start, a));
  CHECK_OK(cudaEventSynchronize(start));
  Gate gate(a);
  stall(a);
  CHECK_OK(cudaEventRecord(end, a));
  CHECK_GIVES(cudaErrorNotReady, cudaEventQuery(end));
  CHECK_GIVES(cudaErrorNotReady, cudaEventElapsedTime(&milliseconds, start, end));
  gate.open();
  CHECK_OK(cudaEventSynchronize(end));
  CHECK_OK(cudaEventElapsedTime(&milliseconds, start, end));
  CHECK(milliseconds >= 15);
  CHECK_GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&milliseconds, start, untimed));
  CHECK_GIVES(cudaErrorInvalidResourceHandle, cudaEventRecord(nullptr));
  for (cudaEvent_t event : {start, end, untimed}) CHECK_OK(cudaEventDestroy(event));
  for (cudaStream_t stream : {a, b}) CHECK_OK(cudaStreamDestroy(stream));
}

void streamsKnowTheirSettings() {
  int least = 1;
  int greatest = 1;
  CHECK_OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  cudaStream_t stream = nullptr;
  CHECK_OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1000));
  int priority = 1;
  unsigned flags = 0;
  CHECK_OK(cudaStreamGetPriority(stream, &priority));
  CHECK_OK(cudaStreamGetFlags(stream, &flags));
  CHECK(least == 0 && greatest <= 0 && priority == greatest && flags == cudaStreamNonBlocking);
  CHECK_OK(cudaStreamDestroy(stream));
  CHECK_GIVES(cudaErrorInvalidValue, cudaStreamCreateWithFlags(&stream, 64));
  CHECK_GIVES(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
}

void callbacks() {
  struct Seen {
    cudaStream_t stream;
    cudaError_t status;
    cudaError_t ownCall;
  } seen{nullptr, cudaErrorUnknown, cudaSuccess};
  cudaStream_t stream = newStream();
  const auto callback = [](cudaStream_t on, cudaError_t status, void* data) {
    void* memory = nullptr;
    cudaMalloc(&memory, 1);
    *static_cast<Seen*>(data) = {on, status, cudaGetLastError()};
  };
  CHECK_OK(cudaStreamAddCallback(stream, callback, &seen, 0));
  CHECK_OK(cudaStreamSynchronize(stream));
  CHECK(seen.stream == stream && seen.status == cudaSuccess && seen.ownCall == cudaErrorNotPermitted);
  CHECK_OK(cudaStreamDestroy(stream));
}

}  // namespace

int main() {
  theLegacyStreamOrdersBlockingStreams();
  theOrderHoldsBetweenThreads();
  events();
  streamsKnowTheirSettings();
  callbacks();
  return verdict();
}
