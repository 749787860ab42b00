// Order, queries, blocking queues and host functions.
#include <thread>

#include "support/work.h"

using namespace pka::test;

TEST_SUITE_BEGIN("queues");

TEST_CASE_FIXTURE(Digits, "a queue runs writes, kernels, copies and fills in order") {
  const Buffer saved = makeBuffer(8);
  const uint32_t one = 1, five = 5;
  stall(queue);
  REQUIRE_OK(pkaBufferWrite(number, 0, &one, 4, queue));
  append(2);
  REQUIRE_OK(pkaBufferCopy(saved, 0, number, 0, 4, queue));
  REQUIRE_OK(pkaBufferFill(number, 0, 4, &five, 4, queue));
  append(6);
  REQUIRE_OK(pkaBufferCopy(saved, 4, number, 0, 4, queue));
  append(7);
  CHECK(download<uint32_t>(saved, queue) == std::vector<uint32_t>{12, 56});
  CHECK_EQ(read(), 567);
  CHECK(deviceOf(queue) == device());
}

TEST_CASE_FIXTURE(Digits, "a long backlog keeps its order") {
  constexpr uint32_t kSteps = 1000;
  const Buffer history = makeBuffer(kSteps * sizeof(uint32_t));
  std::vector<uint32_t> expected;
  stall(queue);
  for (uint32_t step = 0, value = 0; step < kSteps; ++step) {
    append(step);
    REQUIRE_OK(pkaBufferCopy(history, step * sizeof value, number, 0, sizeof value, queue));
    expected.push_back(value = value * 10 + step);
  }
  CHECK(download<uint32_t>(history, queue) == expected);
}

TEST_CASE_FIXTURE(Digits, "submitting does not wait, and a query tells when the work is done") {
  CHECK_OK(pkaQueueQuery(queue));
  Gate gate(queue);
  append(1);
  CHECK_RESULT(pkaQueueQuery(queue), PKA_NOT_READY);
  gate.open();
  CHECK(eventually([&] { return pkaQueueQuery(queue) == PKA_SUCCESS; }));
  CHECK_EQ(read(makeQueue()), 1);
}

TEST_CASE_FIXTURE(Digits, "submitted work starts without a later call") {
  const Queue observer = makeQueue();
  append(4);
  CHECK(eventually([&] { return read(observer) == 4; }));
  Calls calls;
  calls.enqueue(queue);
  CHECK(eventually([&] { return calls.count == 1; }));
}

TEST_CASE_FIXTURE(Digits, "a queue that is held up does not hold up another") {
  SKIP_UNLESS(!underComputeSanitizer(), "compute-sanitizer runs no kernel while another queue is held up");
  const Queue other = makeQueue();
  Gate gate(queue);
  append(2);
  append(1, other);
  CHECK_EQ(read(other), 1);
  gate.open();
  CHECK_EQ(read(), 12);
}

TEST_CASE_FIXTURE(Digits, "every call on a blocking queue returns with its work done") {
  const Queue blocking = makeQueue(PKA_QUEUE_BLOCKING);
  const Event event = makeEvent();
  const Buffer scratch = makeBuffer(1 << 20);
  const Launch prepared = appending(3);
  const Graph graph = capture(queue, [&] {
    stall(queue);
    append(4);
  });
  const uint8_t zero = 0;
  stall(queue);
  append(1);
  REQUIRE_OK(pkaEventRecord(event, queue));

  const std::function<void()> calls[] = {
      [&] { CHECK_OK(pkaQueueWaitEvent(blocking, event)); },
      [&] { append(2, blocking); },
      [&] { CHECK_OK(pkaLaunchSubmit(prepared, blocking)); },
      [&] { CHECK_OK(pkaGraphSubmit(graph, blocking)); },
      [&] { CHECK_OK(pkaBufferFill(scratch, 0, 1 << 20, &zero, 1, blocking)); },
      [&] { CHECK_OK(pkaBufferCopy(scratch, 0, scratch, 1 << 19, 1 << 19, blocking)); },
      [&] { stall(blocking); },
      [&] { CHECK_OK(pkaEventRecord(event, blocking)); }};
  for (const auto& call : calls) {
    call();
    CHECK_OK(pkaQueueQuery(blocking));
    CHECK_OK(pkaEventQuery(event));
  }
  CHECK_EQ(read(), 1234);
}

TEST_CASE_FIXTURE(Digits, "either priority is accepted, but not both") {
  append(1, makeQueue(PKA_QUEUE_HIGH_PRIORITY | PKA_QUEUE_BLOCKING));
  const Queue low = makeQueue(PKA_QUEUE_LOW_PRIORITY);
  append(2, low);
  CHECK_EQ(read(low), 12);
  Queue both;
  CHECK_RESULT(pkaQueueCreate(both.out(), device(), PKA_QUEUE_HIGH_PRIORITY | PKA_QUEUE_LOW_PRIORITY),
               PKA_ERROR_INVALID_VALUE);
}

TEST_CASE_FIXTURE(Digits, "destroying a queue does not wait, and its work still runs") {
  Queue doomed = makeQueue();
  Gate gate(doomed);
  append(7, doomed);
  CHECK_RESULT(pkaQueueQuery(doomed.destroy()), PKA_ERROR_INVALID_HANDLE);
  gate.open();
  CHECK(eventually([&] { return read() == 7; }));
}

TEST_CASE_FIXTURE(Digits, "a host function runs after the work before it, and ahead of the work after it") {
  const Buffer pinned = makeBuffer(4, PKA_BUFFER_PINNED);
  uint32_t* shared = hostPointerOf<uint32_t>(pinned);
  for (uint32_t digit = 1; digit < 9; digit += 2) {
    append(digit);
    REQUIRE_OK(pkaBufferCopy(pinned, 0, number, 0, 4, queue));
    onHost(queue, [=](pkaResult_t) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      *shared = *shared * 10 + digit + 1;
    });
    REQUIRE_OK(pkaBufferCopy(number, 0, pinned, 0, 4, queue));
  }
  CHECK_EQ(read(), 12345678);
}

TEST_CASE("host functions are called once each, in order, with success, on another thread") {
  const Queue queue = makeQueue();
  std::atomic<int> next = 0;
  for (int turn = 0; turn < 100; ++turn) {
    onHost(queue, [&next, turn, caller = std::this_thread::get_id()](pkaResult_t status) {
      CHECK_EQ(status, PKA_SUCCESS);
      CHECK_EQ(std::this_thread::get_id() == caller, false);
      CHECK_EQ(next++, turn);
    });
  }
  REQUIRE_OK(pkaQueueSynchronize(queue));
  CHECK_EQ(next.load(), 100);
}

TEST_CASE("a host function may destroy objects and read errors, and nothing else") {
  const Queue queue = makeQueue();
  Buffer buffer = makeBuffer(64);
  onHost(queue, [own = pkaQueue_t{queue}, doomed = buffer.release()](pkaResult_t) {
    uint32_t version = 0;
    CHECK_OK(pkaGetVersion(&version));
    CHECK_RESULT(pkaQueueSynchronize(own), PKA_ERROR_INVALID_STATE, "host function");
    CHECK_OK(pkaBufferDestroy(doomed));
    CHECK_RESULT(pkaBufferDestroy(doomed), PKA_ERROR_INVALID_HANDLE);
  });
  CHECK_OK(pkaQueueSynchronize(queue));
}
