// Plain loops, as a programmer without a GPU would write them.
#include <algorithm>
#include <array>

#include "cpu/workloads.h"

namespace pka::benchmark {

void openMpTriad(const Operands& operands) {
  float* const out = operands.out;
  const float* const a = operands.a;
  const float* const b = operands.b;
#pragma omp parallel for simd
  for (int i = 0; i < operands.n; ++i) out[i] = a[i] + 3 * b[i];
}

void openMpStencil2d(const Operands& operands) {
  const long n = operands.n;
#pragma omp parallel for
  for (long y = 1; y < n - 1; ++y) {
    float* const out = operands.out + y * n;
    const float* const a = operands.a + y * n;
    for (long x = 1; x < n - 1; ++x) out[x] = 0.2F * (a[x] + a[x - 1] + a[x + 1] + a[x - n] + a[x + n]);
  }
}

void openMpStencil3d(const Operands& operands) {
  const long n = operands.n;
#pragma omp parallel for collapse(2)
  for (long z = 1; z < n - 1; ++z) {
    for (long y = 1; y < n - 1; ++y) {
      float* const out = operands.out + (z * n + y) * n;
      const float* const a = operands.a + (z * n + y) * n;
      for (long x = 1; x < n - 1; ++x) {
        out[x] = a[x] + 0.1F * (a[x - 1] + a[x + 1] + a[x - n] + a[x + n] + a[x - n * n] + a[x + n * n]);
      }
    }
  }
}

void openMpRecurrence(const Operands& operands, int blocks, int threads) {
#pragma omp parallel for if (blocks > 1)
  for (int block = 0; block < blocks; ++block) {
    for (int first = block * threads; first < (block + 1) * threads; first += 32) {
      std::array<float, 32> values{};
      std::copy_n(operands.a + first, values.size(), values.begin());
      for (int k = 0; k < operands.n; ++k) {
        for (float& x : values) x = x * 0.5F + 1;
      }
      std::ranges::copy(values, operands.out + first);
    }
  }
}

}  // namespace pka::benchmark
