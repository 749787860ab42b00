// When a destroyed buffer's memory is handed out again.
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr size_t kBytes = 1 << 20;

Buffer makeOnQueue(pkaQueue_t queue, uint32_t flags = 0) {
  Buffer buffer;
  REQUIRE_OK(pkaBufferCreateOnQueue(buffer.out(), kBytes, flags, queue));
  return buffer;
}

// Starts with an empty cache, so that the only memory to reuse is the test's own.
struct EmptyCache : Digits {
  EmptyCache() { REQUIRE_OK(pkaDeviceTrimMemory(device())); }
};

}  // namespace

TEST_SUITE_BEGIN("reuse");

TEST_CASE_FIXTURE(EmptyCache, "idle memory is reused, counted and trimmed") {
  for (const uint32_t flags : {0, int{PKA_BUFFER_PINNED}}) {
    const char* first = pointerOf(makeBuffer(kBytes, flags));
    CHECK_GE(attribute(PKA_DEVICE_CACHED_BYTES), kBytes);
    Buffer second = makeBuffer(kBytes, flags);
    CHECK(pointerOf(second) == first);
    CHECK_EQ(attribute(PKA_DEVICE_CACHED_BYTES), 0);
    second.destroy();
    CHECK_OK(pkaDeviceTrimMemory(device()));
    CHECK_EQ(attribute(PKA_DEVICE_CACHED_BYTES), 0);
  }
}

TEST_CASE_FIXTURE(EmptyCache, "memory is not reused while any queue has earlier work") {
  const Queue other = makeQueue();
  Buffer doomed = makeBuffer(kBytes);
  const char* address = pointerOf(doomed);
  const uint32_t seven = 7;
  REQUIRE_OK(pkaBufferWrite(doomed, 0, &seven, 4, other));
  REQUIRE_OK(pkaQueueSynchronize(other));

  // Only a raw pointer names the buffer, so that no tracking of arguments could protect it.
  stall(queue);
  REQUIRE_OK(launch(kernel, kOneThread, {pkaArgPointer(address), pkaArgU32(1)}, queue));
  REQUIRE_OK(pkaMemoryCopy(pointerOf(number), address, 4, queue));
  SUBCASE("a live queue") {}
  SUBCASE("a destroyed queue") { queue.destroy(); }
  doomed.destroy();

  const uint32_t zero = 0;
  const Buffer plain = makeBuffer(kBytes), ordered = makeOnQueue(other);
  REQUIRE_OK(pkaBufferWrite(plain, 0, &zero, 4, other));
  REQUIRE_OK(pkaBufferWrite(ordered, 0, &zero, 4, other));
  REQUIRE_OK(pkaDeviceSynchronize(device()));
  CHECK_EQ(read(other), 71);
}

TEST_CASE_FIXTURE(EmptyCache, "destroying a busy buffer does not wait, and trimming does") {
  Buffer doomed = makeBuffer(kBytes);
  Calls calls;
  Gate gate(queue);
  stall(queue);
  calls.enqueue(queue);
  doomed.destroy();
  CHECK_GE(attribute(PKA_DEVICE_CACHED_BYTES), kBytes);
  gate.open();
  CHECK_OK(pkaDeviceTrimMemory(device()));
  CHECK_EQ(calls.count.load(), 1);
  CHECK_EQ(attribute(PKA_DEVICE_CACHED_BYTES), 0);
}

TEST_CASE_FIXTURE(EmptyCache, "a busy queue reuses its own buffers at once, in its order") {
  constexpr uint32_t kRounds = 8;
  const Buffer results = makeBuffer(kRounds * sizeof(uint32_t));
  const char* address = pointerOf(makeOnQueue(queue));
  const Queue bystander = makeQueue();
  stall(bystander);  // work from before a buffer is made cannot use it
  Gate gate(queue);
  for (uint32_t round = 0; round < kRounds; ++round) {
    const Buffer scratch = makeOnQueue(queue);
    CHECK(pointerOf(scratch) == address);
    REQUIRE_OK(pkaBufferCopy(scratch, 0, number, 0, 4, queue));
    REQUIRE_OK(launch(kernel, kOneThread, {pkaArgBuffer(scratch), pkaArgU32(round)}, queue));
    REQUIRE_OK(pkaBufferCopy(results, round * sizeof(uint32_t), scratch, 0, 4, queue));
  }
  gate.open();
  CHECK(download<uint32_t>(results, queue) == std::vector<uint32_t>{0, 1, 2, 3, 4, 5, 6, 7});
}

