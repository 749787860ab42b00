// Allocating and freeing every kind of memory.
#include <cstdint>

#include "check.h"

namespace {

cudaPointerAttributes attributesOf(const void* pointer) {
  cudaPointerAttributes attributes{};
  CHECK_OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

void deviceMemory() {
  char* memory = nullptr;
  for (const size_t bytes : {1, 100, 257, 5000, 3 << 20}) {
    const OnDevice<char> neighbour(bytes);
    CHECK_OK(cudaMalloc(&memory, bytes));
    CHECK(reinterpret_cast<std::uintptr_t>(memory) % 256 == 0);
    const cudaPointerAttributes last = attributesOf(memory + bytes - 1);
    CHECK(last.type == cudaMemoryTypeDevice && last.device == 0);
    CHECK(last.devicePointer == memory + bytes - 1 && last.hostPointer == nullptr);
    CHECK_OK(cudaFree(memory));
  }
  CHECK_GIVES(cudaErrorInvalidValue, cudaFree(memory));
  CHECK_OK(cudaMalloc(&memory, 0));
  CHECK(memory == nullptr);
  CHECK_OK(cudaFree(nullptr));
  CHECK_GIVES(cudaErrorMemoryAllocation, cudaMalloc(&memory, size_t{1} << 50));
  CHECK_GIVES(cudaErrorMemoryAllocation, cudaMalloc(&memory, SIZE_MAX));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMalloc(nullptr, 1));
  const OnDevice<char> live(1024);
  CHECK_GIVES(cudaErrorInvalidValue, cudaFree(live + 256));
  CHECK_GIVES(cudaErrorInvalidValue, cudaFree(&memory));
  CHECK_GIVES(cudaErrorInvalidValue, cudaFreeHost(live));
  CHECK(attributesOf(&memory).type == cudaMemoryTypeUnregistered);
}

// CUDA does not promise this, but programs rely on it.
void reusedMemoryIsClear() {
  constexpr size_t kBytes = 4 << 20;
  for (int round = 0; round < 3; ++round) {
    char* memory = nullptr;
    char last = 1;
    CHECK_OK(cudaMalloc(&memory, kBytes));
    CHECK_OK(cudaMemcpy(&last, memory + kBytes - 1, 1, cudaMemcpyDeviceToHost));
    CHECK(round == 0 || last == 0);
    CHECK_OK(cudaMemset(memory, 1, kBytes));
    CHECK_OK(cudaFree(memory));
  }
}

void freeingWaitsAndShows() {
  constexpr size_t kBytes = 8 << 20;
  cudaStream_t stream = nullptr;
  CHECK_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  void* memory = nullptr;
  CHECK_OK(cudaMalloc(&memory, kBytes));
  size_t before = 0;
  size_t after = 0;
  size_t total = 0;
  std::atomic<bool> hasEnded{false};
  stall(stream, &hasEnded);
  CHECK_OK(cudaMemGetInfo(&before, &total));
  CHECK_OK(cudaFree(memory));
  CHECK(hasEnded);
  CHECK_OK(cudaMemGetInfo(&after, &total));
  CHECK(before > 0 && after <= total);
  // The free memory of a real device changes for other reasons too.
  if (std::getenv("STAND_IN_LIBRARY") != nullptr) CHECK(after >= before + kBytes);
  CHECK_OK(cudaStreamDestroy(stream));
}

void pinnedMemory() {
  int* pinned = nullptr;
  int* mapped = nullptr;
  unsigned flags = 0;
  CHECK_OK(cudaHostAlloc(&pinned, 4096, cudaHostAllocMapped | cudaHostAllocPortable));
  CHECK_OK(cudaHostGetDevicePointer(&mapped, pinned + 1, 0));
  CHECK_OK(cudaHostGetFlags(&flags, pinned));
  CHECK(flags == (cudaHostAllocMapped | cudaHostAllocPortable));
  const cudaPointerAttributes attributes = attributesOf(pinned + 1);
  CHECK(attributes.type == cudaMemoryTypeHost && attributes.hostPointer == pinned + 1);
  CHECK(attributes.devicePointer == mapped);
  stall(nullptr);
  CHECK_OK(cudaMemset(mapped, 1, sizeof(int)));
  CHECK(pinned[1] == 0x01010101);
  CHECK_GIVES(cudaErrorInvalidValue, cudaFree(pinned));
  CHECK_GIVES(cudaErrorInvalidValue, cudaHostRegister(pinned, 64, 0));
  CHECK_GIVES(cudaErrorInvalidValue, cudaHostUnregister(pinned));
  CHECK_OK(cudaFreeHost(pinned));
  CHECK_GIVES(cudaErrorInvalidValue, cudaHostGetDevicePointer(&mapped, &flags, 0));
}

void registeredMemory() {
  constexpr size_t kBytes = 1 << 16;
  auto* memory = static_cast<int*>(std::aligned_alloc(kBytes, kBytes));
  const OnDevice<int> device;
  for (int round = 1; round <= 2; ++round) {
    CHECK_OK(cudaHostRegister(memory, kBytes, cudaHostRegisterDefault));
    CHECK_GIVES(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(memory + 1024, 4096, 0));
    CHECK(attributesOf(memory + 5).type == cudaMemoryTypeHost);
    memory[5] = round;
    CHECK_OK(cudaMemcpyAsync(device, memory + 5, sizeof(int), cudaMemcpyHostToDevice));
    CHECK(device.read()[0] == round);
    CHECK_OK(cudaHostUnregister(memory));
  }
  CHECK_GIVES(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(memory));
  CHECK(attributesOf(memory).type == cudaMemoryTypeUnregistered);
  std::free(memory);
}

void managedMemory() {
  int* managed = nullptr;
  CHECK_OK(cudaMallocManaged(&managed, 4096));
  CHECK(attributesOf(managed).type == cudaMemoryTypeManaged && attributesOf(managed).hostPointer == managed);
  *managed = 42;
  const cudaMemLocation device{cudaMemLocationTypeDevice, 0};
  const OnDevice<int> copy;
  CHECK_OK(cudaMemAdvise(managed, 4096, cudaMemAdviseSetPreferredLocation, device));
  CHECK_OK(cudaMemPrefetchAsync(managed, 4096, device, 0));
  CHECK_OK(cudaMemcpy(copy, managed, sizeof(int), cudaMemcpyDefault));
  CHECK_OK(cudaMemPrefetchAsync(managed, 4096, {cudaMemLocationTypeHost, 0}, 0));
  CHECK(copy.read()[0] == 42 && *managed == 42);
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemPrefetchAsync(copy, sizeof(int), device, 0));
  CHECK_OK(cudaFree(managed));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMallocManaged(&managed, 4096, 0));
}

