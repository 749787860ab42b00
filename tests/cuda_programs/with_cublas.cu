// NVIDIA's own cuBLAS works on this program's memory, in the order of its streams. It needs an NVIDIA GPU.
#include <cublas_v2.h>

#include "check.h"

constexpr int kSide = 1024;
constexpr int kCount = kSide * kSide;

// Slow enough that work which fails to wait for it would come first.
__global__ void fillLate(float* matrix, float value) {
  for (const long long start = clock64(); clock64() - start < 20'000'000;) {
  }
  for (int i = threadIdx.x; i < kCount; i += blockDim.x) matrix[i] = value;
}

__global__ void pick(float* out, const float* matrix) { *out = matrix[kCount - 1]; }

namespace {

void square(cublasHandle_t blas, const float* matrix, float* result) {
  const float one = 1;
  const float zero = 0;
  for (int i = 0; i < 20; ++i) {  // only the last one leaves the result
    CHECK(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, kSide, kSide, kSide, i == 19 ? &one : &zero, matrix, kSide,
                      matrix, kSide, &zero, result, kSide) == CUBLAS_STATUS_SUCCESS);
  }
}

void useBlas() {
  const OnDevice<float> matrix(kCount);
  const OnDevice<float> result(kCount);
  float* picked = nullptr;
  CHECK_OK(cudaMallocHost(&picked, sizeof *picked));
  cublasHandle_t blas = nullptr;
  CHECK(cublasCreate(&blas) == CUBLAS_STATUS_SUCCESS);
  cudaStream_t blocking = nullptr;
  cudaStream_t apart = nullptr;
  CHECK_OK(cudaStreamCreate(&blocking));
  CHECK_OK(cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking));

  float value = 0;
  const auto checkOrder = [&](cudaStream_t forKernels, cudaStream_t forBlas) {
    CHECK(cublasSetStream(blas, forBlas) == CUBLAS_STATUS_SUCCESS);
    fillLate<<<1, 256, 0, forKernels>>>(matrix, ++value);
    square(blas, matrix, result);
    pick<<<1, 1, 0, forKernels>>>(picked, result);
    CHECK_OK(cudaStreamSynchronize(forKernels));
    CHECK(*picked == value * value * kSide);
  };
  for (int round = 0; round < 2; ++round) {
    checkOrder(nullptr, nullptr);
    checkOrder(blocking, nullptr);
    checkOrder(nullptr, blocking);
    checkOrder(apart, apart);
  }

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK_OK(cudaStreamBeginCapture(apart, cudaStreamCaptureModeGlobal));
  fillLate<<<1, 256, 0, apart>>>(matrix, ++value);
  square(blas, matrix, result);
  pick<<<1, 1, 0, apart>>>(picked, result);
  CHECK_OK(cudaStreamEndCapture(apart, &graph));
  CHECK_OK(cudaGraphInstantiate(&executable, graph, 0));
  CHECK_OK(cudaGraphLaunch(executable, apart));
  CHECK_OK(cudaStreamSynchronize(apart));
  CHECK(*picked == value * value * kSide);
  CHECK_OK(cudaGraphExecDestroy(executable));
  CHECK_OK(cudaGraphDestroy(graph));

  square(blas, matrix, result);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_OK(cudaStreamQuery(apart));
  CHECK(cublasDestroy(blas) == CUBLAS_STATUS_SUCCESS);
  for (cudaStream_t stream : {blocking, apart}) CHECK_OK(cudaStreamDestroy(stream));
  CHECK_OK(cudaFreeHost(picked));
}

}  // namespace

int main() {
  useBlas();
  std::thread(useBlas).join();
  return verdict();
}
