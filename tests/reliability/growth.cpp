// Time and memory under load. Each input is so large that a cost which grew too fast would end the test.
#include <thread>

#include "support/bytes.h"
#include "support/usage.h"
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr int64_t kKiB = 1024;

struct Counter : Digits {
  Module module = loadModule("kernels/tiny.pka");
  Launch addOne = makeLaunch(getKernel(module, "addTo"), kOneThread, {pkaArgBuffer(number), pkaArgU32(1)});

  Counter() {
    add(1);  // a driver may compile the kernel now
    REQUIRE_OK(pkaBufferFill(number, 0, 4, "", 1, queue));
    REQUIRE_OK(pkaQueueSynchronize(queue));
  }

  void add(int times) const {
    pkaResult_t failures = PKA_SUCCESS;
    for (int time = 0; time < times; ++time) failures |= pkaLaunchSubmit(addOne, queue);
    REQUIRE_OK(failures);
  }

  [[nodiscard]] Graph doubled(Graph graph, int times) const {
    for (int time = 0; time < times; ++time) {
      graph = capture(queue, [&] {
        for (int half = 0; half < 2; ++half) REQUIRE_OK(pkaGraphSubmit(graph, queue));
      });
    }
    return graph;
  }
};

uint32_t launchCount(pkaGraph_t graph) {
  uint32_t count = 0;
  REQUIRE_OK(pkaGraphGetLaunchCount(&count, graph));
  return count;
}

void setAmount(pkaGraph_t graph, uint32_t launchIndex, uint32_t amount) {
  const pkaArg_t arg = pkaArgU32(amount);
  REQUIRE_OK(pkaGraphSetArg(graph, launchIndex, 1, &arg));
}

}  // namespace

TEST_SUITE_BEGIN("growth");

TEST_CASE("queues that have finished cost Destroy nothing, though nobody has waited for them") {
  const Queue joined = makeQueue();
  const Event event = makeEvent();
  std::vector<Buffer> early(50), late(100);
  for (auto* buffers : {&early, &late}) {
    for (Buffer& buffer : *buffers) buffer = makeBuffer(4096);
  }
  std::vector<Queue> queues(300);
  for (Queue& queue : queues) {
    queue = makeQueue();
    REQUIRE_OK(pkaEventRecord(event, queue));
    REQUIRE_OK(pkaQueueWaitEvent(joined, event));
  }
  REQUIRE_OK(pkaQueueSynchronize(joined));
  early.clear();
  // Each destroyed buffer keeps a note of each queue that it waits for.
  const int64_t before = heapBytes();
  late.clear();
  CHECK_LT(heapBytes() - before, 128 * kKiB);
}

TEST_CASE_FIXTURE(Counter, "a caller that outruns its queue is held back") {
  SKIP_UNLESS(text(PKA_DEVICE_BACKEND) != "host", "the backend has a limit of its own");
  constexpr int kCalls = 12'000;
  std::atomic<int> done = 0;
  const pkaHostFunction_t slowly = [](void* counter, pkaResult_t) {
    if (++*static_cast<std::atomic<int>*>(counter) % 8 == 0)
      std::this_thread::sleep_for(std::chrono::microseconds(500));
  };
  SUBCASE("by its own calls") {
    for (int call = 0; call < kCalls; ++call) REQUIRE_OK(pkaLaunchHostFunction(slowly, &done, queue));
  }
  SUBCASE("by one graph") {
    const Graph graph = capture(queue, [&] {
      for (int call = 0; call < kCalls; ++call) REQUIRE_OK(pkaLaunchHostFunction(slowly, &done, queue));
    });
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
  }
  CHECK_GT(done.load(), kCalls / 2);
  REQUIRE_OK(pkaQueueSynchronize(queue));
  CHECK_EQ(done.load(), kCalls);
}

TEST_CASE_FIXTURE(Counter, "a queue that waits for its own caller takes any amount of work") {
  const Queue other = makeQueue();
  const Event event = makeEvent();
  pkaQueue_t held = queue;
  SUBCASE("in a host function") {}
  SUBCASE("through an event") { held = other; }
  Gate gate(held);
  REQUIRE_OK(pkaEventRecord(event, held));
  REQUIRE_OK(pkaQueueWaitEvent(queue, event));
  add(5000);
  gate.open();
  CHECK_EQ(read(), 5000);
}

TEST_CASE_FIXTURE(Counter, "graphs nest thousands deep, and each keeps its own arguments") {
  constexpr uint32_t kDepth = 5000;
  std::vector<Graph> levels;
  levels.push_back(capture(queue, [&] { add(1); }));
  const int64_t before = heapBytes();
  for (uint32_t depth = 2; depth <= kDepth; ++depth) {
    Graph next = capture(queue, [&] {
      REQUIRE_OK(pkaGraphSubmit(levels.back(), queue));
      add(1);
    });
    setAmount(next, 0, depth);
    levels.push_back(std::move(next));
  }
  REQUIRE_LT(heapBytes() - before, 8 * kKiB * kDepth);
  CHECK_EQ(launchCount(levels.back()), kDepth);
  REQUIRE_OK(pkaGraphSubmit(levels[9], queue));
  CHECK_EQ(read(), 10 + 9);
  const Graph deepest = std::move(levels.back());
  levels.clear();
  REQUIRE_OK(pkaGraphSubmit(deepest, queue));
  CHECK_EQ(read(), 10 + 9 + kDepth + (kDepth - 1));
}

TEST_CASE_FIXTURE(Counter, "a graph doubles at each level, up to the limit on its commands") {
  Graph small = doubled(capture(queue, [&] { add(1); }), 10);
  setAmount(small, 700, 1001);
  REQUIRE_OK(pkaGraphSubmit(small, queue));
  CHECK_EQ(read(), 1024 + 1000);

  const Graph huge = doubled(std::move(small), 21);
  CHECK_EQ(launchCount(huge), 1U << 31U);
  setAmount(huge, (1U << 31U) - 1, 2);
  const Graph survivor = capture(queue, [&] {
    REQUIRE_OK(pkaGraphSubmit(huge, queue));
    CHECK_RESULT(pkaGraphSubmit(huge, queue), PKA_ERROR_OUT_OF_RANGE, "4294967296", "4294967295");
  });
  CHECK_EQ(launchCount(survivor), 1U << 31U);
  CHECK_OK(pkaGraphSubmit(doubled(capture(queue, [] {}), 100), queue));
}
