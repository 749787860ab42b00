// Changing a graph's grids, and replacing its work by that of another capture.
#include "support/graphs.h"

using namespace pka::test;

namespace {

pkaResult_t setConfig(pkaGraph_t graph, uint32_t launchIndex, const pkaLaunchConfig_t& config) {
  return pkaGraphSetConfig(graph, launchIndex, &config);
}

}  // namespace

TEST_SUITE_BEGIN("graph updates");

TEST_CASE_FIXTURE(Digits, "a replaced grid or block holds for later submits only, and may be empty") {
  const Buffer ones = upload(std::vector<float>(8, 1), queue), sums = upload(std::vector<float>(8), queue);
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(launch(basicKernel("saxpy"), kOneThread,
                      {pkaArgI32(8), pkaArgF32(1), pkaArgBuffer(ones), pkaArgBuffer(sums)}, queue));
    for (int step = 0; step < 8; ++step) append(0);  // enough for a native graph on every driver
  });
  SUBCASE("at once") {}
  SUBCASE("behind a host function") { stall(queue); }
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  for (const auto& [blocks, threads] : {std::pair(3U, 1U), {2, 3}, {0, 8}, {1, 7}}) {
    REQUIRE_OK(setConfig(graph, 0, pkaLaunchConfig1D(blocks, threads)));
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
  }
  CHECK_RESULT(setConfig(graph, 0, pkaLaunchConfig1D(1, 0)), PKA_ERROR_INVALID_LAUNCH_CONFIG, "saxpy");
  CHECK_RESULT(setConfig(graph, 9, kOneThread), PKA_ERROR_OUT_OF_RANGE, "9");
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK(download<float>(sums, queue) == std::vector<float>{5, 4, 4, 3, 3, 3, 2, 0});
}

TEST_CASE_FIXTURE(Digits, "a captured launch can be given all the shared memory there is") {
  pkaKernel_t reverse = basicKernel("reverseDynamic");
  pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 64);
  const auto most =
      static_cast<uint32_t>(std::min<int64_t>(attributeOf(reverse, PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES), 65536));
  std::vector<uint32_t> words(most / 4);
  words.front() = 7;
  const Buffer data = upload(words, queue);
  config.sharedBytes = 4;
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(launch(reverse, config, {pkaArgBuffer(data), pkaArgU32(1)}, queue));
    append(1);
  });
  config.sharedBytes = most;
  const pkaArg_t count = pkaArgU32(most / 4);
  REQUIRE_OK(setConfig(graph, 0, config));
  REQUIRE_OK(pkaGraphSetArg(graph, 0, 1, &count));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(download<uint32_t>(data, queue).back(), 7);
}

TEST_CASE_FIXTURE(Digits, "a captured launch stays cooperative, and takes a new cluster") {
  SKIP_UNLESS(fullSize() && takes(PKA_FORMAT_CUBIN, "sm_90") && wasBuilt("grids.cubin"),
              "it needs PKA_TEST_FULL_SIZE, nvcc and a real sm_90 GPU");
  const Module module = loadModule("kernels/grids.cubin");
  const Buffer slots = upload<uint32_t>({9, 9, 9}, queue), out = upload<uint32_t>({9, 9, 9}, queue);
  pkaLaunchConfig_t together = pkaLaunchConfig1D(2, 1),
                    clustered = {sizeof clustered, {4, 2, 1}, {1, 1, 1}, 0, nullptr, {2, 2, 1}};
  together.flags = PKA_LAUNCH_COOPERATIVE;
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(launch(getKernel(module, "passAround"), together, {pkaArgBuffer(slots), pkaArgBuffer(out)}, queue));
    REQUIRE_OK(launch(getKernel(module, "storeClusterSize"), clustered, {pkaArgBuffer(number)}, queue));
  });
  together.grid[0] = 3;
  clustered.grid[0] = 8;
  REQUIRE_OK(setConfig(graph, 0, together));
  for (const uint32_t width : {2, 4}) {
    clustered.cluster[0] = width;
    REQUIRE_OK(setConfig(graph, 1, clustered));
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
    CHECK_EQ(read(), 2 * width);
    CHECK(download<uint32_t>(out, queue) == std::vector<uint32_t>{1, 2, 0});
  }
}

TEST_CASE_FIXTURE(Digits, "a captured copy or fill may be longer than any pitch") {
  const size_t bytes = fullSize() ? size_t{5} << 30U : size_t{3} << 20U;
  const Buffer from = makeBuffer(bytes), to = makeBuffer(bytes);
  const uint32_t pattern = 0x01020304;
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(pkaBufferFill(from, 0, bytes, &pattern, 4, queue));
    REQUIRE_OK(pkaBufferCopy(to, 0, from, 0, bytes, queue));
    REQUIRE_OK(pkaBufferCopy(number, 0, to, bytes - 4, 4, queue));
  });
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), pattern);
}

TEST_CASE_FIXTURE(Digits, "an update takes a snapshot of the source's kernels, arguments and transfers") {
  const Module tiny = loadModule("kernels/tiny.pka");
  const Buffer result = upload<uint32_t>({0, 0, 0}, queue);
  const auto step = [&](uint32_t first, pkaKernel_t second, size_t slot) {
    return capture(queue, [&] {
      REQUIRE_OK(pkaBufferFill(number, 0, 4, &first, 4, queue));
      REQUIRE_OK(launch(second, kOneThread, {pkaArgBuffer(number), pkaArgU32(first + 1)}, queue));
      REQUIRE_OK(pkaBufferCopy(result, 4 * slot, number, 0, 4, queue));
    });
  };
  const Graph graph = step(1, kernel, 0);
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  REQUIRE_OK(pkaGraphUpdate(graph, step(3, kernel, 1), PKA_UPDATE_SAME_SHAPE));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  const Graph source = step(5, getKernel(tiny, "addTo"), 2);
  REQUIRE_OK(pkaGraphUpdate(graph, source, PKA_UPDATE_SAME_SHAPE));
  REQUIRE_OK(setConfig(source, 0, pkaLaunchConfig1D(0, 1)));
  REQUIRE_OK(pkaGraphUpdate(graph, graph, PKA_UPDATE_SAME_SHAPE));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK(download<uint32_t>(result, queue) == std::vector<uint32_t>{12, 34, 11});
}

TEST_CASE_FIXTURE(Digits, "an update changes the shape, unless it is told not to") {
  const Digits side;
  const Graph graph = capture(queue, [&] { append(1), append(2); });
  const Graph longer = capture(queue, [&] { append(3), append(4), append(5); });
  const Graph otherKind = capture(queue, [&] { append(3), stall(queue); });
  const Graph forked = captureBranches(queue, [&] {
    follow(side.queue, queue);
    append(6), side.append(7);
    follow(queue, side.queue);
  });
  for (const Graph* source : {&longer, &otherKind, &forked}) {
    CHECK_RESULT(pkaGraphUpdate(graph, *source, PKA_UPDATE_SAME_SHAPE), PKA_ERROR_INVALID_VALUE, "differs");
  }
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  for (const Graph* source : {&longer, &forked}) {
    REQUIRE_OK(pkaGraphUpdate(graph, *source, 0));
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
    CHECK_EQ(drawing(graph), drawing(*source));
  }
  CHECK_EQ(read(), 123456);
  CHECK_EQ(side.read(queue), 7);
}
