// Eight threads on the same objects. These tests are at their strictest under ThreadSanitizer.
#include <barrier>
#include <thread>

#include "reliability/world.h"
#include "support/bytes.h"

using namespace pka::test;

namespace {

constexpr uint32_t kThreads = 8;

void onEightThreads(const std::function<void(uint32_t)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (uint32_t index = 0; index < kThreads; ++index) threads.emplace_back(body, index);
}

}  // namespace

TEST_SUITE_BEGIN("threads");

TEST_CASE("threads that share a queue, a launch and a graph lose no work") {
  World world(device());
  const uint32_t rounds = fullSize() ? 2000 : 100, zero = 0;
  REQUIRE_OK(pkaBufferFill(world.buffer, 0, 4, &zero, 4, world.queue));
  onEightThreads([&](uint32_t index) {
    for (uint32_t round = 0; round < rounds; ++round) {
      CHECK_OK(pkaLaunchKernel(world.kernel, &kOneThread, world.args.data(), 2, world.queue));
      CHECK_OK(pkaLaunchSetArg(world.prepared, index % 2, &world.args[index % 2]));
      CHECK_OK(pkaLaunchSubmit(world.prepared, world.queue));
      CHECK_OK(pkaGraphSetArg(world.graph, 0, index % 2, &world.args[index % 2]));
      CHECK_OK(pkaGraphSubmit(world.graph, world.queue));
      CHECK_OK(pkaEventRecord(world.event, world.queue));
      CHECK_LE(pkaQueueQuery(world.queue), PKA_NOT_READY);
      if (round % 16 == index)
        CHECK_OK(index % 2 == 0 ? pkaEventSynchronize(world.event) : pkaQueueSynchronize(world.queue));
    }
  });
  CHECK_EQ(download<uint32_t>(world.buffer, world.queue)[0], kThreads * rounds * 3);
}

TEST_CASE("threads on queues of their own share a kernel and a buffer, and never each other's arguments") {
  const Queue queue = makeQueue();
  const Buffer shared = upload(std::vector<uint32_t>(kThreads), queue);
  const Module module = loadModule("kernels/tiny.pka");
  const uint32_t rounds = fullSize() ? 5000 : 300;
  onEightThreads([&](uint32_t index) {
    const Queue own = makeQueue();
    const pkaKernel_t kernel = getKernel(module, "addTo");  // for the first time, all at once
    Buffer view;
    REQUIRE_OK(pkaBufferCreateView(view.out(), shared, index * sizeof(uint32_t), sizeof(uint32_t)));
    for (uint32_t round = 0; round < rounds; ++round)
      CHECK_OK(launch(kernel, kOneThread, {pkaArgBuffer(view), pkaArgU32(index + 1)}, own));
    CHECK_EQ(download<uint32_t>(view, own)[0], rounds * (index + 1));
  });
}

TEST_CASE("threads make and destroy objects while others wait, trim and look up") {
  const Event shared = makeEvent();
  onEightThreads([&](uint32_t index) {
    Random random(index);
    for (int round = 0; round < (fullSize() ? 300 : 20); ++round) {
      const Queue queue = makeQueue();
      const Bytes data = random.bytes(random.between(1, 5000));
      const Buffer plain = upload(data, queue, round % 3 == 0 ? PKA_BUFFER_PINNED : 0);
      Buffer ordered;
      REQUIRE_OK(pkaBufferCreateOnQueue(ordered.out(), data.size(), 0, queue));
      CHECK_OK(pkaQueueWaitEvent(queue, shared));
      CHECK_OK(pkaGraphSubmit(
          capture(queue, [&] { CHECK_OK(pkaBufferCopy(ordered, 0, plain, 0, data.size(), queue)); }), queue));
      CHECK_OK(pkaEventRecord(shared, queue));
      pkaBuffer_t found = nullptr;
      size_t offset = 0;
      CHECK_OK(pkaBufferFromPointer(&found, &offset, device(), pointerOf(ordered)));
      CHECK(found == ordered);
      CHECK_EQ(difference(download<uint8_t>(ordered, queue), data), "");
      onHost(queue, [doomed = makeBuffer(data.size()).release()](pkaResult_t) { CHECK_OK(pkaBufferDestroy(doomed)); });
      if (round % 8 == static_cast<int>(index))
        CHECK_OK(index % 2 == 0 ? pkaDeviceTrimMemory(device()) : pkaDeviceSynchronize(device()));
    }
  });
  CHECK_OK(pkaDeviceSynchronize(device()));
}

TEST_CASE("a use that races with Destroy or a reset succeeds, or finds the handle invalid") {
  const auto settled = [](pkaResult_t result) {
    CHECK_RESULT(result, result == PKA_SUCCESS ? PKA_SUCCESS : PKA_ERROR_INVALID_HANDLE);
    return result == PKA_SUCCESS;
  };
  for (size_t round = 0; round < (fullSize() ? 160 : 8); ++round) {
    CAPTURE(round);
    World world(device());
    const Destroyers destroyers = world.destroyers();
    const size_t victim = round % (destroyers.size() + 1);
    const bool resets = victim == destroyers.size();
    std::atomic<int> destroys = 0;
    std::barrier start(kThreads);
    onEightThreads([&](uint32_t index) {
      start.arrive_and_wait();
      for (uint32_t step = 0; step < 20; ++step) {
        if (step == 10 && index % 2 == 0)
          destroys += settled(resets ? pkaDeviceReset(device()) : destroyers[victim]()) ? 1 : 0;
        settled(pkaLaunchKernel(world.kernel, &kOneThread, world.args.data(), 2, world.queue));
        settled(pkaLaunchSubmit(world.prepared, world.queue));
        settled(pkaGraphSubmit(world.graph, world.queue));
        settled(pkaEventRecord(world.event, world.queue));
        settled(pkaMemoryCopyBox(&world.copy, world.queue));
        std::this_thread::yield();
      }
    });
    CHECK_EQ(destroys.load(), resets ? kThreads / 2 : 1);
    CHECK_OK(pkaDeviceSynchronize(device()));
  }
}
