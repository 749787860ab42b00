// Which of a graph's work goes into the driver's own graphs, and how often those are built.
#include <atomic>

#include "other_library.h"
#include "support/graphs.h"

using namespace pka::test;

namespace {

struct TwoChains : Digits {
  static bool countable() { return standIn() != nullptr && attribute(PKA_DEVICE_SUPPORT_GRAPHS) == PKA_SUPPORT_NATIVE; }

  // Each branch has nine launches. They append zeros, except for the last one of the first branch.
  [[nodiscard]] Graph make(uint32_t last, uint32_t flags = 0) const {
    const auto body = [&] {
      follow(side.queue, queue);
      for (int step = 1; step <= 9; ++step) append(step == 9 ? last : 0);
      for (int step = 1; step <= 9; ++step) side.append(0);
      follow(queue, side.queue);
    };
    return captureBranches(queue, body, flags);
  }
  uint32_t run(pkaGraph_t graph) const {
    REQUIRE_OK(pkaBufferFill(number, 0, 4, "", 1, queue));
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
    return read();
  }

  Digits side;
  CallCounter builds{byVendor("cuGraphInstantiateWithFlags", "hipGraphInstantiateWithFlags")};
  CallCounter launches{byVendor("cuLaunchKernel", "hipModuleLaunchKernel")};
};

}  // namespace

TEST_SUITE_BEGIN("native graphs");

TEST_CASE_FIXTURE(TwoChains, "CUDA gets one graph with branches, and HIP a graph for each branch") {
  SKIP_UNLESS(countable(), "it needs a driver that has graphs and counts its calls");
  const CallCounter captures(byVendor("cuStreamBeginCapture_v2", "hipStreamBeginCapture"));
  const Graph lazy = make(1, PKA_CAPTURE_LAZY);
  CHECK_EQ(builds(), 0);
  const Graph graph = make(1);
  CHECK_EQ(builds(), isCuda() ? 1 : 2);
  const CallCounter submits(byVendor("cuGraphLaunch", "hipGraphLaunch"));
  CHECK_EQ(run(graph) + run(lazy), 2);
  CHECK_EQ(builds(), isCuda() ? 2 : 4);
  CHECK_EQ(submits(), isCuda() ? 2 : 4);
  CHECK_EQ(launches(), 0);
  CHECK_EQ(captures(), 0);
}

TEST_CASE_FIXTURE(TwoChains, "CUDA hears once of each changed launch, and HIP gets such a launch outside its graph") {
  SKIP_UNLESS(countable(), "it needs a driver that has graphs and counts its calls");
  const Graph graph = make(0);
  const CallCounter changes(byVendor("cuGraphExecKernelNodeSetParams_v2", "hipGraphExecKernelNodeSetParams"));
  for (uint32_t digit = 1; digit <= 4; ++digit) {
    const pkaArg_t nine = pkaArgU32(9);
    REQUIRE_OK(pkaGraphSetArg(graph, 8, 1, &nine));
    REQUIRE_OK(pkaGraphUpdate(graph, make(digit, PKA_CAPTURE_LAZY), 0));
    CHECK_EQ(run(graph), digit);
  }
  CHECK_EQ(builds(), isCuda() ? 1 : 4);
  CHECK_EQ(launches(), isCuda() ? 0 : 4);
  CHECK_EQ(changes(), isCuda() ? 4 : 0);
}

TEST_CASE_FIXTURE(TwoChains, "a grid that keeps becoming empty builds nothing more, and later returns to the graph") {
  SKIP_UNLESS(countable(), "it needs a driver that has graphs and counts its calls");
  const Graph graph = make(7);
  const auto runWith = [&](uint32_t blocks) {
    const pkaLaunchConfig_t config = pkaLaunchConfig1D(blocks, 1);
    REQUIRE_OK(pkaGraphSetConfig(graph, 8, &config));
    CHECK_EQ(run(graph), 7 * blocks);
  };
  runWith(0);
  const std::uint64_t built = builds();
  for (const uint32_t blocks : {1, 0, 1, 0, 1}) runWith(blocks);
  CHECK_EQ(builds(), built);
  for (int submit = 0; submit < 256; ++submit) REQUIRE_OK(pkaGraphSubmit(graph, queue));
  const std::uint64_t launched = launches();
  CHECK_EQ(run(graph), 7);
  CHECK_EQ(launches(), launched);
}

TEST_CASE_FIXTURE(TwoChains, "the kernels of two branches run at the same time") {
  SKIP_UNLESS(standIn() == nullptr && !underComputeSanitizer(), "it needs a driver that runs two kernels at once");
  const Module module = loadModule("kernels/spin.pka");
  const Buffer pinned = upload(std::vector<uint32_t>(4), queue, PKA_BUFFER_PINNED);
  const Graph graph = captureBranches(queue, [&] {
    follow(side.queue, queue);
    const char* flags = pointerOf(pinned);
    for (const Digits* branch : {static_cast<Digits*>(this), &side}) {
      REQUIRE_OK(launch(getKernel(module, "spin"), kOneThread, {pkaArgPointer(flags), pkaArgBuffer(branch->number)},
                        branch->queue));
      flags += 8;
    }
    follow(queue, side.queue);
  });
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  const auto flag = [&](size_t index) { return std::atomic_ref(hostPointerOf<uint32_t>(pinned)[index]); };
  CHECK(eventually([&] { return flag(0) != 0 && flag(2) != 0; }));
  // A kernel's read of its flag also writes it, and the bus may not make that one step.
  CHECK(eventually([&] { return flag(1) = 1, flag(3) = 1, pkaQueueQuery(queue) == PKA_SUCCESS; }));
  CHECK_EQ(read() + side.read(queue), 84);
}

TEST_CASE_FIXTURE(TwoChains, "another library's capture takes a graph with branches, and survives changes to one") {
  const UsingDevice current;
  const ForeignStream stream;
  const Queue borrowed = importQueue(stream.native());
  stream.beginCapture();
  const Graph graph = make(1);
  const pkaArg_t two = pkaArgU32(2);
  REQUIRE_OK(pkaGraphSetArg(graph, 8, 1, &two));
  CHECK_EQ(run(graph), 2);
  REQUIRE_OK(pkaGraphSubmit(graph, borrowed));
  CHECK_EQ(read(), 2);
  stream.endCaptureAndRun(1);
  CHECK_EQ(read(), 2'000'000'002);
}
