// Whole kernels against a CPU reference.
#include <numeric>

#include "dialect/fixture.h"
#include "dialect/math/formats.h"

namespace pka::test {

TEST_CASE_FIXTURE(Dialect, "saxpy") {
  auto x = wholeNumbers<float>(1000);
  auto y = wholeNumbers<float>(1024);
  auto expected = y;
  for (size_t i = 0; i < x.size(); ++i) expected[i] += 2.5F * x[i];
  run("saxpy", blocks(8, 128), {pkaArgI32(1000), pkaArgF32(2.5F), array(x), array(y)});
  checkEqual(y, expected);
}

TEST_CASE_FIXTURE(Dialect, "a tiled matrix product") {
  constexpr size_t m = 37, n = 50, k = 45;
  auto a = wholeNumbers<float>(m * k);
  auto b = wholeNumbers<float>(k * n);
  std::vector<float> c(m * n), expected(m * n);
  for (size_t i = 0; i < m * n; ++i) {
    for (size_t j = 0; j < k; ++j) expected[i] += a[i / n * k + j] * b[j * n + i % n];
  }
  run("matmul<16>", {{4, 3, 1}, {16, 16, 1}}, {array(a), array(b), array(c), pkaArgI32(m), pkaArgI32(n), pkaArgI32(k)});
  checkEqual(c, expected);

  pkaKernel_t kernel = getKernel(module(), "matmul");
  CHECK_EQ(attributeOf(kernel, PKA_KERNEL_MAX_THREADS_PER_BLOCK), 256);
  CHECK_GE(attributeOf(kernel, PKA_KERNEL_STATIC_SHARED_BYTES), 2048);
  CHECK_LT(attributeOf(kernel, PKA_KERNEL_STATIC_SHARED_BYTES), 2200);
}

TEST_CASE_FIXTURE(Dialect, "a shuffle reduction") {
  auto values = wholeNumbers<double>(100003);
  std::vector<double> total(1);
  run("shuffleSum", blocks(7, 256), {array(values), pkaArgU64(values.size()), array(total)});
  CHECK_EQ(total[0], std::accumulate(values.begin(), values.end(), 0.0));
  CHECK_EQ(attributeOf(getKernel(module(), "shuffleSum"), PKA_KERNEL_SUB_GROUP_SIZE), 32);
}

TEST_CASE_FIXTURE(Dialect, "an atomic histogram") {
  auto bytes = wholeNumbers<uint8_t>(50001, 256);
  std::vector<unsigned> bins(256), expected(256);
  for (const uint8_t byte : bytes) ++expected[byte];
  run("histogram", blocks(12, 96), {array(bytes), pkaArgI32(50001), array(bins)});
  checkEqual(bins, expected);
}

TEST_CASE_FIXTURE(Dialect, "a 3D stencil") {
  constexpr size_t nx = 19, ny = 11, nz = 7;
  const std::array<int, 3> size{nx, ny, nz};
  auto in = wholeNumbers<double>(nx * ny * nz);
  std::vector<double> out(in.size()), expected(in.size());
  for (size_t i = 0; i < in.size(); ++i) {
    if (i % nx % (nx - 1) == 0 || i / nx % ny % (ny - 1) == 0 || i / (nx * ny) % (nz - 1) == 0) continue;
    for (const size_t step : {size_t{1}, nx, nx * ny}) expected[i] += in[i - step] + in[i + step] - 2 * in[i];
  }
  run("stencil", {{3, 3, 4}, {8, 4, 2}}, {array(in), array(out), pkaArgBytes(&size, sizeof size)});
  checkEqual(out, expected);
}

TEST_CASE_FIXTURE(Dialect, "axpy in half precision") {
  const uint16_t a = kHalf.encode(0.3);
  auto x = wholeNumbers<uint16_t>(1000, kHalf.infinity());
  auto y = wholeNumbers<uint16_t>(1000, kHalf.infinity());
  auto expected = y;
  for (size_t i = 0; i < x.size(); ++i)
    expected[i] = kHalf.encode(kHalf.decode(a) * kHalf.decode(x[i]) + kHalf.decode(y[i]));
  run("halfAxpy", blocks(8, 64), {pkaArgI32(500), pkaArgF16(a), array(x), array(y)});
  checkEqual(y, expected);
}

TEST_CASE_FIXTURE(Dialect, "a scan in dynamic shared memory") {
  constexpr int kBlock = 200;
  auto values = wholeNumbers<int>(size_t{5} * kBlock);
  std::vector<int> sums(values.size()), expected(values.size());
  for (size_t i = 0; i < values.size(); ++i) expected[i] = values[i] + (i % kBlock == 0 ? 0 : expected[i - 1]);
  run("scan", blocks(5, kBlock, sizeof(int) * 2 * kBlock), {array(values), array(sums)});
  checkEqual(sums, expected);
}

TEST_CASE_FIXTURE(Dialect, "the potential of many bodies") {
  constexpr size_t n = 100;
  auto bodies = wholeNumbers<float>(4 * n);
  std::vector<float> out(n);
  run("potential", blocks(2, 64), {array(bodies), pkaArgI32(n), array(out)});
  for (size_t i = 0; i < n; ++i) {
    double sum = 0;
    for (size_t j = 0; j < n; ++j) {
      const auto squared = [&](size_t axis) { return std::pow(bodies[4 * i + axis] - bodies[4 * j + axis], 2); };
      sum += bodies[4 * j + 3] / std::sqrt(squared(0) + squared(1) + squared(2) + 1);
    }
    REQUIRE_EQ(out[i], doctest::Approx(sum).epsilon(1e-5));
  }
}

TEST_CASE_FIXTURE(Dialect, "the last block sees what the others wrote before their fences") {
  for (int round = 0; round < 2; ++round) {
    std::vector<unsigned> partial(300), total(1);
    run("lastBlockSums", blocks(300, 32), {array(partial), array(total)});
    CHECK_EQ(total[0], 300 * 301 / 2);
  }
}

}  // namespace pka::test
