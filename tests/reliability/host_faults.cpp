// Host allocations: none on the launch path, and elsewhere each may fail.
#include "reliability/allocations.h"
#include "reliability/child.h"
#include "reliability/workload.h"
#include "support/usage.h"
#include "support/work.h"

using namespace pka::test;

namespace {

using Workload = std::function<Failure(const std::function<void()>& mend)>;

// Fails the nth allocation of `body`, and returns whether there was one.
bool failsCleanly(uint64_t nth, bool andAllLater, const Workload& body, int& reported, bool atStart = false) {
  CAPTURE(nth);
  bool reached = false;
  const auto mend = [&] {
    reached = reached || allocationFailed();
    failAllocation(0);
  };
  failAllocation(nth, andAllLater);
  const Failure failure = body(mend);
  mend();
  INFO(failure.call, ": ", failure.message);
  if (failure.code == PKA_SUCCESS) return reached;  // pka did without, and the answers were checked
  CHECK(reached);
  // A plugin that fails to start is left out for good, with its reason.
  CHECK_EQ(failure.code,
           atStart && failure.code == PKA_ERROR_NO_DEVICE ? PKA_ERROR_NO_DEVICE : PKA_ERROR_OUT_OF_MEMORY);
  CHECK_NE(failure.message.find("memory"), std::string::npos);
  ++reported;
  return reached;
}

}  // namespace

TEST_SUITE_BEGIN("host faults");

TEST_CASE("a launch allocates nothing") {
  inChild([] {
    const Digits digits;
    const Launch prepared = digits.appending(1);
    const pkaKernel_t withStruct = basicKernel("storeLarge");
    const Buffer out = makeBuffer(800);
    const char large[800] = {};
    const pkaArg_t two = pkaArgU32(2);
    pkaLaunchConfig_t labelled = kOneThread;
    labelled.label = "a label that is too long for any short-string buffer";
    const auto allocationsOfABatch = [&] {
      Gate gate(digits.queue);  // so that each batch has the same backlog
      const uint64_t before = allocationsOnThisThread();
      for (int step = 0; step < 20; ++step) {
        digits.append(1);
        REQUIRE_OK(launch(withStruct, labelled, {pkaArgBuffer(out), pkaArgBytes(large, sizeof large)}, digits.queue));
        REQUIRE_OK(pkaLaunchSetArg(prepared, 1, &two));
        REQUIRE_OK(pkaLaunchSubmit(prepared, digits.queue));
      }
      const uint64_t count = allocationsOnThisThread() - before;
      gate.open();
      REQUIRE_OK(pkaQueueSynchronize(digits.queue));
      return count;
    };
    // The host's queue grows its two command buffers a few times, at moments that depend on its thread. An allocation
    // by the launch itself would show in every batch.
    uint64_t fewest = UINT64_MAX;
    for (int batch = 0; batch < 20; ++batch) fewest = std::min(fewest, allocationsOfABatch());
    CHECK_EQ(fewest, 0);

    const uint64_t before = allocationsOnThisThread();
    loadModule("kernels/tiny.pka");
    CHECK_GT(allocationsOnThisThread(), before);  // or the counter would be blind
  });
}

TEST_CASE("each allocation of a whole workload fails in turn, alone or with all after it") {
  for (const bool andAllLater : {false, true}) {
    CAPTURE(andAllLater);
    inChild([&] {
      REQUIRE_EQ(runWorkload().message, "");
      int reported = 0;
      uint64_t nth = 1;
      const int64_t heap = heapBytes();
      while (failsCleanly(nth, andAllLater, runWorkload, reported)) ++nth;
      CHECK_EQ(runWorkload().message, "");
      MESSAGE((nth - 1), " allocations failed in turn, and ", reported, " gave an error");
      CHECK_GT(reported, nth / 2);
      CHECK_LT(heapBytes() - heap, 256 * 1024);
    });
  }
}

TEST_CASE("each allocation of the first calls in a process fails in turn") {
  const Workload start = [](const std::function<void()>&) {
    pkaDevice_t on = nullptr;
    Queue queue;
    Buffer buffer;
    pkaResult_t result = pkaDeviceSelect(&on, nullptr);
    if (result == PKA_SUCCESS) result = pkaQueueCreate(queue.out(), on, 0);
    if (result == PKA_SUCCESS) result = pkaBufferCreate(buffer.out(), on, 64, 0);
    return Failure{result, "the first calls", pkaGetLastErrorMessage()};
  };
  const Shared<bool> reached;
  const Shared<int> reported;
  uint64_t nth = 0;
  do {
    *reached = false;
    ++nth;
    inChild([&] {
      *reached = failsCleanly(nth, false, start, *reported, true);
      CAPTURE(nth);
      const pkaResult_t again = start({}).code;
      CHECK_RESULT(again, again == PKA_ERROR_NO_DEVICE ? again : PKA_SUCCESS);
    });
  } while (*reached);
  MESSAGE((nth - 1), " allocations failed in turn, and ", *reported, " gave an error");
  CHECK_GT(*reported, 10);
}
