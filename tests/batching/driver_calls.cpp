// What a batched queue asks of the driver, and what it does when the driver refuses.
#include <cstdlib>

#include "batching/stirring.h"
#include "support/bytes.h"

using namespace pka::test;

namespace {

constexpr int kOutOfMemory = 2;
constexpr const char* kBuild = "cuGraphInstantiateWithFlags";
constexpr const char* kUpdate = "cuGraphExecKernelNodeSetParams_v2";

bool isBatched(Stirring& stirring) {
  const CallCounter graphs("cuGraphLaunch");
  for (int round = 0; round < 100; ++round) {
    stirring.stirFiveTimes();
    stirring.checkResult();
  }
  return graphs() != 0;
}

bool isBatchedWith(uint32_t flags, const char* variable) {
  if (variable != nullptr) setenv("PKA_BATCH", variable, 1);
  Stirring stirring(flags);
  unsetenv("PKA_BATCH");
  return isBatched(stirring);
}

}  // namespace

TEST_SUITE_BEGIN("driver calls");

TEST_CASE("the flag and PKA_BATCH choose which queues are batched") {
  CHECK(isBatchedWith(PKA_QUEUE_BATCHED | PKA_QUEUE_HIGH_PRIORITY, nullptr));
  CHECK(isBatchedWith(0, "1"));
  CHECK_FALSE(isBatchedWith(0, nullptr));
  CHECK_FALSE(isBatchedWith(PKA_QUEUE_BATCHED, "0"));
  CHECK_FALSE(isBatchedWith(PKA_QUEUE_BLOCKING | PKA_QUEUE_BATCHED, "1"));
  setenv("PKA_BATCH", "yes", 1);
  Queue queue;
  CHECK_RESULT(pkaQueueCreate(queue.out(), device(), 0), PKA_ERROR_INVALID_VALUE, "PKA_BATCH", "yes");
  unsetenv("PKA_BATCH");
}

TEST_CASE_FIXTURE(Stirring, "exporting a queue submits its held launches, and ends its batching") {
  repeatUntilBatched([&] { stirFiveTimes(); });
  const CallCounter graphs("cuGraphLaunch"), singles("cuLaunchKernel");
  stirFiveTimes();
  void* stream = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&stream, queue));
  CHECK_GT(graphs() + singles(), 0);
  CHECK_FALSE(isBatched(*this));
}

TEST_CASE_FIXTURE(Stirring, "only the launches whose arguments or grid have changed are updated") {
  const pkaKernel_t same = basicKernel("noArguments");
  uint32_t blocks = 1;
  std::uint64_t updated = 0;
  const auto work = [&] {
    const CallCounter updates(kUpdate);
    ++blocks;
    stir();
    for (const uint32_t grid : {1U, blocks, 2U}) failures += launch(same, pkaLaunchConfig1D(grid, 1), {}, queue) != 0;
    pkaQueueSynchronize(queue);
    updated = updates();
  };
  repeatUntilBatched(work);
  CHECK_EQ(updated, 2);
  checkResult();
}

TEST_CASE_FIXTURE(Stirring, "a sequence that alternates between two sets of grids gets a graph for each") {
  const pkaKernel_t same = basicKernel("noArguments");
  const auto work = [&] {
    for (const uint32_t blocks : {1, 2}) {
      for (int i = 0; i < 3; ++i) failures += launch(same, pkaLaunchConfig1D(blocks, 1), {}, queue) != 0;
      checkResult();
    }
  };
  for (int round = 0; round < 10; ++round) work();
  const CallCounter updates(kUpdate), graphs("cuGraphLaunch");
  work();
  CHECK_EQ(graphs(), 2);
  CHECK_EQ(updates(), 0);
}

// Reads are copies once a kernel that prints has been loaded, so this runs in a process of its own.
TEST_CASE("a small read joins the graph of the launches before it" * doctest::skip()) {
  const SimulatedTime time;
  const Queue queue = makeQueue(PKA_QUEUE_BATCHED);
  const Digits digits;
  uint32_t expected = 0;
  const auto work = [&] {
    uint32_t number = 0;
    for (const uint32_t digit : {1, 2, 3}) {
      launch(digits.kernel, kOneThread, {pkaArgBuffer(digits.number), pkaArgU32(digit)}, queue);
    }
    REQUIRE_OK(pkaBufferRead(&number, digits.number, 0, sizeof number, queue));
    expected = expected * 1000 + 123;
    REQUIRE_EQ(number, expected);
  };
  for (int round = 0; round < 100; ++round) work();  // reads are posted by a kernel only once there have been many
  const CallCounter copies("cuMemcpyAsync"), waits("cuStreamSynchronize");
  const CallCounter graphs("cuGraphLaunch"), singles("cuLaunchKernel"), all(nullptr);
  work();
  CHECK_LT(all(), 3);
  CHECK_EQ(graphs(), 1);
  CHECK_EQ(singles() + copies() + waits(), 0);
}

