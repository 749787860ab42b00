// Captures that fork to other queues and join again, and the ways to get that wrong.
#include <array>
#include <future>
#include <thread>

#include "support/graphs.h"

using namespace pka::test;

namespace {

pkaQueue_t originOf(pkaQueue_t queue) {
  pkaQueue_t origin = nullptr;
  REQUIRE_OK(pkaQueueGetCapture(&origin, queue));
  return origin;
}

// A second queue, with a number of its own.
struct TwoQueues : Digits {
  void fork() const { follow(side.queue, queue); }
  void join() const { follow(queue, side.queue); }
  // Appends 1, then 2 and 3 side by side to copies of the number, and then 4 to the side's copy.
  [[nodiscard]] Graph diamond() const {
    return captureBranches(queue, [&] {
      append(1);
      REQUIRE_OK(pkaBufferCopy(side.number, 0, number, 0, 4, queue));
      fork();
      append(2);
      side.append(3);
      join();
      side.append(4, queue);
    });
  }

  Digits side;
};

}  // namespace

TEST_SUITE_BEGIN("graph branches");

TEST_CASE_FIXTURE(TwoQueues, "branches follow the fork, and the queue's later work follows them all") {
  const Graph graph = diamond();
  CHECK_EQ(side.read(), 0);
  for (const uint32_t flags : {0U, uint32_t{PKA_QUEUE_BLOCKING}, uint32_t{PKA_QUEUE_HIGH_PRIORITY}}) {
    const Queue other = makeQueue(flags);
    REQUIRE_OK(pkaBufferFill(number, 0, 4, "", 1, other));
    stall(other);
    append(9, other);
    REQUIRE_OK(pkaGraphSubmit(graph, other));
    REQUIRE_OK(pkaGraphSubmit(graph, other));
    side.append(5, other);
    CHECK_EQ(side.read(other), 9121345);
    CHECK_EQ(read(other), 91212);
  }
}

TEST_CASE_FIXTURE(TwoQueues, "a queue is captured from its wait until the capture ends, and its earlier work runs") {
  side.append(7);
  const Graph graph = captureBranches(queue, [&] {
    CHECK_EQ(originOf(queue), queue);
    CHECK_EQ(originOf(side.queue), nullptr);
    fork();
    side.append(8);
    join();
    CHECK_EQ(originOf(side.queue), queue);
    CHECK_RESULT(pkaQueueSynchronize(side.queue), PKA_ERROR_INVALID_STATE, "captur");
    CHECK_RESULT(pkaQueueBeginCapture(side.queue), PKA_ERROR_INVALID_STATE, "already");
    CHECK_RESULT(pkaQueueEndCapture(Graph().out(), side.queue), PKA_ERROR_INVALID_STATE, "branch");
  });
  CHECK_EQ(originOf(queue), nullptr);
  CHECK_EQ(originOf(side.queue), nullptr);
  CHECK_EQ(side.read(), 7);
  REQUIRE_OK(pkaGraphSubmit(graph, side.queue));
  CHECK_EQ(side.read(), 78);
}

TEST_CASE_FIXTURE(TwoQueues, "a host function holds up only its own branch") {
  SKIP_UNLESS(!underComputeSanitizer(), "compute-sanitizer makes every kernel wait for a held stream");
  Calls sideHasRun;
  const auto awaitSide = [](void* data, pkaResult_t) {
    CHECK(eventually([&] { return static_cast<Calls*>(data)->count > 0; }));
    --static_cast<Calls*>(data)->count;
  };
  const Graph graph = captureBranches(queue, [&] {
    fork();
    REQUIRE_OK(pkaLaunchHostFunction(awaitSide, &sideHasRun, queue));
    append(1);
    side.append(2);
    sideHasRun.enqueue(side.queue);
    side.append(3);
    join();
  });
  for (int time = 0; time < 2; ++time) REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), 11);
  CHECK_EQ(side.read(queue), 2323);
}

TEST_CASE_FIXTURE(TwoQueues, "a slow branch delays the join, and keeps its buffer after everything is destroyed") {
  Buffer hidden = upload<uint32_t>({6}, queue);
  Graph graph = captureBranches(queue, [&] {
    fork();
    append(1);
    stall(side.queue);
    REQUIRE_OK(pkaBufferCopy(side.number, 0, hidden, 0, 4, side.queue));
    join();
  });
  Queue other = makeQueue();
  REQUIRE_OK(pkaGraphSubmit(graph, other));
  follow(queue, other);
  other.destroy(), graph.destroy(), hidden.destroy();
  const Buffer successor = upload<uint32_t>({0}, side.queue);
  CHECK_EQ(side.read(queue), 6);
}

TEST_CASE_FIXTURE(TwoQueues, "a graph with branches nests, in a branch or in a plain capture") {
  const Graph inner = diamond();
  const Graph plain = capture(queue, [&] {
    REQUIRE_OK(pkaGraphSubmit(inner, queue));
    REQUIRE_OK(pkaGraphSubmit(inner, queue));
  });
  const Digits third;
  const Graph outer = captureBranches(third.queue, [&] {
    follow(queue, third.queue);
    third.append(5);
    REQUIRE_OK(pkaGraphSubmit(plain, queue));
    third.append(6);
    follow(third.queue, queue);
  });
  REQUIRE_OK(pkaGraphSubmit(outer, queue));
  CHECK_EQ(side.read(queue), 12134);
  CHECK_EQ(third.read(queue), 56);
}

