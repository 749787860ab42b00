// Recording, waiting for and timing events.
#include <chrono>

#include "support/work.h"

using namespace pka::test;

TEST_SUITE_BEGIN("events");

TEST_CASE_FIXTURE(Digits, "an event that was never recorded is complete") {
  const Event event = makeEvent();
  CHECK_OK(pkaEventQuery(event));
  CHECK_OK(pkaEventSynchronize(event));
  CHECK_OK(pkaQueueWaitEvent(queue, event));
  append(1);
  CHECK_EQ(read(), 1);
}

TEST_CASE_FIXTURE(Digits, "an event completes with the work before it, whatever follows") {
  for (const uint32_t flags : {0, int{PKA_EVENT_NO_TIMING}}) {
    const Event event = makeEvent(flags);
    Calls before;
    Gate first(queue);
    stall(queue);
    before.enqueue(queue);
    REQUIRE_OK(pkaEventRecord(event, queue));
    const Gate second(queue);
    CHECK_RESULT(pkaEventQuery(event), PKA_NOT_READY);
    first.open();
    CHECK_OK(pkaEventSynchronize(event));
    CHECK_EQ(before.count.load(), 1);
    CHECK_OK(pkaEventQuery(event));
    CHECK_RESULT(pkaQueueQuery(queue), PKA_NOT_READY);
  }
}

TEST_CASE_FIXTURE(Digits, "a wait orders two queues, and does not stop the host") {
  const Queue waiter = makeQueue();
  const Event event = makeEvent(PKA_EVENT_NO_TIMING);
  Gate gate(queue);
  stall(queue);
  append(1);
  REQUIRE_OK(pkaEventRecord(event, queue));
  REQUIRE_OK(pkaQueueWaitEvent(waiter, event));
  append(2, waiter);
  CHECK_RESULT(pkaQueueQuery(waiter), PKA_NOT_READY);
  gate.open();
  CHECK_EQ(read(waiter), 12);
}

TEST_CASE_FIXTURE(Digits, "a wait keeps the record that it saw") {
  const Queue waiter = makeQueue(), idle = makeQueue();
  Event event = makeEvent();
  Gate gate(queue);
  stall(queue);
  append(1);
  REQUIRE_OK(pkaEventRecord(event, queue));
  REQUIRE_OK(pkaQueueWaitEvent(waiter, event));
  append(2, waiter);

  SUBCASE("when the event is recorded again") {
    REQUIRE_OK(pkaEventRecord(event, idle));
    CHECK_OK(pkaEventSynchronize(event));
  }
  SUBCASE("when the event is destroyed, and another is made") {
    event.destroy();
    REQUIRE_OK(pkaEventRecord(makeEvent(), idle));
  }
  SUBCASE("when the recording queue is destroyed") { queue.destroy(); }
  CHECK_RESULT(pkaQueueQuery(waiter), PKA_NOT_READY);
  gate.open();
  CHECK_EQ(read(waiter), 12);
}

TEST_CASE_FIXTURE(Digits, "a wait ignores later records") {
  SKIP_UNLESS(!underComputeSanitizer(), "compute-sanitizer runs no kernel while another queue is held up");
  const Queue waiter = makeQueue();
  const Event event = makeEvent();
  stall(queue);
  append(1);
  REQUIRE_OK(pkaEventRecord(event, queue));
  REQUIRE_OK(pkaQueueWaitEvent(waiter, event));
  const Gate gate(queue);
  REQUIRE_OK(pkaEventRecord(event, queue));
  append(2, waiter);
  CHECK_EQ(read(waiter), 12);
  CHECK_RESULT(pkaEventQuery(event), PKA_NOT_READY);
}

TEST_CASE_FIXTURE(Digits, "one event passes work back and forth between queues") {
  const Queue other = makeQueue();
  const pkaQueue_t queues[] = {queue, other};
  const Event event = makeEvent();
  stall(queue);
  for (uint32_t digit = 1; digit <= 9; ++digit) {
    const pkaQueue_t next = queues[(digit + 1) % 2];
    REQUIRE_OK(pkaQueueWaitEvent(next, event));
    append(digit, next);
    REQUIRE_OK(pkaEventRecord(event, next));
  }
  CHECK_OK(pkaQueueWaitEvent(queue, event));
  CHECK_EQ(read(), 123456789);
}

TEST_CASE_FIXTURE(Digits, "elapsed time is in milliseconds, between the device's own timestamps") {
  const Event start = makeEvent(), end = makeEvent();
  const auto began = std::chrono::steady_clock::now();
  REQUIRE_OK(pkaEventRecord(start, queue));
  REQUIRE_OK(pkaEventSynchronize(start));
  Gate gate(queue);
  stall(queue);
  append(1);
  REQUIRE_OK(pkaEventRecord(end, queue));
  double forwards = 0, backwards = 0;
  CHECK_RESULT(pkaEventGetElapsedTime(&forwards, start, end), PKA_NOT_READY);
  gate.open();
  REQUIRE_OK(pkaEventSynchronize(end));
  const std::chrono::duration<double, std::milli> onTheHost = std::chrono::steady_clock::now() - began;

  REQUIRE_OK(pkaEventGetElapsedTime(&forwards, start, end));
  CHECK_GE(forwards, 18);
  CHECK_LE(forwards, onTheHost.count() * 1.1 + 1);
  REQUIRE_OK(pkaEventGetElapsedTime(&backwards, end, start));
  CHECK_EQ(backwards, doctest::Approx(-forwards));
}

TEST_CASE_FIXTURE(Digits, "only recorded, timed events have an elapsed time") {
  const Event timed = makeEvent(), unrecorded = makeEvent(), untimed = makeEvent(PKA_EVENT_NO_TIMING);
  REQUIRE_OK(pkaEventRecord(timed, queue));
  REQUIRE_OK(pkaEventRecord(untimed, queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
  double milliseconds = 1;
  CHECK_RESULT(pkaEventGetElapsedTime(&milliseconds, timed, unrecorded), PKA_ERROR_INVALID_STATE, "record");
  CHECK_RESULT(pkaEventGetElapsedTime(&milliseconds, untimed, timed), PKA_ERROR_INVALID_VALUE, "PKA_EVENT_NO_TIMING");
  CHECK_OK(pkaEventGetElapsedTime(&milliseconds, timed, timed));
  CHECK_EQ(milliseconds, 0);
}