std::uint64_t counterOf(cudaMemPool_t pool, cudaMemPoolAttr counter) {
  std::uint64_t value = 0;
  CHECK_OK(cudaMemPoolGetAttribute(pool, counter, &value));
  return value;
}

void memoryInStreamOrder() {
  constexpr size_t kBytes = 1 << 20;
  cudaStream_t stream = nullptr;
  CHECK_OK(cudaStreamCreate(&stream));
  const OnDevice<char> results(3);
  Gate gate(stream);  // neither allocating nor freeing waits
  for (int i = 0; i < 3; ++i) {
    char* scratch = nullptr;
    CHECK_OK(cudaMallocAsync(&scratch, kBytes, stream));
    CHECK_OK(cudaMemsetAsync(scratch, i + 1, kBytes, stream));
    CHECK_OK(cudaMemcpyAsync(results + i, scratch + kBytes - 1, 1, cudaMemcpyDeviceToDevice, stream));
    CHECK_OK(cudaFreeAsync(scratch, stream));
  }
  gate.open();
  CHECK(results.read() == std::vector<char>{1, 2, 3});

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool = nullptr;
  CHECK_OK(cudaMemPoolCreate(&pool, &properties));
  std::uint64_t threshold = 5 << 20;
  CHECK_OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  CHECK(counterOf(pool, cudaMemPoolAttrReleaseThreshold) == threshold);
  void* memory = nullptr;
  CHECK_OK(cudaMallocFromPoolAsync(&memory, kBytes, pool, stream));
  CHECK(counterOf(pool, cudaMemPoolAttrUsedMemCurrent) == kBytes);
  CHECK(counterOf(pool, cudaMemPoolAttrReservedMemCurrent) >= kBytes);
  CHECK_OK(cudaFreeAsync(memory, stream));
  CHECK_OK(cudaStreamSynchronize(stream));
  CHECK(counterOf(pool, cudaMemPoolAttrUsedMemCurrent) == 0);
  CHECK(counterOf(pool, cudaMemPoolAttrUsedMemHigh) == kBytes);
  CHECK_OK(cudaMemPoolTrimTo(pool, 0));
  CHECK_OK(cudaMemPoolDestroy(pool));
  CHECK_OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemPoolDestroy(pool));
  CHECK_OK(cudaStreamDestroy(stream));
}

}  // namespace

int main() {
  deviceMemory();
  reusedMemoryIsClear();
  freeingWaitsAndShows();
  pinnedMemory();
  registeredMemory();
  managedMemory();
  memoryInStreamOrder();
  return verdict();
}
