// Shapes, shared memory, and the optional fields of a launch.
#include <algorithm>
#include <cstddef>
#include <numeric>

#include "support/stand_in.h"
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr pkaResult_t kBadShape = PKA_ERROR_INVALID_LAUNCH_CONFIG;

// Three blocks reverse `words` each.
void checkReversal(pkaKernel_t kernel, uint32_t words, pkaQueue_t queue) {
  CAPTURE(words);
  std::vector<uint32_t> expected(size_t{words} * 3);
  std::iota(expected.begin(), expected.end(), 0);
  const Buffer data = upload(expected, queue);
  pkaLaunchConfig_t config = pkaLaunchConfig1D(3, 64);
  config.sharedBytes = words * sizeof(uint32_t);
  REQUIRE_OK(launch(kernel, config, {pkaArgBuffer(data), pkaArgU32(words)}, queue));
  for (auto run = expected.begin(); run != expected.end(); run += words) std::reverse(run, run + words);
  CHECK(download<uint32_t>(data, queue) == expected);
}

bool supports(uint32_t key) { return attribute(key) != PKA_SUPPORT_NONE; }

}  // namespace

TEST_SUITE_BEGIN("launches");

TEST_CASE("saxpy gives the right answer") { checkSaxpy(basicKernel("saxpy")); }

TEST_CASE("every thread of a three-dimensional grid has its own indices") {
  const pkaLaunchConfig_t config{sizeof config, {5, 3, 2}, {4, 2, 3}};
  std::vector<uint32_t> expected;
  for (uint32_t block = 0; block < 30; ++block) {
    for (uint32_t thread = 0; thread < 24; ++thread) {
      expected.push_back(block / 15 << 20 | block / 5 % 3 << 16 | block % 5 << 12 | thread / 8 << 8 |
                         thread / 4 % 2 << 4 | thread % 4);
    }
  }
  const Queue queue = makeQueue();
  const Buffer out = makeBuffer(expected.size() * sizeof(uint32_t));
  REQUIRE_OK(launch(basicKernel("storeIndices"), config, {pkaArgBuffer(out)}, queue));
  CHECK(download<uint32_t>(out, queue) == expected);
}

TEST_CASE("a wide grid reaches its last thread, beyond 2^32 at full size") {
  const Queue queue = makeQueue();
  const Buffer out = makeBuffer(8);
  const uint32_t blocks = fullSize() ? (1U << 26U) + 3 : 70'000;
  const pkaResult_t result =
      launch(basicKernel("storeLastThread"), pkaLaunchConfig1D(blocks, 64), {pkaArgBuffer(out)}, queue);
  SKIP_UNLESS(result != kBadShape || !fullSize(), pkaGetLastErrorMessage());
  REQUIRE_OK(result);
  CHECK_EQ(download<uint64_t>(out, queue)[0], uint64_t{blocks} * 64 - 1);
}

TEST_CASE_FIXTURE(Digits, "an empty grid is checked, and does nothing") {
  for (int axis = 0; axis < 3; ++axis) {
    pkaLaunchConfig_t config = kOneThread;
    config.grid[axis] = 0;
    const Args args{pkaArgBuffer(number), pkaArgU32(1)};
    CHECK_OK(launch(kernel, config, args, queue));
    CHECK_OK(pkaLaunchSubmit(makeLaunch(kernel, config, args), queue));
    CHECK_OK(pkaGraphSubmit(capture(queue, [&] { CHECK_OK(launch(kernel, config, args, queue)); }), queue));
    CHECK_RESULT(launch(kernel, config, {pkaArgBuffer(number)}, queue), PKA_ERROR_ARGUMENT_MISMATCH);
  }
  CHECK_EQ(read(), 0);
}

