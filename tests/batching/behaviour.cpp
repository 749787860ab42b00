// Held launches behave like any others, whatever the program does next.
#include <cstdio>
#include <thread>

#include "batching/stirring.h"
#include "support/standard_output.h"

using namespace pka::test;

TEST_SUITE_BEGIN("behaviour");

TEST_CASE_FIXTURE(Stirring, "held launches start without any further call") {
  for (const int idleMilliseconds : {0, 120}) {  // the second is long enough for the timer to stop
    repeatUntilBatched([&] { stirFiveTimes(); });
    SimulatedTime::pass(std::chrono::milliseconds(idleMilliseconds));
    for (int i = 0; i < (idleMilliseconds == 0 ? 5 : 3); ++i) stir();
    time.reset();
    CHECK(eventually([&] { return seenByHost() == expected; }));
    time.emplace();
  }
}

TEST_CASE_FIXTURE(Stirring, "each kind of wait covers held launches") {
  const Event event = makeEvent();
  const Queue other = makeQueue();
  hold();
  SUBCASE("a query") {
    while (pkaQueueQuery(queue) == PKA_NOT_READY) std::this_thread::yield();
  }
  SUBCASE("a wait on another thread") {
    std::thread([&] { CHECK_OK(pkaQueueSynchronize(queue)); }).join();
  }
  SUBCASE("the device") { CHECK_OK(pkaDeviceSynchronize(device())); }
  SUBCASE("an event") {
    CHECK_OK(pkaEventRecord(event, queue));
    CHECK_OK(pkaEventSynchronize(event));
  }
  SUBCASE("another queue") {
    CHECK_OK(pkaEventRecord(event, queue));
    CHECK_OK(pkaQueueWaitEvent(other, event));
    CHECK_OK(pkaQueueSynchronize(other));
  }
  SUBCASE("a read") { CHECK_EQ(download<uint32_t>(words, queue)[0], expected); }
  CHECK_EQ(seenByHost(), expected);
}

TEST_CASE_FIXTURE(Stirring, "a host function runs between the launches around it") {
  hold();
  const uint32_t before = expected;
  std::atomic<uint32_t> seen = 0;
  pka::test::onHost(queue, [&](pkaResult_t) { seen = seenByHost(); });
  stirFiveTimes();
  checkResult();
  CHECK_EQ(seen.load(), before);
}

TEST_CASE_FIXTURE(Stirring, "held launches run though their queue or module is destroyed") {
  hold();
  SUBCASE("the queue") { queue.destroy(); }
  SUBCASE("the module") { module.destroy(); }
  CHECK_OK(pkaDeviceSynchronize(device()));
  CHECK_EQ(seenByHost(), expected);
}

TEST_CASE_FIXTURE(Stirring, "a destroyed buffer is released only after the held launches that use it") {
  struct Release {
    const Stirring& stirring;
    std::atomic<uint32_t> seen = 0;
  } release{*this};
  const auto note = [](void* data) {
    static_cast<Release*>(data)->seen = static_cast<Release*>(data)->stirring.seenByHost();
  };
  Buffer imported;
  REQUIRE_OK(pkaBufferImport(imported.out(), device(), pointerOf(words), 4, PKA_BUFFER_PINNED, note, &release));
  hold();
  imported.destroy();
  time.reset();
  CHECK(eventually([&] { return release.seen != 0; }));
  CHECK_EQ(release.seen.load(), expected);
}

TEST_CASE_FIXTURE(Stirring, "a kernel that is loaded in the place of an unloaded one does not get its graph") {
  for (int round = 0; round < 3; ++round) {
    hold();
    module.destroy();
    CHECK_OK(pkaDeviceSynchronize(device()));
    module = loadModule("kernels/stir.pka");
    kernel = getKernel(module, "stir");
    stirFiveTimes();
    checkResult();
  }
}

TEST_CASE_FIXTURE(Stirring, "a refused launch fails at once, and loses no held one") {
  hold();
  CHECK_RESULT(launch(kernel, kOneThread, {pkaArgBuffer(words)}, queue), PKA_ERROR_ARGUMENT_MISMATCH, "stir");
  stir();
  checkResult();
}

TEST_CASE_FIXTURE(Stirring, "a capture takes none of the launches that were held before it") {
  hold();
  const Graph graph = capture(queue, [&] { stirFiveTimes(); });
  CHECK_OK(pkaGraphSubmit(graph, queue));
  checkResult();
}

TEST_CASE_FIXTURE(Stirring, "batched kernels print in order") {
  const pkaKernel_t say = getKernel(module, "say");
  std::string wanted;
  const std::string printed = printedDuring([&] {
    repeatUntilBatched([&] {
      const uint32_t first = launches;
      while (launches < first + 4) failures += launch(say, kOneThread, {pkaArgU32(launches++)}, queue) != 0;
      for (uint32_t value = first; value < launches; ++value) wanted += std::to_string(value) + ' ';
    });
    std::fflush(stdout);
  });
  CHECK_EQ(printed, wanted);
}

TEST_CASE("threads may share a batched queue, while another waits for it") {
  Stirring shared;
  shared.time.reset();  // so that the timer's thread joins in
  const Buffer counts = upload(std::vector<float>(1), shared.queue), one = upload(std::vector{1.0F}, shared.queue);
  const Launch add = makeLaunch(basicKernel("saxpy"), kOneThread,
                                {pkaArgI32(1), pkaArgF32(1), pkaArgBuffer(one), pkaArgBuffer(counts)});
  constexpr int kEach = 600;
  std::atomic<int> working = 2, failures = 0;
  const auto work = [&] {
    for (int i = 0; i < kEach; ++i) failures += pkaLaunchSubmit(add, shared.queue) != 0;
    --working;
  };
  const std::jthread first(work), second(work);
  while (working != 0) {
    failures += pkaQueueSynchronize(shared.queue) != 0;
    std::this_thread::sleep_for(std::chrono::microseconds(300));
  }
  CHECK_EQ(failures.load(), 0);
  CHECK_EQ(download<float>(counts, shared.queue)[0], 2 * kEach);
}

// This ruins the device, so it runs in a process of its own.
TEST_CASE_FIXTURE(Stirring, "a failed assert in a batch loses the device, and names its kernel" * doctest::skip()) {
  const pkaKernel_t insist = getKernel(module, "insist");
  const auto work = [&](uint32_t value) {
    stir();
    failures += launch(insist, kOneThread, {pkaArgU32(value)}, queue) != 0;
  };
  repeatUntilBatched([&] { work(1); });
  work(0);
  CHECK_EQ(failures, 0);
  CHECK_RESULT(pkaQueueSynchronize(queue), PKA_ERROR_DEVICE_LOST, "insist");
  CHECK_RESULT(launch(insist, kOneThread, {pkaArgU32(1)}, queue), PKA_ERROR_DEVICE_LOST);
}
