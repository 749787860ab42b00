// Capturing work, submitting it, and changing it afterwards.
#include "support/bytes.h"
#include "support/work.h"

using namespace pka::test;

namespace {

pkaResult_t setArg(pkaGraph_t graph, uint32_t launchIndex, uint32_t argIndex, const pkaArg_t& arg) {
  return pkaGraphSetArg(graph, launchIndex, argIndex, &arg);
}

uint32_t launchCount(pkaGraph_t graph) {
  uint32_t count = 0;
  REQUIRE_OK(pkaGraphGetLaunchCount(&count, graph));
  return count;
}

}  // namespace

TEST_SUITE_BEGIN("graphs");

TEST_CASE_FIXTURE(Digits, "captured work runs only when submitted, each time, on any queue of the device") {
  const Launch prepared = appending(2);
  const Graph graph = capture(queue, [&] {
    append(1);
    REQUIRE_OK(pkaLaunchSubmit(prepared, queue));
  });
  const pkaArg_t nine = pkaArgU32(9);
  REQUIRE_OK(pkaLaunchSetArg(prepared, 1, &nine));
  CHECK_EQ(launchCount(graph), 2);
  CHECK_EQ(read(), 0);
  stall(queue);
  append(3);
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  append(4);
  CHECK_EQ(read(), 312124);
  queue = makeQueue();
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), 31212412);
}

TEST_CASE_FIXTURE(Digits, "an empty graph does nothing") {
  const Graph graph = capture(queue, [] {});
  CHECK_EQ(launchCount(graph), 0);
  CHECK_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), 0);
}

TEST_CASE_FIXTURE(Digits, "copies, fills and host functions take their places among the launches") {
  const Buffer pinned = makeBuffer(4, PKA_BUFFER_PINNED);
  struct Shared {
    uint32_t* value;
    std::atomic<int> calls;
  } shared{hostPointerOf<uint32_t>(pinned), 0};
  const auto appendCallCount = [](void* data, pkaResult_t) {
    auto& [value, calls] = *static_cast<Shared*>(data);
    const int call = ++calls;
    *value = *value * 10 + call;
  };
  uint32_t pattern = 7;
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(pkaBufferFill(number, 0, 4, &pattern, 4, queue));
    append(8);
    REQUIRE_OK(pkaBufferCopy(pinned, 0, number, 0, 4, queue));
    REQUIRE_OK(pkaLaunchHostFunction(appendCallCount, &shared, queue));
    REQUIRE_OK(pkaMemoryCopy(pointerOf(number), shared.value, 4, queue));
    append(9);
  });
  pattern = 0;
  CHECK_EQ(shared.calls.load(), 0);
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), 7819);
  REQUIRE_OK(setArg(graph, 1, 1, pkaArgU32(5)));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), 7825);
}

TEST_CASE_FIXTURE(Digits, "emulated boxes and patterns are captured, and do not count as launches") {
  const Buffer cube = upload(Bytes(4096), queue), face = makeBuffer(size_t{3} * 16 * 16);
  const uint8_t pattern[] = {1, 2, 3};
  const pkaRegion_t side{cube, nullptr, 5, 16, 256};
  const pkaFillDesc_t fill{sizeof fill, 0, side, {3, 16, 16}, pattern, 3};
  const pkaCopyDesc_t copy{sizeof copy, 0, {face}, side, {3, 16, 16}};
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(pkaMemoryFillBox(&fill, queue));
    REQUIRE_OK(pkaMemoryCopyBox(&copy, queue));
    append(1);
  });
  CHECK_EQ(launchCount(graph), 1);
  CHECK_EQ(difference(download<uint8_t>(cube, queue), Bytes(4096)), "");
  REQUIRE_OK(setArg(graph, 0, 1, pkaArgU32(2)));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  Bytes expected;
  for (int row = 0; row < 256; ++row) expected.insert(expected.end(), pattern, pattern + 3);
  CHECK_EQ(difference(download<uint8_t>(face, queue), expected), "");
  CHECK_EQ(read(), 2);
}

TEST_CASE_FIXTURE(Digits, "a captured copy reads and writes ordinary memory when it is submitted") {
  uint32_t in = 1, out = 0;
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(pkaMemoryCopy(pointerOf(number), &in, 4, queue));
    append(3);
    REQUIRE_OK(pkaMemoryCopy(&out, pointerOf(number), 4, queue));
  });
  in = 2;
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
  CHECK_EQ(out, 23);
}

TEST_CASE_FIXTURE(Digits, "a replaced argument holds for later submits only") {
  const Buffer other = upload<uint32_t>({0}, queue);
  Graph graph = capture(queue, [&] {
    append(0);
    append(9);
  });
  stall(queue);
  for (uint32_t step = 1; step <= 3; ++step) {
    REQUIRE_OK(setArg(graph, 0, 1, pkaArgU32(step)));
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
  }
  REQUIRE_OK(setArg(graph, 1, 0, pkaArgBuffer(other)));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  graph.destroy();
  CHECK_EQ(read(), 1929393);
  CHECK_EQ(download<uint32_t>(other, queue)[0], 9);
}