TEST_CASE_FIXTURE(EmptyCache, "a busy queue's buffers are not given to anybody else") {
  const Queue other = makeQueue();
  Buffer scratch = makeOnQueue(queue);
  const char* address = pointerOf(scratch);
  Calls calls;
  stall(queue);
  calls.enqueue(queue);
  scratch.destroy();
  const Buffer ordered = makeOnQueue(other), plain = makeBuffer(kBytes);
  const bool reused = pointerOf(ordered) == address || pointerOf(plain) == address;
  CHECK((!reused || calls.count == 1));
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE_FIXTURE(EmptyCache, "a buffer made on one queue is not reused while another uses it") {
  const Queue maker = makeQueue();
  Buffer scratch = makeOnQueue(maker);
  const char* address = pointerOf(scratch);
  const uint32_t seven = 7, zero = 0;
  REQUIRE_OK(pkaBufferWrite(scratch, 0, &seven, 4, maker));
  REQUIRE_OK(pkaQueueSynchronize(maker));
  Launch prepared = makeLaunch(kernel, kOneThread, {pkaArgBuffer(scratch), pkaArgU32(1)});
  Graph graph = capture(maker, [&] { REQUIRE_OK(pkaLaunchSubmit(prepared, maker)); });

  stall(queue);
  SUBCASE("by its handle") { REQUIRE_OK(launch(kernel, kOneThread, {pkaArgBuffer(scratch), pkaArgU32(1)}, queue)); }
  SUBCASE("through a launch handle that outlives it") {
    scratch = {};
    REQUIRE_OK(pkaLaunchSubmit(prepared, queue));
  }
  SUBCASE("through a graph that outlives it") {
    scratch = {};
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
  }
  REQUIRE_OK(pkaMemoryCopy(pointerOf(number), address, 4, queue));
  scratch = {};
  prepared.destroy();
  graph.destroy();

  const Buffer ordered = makeOnQueue(maker), plain = makeBuffer(kBytes);
  REQUIRE_OK(pkaBufferWrite(ordered, 0, &zero, 4, maker));
  REQUIRE_OK(pkaBufferWrite(plain, 0, &zero, 4, maker));
  CHECK_EQ(read(), 71);
}

TEST_CASE_FIXTURE(EmptyCache, "a queue that was idle through many Destroys is waited for again") {
  for (int round = 0; round < 100; ++round) makeBuffer(kBytes).destroy();
  Buffer doomed = makeBuffer(kBytes);
  Calls calls;
  stall(queue);
  calls.enqueue(queue);
  doomed.destroy();
  CHECK_OK(pkaDeviceTrimMemory(device()));
  CHECK_EQ(calls.count.load(), 1);
}

TEST_CASE_FIXTURE(EmptyCache, "a buffer made on a queue outlives the queue") {
  Queue maker = makeQueue(PKA_QUEUE_BLOCKING);
  Buffer pinned = makeOnQueue(maker, PKA_BUFFER_PINNED);
  maker.destroy();
  *hostPointerOf<uint32_t>(pinned) = 5;
  REQUIRE_OK(pkaBufferCopy(number, 0, pinned, 0, 4, queue));
  CHECK_EQ(read(), 5);
  pinned.destroy();
  CHECK_OK(pkaDeviceTrimMemory(device()));
  CHECK_EQ(attribute(PKA_DEVICE_CACHED_BYTES), 0);
}
