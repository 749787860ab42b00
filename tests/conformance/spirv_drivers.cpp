// What CUDA programs count on, and OpenCL and Level Zero give only on request.
#include <cmath>

#include "support/bytes.h"
#include "support/standard_output.h"
#include "support/work.h"

using namespace pka::test;

TEST_SUITE_BEGIN("SPIR-V drivers");

TEST_CASE("a kernel's printf has appeared when any wait for it ends") {
  SKIP_UNLESS(takes(PKA_FORMAT_SPIRV), "the kernel is in SPIR-V");
  SKIP_UNLESS_BUILT("opencl_features.spv");
  const Module module = loadModule("kernels/opencl_features.spv");
  const pkaKernel_t kernel = getKernel(module, "greet");
  const Queue queue = makeQueue();
  const Event event = makeEvent();
  const Buffer buffer = makeBuffer(4);
  const auto recorded = [&]() -> pkaEvent_t {
    CHECK_OK(pkaEventRecord(event, queue));
    return event;
  };
  Calls calls;
  const std::vector<std::function<bool()>> waits{
      [&] { return pkaQueueSynchronize(queue) == PKA_SUCCESS; },
      [&] { return pkaDeviceSynchronize(device()) == PKA_SUCCESS; },
      [&] { return pkaEventSynchronize(recorded()) == PKA_SUCCESS; },
      [&] { return eventually([&] { return pkaQueueQuery(queue) == PKA_SUCCESS; }); },
      [&] { return eventually([marker = recorded()] { return pkaEventQuery(marker) == PKA_SUCCESS; }); },
      [&] { return download<uint32_t>(buffer, queue).size() == 1; },
      [&] {
        calls.enqueue(queue);
        return eventually([&] { return calls.count == 1; });
      }};
  for (size_t index = 0; index < waits.size(); ++index) {
    CAPTURE(index);
    const std::string printed = printedDuring([&] {
      for (const int number : {7, 7, 8}) CHECK_OK(launch(kernel, kOneThread, {pkaArgI32(number)}, queue));
      CHECK(waits[index]());
    });
    CHECK_EQ(printed, "hello 7\nhello 7\nhello 8\n");
  }
}

TEST_CASE("float division and sqrt are correctly rounded without a build option") {
  SKIP_UNLESS(takes(PKA_FORMAT_SPIRV), "the kernel is in SPIR-V");
  SKIP_UNLESS_BUILT("opencl_features.spv");
  constexpr uint32_t kBlocks = 64, kThreads = 64;
  Random random(754);
  std::vector<float> pairs(size_t{2} * kBlocks * kThreads);
  for (float& value : pairs) value = static_cast<float>(random.between(1, 1U << 24U)) / 1024;
  const Module module = loadModule("kernels/opencl_features.spv");
  const Queue queue = makeQueue();
  const Buffer buffer = upload(pairs, queue);
  REQUIRE_OK(
      launch(getKernel(module, "divideAndRoot"), pkaLaunchConfig1D(kBlocks, kThreads), {pkaArgBuffer(buffer)}, queue));
  const std::vector<float> results = download<float>(buffer, queue);
  size_t wrongQuotients = 0, wrongRoots = 0;
  for (size_t i = 0; i < pairs.size(); i += 2) {
    wrongQuotients += results[i] != pairs[i] / pairs[i + 1] ? 1 : 0;
    wrongRoots += results[i + 1] != std::sqrt(pairs[i]) ? 1 : 0;
  }
  CHECK_EQ(wrongQuotients, 0);
  CHECK_EQ(wrongRoots, 0);
}
