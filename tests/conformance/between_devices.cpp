// Copies, waits and peer access between two devices, of one backend and of two.
#include "support/bytes.h"
#include "support/work.h"

using namespace pka::test;

namespace {

// Calls `body` for each other device, once in either order.
void forEachPair(const std::function<void(pkaDevice_t, pkaDevice_t)>& body) {
  SKIP_UNLESS(!otherDevices().empty(), "there is no second device");
  for (const pkaDevice_t other : otherDevices()) {
    for (const auto& [first, second] : {std::pair(device(), other), std::pair(other, device())}) {
      const std::string pair = text(PKA_DEVICE_SELECTOR, first) + " and " + text(PKA_DEVICE_SELECTOR, second);
      INFO(pair);
      body(first, second);
    }
  }
}

}  // namespace

TEST_SUITE_BEGIN("between devices");

TEST_CASE("a copy reaches another device's buffer, in its queue's order") {
  forEachPair([](pkaDevice_t own, pkaDevice_t other) {
    const Queue queue = makeQueue(0, own), otherQueue = makeQueue(0, other);
    for (const size_t bytes : {size_t{5}, (size_t{fullSize() ? 150U : 5U} << 20U) + 3}) {
      const Bytes data = Random(bytes).bytes(bytes);
      const Buffer source = upload(data, queue), near = makeBuffer(bytes, 0, own), back = makeBuffer(bytes, 0, own);
      const Buffer far = makeBuffer(bytes + 9, 0, other), alsoFar = makeBuffer(bytes, 0, other);
      stall(queue);
      REQUIRE_OK(pkaBufferCopy(near, 0, source, 0, bytes, queue));
      REQUIRE_OK(pkaBufferCopy(far, 9, near, 0, bytes, queue));
      REQUIRE_OK(pkaBufferCopy(alsoFar, 0, far, 9, bytes, queue));
      REQUIRE_OK(pkaBufferCopy(back, 0, alsoFar, 0, bytes, queue));
      CHECK_EQ(difference(download<uint8_t>(back, queue), data), "");
      CHECK_EQ(difference(download<uint8_t>(alsoFar, otherQueue), data), "");
    }
  });
}

TEST_CASE("a copy from host memory reads it in queue order, whichever device it belongs to") {
  std::vector<pkaDevice_t> owners = otherDevices();
  owners.push_back(device());
  const Queue queue = makeQueue();
  for (const pkaDevice_t owner : owners) {
    INFO(text(PKA_DEVICE_SELECTOR, owner));
    const Buffer source = makeBuffer(1, PKA_BUFFER_PINNED, owner), target = makeBuffer(1);
    void* host = nullptr;
    REQUIRE_OK(pkaBufferGetHostPointer(&host, source));
    *static_cast<uint8_t*>(host) = 1;
    stall(queue);
    onHost(queue, [host](pkaResult_t) { *static_cast<uint8_t*>(host) = 2; });
    REQUIRE_OK(pkaBufferCopy(target, 0, source, 0, 1, queue));
    CHECK_EQ(download<uint8_t>(target, queue).at(0), 2);
  }
}

TEST_CASE("a queue waits for another device's event, and the host does not") {
  forEachPair([](pkaDevice_t waiting, pkaDevice_t recording) {
    const Queue waiter = makeQueue(0, waiting), recorder = makeQueue(0, recording);
    Event event = makeEvent(0, recording);
    Calls before;
    Gate gate(recorder);
    stall(recorder);
    before.enqueue(recorder);
    REQUIRE_OK(pkaEventRecord(event, recorder));
    REQUIRE_OK(pkaQueueWaitEvent(waiter, event));
    event.destroy();
    CHECK_RESULT(pkaQueueQuery(waiter), PKA_NOT_READY);
    gate.open();
    REQUIRE_OK(pkaQueueSynchronize(waiter));
    CHECK_EQ(before.count.load(), 1);
  });
}

TEST_CASE("two devices wait for each other in turn") {
  forEachPair([](pkaDevice_t first, pkaDevice_t second) {
    const Queue queues[] = {makeQueue(0, first), makeQueue(0, second)};
    const Event events[] = {makeEvent(0, first), makeEvent(0, second)};
    std::atomic<int> next = 0;
    stall(queues[0]);
    for (int turn = 0; turn < 10; ++turn) {
      const int own = turn % 2;
      REQUIRE_OK(pkaQueueWaitEvent(queues[own], events[1 - own]));
      onHost(queues[own], [&next, turn](pkaResult_t) { CHECK_EQ(next++, turn); });
      REQUIRE_OK(pkaEventRecord(events[own], queues[own]));
    }
    REQUIRE_OK(pkaQueueSynchronize(queues[1]));
    CHECK_EQ(next.load(), 10);
  });
}

TEST_CASE("a buffer that another device's queue is copying is not reused") {
  forEachPair([](pkaDevice_t own, pkaDevice_t other) {
    const Queue queue = makeQueue(0, own), otherQueue = makeQueue(0, other);
    for (const uint32_t flags : {0, int{PKA_BUFFER_PINNED}}) {
      REQUIRE_OK(pkaDeviceTrimMemory(other));
      const Buffer result = makeBuffer(4, 0, own);
      Buffer doomed = upload<uint32_t>({7}, otherQueue, flags);
      stall(queue);
      REQUIRE_OK(pkaBufferCopy(result, 0, doomed, 0, 4, queue));
      doomed.destroy();
      const Buffer successor = upload<uint32_t>({8}, otherQueue, flags);
      CHECK_EQ(download<uint32_t>(result, queue)[0], 7);
    }
  });
}