TEST_CASE_FIXTURE(Digits, "threads capture their own branches, of which there are more than a device has queues") {
  const std::array<Digits, 12> branches;
  const Event start = makeEvent();
  const Graph graph = captureBranches(queue, [&] {
    REQUIRE_OK(pkaEventRecord(start, queue));
    std::vector<std::jthread> threads;
    threads.reserve(branches.size());
    for (const Digits& branch : branches) {
      threads.emplace_back([&] {
        REQUIRE_OK(pkaQueueWaitEvent(branch.queue, start));
        for (uint32_t digit = 1; digit <= 9; ++digit) branch.append(digit), std::this_thread::yield();
        follow(queue, branch.queue);
      });
    }
  });
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  for (const Digits& branch : branches) CHECK_EQ(branch.read(queue), 123456789);
}

TEST_CASE_FIXTURE(TwoQueues, "a capture can end while another thread adds to a branch") {
  for (int round = 0; round < 20; ++round) {
    REQUIRE_OK(pkaQueueBeginCaptureWithFlags(queue, PKA_CAPTURE_BRANCHES));
    const Event start = makeEvent();
    REQUIRE_OK(pkaEventRecord(start, queue));
    auto adding = std::async(std::launch::async, [&] {
      pkaResult_t result = pkaQueueWaitEvent(side.queue, start);
      for (int call = 0; call < 20 && result == PKA_SUCCESS; ++call) {
        result = pkaBufferFill(side.number, 0, 4, "", 1, side.queue);
      }
      return result;
    });
    for (int turn = 0; turn < round; ++turn) std::this_thread::yield();
    for (const pkaResult_t result : {pkaQueueEndCapture(Graph().out(), queue), adding.get()}) {
      CHECK((result == PKA_SUCCESS || result == PKA_ERROR_INVALID_STATE));
    }
    REQUIRE_EQ(originOf(side.queue), nullptr);
  }
}

TEST_CASE_FIXTURE(TwoQueues, "a branch that is not joined discards the capture, and frees its queues") {
  REQUIRE_OK(pkaQueueBeginCaptureWithFlags(queue, PKA_CAPTURE_BRANCHES));
  append(1);
  fork();
  SUBCASE("never") {}
  SUBCASE("before its last work") { side.append(2), join(); }
  side.append(3);
  CHECK_RESULT(pkaQueueEndCapture(Graph().out(), queue), PKA_ERROR_INVALID_STATE, "not joined", "appendDigit");
  append(4), side.append(5);
  CHECK_EQ(read(), 4);
  CHECK_EQ(side.read(), 5);
}

TEST_CASE_FIXTURE(TwoQueues, "a branch without work needs no join, and one may join through another") {
  const Queue idle = makeQueue(), between = makeQueue();
  const Graph graph = captureBranches(queue, [&] {
    follow(idle, queue);
    fork();
    side.append(1);
    follow(between, side.queue);
    follow(queue, between);
  });
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(side.read(queue), 1);
}

TEST_CASE_FIXTURE(TwoQueues, "a branch's queue may be destroyed during the capture") {
  const Event done = makeEvent();
  REQUIRE_OK(pkaQueueBeginCaptureWithFlags(queue, PKA_CAPTURE_BRANCHES));
  fork();
  side.append(1);
  REQUIRE_OK(pkaEventRecord(done, side.queue));
  side.queue.destroy();
  Graph graph;
  SUBCASE("and joined") {
    REQUIRE_OK(pkaQueueWaitEvent(queue, done));
    REQUIRE_OK(pkaQueueEndCapture(graph.out(), queue));
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
    CHECK_EQ(side.read(queue), 1);
  }
  SUBCASE("but not forgotten") {
    CHECK_RESULT(pkaQueueEndCapture(graph.out(), queue), PKA_ERROR_INVALID_STATE, "joined");
  }
}

TEST_CASE_FIXTURE(TwoQueues, "destroying the queue that began a capture frees its branches") {
  const Event start = makeEvent();
  REQUIRE_OK(pkaQueueBeginCaptureWithFlags(queue, PKA_CAPTURE_BRANCHES));
  REQUIRE_OK(pkaEventRecord(start, queue));
  REQUIRE_OK(pkaQueueWaitEvent(side.queue, start));
  side.append(1);
  queue.destroy();
  CHECK_RESULT(pkaQueueWaitEvent(side.queue, start), PKA_ERROR_INVALID_STATE, "record it again");
  side.append(2);
  CHECK_EQ(side.read(), 2);
}