TEST_CASE_FIXTURE(Digits, "a failed replacement leaves the graph as it was") {
  const Graph graph = capture(queue, [&] { append(1); });
  CHECK_RESULT(setArg(graph, 1, 1, pkaArgU32(2)), PKA_ERROR_OUT_OF_RANGE);
  CHECK_RESULT(setArg(graph, 0, 2, pkaArgU32(2)), PKA_ERROR_OUT_OF_RANGE);
  CHECK_RESULT(setArg(graph, 0, 1, pkaArgF64(2)), PKA_ERROR_ARGUMENT_MISMATCH, "appendDigit");
  CHECK_RESULT(setArg(graph, 0, 0, pkaArgBuffer(nullptr)), PKA_ERROR_INVALID_HANDLE);
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), 1);
}

TEST_CASE_FIXTURE(Digits, "a graph submitted during a capture is a snapshot") {
  Graph inner = capture(queue, [&] { append(2); });
  const Graph outer = capture(queue, [&] {
    append(1);
    REQUIRE_OK(pkaGraphSubmit(inner, queue));
    REQUIRE_OK(setArg(inner, 0, 1, pkaArgU32(3)));
    REQUIRE_OK(pkaGraphSubmit(inner, queue));
  });
  inner.destroy();
  REQUIRE_OK(pkaGraphSubmit(outer, queue));
  CHECK_EQ(read(), 123);
}

TEST_CASE_FIXTURE(Digits, "a graph that is held up on one queue runs on another, with its latest arguments") {
  SKIP_UNLESS(!underComputeSanitizer(), "compute-sanitizer makes every kernel wait for a held stream");
  const Queue other = makeQueue();
  const Graph graph = capture(queue, [&] {
    append(1);
    append(2);
  });
  REQUIRE_OK(pkaGraphSubmit(graph, queue));  // a driver may allocate at the first submit
  CHECK_EQ(read(), 12);
  Gate gate(queue);
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  for (const uint32_t digit : {3, 4}) {
    REQUIRE_OK(setArg(graph, 1, 1, pkaArgU32(digit)));
    REQUIRE_OK(pkaGraphSubmit(graph, other));
  }
  CHECK_EQ(read(other), 121314);
  gate.open();
  CHECK_EQ(read(), 12131412);
}

TEST_CASE_FIXTURE(Digits, "a graph keeps its modules and buffers") {
  Module module = loadModule("kernels/tiny.pka");
  Buffer hidden = upload<uint32_t>({40}, queue);
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(launch(getKernel(module, "addTo"), kOneThread, {pkaArgBuffer(hidden), pkaArgU32(2)}, queue));
    REQUIRE_OK(pkaBufferCopy(number, 0, hidden, 0, 4, queue));
    hidden.destroy();
  });
  module.destroy();
  REQUIRE_OK(pkaDeviceTrimMemory(device()));
  const Buffer successor = upload<uint32_t>({0}, queue);
  REQUIRE_OK(setArg(graph, 0, 1, pkaArgU32(3)));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), 43);
}

TEST_CASE_FIXTURE(Digits, "a capture survives refused calls, and leaves everything else working") {
  const Digits bystander;
  Graph none;
  CHECK_RESULT(pkaQueueEndCapture(none.out(), queue), PKA_ERROR_INVALID_STATE);
  stall(queue);
  append(1);
  const Graph graph = capture(queue, [&] {
    append(2);
    uint32_t value = 0;
    const pkaCopyDesc_t blocking{sizeof blocking, PKA_TRANSFER_BLOCKING, {nullptr, &value}, {number}, {4, 1, 1}};
    CHECK_RESULT(pkaMemoryCopyBox(&blocking, queue), PKA_ERROR_INVALID_STATE, "captur");
    CHECK_RESULT(pkaQueueSynchronize(queue), PKA_ERROR_INVALID_STATE, "captur");
    CHECK_RESULT(launch(kernel, kOneThread, {}, queue), PKA_ERROR_ARGUMENT_MISMATCH);
    makeBuffer(1 << 20).destroy();
    bystander.append(5);
    CHECK_OK(pkaDeviceSynchronize(device()));
    CHECK_OK(pkaDeviceTrimMemory(device()));
    CHECK_EQ(read(bystander.queue), 1);
    CHECK_EQ(bystander.read(), 5);
    append(3);
  });
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), 123);
}

TEST_CASE_FIXTURE(Digits, "destroying a queue drops its capture") {
  Queue doomed = makeQueue();
  Calls calls;
  REQUIRE_OK(pkaQueueBeginCapture(doomed));
  append(1, doomed);
  calls.enqueue(doomed);
  doomed.destroy();
  CHECK_OK(pkaDeviceSynchronize(device()));
  CHECK_EQ(calls.count.load(), 0);
  CHECK_EQ(read(), 0);
}

TEST_CASE_FIXTURE(Digits, "a chain of 500 launches keeps its order") {
  uint32_t expected = 0;
  const Graph graph = capture(queue, [&] {
    for (uint32_t step = 0; step < 500; ++step) {
      append(step);
      expected = expected * 10 + step;
    }
  });
  CHECK_EQ(launchCount(graph), 500);
  REQUIRE_OK(setArg(graph, 498, 1, pkaArgU32(499)));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  CHECK_EQ(read(), expected + 10);
}