TEST_CASE("host memory goes back to its owner only after other devices' work, which may know just its address") {
  forEachPair([](pkaDevice_t own, pkaDevice_t other) {
    const Queue queue = makeQueue(0, own);
    uint32_t memory = 0;
    Calls releases;
    Buffer lent;
    REQUIRE_OK(pkaBufferImport(lent.out(), other, &memory, 4, PKA_BUFFER_PINNED, Calls::release, &releases));
    Gate gate(queue);
    lent.destroy();
    CHECK_EQ(releases.count.load(), 0);
    gate.open();
    CHECK_OK(pkaDeviceTrimMemory(other));
    CHECK_EQ(releases.count.load(), 1);
  });
}

TEST_CASE("every kind of transfer takes another device's pinned memory, as a buffer or by its address") {
  forEachPair([](pkaDevice_t own, pkaDevice_t other) {
    const Queue queue = makeQueue(0, own);
    const Buffer near = upload<uint32_t>({0, 0}, queue), pinned = makeBuffer(16, PKA_BUFFER_PINNED, other);
    auto* host = hostPointerOf<uint32_t>(pinned);
    const uint32_t seven = 7;
    REQUIRE_OK(pkaBufferWrite(pinned, 0, &seven, 4, queue));
    const Graph graph = capture(queue, [&] {
      REQUIRE_OK(pkaBufferCopy(near, 0, pinned, 0, 4, queue));
      REQUIRE_OK(pkaMemoryCopy(&host[1], pointerOf(near), 4, queue));
    });
    REQUIRE_OK(pkaGraphSubmit(graph, queue));
    REQUIRE_OK(pkaQueueSynchronize(queue));
    REQUIRE_OK(pkaBufferWrite(near, 4, &host[1], 4, queue));
    REQUIRE_OK(pkaBufferRead(&host[2], near, 0, 8, queue));
    CHECK(download<uint32_t>(pinned, queue) == std::vector<uint32_t>(4, 7));
  });
}

TEST_CASE("the host's kernels and fills reach memory that is registered on any device") {
  const Digits onHost(findDevice("host"));
  std::vector<uint32_t> memory(2);
  Buffer registered, view;
  REQUIRE_OK(pkaBufferRegister(registered.out(), device(), memory.data(), 8));
  REQUIRE_OK(pkaBufferCreateView(view.out(), registered, 4, 4));
  const uint32_t one = 1;
  REQUIRE_OK(pkaBufferFill(view, 0, 4, &one, 4, onHost.queue));
  REQUIRE_OK(launch(onHost.kernel, kOneThread, {pkaArgBuffer(view), pkaArgU32(2)}, onHost.queue));
  REQUIRE_OK(pkaLaunchSubmit(makeLaunch(onHost.kernel, kOneThread, {pkaArgBuffer(view), pkaArgU32(3)}), onHost.queue));
  REQUIRE_OK(pkaQueueSynchronize(onHost.queue));
  CHECK_EQ(memory[1], 123);

  for (const void* address : {static_cast<void*>(&memory[1]), static_cast<void*>(pointerOf(view))}) {
    pkaBuffer_t found = nullptr;
    size_t offset = 0;
    CHECK_OK(pkaBufferFromPointer(&found, &offset, device(), address));
    CHECK(found == registered);
    CHECK_EQ(offset, 4);
  }
  view.destroy();
  registered.destroy();
  CHECK_OK(pkaDeviceTrimMemory(device()));
}

TEST_CASE("a kernel uses a peer's buffer once access is enabled, and only where it can be") {
  forEachPair([](pkaDevice_t own, pkaDevice_t peer) {
    uint32_t canAccess = 2;
    REQUIRE_OK(pkaDeviceCanAccessPeer(&canAccess, own, peer));
    REQUIRE_LE(canAccess, 1);
    for (int again = 0; again < 2; ++again) {
      CHECK_RESULT(pkaDeviceEnablePeerAccess(own, peer), canAccess ? PKA_SUCCESS : PKA_ERROR_NOT_SUPPORTED);
    }
    if (own != device()) return;  // kernels are built for the device under test
    const Digits digits;
    const Queue peerQueue = makeQueue(0, peer);
    const Buffer far = upload<uint32_t>({1}, peerQueue);
    CHECK_RESULT(launch(digits.kernel, kOneThread, {pkaArgBuffer(far), pkaArgU32(2)}, digits.queue),
                 canAccess ? PKA_SUCCESS : PKA_ERROR_INVALID_VALUE);
    REQUIRE_OK(pkaQueueSynchronize(digits.queue));
    CHECK_EQ(download<uint32_t>(far, peerQueue)[0], canAccess ? 12 : 1);
  });
}

TEST_CASE("a copy between backends, which blocks, is not captured") {
  SKIP_UNLESS(text(PKA_DEVICE_BACKEND) != "host" || !otherDevices().empty(), "there is no second backend");
  const pkaDevice_t host = findDevice("host"), other = device() == host ? otherDevices().back() : device();
  const Queue queue = makeQueue(0, host), otherQueue = makeQueue(0, other);
  const Buffer near = upload<uint32_t>({1}, queue), far = upload<uint32_t>({2}, otherQueue);
  pkaResult_t captured = PKA_SUCCESS;
  const Graph graph = capture(queue, [&] { captured = pkaBufferCopy(near, 0, far, 0, 4, queue); });
  CHECK_EQ(download<uint32_t>(near, queue)[0], 1);
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  // The host reaches another CPU's memory, so that such a copy need not block.
  if (attribute(PKA_DEVICE_TYPE, other) == PKA_DEVICE_TYPE_GPU) CHECK_EQ(captured, PKA_ERROR_INVALID_STATE);
  CHECK_EQ(download<uint32_t>(near, queue)[0], captured == PKA_SUCCESS ? 2 : 1);
}
