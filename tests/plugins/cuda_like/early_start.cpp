// In a CUDA graph, a kernel may start before the previous one has quite ended. It must still see all of its results.
#include "other_library.h"
#include "support/bytes.h"
#include "support/graphs.h"

using namespace pka::test;

namespace {

constexpr uint32_t kRelaysInGraph = 20;
constexpr uint32_t kRelayThreads = 32;

struct Relay {
  static bool hasEarlyStart() { return text(PKA_DEVICE_DRIVER_VERSION) != "12.0"; }

  void load(const char* file) {
    module = loadModule(file);
    relay = getKernel(module, "relay");
  }
  void step(uint32_t number, uint32_t flags = 0) const {
    pkaLaunchConfig_t config = shape;
    config.flags = flags;
    REQUIRE_OK(launch(relay, config, {pkaArgBuffer(words[1 - number % 2]), pkaArgBuffer(words[number % 2])}, queue));
  }
  void checkEdges(std::uint64_t expected) const {
    if (standIn() != nullptr) CHECK_EQ(earlyEdges(), hasEarlyStart() ? expected : 0);
  }
  void submitOften(pkaGraph_t graph) const {
    for (uint32_t i = 0; i < submits; ++i) REQUIRE_OK(pkaGraphSubmit(graph, queue));
  }
  void checkSteps(pkaGraph_t graph, uint32_t steps) const {
    submitOften(graph);
    CHECK(download<uint32_t>(words[0], queue) == std::vector(zeros.size(), submits * steps));
  }

  const uint32_t submits = standIn() != nullptr ? 2 : 2000;
  const uint32_t blocks = standIn() != nullptr ? 4 : 256;
  const pkaLaunchConfig_t shape = pkaLaunchConfig1D(blocks, kRelayThreads);
  const std::vector<uint32_t> zeros = std::vector<uint32_t>(size_t{blocks} * kRelayThreads);
  Queue queue = makeQueue();
  std::array<Buffer, 2> words{upload(zeros, queue), upload(zeros, queue)};
  Module module;
  pkaKernel_t relay = nullptr;
  CallCounter earlyEdges{"cuGraphAddDependencies_v2"};
};

}  // namespace

TEST_SUITE_BEGIN("early start");

TEST_CASE_FIXTURE(Relay, "each kernel of a chain starts early, and sees what other blocks wrote") {
  SKIP_UNLESS(isCuda(), "only CUDA starts kernels early");
  SUBCASE("PTX") { load("kernels/relay.pka"); }
  SUBCASE("a cubin from pka") {
    SKIP_UNLESS_BUILT("relay_cubin.pka");
    SKIP_UNLESS(text(PKA_DEVICE_ARCHITECTURE) == "sm_90" && hasEarlyStart(),
                "the cubin is for sm_90 and a newer driver");
    load("kernels/relay_cubin.pka");
  }
  const Graph graph = capture(queue, [&] {
    for (uint32_t number = 0; number < kRelaysInGraph; ++number) step(number);
  });
  checkSteps(graph, kRelaysInGraph);
  checkEdges(kRelaysInGraph - 1);
}

TEST_CASE_FIXTURE(Relay, "a kernel starts early only after one plain launch") {
  SKIP_UNLESS(isCuda(), "only CUDA starts kernels early");
  load("kernels/relay.pka");
  const Digits side;
  const Graph graph = captureBranches(queue, [&] {
    follow(side.queue, queue);
    side.append(0);
    step(0);
    follow(queue, side.queue);
    step(1);
    step(2, PKA_LAUNCH_COOPERATIVE);
    step(3);
    REQUIRE_OK(pkaBufferFill(side.number, 0, 4, "", 1, queue));
    step(4);
    step(5);
  });
  checkSteps(graph, 6);
  checkEdges(1);
}

TEST_CASE_FIXTURE(Relay,
                  "a kernel that reads constant memory starts late, and sees what the previous one wrote there") {
  SKIP_UNLESS(isCuda(), "only CUDA starts kernels early");
  load("kernels/relay.pka");
  Buffer slots;
  REQUIRE_OK(pkaModuleGetVariable(slots.out(), module, "slots"));
  const Graph graph = capture(queue, [&] {
    for (uint32_t number = 0; number < kRelaysInGraph; ++number) {
      REQUIRE_OK(
          launch(getKernel(module, "relayConstant"), shape, {pkaArgBuffer(slots), pkaArgU32(number % 2)}, queue));
    }
  });
  submitOften(graph);
  CHECK_EQ(download<uint32_t>(slots, queue)[0], submits * kRelaysInGraph);
  checkEdges(0);
}

TEST_CASE_FIXTURE(Relay, "if the driver refuses PTX with the waits, it gets the PTX as it was given") {
  SKIP_UNLESS(isCuda() && standIn() != nullptr && hasEarlyStart(), "it needs a CUDA driver that can be made to fail");
  constexpr int kInvalidPtx = 218;
  standIn()->failCall("cuModuleLoadDataEx", 1, kInvalidPtx);
  load("kernels/relay.pka");
  checkSteps(capture(queue, [&] { step(0), step(1); }), 2);
  checkEdges(0);
}