TEST_CASE_FIXTURE(TwoQueues, "a captured event is of no other use until it is recorded again") {
  const Event event = makeEvent();
  const auto checkRefusals = [&] {
    double milliseconds = 0;
    CHECK_RESULT(pkaEventQuery(event), PKA_ERROR_INVALID_STATE, "captured");
    CHECK_RESULT(pkaEventSynchronize(event), PKA_ERROR_INVALID_STATE, "captured");
    CHECK_RESULT(pkaEventGetElapsedTime(&milliseconds, event, event), PKA_ERROR_INVALID_STATE, "captured");
  };
  REQUIRE_OK(pkaEventRecord(event, queue));
  captureBranches(queue, [&] {
    CHECK_RESULT(pkaQueueWaitEvent(queue, event), PKA_ERROR_INVALID_STATE, "outside the capture");
    CHECK_OK(pkaQueueWaitEvent(queue, makeEvent()));
    REQUIRE_OK(pkaEventRecord(event, queue));
    checkRefusals();
    captureBranches(side.queue,
                    [&] { CHECK_RESULT(pkaQueueWaitEvent(side.queue, event), PKA_ERROR_INVALID_STATE, "different"); });
    capture(side.queue, [&] {
      CHECK_RESULT(pkaQueueWaitEvent(side.queue, event), PKA_ERROR_INVALID_STATE, "PKA_CAPTURE_BRANCHES");
      CHECK_RESULT(pkaEventRecord(event, side.queue), PKA_ERROR_INVALID_STATE, "PKA_CAPTURE_BRANCHES");
    });
    if (pkaDevice_t host = findDevice("host"); host != device()) {
      CHECK_RESULT(pkaQueueWaitEvent(makeQueue(0, host), event), PKA_ERROR_INVALID_VALUE, "captured event");
    }
  });
  checkRefusals();
  CHECK_RESULT(pkaQueueWaitEvent(side.queue, event), PKA_ERROR_INVALID_STATE, "record it again");
  REQUIRE_OK(pkaEventRecord(event, queue));
  CHECK_OK(pkaEventSynchronize(event));
}

TEST_CASE_FIXTURE(TwoQueues, "branches run on a queue that other libraries see, but their events cannot be captured") {
  SKIP_UNLESS(attribute(PKA_DEVICE_SUPPORT_INTEROP) != PKA_SUPPORT_NONE, "it needs native handles");
  const Event shared = makeEvent();
  void* native = nullptr;
  REQUIRE_OK(pkaEventRecord(shared, queue));
  REQUIRE_OK(pkaEventGetNative(&native, shared));
  REQUIRE_OK(pkaQueueGetNative(&native, queue));
  const Graph graph = captureBranches(queue, [&] {
    CHECK_RESULT(pkaEventRecord(shared, queue), PKA_ERROR_INVALID_STATE, "another library");
    fork();
    append(1);
    stall(side.queue);
    side.append(2);
    join();
  });
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(side.read(queue), 2);
}

TEST_CASE_FIXTURE(TwoQueues, "a drawing has each command, and only the edges that it needs") {
  const Graph graph = captureBranches(queue, [&] {
    append(1);
    fork();
    REQUIRE_OK(pkaBufferFill(side.number, 0, 4, "", 1, side.queue));
    join();
    REQUIRE_OK(pkaBufferCopy(number, 0, side.number, 0, 4, queue));
    stall(side.queue);
    join();
    REQUIRE_OK(launch(basicKernel("noArguments"), {sizeof kOneThread, {2, 3, 1}, {4, 1, 1}}, {}, queue));
  });
  CHECK_EQ(drawing(graph), R"(digraph pka {
  n0 [shape=box, label="appendDigit\nlaunch 0: grid 1, block 1"];
  n1 [shape=ellipse, label="fill\n4 bytes"];
  n0 -> n1;
  n2 [shape=ellipse, label="copy\n4 bytes"];
  n1 -> n2;
  n4 [shape=hexagon, label="host function"];
  n1 -> n4;
  n6 [shape=box, label="noArguments\nlaunch 1: grid 2 x 3, block 4"];
  n2 -> n6;
  n4 -> n6;
}
)");
}

TEST_CASE_FIXTURE(Digits, "a label stays text in a drawing") {
  const Graph graph = capture(queue, [&] { append(1); });
  const auto drawn = [&](const std::string& label) {
    pkaLaunchConfig_t config = kOneThread;
    config.label = label.c_str();
    REQUIRE_OK(pkaGraphSetConfig(graph, 0, &config));
    const std::string dot = drawing(graph);
    const size_t start = dot.find('"') + 1;
    return dot.substr(start, dot.rfind("\\nlaunch 0") - start);
  };
  CHECK_EQ(drawn(R"(a"]; b -> c [label="\N\)"), R"(a\"]; b -> c [label=\"\\N\\)");
  CHECK_EQ(drawn("<b>{x|y}&lt;\r\né€😀"), "<b>{x|y}&amp;lt;\uFFFD\\né€😀");
  CHECK_EQ(drawn("\xE9\"\xED\xA0\x80\xE2\x82"), "\uFFFD\\\"\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD");
  CHECK_LT(drawn(std::string(100'000, '&')).size(), 16'000);
}
