// What a kernel tells about itself, and the shapes that follow from it.
#include <algorithm>
#include <bit>
#include <cstddef>

#include "kernels/parameters.h"
#include "support/work.h"

using namespace pka::test;

namespace {

uint32_t vectorWidth(pkaKernel_t kernel, uint32_t requested) {
  uint32_t width = 0;
  REQUIRE_OK(pkaKernelGetVectorWidth(&width, kernel, requested));
  return width;
}

pkaLaunchConfig_t suggested(pkaKernel_t kernel, uint64_t items, uint32_t sharedBytes = 0) {
  pkaLaunchConfig_t config{sizeof config};
  REQUIRE_OK(pkaKernelSuggestLaunch(&config, kernel, items, sharedBytes));
  return config;
}

}  // namespace

TEST_SUITE_BEGIN("kernel limits");

TEST_CASE("parameters are described by kind and size") {
  const pkaKernel_t saxpy = basicKernel("saxpy"), structs = basicKernel("storeStructs");
  CHECK_EQ(attributeOf(saxpy, PKA_KERNEL_PARAM_COUNT), 4);
  const uint32_t kinds[] = {PKA_PARAM_INT, PKA_PARAM_FLOAT, PKA_PARAM_POINTER, PKA_PARAM_POINTER};
  for (uint32_t index = 0; index < 4; ++index) {
    const pkaParamInfo_t param = paramOf(saxpy, index);
    CHECK_EQ(param.kind, kinds[index]);
    CHECK_EQ(param.size, index < 2 ? 4 : 8);
    CHECK_EQ(param.flags, index == 2 ? PKA_PARAM_CONST : 0);
    CHECK(param.name != nullptr);
  }
  CHECK_EQ(paramOf(structs, 2).size, sizeof(OverAligned));
  CHECK_EQ(paramOf(structs, 3).size, sizeof(Mixed));
  CHECK_EQ(paramOf(structs, 3).kind, PKA_PARAM_BYTES);
  pkaParamInfo_t beyond{sizeof beyond};
  CHECK_RESULT(pkaKernelGetParam(&beyond, saxpy, 4), PKA_ERROR_OUT_OF_RANGE, "4");
}

TEST_CASE("limits belong to the kernel, within the device's") {
  const pkaKernel_t bounded = basicKernel("reverseStatic"), plain = basicKernel("saxpy");
  CHECK_EQ(attributeOf(bounded, PKA_KERNEL_MAX_THREADS_PER_BLOCK), 64);
  CHECK_GT(attributeOf(plain, PKA_KERNEL_MAX_THREADS_PER_BLOCK), 64);
  CHECK_LE(attributeOf(plain, PKA_KERNEL_MAX_THREADS_PER_BLOCK), attribute(PKA_DEVICE_MAX_THREADS_PER_BLOCK));
  CHECK_RESULT(launch(bounded, pkaLaunchConfig1D(1, 65), {pkaArgPointer(nullptr)}, makeQueue()),
               PKA_ERROR_INVALID_LAUNCH_CONFIG, "reverseStatic", "65", "64");

  const int64_t staticBytes = attributeOf(bounded, PKA_KERNEL_STATIC_SHARED_BYTES);
  CHECK((staticBytes == 0 || staticBytes >= 256));  // 0 is "unknown"
  CHECK_LE(staticBytes + attributeOf(bounded, PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES),
           attribute(PKA_DEVICE_MAX_SHARED_BYTES));
  CHECK_EQ(attributeOf(plain, PKA_KERNEL_REQUIRED_BLOCK_X), 0);
  CHECK_LE(attributeOf(plain, PKA_KERNEL_REGISTERS), 512);
  CHECK_LE(attributeOf(plain, PKA_KERNEL_PRIVATE_BYTES), 1 << 20);
}

TEST_CASE("occupancy does not rise with larger blocks or more shared memory") {
  const pkaKernel_t kernel = basicKernel("reverseDynamic");
  const auto occupancy = [&](int64_t threads, int64_t sharedBytes) {
    uint32_t blocks = 0;
    REQUIRE_OK(pkaKernelGetOccupancy(&blocks, kernel, threads, sharedBytes));
    return blocks;
  };
  const int64_t threads = attributeOf(kernel, PKA_KERNEL_MAX_THREADS_PER_BLOCK);
  const int64_t bytes = attributeOf(kernel, PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES);
  CHECK_GE(occupancy(threads, bytes), 1);
  CHECK_GE(occupancy(64, 0), occupancy(threads, 0));
  CHECK_GE(occupancy(64, 0), occupancy(64, bytes));
}

