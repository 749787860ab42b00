// cg.f90 on plain CUDA, for comparison: the same kernels, launches and reads.
//
// usage: conjugate_gradient_cuda [SIDE]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "cg.cu"

namespace {

constexpr int kThreads = 256, kMostIterations = 5000, kSolves = 5;
cudaStream_t stream;

void require(bool right, const char* problem) {
  if (right) return;
  std::fprintf(stderr, "%s\n", problem);
  std::exit(1);
}

void check(cudaError_t result) { require(result == cudaSuccess, cudaGetErrorString(result)); }

double* vector(int length) {
  double* made = nullptr;
  check(cudaMalloc(&made, length * sizeof *made));
  check(cudaMemsetAsync(made, 0, length * sizeof *made, stream));
  return made;
}

void copy(double* to, const double* from, int length, cudaMemcpyKind kind) {
  check(cudaMemcpyAsync(to, from, length * sizeof *to, kind, stream));
  check(cudaStreamSynchronize(stream));
}

}  // namespace

int main(int argc, char** argv) {
  const int side = argc > 1 ? std::atoi(argv[1]) : 64;
  require(side >= 1 && side <= 16384, "SIDE must be a whole number from 1 to 16384");
  const int n = side * side, each = (n + kThreads - 1) / kThreads, summing = std::min(each, 1024);
  std::vector<double> exact(n), values(n);
  for (int i = 0; i < n; ++i) exact[i] = 1 + i % 17 / 17.0, values[i] = 4 + i % 5 / 1000.0;

  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  double *diagonal = vector(n), *x = vector(n), *r = vector(n), *z = vector(n), *p = vector(n), *q = vector(n);
  double *rz = vector(1), *nextRz = vector(1), *pq = vector(1);
  copy(diagonal, values.data(), n, cudaMemcpyHostToDevice);

  double fastest = INFINITY;
  int iterations = 0;
  for (int solve = 0; solve < kSolves; ++solve) {
    copy(x, exact.data(), n, cudaMemcpyHostToDevice);
    multiply<<<each, kThreads, 0, stream>>>(side, diagonal, x, r);
    check(cudaMemsetAsync(x, 0, n * sizeof *x, stream));
    precondition<<<each, kThreads, 0, stream>>>(n, diagonal, r, p);
    addDot<<<summing, kThreads, 0, stream>>>(n, r, p, nextRz);
    nextScalars<<<1, 1, 0, stream>>>(nextRz, rz, pq);

    double first = 0, latest = 0;
    copy(&first, rz, 1, cudaMemcpyDeviceToHost);
    const auto before = std::chrono::steady_clock::now();
    for (iterations = 1; iterations <= kMostIterations; ++iterations) {
      multiply<<<each, kThreads, 0, stream>>>(side, diagonal, p, q);
      addDot<<<summing, kThreads, 0, stream>>>(n, p, q, pq);
      addMultiple<<<each, kThreads, 0, stream>>>(n, 1, rz, pq, p, x);
      addMultiple<<<each, kThreads, 0, stream>>>(n, -1, rz, pq, q, r);
      precondition<<<each, kThreads, 0, stream>>>(n, diagonal, r, z);
      addDot<<<summing, kThreads, 0, stream>>>(n, r, z, nextRz);
      nextDirection<<<each, kThreads, 0, stream>>>(n, nextRz, rz, z, p);
      nextScalars<<<1, 1, 0, stream>>>(nextRz, rz, pq);
      copy(&latest, rz, 1, cudaMemcpyDeviceToHost);
      if (latest <= 1e-22 * first) break;
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - before;
    fastest = std::min(fastest, seconds.count() / iterations);
  }

  copy(values.data(), x, n, cudaMemcpyDeviceToHost);
  double error = 0;
  for (int i = 0; i < n; ++i)
    error = std::isnan(values[i]) ? INFINITY : std::max(error, std::abs(values[i] - exact[i]));
  std::printf("%d iterations, error %.1E, %.2f us a step\n", iterations, error, 1e6 * fastest);
  require(error < 1e-6, "the solution is wrong");
}