TEST_CASE("a long loop needs few graphs, whatever its period") {
  constexpr uint32_t kLaunches = 2000;
  for (const uint32_t period : {1, 13, 47}) {
    CAPTURE(period);
    Stirring stirring;
    const CallCounter built(kBuild), singles("cuLaunchKernel");
    for (uint32_t i = 0; i < kLaunches; ++i) stirring.stir(1, 1 + i % period);
    stirring.checkResult();
    CHECK_LE(built(), 2);
    CHECK_LT(singles(), kLaunches / 4);
  }
}

TEST_CASE_FIXTURE(Stirring, "launches that do not repeat go to the driver at once, and make no graph") {
  Random random(1);
  const CallCounter built(kBuild), singles("cuLaunchKernel");
  for (uint32_t i = 1; i <= 2000; ++i) {
    stir(1, 1 + random.below(kWords));
    failures += singles() != i;
  }
  checkResult();
  CHECK_EQ(built(), 0);
}

TEST_CASE_FIXTURE(Stirring, "the cache is bounded, makes way for new work, and goes with its queue") {
  CHECK_OK(pkaDeviceSynchronize(device()));
  const std::uint64_t before = standIn()->liveObjects().graphs;
  const CallCounter built(kBuild);
  for (uint32_t sequence = 0; sequence < 1000; ++sequence) {
    for (int again = 0; again < 4; ++again) {
      stir(1, 1 + sequence % kWords);
      stir(1, 1 + sequence / kWords);
      failures += pkaQueueQuery(queue) > PKA_NOT_READY;
    }
  }
  checkResult();
  CHECK_GE(built(), 200);
  CHECK_LE(built(), 256 + 4);  // one more for each 2048 launches
  repeatUntilBatched([&] {
    for (int i = 0; i < 200; ++i) stir(1, 3);
  });
  constexpr std::uint64_t kObjectsInAGraph = 2;
  CHECK_LE(standIn()->liveObjects().graphs - before, (256 + 4) * kObjectsInAGraph);
  checkResult();
  queue.destroy();
  CHECK_OK(pkaDeviceSynchronize(device()));
  CHECK_EQ(standIn()->liveObjects().graphs, before);
}

TEST_CASE("if the driver cannot build or update a graph, the launches run one by one") {
  for (const char* call : {kBuild, kUpdate}) {
    CAPTURE(std::string(call));
    Stirring stirring;
    standIn()->failCall(call, call == kBuild ? 1 : 3, kOutOfMemory);
    for (int round = 0; round < 10; ++round) {
      stirring.stirFiveTimes();
      stirring.checkResult();
    }
    CHECK(standIn()->failedCall() != nullptr);
  }
}

TEST_CASE_FIXTURE(Stirring, "if the driver refuses a batch, the next wait says so, once") {
  repeatUntilBatched([&] { stirFiveTimes(); });
  standIn()->failCall("cuGraphLaunch", 1, kOutOfMemory);
  stirFiveTimes();
  CHECK_RESULT(pkaQueueSynchronize(queue), PKA_ERROR_OUT_OF_MEMORY, "a batched launch", "cuGraphLaunch");
  expected = seenByHost();
  stirFiveTimes();
  checkResult();
}

TEST_CASE_FIXTURE(Stirring, "a shape that the driver has never accepted fails in its own call") {
  hold();
  CHECK_OK(pkaQueueSynchronize(queue));
  standIn()->failCall("cuLaunchKernel", 1, kOutOfMemory);
  CHECK_RESULT(launch(kernel, pkaLaunchConfig1D(1, 2), {pkaArgBuffer(words), pkaArgU32(0)}, queue),
               PKA_ERROR_OUT_OF_MEMORY);
  checkResult();
}