TEST_CASE("a bad shape names the axis and the limit") {
  const Queue queue = makeQueue();
  const pkaKernel_t kernel = basicKernel("noArguments");
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const std::string name = std::string(1, "xyz"[axis]) + " ";
    pkaLaunchConfig_t config = kOneThread;
    config.block[axis] = 0;
    CHECK_RESULT(launch(kernel, config, {}, queue), kBadShape, "noArguments", "block", name);
    const int64_t maxBlock = attribute(PKA_DEVICE_MAX_BLOCK_X + axis),
                  maxGrid = attribute(PKA_DEVICE_MAX_GRID_X + axis);
    config.block[axis] = maxBlock + 1;
    CHECK_RESULT(launch(kernel, config, {}, queue), kBadShape, name, std::to_string(maxBlock + 1),
                 std::to_string(maxBlock));
    if (maxGrid >= UINT32_MAX) continue;
    config = kOneThread;
    config.grid[axis] = maxGrid + 1;
    CHECK_RESULT(launch(kernel, config, {}, queue), kBadShape, "grid", name, std::to_string(maxGrid));
  }
  const auto threads = static_cast<uint32_t>(attributeOf(kernel, PKA_KERNEL_MAX_THREADS_PER_BLOCK));
  CHECK_RESULT(launch(kernel, {sizeof(pkaLaunchConfig_t), {1, 1, 1}, {threads / 2, 3, 1}}, {}, queue), kBadShape,
               std::to_string(threads));
  CHECK_RESULT(launch(kernel, {sizeof(pkaLaunchConfig_t), {1, 1, 1}, {1U << 31U, 1U << 31U, 4}}, {}, queue), kBadShape);
  CHECK_OK(launch(kernel, pkaLaunchConfig1D(1, threads), {}, queue));
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE("static shared memory is shared by a block's threads") {
  const Queue queue = makeQueue();
  std::vector<uint32_t> words(64);
  std::iota(words.begin(), words.end(), 0);
  const Buffer data = upload(words, queue);
  REQUIRE_OK(launch(basicKernel("reverseStatic"), pkaLaunchConfig1D(1, 64), {pkaArgBuffer(data)}, queue));
  std::ranges::reverse(words);
  CHECK(download<uint32_t>(data, queue) == words);
}

TEST_CASE("dynamic shared memory up to the kernel's limit needs no other call") {
  const Queue queue = makeQueue();
  const pkaKernel_t kernel = basicKernel("reverseDynamic");
  CHECK_EQ(attributeOf(kernel, PKA_KERNEL_PARAM_COUNT), 2);
  const auto limit = static_cast<uint32_t>(attributeOf(kernel, PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES));
  for (const uint32_t bytes : {400U, std::min(limit, 50U * 1024), std::min(limit, 256U * 1024), 400U}) {
    checkReversal(kernel, bytes / sizeof(uint32_t), queue);
  }
  pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 64);
  const Args nothing{pkaArgPointer(nullptr), pkaArgU32(0)};
  CHECK_OK(launch(kernel, config, nothing, queue));
  for (const uint32_t tooMany : {limit + 1, UINT32_MAX}) {
    config.sharedBytes = tooMany;
    CHECK_RESULT(launch(kernel, config, nothing, queue), kBadShape, std::to_string(tooMany), std::to_string(limit));
  }
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE_FIXTURE(Digits, "a config may be older and shorter, or newer with a tail of zeros") {
  struct {
    pkaLaunchConfig_t config = kOneThread;
    uint64_t tail = 0;
  } newer;
  const auto appendWith = [&](uint32_t size, uint32_t digit) {
    newer.config.structSize = size;
    return launch(kernel, newer.config, {pkaArgBuffer(number), pkaArgU32(digit)}, queue);
  };
  newer.config.label = "a label";
  newer.config.sharedBytes = 16;  // which this kernel does not use
  CHECK_OK(appendWith(sizeof newer, 1));
  newer.tail = 1;
  CHECK_NE(appendWith(sizeof newer, 9), PKA_SUCCESS);
  newer.config.reserved = 1;
  CHECK_NE(appendWith(sizeof newer.config, 9), PKA_SUCCESS);
  newer.config.reserved = 0;
  newer.config.flags = 1U << 20U;
  CHECK_RESULT(appendWith(sizeof newer.config, 9), PKA_ERROR_INVALID_VALUE);
  CHECK_OK(appendWith(offsetof(pkaLaunchConfig_t, cluster), 2));
  CHECK_RESULT(appendWith(offsetof(pkaLaunchConfig_t, label), 9), PKA_ERROR_INVALID_VALUE, "structSize");
  CHECK_EQ(read(), 12);
}