TEST_CASE("a suggested shape is legal, and covers the items with no idle block") {
  for (const pkaKernel_t kernel : {basicKernel("storeLastThread"), basicKernel("reverseStatic")}) {
    for (const uint64_t items : {0ULL, 1ULL, 63ULL, 1025ULL, 1'000'003ULL, 3'000'000'000ULL}) {
      CAPTURE(items);
      const pkaLaunchConfig_t config = suggested(kernel, items, 128);
      const uint64_t threads = uint64_t{config.grid[0]} * config.block[0];
      CHECK_GE(threads, items);
      CHECK_LT(threads, items + config.block[0]);
      CHECK_EQ(config.grid[1] * config.grid[2] * config.block[1] * config.block[2], 1);
      CHECK_EQ(config.sharedBytes, 128);
      if (items > 1'000'000) CHECK_GE(config.block[0], 32);
      makeLaunch(kernel, config, {pkaArgPointer(nullptr)});
    }
    pkaLaunchConfig_t config{sizeof config};
    CHECK_NE(pkaKernelSuggestLaunch(&config, kernel, UINT64_MAX, 0), PKA_SUCCESS);
    CHECK_NE(pkaKernelSuggestLaunch(&config, kernel, 1, UINT32_MAX), PKA_SUCCESS);
  }
}

TEST_CASE("a suggestion writes no further than structSize") {
  pkaLaunchConfig_t config{offsetof(pkaLaunchConfig_t, cluster)};
  config.cluster[0] = 77;
  REQUIRE_OK(pkaKernelSuggestLaunch(&config, basicKernel("saxpy"), 100, 0));
  CHECK_EQ(config.structSize, offsetof(pkaLaunchConfig_t, cluster));
  CHECK_EQ(config.cluster[0], 77);
}

TEST_CASE("a vector width is the largest power of two within the request and the sub-group") {
  const pkaKernel_t kernel = basicKernel("noArguments");
  const auto subGroup = std::max<uint32_t>(attributeOf(kernel, PKA_KERNEL_SUB_GROUP_SIZE), 1);
  CHECK_EQ(vectorWidth(kernel, 0), std::bit_floor(subGroup));
  for (const uint32_t requested : {1U, 3U, 24U, 32U, UINT32_MAX}) {
    CHECK_EQ(vectorWidth(kernel, requested), std::bit_floor(std::min(requested, subGroup)));
  }
  pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 64);
  config.subGroupSize = 3;
  CHECK_RESULT(launch(kernel, config, {}, makeQueue()), PKA_ERROR_INVALID_LAUNCH_CONFIG, "3");
}

TEST_CASE("two kernels of one module have different sub-group sizes") {
  SKIP_UNLESS(takes(PKA_FORMAT_SPIRV), "only SPIR-V can require a sub-group size");
  SKIP_UNLESS_BUILT("opencl_features.spv");
  const Module module = loadModule("kernels/opencl_features.spv");
  for (const auto& [name, size] : {std::pair("narrow", 16U), std::pair("wide", 32U)}) {
    const pkaKernel_t kernel = getKernel(module, name);
    CHECK_EQ(attributeOf(kernel, PKA_KERNEL_SUB_GROUP_SIZE), size);
    CHECK_EQ(vectorWidth(kernel, 32), size);
    CHECK_EQ(suggested(kernel, 100'000).block[0] % size, 0);
    pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 64);
    config.subGroupSize = size;
    CHECK_EQ(storedBy(kernel, config), size);
    config.subGroupSize = size == 16 ? 32 : 16;
    CHECK_RESULT(launch(kernel, config, {pkaArgPointer(nullptr)}, makeQueue()), PKA_ERROR_INVALID_LAUNCH_CONFIG, "16",
                 "32");
  }
}

TEST_CASE("a required block is reported, suggested and enforced") {
  SKIP_UNLESS(takes(PKA_FORMAT_SPIRV), "the kernel is in SPIR-V");
  SKIP_UNLESS_BUILT("opencl_features.spv");
  const Module module = loadModule("kernels/opencl_features.spv");
  const pkaKernel_t kernel = getKernel(module, "fixedBlock");
  CHECK_EQ(attributeOf(kernel, PKA_KERNEL_REQUIRED_BLOCK_X), 4);
  CHECK_EQ(attributeOf(kernel, PKA_KERNEL_REQUIRED_BLOCK_Y), 2);
  CHECK_EQ(attributeOf(kernel, PKA_KERNEL_REQUIRED_BLOCK_Z), 1);
  CHECK_EQ(storedBy(kernel, suggested(kernel, 100)), 42);
  CHECK_RESULT(launch(kernel, pkaLaunchConfig1D(1, 8), {pkaArgPointer(nullptr)}, makeQueue()),
               PKA_ERROR_INVALID_LAUNCH_CONFIG, "8", "4");
}
