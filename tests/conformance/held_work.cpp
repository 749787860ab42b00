// Work behind a host function that has not returned yet.
#include <algorithm>

#include "support/work.h"

using namespace pka::test;

TEST_SUITE_BEGIN("held work");

TEST_CASE_FIXTURE(Digits, "among many queues, a host function holds up only those that wait for it") {
  const std::vector<Digits> others(64);
  const Digits waiter;
  const Event event = makeEvent();
  Gate gate(queue);
  append(1);
  REQUIRE_OK(pkaEventRecord(event, queue));
  REQUIRE_OK(pkaQueueWaitEvent(waiter.queue, event));
  append(2, waiter.queue);

  Calls calls;
  for (const Digits& other : others) {
    calls.enqueue(other.queue);
    other.append(7);
  }
  const auto heldUp = [&] {
    return std::ranges::count_if(others, [](const Digits& other) { return pkaQueueQuery(other.queue) != PKA_SUCCESS; });
  };
  eventually([&] { return heldUp() == 0; });
  CHECK_EQ(heldUp(), 0);
  CHECK_RESULT(pkaQueueQuery(waiter.queue), PKA_NOT_READY);
  gate.open();
  for (const Digits& other : others) CHECK_EQ(other.read(), 7);
  CHECK_EQ(read(waiter.queue), 12);
}

TEST_CASE_FIXTURE(Digits, "a kernel sees what the host function before it wrote to managed memory") {
  SKIP_UNLESS(attribute(PKA_DEVICE_SUPPORT_MANAGED_MEMORY) != PKA_SUPPORT_NONE, "the device has no managed memory");
  const Buffer managed = makeBuffer(1 << 20, PKA_BUFFER_MANAGED);
  auto* shared = hostPointerOf<uint32_t>(managed);
  *shared = 9;
  const Queue other = makeQueue();
  const Event event = makeEvent();
  pkaQueue_t consumer = queue;
  SUBCASE("on its own queue") {}
  SUBCASE("through an event") { consumer = other; }
  Gate gate(queue);
  onHost(queue, [shared](pkaResult_t) { *shared = 4; });
  REQUIRE_OK(pkaEventRecord(event, queue));
  REQUIRE_OK(pkaQueueWaitEvent(consumer, event));
  REQUIRE_OK(launch(kernel, kOneThread, {pkaArgBuffer(managed), pkaArgU32(2)}, consumer));
  gate.open();
  REQUIRE_OK(pkaQueueSynchronize(consumer));
  CHECK_EQ(*shared, 42);
}

TEST_CASE_FIXTURE(Digits, "held work keeps the arguments that it had when it was submitted") {
  const Launch prepared = appending(1);
  const Graph graph = capture(queue, [&] {
    append(3);
    append(4);
  });
  struct {
    void* target;
    uint32_t digit;
  } block{pointerOf(number), 7};
  const pkaArg_t two = pkaArgU32(2), five = pkaArgU32(5);
  Gate gate(queue);
  REQUIRE_OK(pkaLaunchSubmit(prepared, queue));
  REQUIRE_OK(pkaLaunchSetArg(prepared, 1, &two));
  REQUIRE_OK(pkaLaunchSubmit(prepared, queue));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  REQUIRE_OK(pkaGraphSetArg(graph, 0, 1, &five));
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  REQUIRE_OK(pkaLaunchKernelRaw(kernel, &kOneThread, &block, sizeof(void*) + sizeof(uint32_t), queue));
  block = {};
  gate.open();
  CHECK_EQ(read(), 1234547);
}

TEST_CASE_FIXTURE(Digits, "a native handle stands for held work too, and for what that waits for on other queues") {
  SKIP_UNLESS(attribute(PKA_DEVICE_SUPPORT_INTEROP) != PKA_SUPPORT_NONE, "the device has no native handles");
  const Queue second = makeQueue(), third = makeQueue();
  const Event first = makeEvent(), last = makeEvent();
  Gate gate(queue);
  append(1);
  stall(queue);
  append(2);
  REQUIRE_OK(pkaEventRecord(first, queue));
  REQUIRE_OK(pkaQueueWaitEvent(second, first));
  stall(second);
  append(3, second);
  REQUIRE_OK(pkaEventRecord(last, second));

  void* native = nullptr;
  Queue borrowed;
  Event imported;
  SUBCASE("of a queue") {
    REQUIRE_OK(pkaQueueGetNative(&native, second));
    REQUIRE_OK(pkaQueueImport(borrowed.out(), device(), native, 0));
  }
  SUBCASE("of an event") {
    REQUIRE_OK(pkaEventGetNative(&native, last));
    REQUIRE_OK(pkaEventImport(imported.out(), device(), native));
    REQUIRE_OK(pkaQueueWaitEvent(third, imported));
  }
  SUBCASE("of a queue that waits later") {
    REQUIRE_OK(pkaQueueGetNative(&native, third));
    REQUIRE_OK(pkaQueueWaitEvent(third, last));
  }
  const pkaQueue_t follower = borrowed != nullptr ? pkaQueue_t{borrowed} : pkaQueue_t{third};
  append(4, follower);
  CHECK_RESULT(pkaQueueQuery(follower), PKA_NOT_READY);
  gate.open();
  CHECK_EQ(read(follower), 1234);
}
