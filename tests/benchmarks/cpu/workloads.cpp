#include "cpu/workloads.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

namespace pka::benchmark {
namespace {

using In = const Operands&;

auto gives(double (*expected)(In, int)) {
  return [expected](In in, int i) {
    const double right = expected(in, i);
    return std::abs(in.out[i] - right) <= 1e-3 * std::abs(right) + 1e-5;
  };
}

double triad(In in, int i) { return in.a[i] + 3.0 * in.b[i]; }
double sumOf(const float* values, long first, long end) { return std::accumulate(values + first, values + end, 0.0); }
double quadruple(In in, int i) { return in.a[i] * sumOf(in.a, i / 4 * 4L, i / 4 * 4L + 4); }
double blockSum(In in, int i) { return sumOf(in.a, 256L * i, 256L * (i + 1)); }
double prefixSum(In in, int i) { return sumOf(in.a, i / 256 * 256L, i + 1); }
double transposed(In in, int i) { return in.a[i % in.n * in.n + i / in.n]; }
bool isInner(int coordinate, int n) { return coordinate % n > 0 && coordinate % n < n - 1; }
double around(In in, int i, int distance) { return in.a[i - distance] + in.a[i + distance]; }

double stencil2d(In in, int i) {
  return isInner(i, in.n) && isInner(i / in.n, in.n) ? 0.2 * (in.a[i] + around(in, i, 1) + around(in, i, in.n)) : 0;
}

double stencil3d(In in, int i) {
  if (!isInner(i, in.n) || !isInner(i / in.n, in.n) || !isInner(i / in.n / in.n, in.n)) return 0;
  return in.a[i] + 0.1 * (around(in, i, 1) + around(in, i, in.n) + around(in, i, in.n * in.n));
}

double product(In in, int i) {
  double sum = 0;
  for (int k = 0; k < in.n; ++k) sum += in.a[i / in.n * in.n + k] * in.b[k * in.n + i % in.n];
  return sum;
}

double rowProduct(In in, int i) { return std::inner_product(in.b, in.b + in.n, in.a + std::ptrdiff_t{i} * in.n, 0.0); }

double squaredPull(In in, int i) {
  std::array<double, 3> pull{};
  for (int j = 0; j < in.n; ++j) {
    const auto along = [&](int axis) { return double{in.a[4 * j + axis]} - in.a[4 * i + axis]; };
    const double square = along(0) * along(0) + along(1) * along(1) + along(2) * along(2) + 0.01;
    for (int axis = 0; axis < 3; ++axis) pull.at(axis) += along(axis) * in.a[4 * j + 3] / (square * std::sqrt(square));
  }
  return std::inner_product(pull.begin(), pull.end(), pull.begin(), 0.0);
}

double binCount(In in, int i) {
  const std::span values(in.a + std::ptrdiff_t{i / 256} * in.n, in.n);
  return static_cast<double>(std::ranges::count(values, i % 256, [](float x) { return static_cast<int>(x * 256); }));
}

double transcendental(In in, int i) {
  const double a = in.a[i];
  const double b = in.b[i];
  return std::exp(-a) * std::sin(10 * b) + std::log(1 + a) * std::cos(3 * b) + std::sqrt(b);
}

bool isHalfTriad(In in, int i) {
  return std::ranges::all_of(std::array{0, 16}, [&](int shift) {
    const auto half = [&](const float* pairs) {
      const auto bits = static_cast<int>(std::bit_cast<std::uint32_t>(pairs[i]) >> shift & 0xffff);
      return std::ldexp(1024 + bits % 1024, bits / 1024 - 25);
    };
    return std::abs(half(in.out) / (half(in.a) + 3 * half(in.b)) - 1) < 1e-3;
  });
}

// Near the set's edge the count depends on every rounding, so only points that leave it early are compared exactly.
bool isEscapeTime(In in, int i) {
  const int row = i / in.n;
  const double real = 3.0 * (i % in.n) / in.n - 2;
  const double imaginary = 3.0 * row / in.n - 1.5;
  int steps = 0;
  for (double x = 0, y = 0; steps < 20 && x * x + y * y < 4; ++steps) {
    x = x * x - std::pow(std::exchange(y, 2 * x * y + imaginary), 2) + real;
  }
  return std::abs(std::min(in.out[i], 20.0F) - static_cast<float>(steps)) <= 1 && in.out[i] <= 256;
}

}  // namespace

std::vector<Workload> workloads() {
  constexpr int kLong = kArrayLength;
  constexpr int kShort = kArrayLength / 4;
  const LaunchConfig overShort{kShort / 256, 256};
  return {
      {"Triad", "triad", {kLong / 256, 256}, kLong, kLong, gives(triad), openMpTriad},
      {"Triad in a grid-stride loop", "gridStride", {1024, 256}, kLong, kLong, gives(triad), openMpTriad},
      {"Scaling float4 values", "quadruples", overShort, kShort, kLong, gives(quadruple)},
      {"2D stencil", "stencil2d", {{256, 256}, {16, 16}}, 4096, kLong, gives(stencil2d), openMpStencil2d},
      {"3D stencil", "stencil3d", {{8, 64, 128}, {32, 4, 2}}, 256, kLong, gives(stencil3d), openMpStencil3d},
      {"Tree reduction", "treeReduction", overShort, kShort, kShort / 256, gives(blockSum)},
      {"Warp reduction", "warpReduction", overShort, kShort, kShort / 256, gives(blockSum)},
      {"Scan", "scan", overShort, kShort, kShort, gives(prefixSum)},
      {"Transpose", "transpose", {{64, 64}, {32, 8}}, 2048, kShort, gives(transposed)},
      {"Tiled matrix product", "tiledProduct", {{32, 32}, {16, 16}}, 512, 512 * 512, gives(product)},
      {"A warp for each row", "warpForEachRow", {1024, {32, 4}}, 1024, 4096, gives(rowProduct)},
      {"N-body", "nBody", {32, 256}, 8192, 8192, gives(squaredPull)},
      {"Histogram", "histogram", {256, 256}, kShort / 256, 256 * 256, gives(binCount)},
      {"Transcendental math", "transcendental", overShort, kShort, kShort, gives(transcendental)},
      {"Triad of half2", "halfPairs", overShort, kShort, kShort, isHalfTriad, nullptr, true},
      {"Mandelbrot", "mandelbrot", {{64, 64}, {16, 16}}, 1024, 1024 * 1024, isEscapeTime},
  };
}

}  // namespace pka::benchmark