TEST_CASE_FIXTURE(Digits, "a cooperative launch runs if all of its blocks fit at once") {
  pkaLaunchConfig_t config = kOneThread;
  config.flags = PKA_LAUNCH_COOPERATIVE;
  const bool supported = supports(PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH);
  const Args args{pkaArgBuffer(number), pkaArgU32(1)};
  CHECK_RESULT(launch(kernel, config, args, queue), supported ? PKA_SUCCESS : PKA_ERROR_NOT_SUPPORTED);
  config.grid[0] = 1U << 24U;
  CHECK_RESULT(launch(kernel, config, args, queue), supported ? kBadShape : PKA_ERROR_NOT_SUPPORTED);
  CHECK_EQ(read(), supported ? 1 : 0);
}

TEST_CASE("a cluster must divide its grid") {
  const Queue queue = makeQueue();
  pkaLaunchConfig_t config{sizeof config, {4, 1, 1}, {1, 1, 1}, 0, nullptr, {2, 1, 1}};
  const bool supported = supports(PKA_DEVICE_SUPPORT_CLUSTERS);
  CHECK_RESULT(launch(basicKernel("noArguments"), config, {}, queue),
               supported ? PKA_SUCCESS : PKA_ERROR_NOT_SUPPORTED);
  config.grid[0] = 5;
  CHECK_RESULT(launch(basicKernel("noArguments"), config, {}, queue), supported ? kBadShape : PKA_ERROR_NOT_SUPPORTED);
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE("a cooperative grid synchronises") {
  SKIP_UNLESS(supports(PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH), "the device has no cooperative launch");
  const Module module = loadModule("kernels/grids.pka");
  const Queue queue = makeQueue();
  // The stand-in for Level Zero runs kernels on PoCL, which need not run two blocks at once.
  const bool runsOneBlock = standIn() != nullptr && takes(PKA_FORMAT_SPIRV);
  const auto blocks = runsOneBlock ? 1 : static_cast<uint32_t>(attribute(PKA_DEVICE_COMPUTE_UNITS));
  std::vector<uint32_t> expected(blocks, UINT32_MAX);  // no block's number
  const Buffer slots = upload(expected, queue), out = upload(expected, queue);
  pkaLaunchConfig_t config = pkaLaunchConfig1D(blocks, 1);
  config.flags = PKA_LAUNCH_COOPERATIVE;
  REQUIRE_OK(launch(getKernel(module, "passAround"), config, {pkaArgBuffer(slots), pkaArgBuffer(out)}, queue));
  for (uint32_t block = 0; block < blocks; ++block) expected[block] = (block + 1) % blocks;
  CHECK(download<uint32_t>(out, queue) == expected);
}

TEST_CASE("a cluster knows its size") {
  SKIP_UNLESS(fullSize() && takes(PKA_FORMAT_CUBIN, "sm_90") && wasBuilt("grids.cubin") &&
                  supports(PKA_DEVICE_SUPPORT_CLUSTERS),
              "it needs PKA_TEST_FULL_SIZE, nvcc and a real sm_90 GPU");
  const Module module = loadModule("kernels/grids.cubin");
  CHECK_EQ(storedBy(getKernel(module, "storeClusterSize"),
                    {sizeof(pkaLaunchConfig_t), {4, 2, 1}, {1, 1, 1}, 0, nullptr, {2, 2, 1}}),
           4);
}
