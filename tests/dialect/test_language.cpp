#include "dialect/fixture.h"
#include "dialect/kernels/shared_with_tests.h"

namespace pka::test {

TEST_CASE_FIXTURE(Dialect, "indices in three dimensions") {
  std::vector<unsigned> expected;
  for (unsigned block = 0; block < 3 * 2 * 4; ++block) {
    for (unsigned thread = 0; thread < 5 * 3 * 2; ++thread) {
      expected.insert(expected.end(),
                      {thread % 5, thread / 5 % 3, thread / 15, block % 3, block / 3 % 2, block / 6, 5, 3, 2, 3, 2, 4});
    }
  }
  std::vector<unsigned> out(expected.size());
  run("indices", {{3, 2, 4}, {5, 3, 2}}, {array(out)});
  checkEqual(out, expected);
}

TEST_CASE_FIXTURE(Dialect, "small scalars, and structs by value") {
  const Buffer table = upload(std::vector{1000, 2000, 3000}, queue);
  const Record record{-3, 0.25, reinterpret_cast<const int*>(pointerOf(table)), {1, 2, 3}};
  const Pixel pixel{200, 0, 50};
  std::vector<double> out(9);
  run("parameters", blocks(1, 3),
      {pkaArgU8(1), pkaArgI8(-7), pkaArgI16(-1), pkaArgBytes(&record, sizeof record), pkaArgBytes(&pixel, sizeof pixel),
       pkaArgU64(5ULL << 40), array(out)});
  checkEqual(out, {7, 1103.25, 255, 7, 2103.25, 255, 7, 3103.25, 255});
  CHECK_EQ(textOf(getKernel(module(), "parameters"), PKA_KERNEL_SIGNATURE),
           "parameters(i8, i8, i16, bytes[32], bytes[3], i64, ptr)");
  if (std::getenv("DIALECT_BUNDLE") != nullptr) return;  // nvcc records no names
  CHECK_EQ(std::string(paramOf(getKernel(module(), "parameters"), 3).name), "record");
}

TEST_CASE_FIXTURE(Dialect, "variables start as declared, and are the same for the host and every kernel") {
  SKIP_UNLESS(attribute(PKA_DEVICE_SUPPORT_VARIABLES) != PKA_SUPPORT_NONE, "no variables");
  Buffer weights, tally;
  REQUIRE_OK(pkaModuleGetVariable(weights.out(), module(), "weights"));
  REQUIRE_OK(pkaModuleGetVariable(tally.out(), module(), "state::tally"));
  checkEqual(download<float>(weights, queue), {1, 2, 3, 4});
  REQUIRE_EQ(sizeOf(tally), 32);

  run("addWeights", blocks(1, 1), {});
  const float changed = 40;
  REQUIRE_OK(pkaBufferWrite(weights, 12, &changed, sizeof changed, queue));
  run("addWeights", blocks(1, 1), {});
  std::vector<double> seen(1);
  run("readTally", blocks(1, 1), {array(seen)});
  CHECK_EQ(seen[0], 0.5 + 5 + 41);
  CHECK_EQ(download<double>(tally, queue)[1], seen[0]);
}

TEST_CASE_FIXTURE(Dialect, "a variadic template with a functor and a generic lambda") {
  std::vector values{1, 2, 20000};
  const char empty = 0;
  run("apply", blocks(1, 3), {array(values), pkaArgBytes(&empty, 1), pkaArgI32(100), pkaArgI8(10)});
  checkEqual(values, {112, 114, 40110 - 32767});
}

TEST_CASE_FIXTURE(Dialect, "all extern shared arrays are one") {
  std::vector<unsigned> out(120), expected(120);
  for (unsigned i = 0; i < 120; ++i) expected[i] = 2000 * (i / 40) + 1 + (39 - i % 40) + 7;
  run("sharedLayout", blocks(3, 40, 160), {array(out)});
  checkEqual(out, expected);
}

TEST_CASE_FIXTURE(Dialect, "code that optimisers reshape") {
  auto values = wholeNumbers<uint32_t>(64, ~0U);
  std::vector<Pixel> pixels{{1, 2, 3}, {250, 251, 252}, {7, 80, 9}};
  std::vector<uint32_t> out(values.size() * kIdioms), expected(out.size());
  for (size_t i = 0; i < values.size(); ++i) computeIdioms(values[i], pixels.data(), &expected[i * kIdioms]);
  run("idioms", blocks(1, 64), {array(values), array(pixels), array(out)});
  checkEqual(out, expected);
}

}  // namespace pka::test
