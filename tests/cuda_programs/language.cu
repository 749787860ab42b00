// What a source's host code may do with the language, and what it shares with its device code.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <cmath>
#include <complex>
#include <random>
#include <stdexcept>
#include <string>

#include "check.h"

template <typename Function>
__global__ void each(Function function) {
  function(static_cast<int>(threadIdx.x));
}

namespace {

__global__ void store(int* out, int value) { *out = value; }

int stored(int value) {
  const OnDevice<int> out;
  store<<<1, 1>>>(out, value);
  return out.read()[0];
}

const int storedBeforeMain = stored(11);

struct LaunchesAtExit {
  ~LaunchesAtExit() {
    if (stored(12) != 12) std::_Exit(EXIT_FAILURE);
  }
};

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
  return 2;
#else
  return 1;
#endif
}

}  // namespace

template <typename T>
struct Scaler {
  T factor;
  void scale(T* values) const {
    each<<<1, 2>>>([=, *this] __device__(int i) { values[i] = factor * T(i + 1); });
  }
};

// Both sides must number the lambdas alike, though the first is the host's alone.
void lambdas() {
  const OnDevice<int> out(2);
  int* const values = out;
  const auto onHost = [] { return 3; };
  const int amount = onHost();
  const auto onBoth = [amount] __host__ __device__(int i) { return amount * i + side(); };
  each<<<1, 2>>>([=] __device__(int i) { values[i] = onBoth(i); });
  each<<<1, 2>>>([=] __device__(int i) { values[i] *= 10; });
  CHECK(out.read() == std::vector{20, 50});
  CHECK(onBoth(1) == 4);

  Scaler<int>{7}.scale(values);
  CHECK(out.read() == std::vector{7, 14});
  const OnDevice<float> reals(2);
  Scaler<float>{0.5F}.scale(reals);
  CHECK(reals.read() == std::vector{0.5F, 1.0F});
}

// The host's side must know these too, though they exist only from some architecture on.
__global__ void useNewerIntrinsics(unsigned* out, unsigned short* halves) {
  *out = __dp4a(0x0102U, 0x0304U, __match_any_sync(1, 5)) + atomicCAS(halves, 0, 1);
}

void newerIntrinsics() {
  const OnDevice<unsigned> out;
  const OnDevice<unsigned short> halves(2);
  useNewerIntrinsics<<<1, 1>>>(out, halves);
  CHECK(out.read()[0] == 12 && halves.read()[0] == 1);
}

void cudasMathOnTheHost() {
  CHECK(min(2, 3) == 2 && max(2.5F, 1.0F) == 2.5F && min(-1, 1U) == 1U);
  CHECK(rsqrtf(4) == 0.5F && sinpi(0.5) == 1);
  CHECK(__half2float(__float2half(2049)) == 2048);
  CHECK(__bfloat162float(__float2bfloat16(257)) == 256);
  CHECK(make_float3(1, 2, 3).z == 3 && alignof(float4) == 16);
}

void squaresWrapAsOnTheDevice() {
  std::vector<int> squares(70000);
  for (unsigned i = 0; i < squares.size(); ++i) squares[i] = static_cast<int>(i * i);
  int wrong = 0;
  for (int i = 0; i < static_cast<int>(squares.size()); ++i) wrong += squares[i] != i * i;
  CHECK(wrong == 0);
}

void theProcessorsIntrinsicsOnTheHost() {
#ifdef __x86_64__
  _mm_pause();
  CHECK(_mm_cvtsi128_si32(_mm_add_epi32(_mm_set1_epi32(2), _mm_set1_epi32(3))) == 5);
#endif
}

void logarithmsAreTheCLibrarys() {
  long double (*volatile ofTheLibrary)(long double) = logl;
  for (const long double x : {2.0L, 3.0L, 0x1p32L, 0x1p64L, 2147483646.0L}) CHECK(std::log(x) == ofTheLibrary(x));
  std::mt19937 engine;
  CHECK(std::generate_canonical<float, 24>(engine) == 3499211612.0F / 0x1p32F);
}

void theStandardLibraryOnTheHost() {
  CHECK(std::abs(std::complex<double>(3, 4)) == 5);
  CHECK(std::fabs(1 + 0x1p-60L) != 1);
  std::string caught;
  try {
    throw std::runtime_error("thrown");
  } catch (const std::exception& error) {
    caught = error.what();
  }
  CHECK(caught == "thrown");
}

int main() {
  static const LaunchesAtExit atExit;
  CHECK(storedBeforeMain == 11);
  lambdas();
  newerIntrinsics();
  cudasMathOnTheHost();
  theProcessorsIntrinsicsOnTheHost();
  logarithmsAreTheCLibrarys();
  squaresWrapAsOnTheDevice();
  theStandardLibraryOnTheHost();
  return verdict();
}
