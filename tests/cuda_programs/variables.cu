// __device__, __constant__ and __managed__ variables, and kernels on memory that the host shares.
#include "check.h"

__device__ int counter = 5;
static __constant__ int weights[4];
__managed__ int shared = 100;
__device__ int hidden[2] = {8, 9};

__global__ void weigh() {
  counter += weights[0] + weights[3];
  shared += counter;
}

__global__ void locate(int** address) { *address = hidden; }

__global__ void twice(int* value) { *value *= 2; }

namespace {

int readCounter() {
  int value = 0;
  CHECK_OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}

void symbols() {
  CHECK(readCounter() == 5 && shared == 100);
  const int values[2] = {10, 20};
  CHECK_OK(cudaMemcpyToSymbol(weights, values, sizeof(int)));
  CHECK_OK(cudaMemcpyToSymbolAsync(weights, values + 1, sizeof(int), 3 * sizeof(int)));
  shared = 200;
  weigh<<<1, 1>>>();
  CHECK(readCounter() == 35 && shared == 235);
  CHECK_OK(cudaMemcpyToSymbol(shared, values, sizeof(int)));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(shared == 10);

  void* address = nullptr;
  size_t bytes = 0;
  CHECK_OK(cudaGetSymbolSize(&bytes, weights));
  CHECK(bytes == sizeof weights);
  CHECK_OK(cudaGetSymbolAddress(&address, counter));
  twice<<<1, 1>>>(static_cast<int*>(address));
  CHECK(readCounter() == 70);
  CHECK_OK(cudaMemset(address, 0, sizeof(int)));
  CHECK(readCounter() == 0);

  CHECK_GIVES(cudaErrorInvalidValue, cudaFree(address));
  CHECK_GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(weights, values, sizeof values, 3 * sizeof(int)));
  CHECK_GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol("counter", values, sizeof(int)));
  CHECK_GIVES(cudaErrorInvalidMemcpyDirection, cudaMemcpyToSymbol(counter, values, 4, 0, cudaMemcpyDeviceToHost));
}

void aKernelMayGiveOutAnAddress() {
  const OnDevice<int*> address;
  locate<<<1, 1>>>(address);
  int second = 0;
  CHECK_OK(cudaMemcpy(&second, address.read()[0] + 1, sizeof second, cudaMemcpyDeviceToHost));
  CHECK(second == 9);
}

void kernelsShareMemoryWithTheHost() {
  int* managed = nullptr;
  int* pinned = nullptr;
  int* mapped = nullptr;
  std::vector<int> registered(1024, 3);
  CHECK_OK(cudaMallocManaged(&managed, sizeof(int)));
  CHECK_OK(cudaMallocHost(&pinned, sizeof(int)));
  CHECK_OK(cudaHostRegister(registered.data(), 4096, cudaHostRegisterMapped));
  CHECK_OK(cudaHostGetDevicePointer(&mapped, &registered[7], 0));
  *managed = 1;
  *pinned = 2;
  for (int* value : {managed, pinned, mapped}) twice<<<1, 1>>>(value);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(*managed == 2 && *pinned == 4 && registered[7] == 6);
  CHECK_OK(cudaHostUnregister(registered.data()));
}

void aResetRestoresInitialValues() {
  CHECK_OK(cudaDeviceReset());
  weigh<<<1, 1>>>();
  CHECK(readCounter() == 5);
}

}  // namespace

int main() {
  symbols();
  aKernelMayGiveOutAnAddress();
  kernelsShareMemoryWithTheHost();
  aResetRestoresInitialValues();
  return verdict();
}
