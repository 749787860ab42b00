// Driver calls that fail, and memory that runs out, on a stand-in driver.
#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>

#include "reliability/child.h"
#include "reliability/log.h"
#include "reliability/workload.h"
#include "support/stand_in.h"
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr size_t kMiB = 1 << 20;

// A vendor's code, and how a message shows it.
struct Code {
  int value;
  std::string shown;
};
struct Codes {
  Code unknown, outOfMemory, deviceLost;
};

const Codes& codes() {
  static const Codes kCudaLike{{999, "(999)"}, {2, "(2)"}, {700, "(700)"}};
  static const Codes kLevelZero{
      {0x7ffffffe, "ERROR_UNKNOWN"}, {0x70000003, "OUT_OF_DEVICE_MEMORY"}, {0x70000001, "DEVICE_LOST"}};
  return std::getenv("STAND_IN_LEVEL_ZERO") != nullptr ? kLevelZero : kCudaLike;
}

const pka::stand_in::Control& driver() {
  REQUIRE_MESSAGE(standIn() != nullptr, "these tests need a stand-in driver");
  return *standIn();
}

// Fails the nth driver call of the workload, and returns whether there was one. The failure must reach the caller, or,
// where it has none or pka has another way, the log.
bool failsCleanly(uint64_t nth, const Code& code, const std::set<pkaResult_t>& results, int& reported) {
  takeLog();
  driver().failCall(nullptr, nth, code.value);
  const Failure failure = runWorkload();
  const char* const call = driver().failedCall();
  driver().failCall(nullptr, 0, 0);
  INFO("call ", nth, ", ", std::string(call != nullptr ? call : "none"), ", gave ", code.shown, ": ", failure.call,
       ": ", failure.message);
  if (failure.code == PKA_SUCCESS) {
    if (call != nullptr) CHECK_NE(takeLog().find(code.shown), std::string::npos);
    return call != nullptr;
  }
  CHECK(call != nullptr);
  const bool isLate = failure.code == PKA_ERROR_DRIVER && failure.message.starts_with("the queue went on");
  CHECK((isLate || results.contains(failure.code)));
  CHECK_NE(failure.message.find(code.shown), std::string::npos);
  ++reported;
  return call != nullptr;
}

void sweep(const Code& code, pkaResult_t result) {
  inChild([&] {
    takeLog();
    REQUIRE_EQ(runWorkload().message, "");
    int reported = 0;
    uint64_t nth = 1;
    while (failsCleanly(nth, code, {result}, reported)) ++nth;
    MESSAGE((nth - 1), " calls failed in turn, and ", reported, " gave an error");
    CHECK_GT(reported, nth / 2);
  });
}

}  // namespace

TEST_SUITE_BEGIN("driver faults");

TEST_CASE("each driver call of a whole workload fails in turn") { sweep(codes().unknown, PKA_ERROR_DRIVER); }

TEST_CASE("each driver call of a whole workload runs out of memory in turn") {
  sweep(codes().outOfMemory, PKA_ERROR_OUT_OF_MEMORY);
}

TEST_CASE("the device is lost at each driver call of a whole workload in turn") {
  const Shared<bool> reached;
  const Shared<int> reported;
  uint64_t nth = 0;
  do {
    *reached = false;
    ++nth;
    inChild([&] {
      takeLog();
      makeQueue();
      *reached = failsCleanly(nth, codes().deviceLost, {PKA_ERROR_DEVICE_LOST}, *reported);
    });
  } while (*reached);
  MESSAGE((nth - 1), " calls failed in turn, and ", *reported, " gave an error");
  CHECK_GT(*reported, nth / 2);
}

TEST_CASE("each driver call of a process's start fails in turn") {
  const Shared<uint64_t> callsOfTheStart;
  inChild([&] {
    makeQueue();
    *callsOfTheStart = driver().callCount(nullptr);
  });
  const Shared<int> reported;
  for (uint64_t nth = 1; nth <= *callsOfTheStart; ++nth) {
    inChild([&] {
      // Or else a failure on the first device would only select the second.
      setenv("PKA_DEVICE", (std::getenv("PKA_DEVICE") + std::string(":0")).c_str(), 1);
      CHECK(failsCleanly(nth, codes().unknown, {PKA_ERROR_DRIVER, PKA_ERROR_NO_DEVICE}, *reported));
    });
  }
  MESSAGE((*callsOfTheStart), " calls failed in turn, and ", *reported, " gave an error");
  CHECK_GT(*reported, *callsOfTheStart / 4);  // nearly half of the calls describe the second device
}

TEST_CASE("a call that waits is done with the caller's memory, whichever of its driver calls fails") {
  bool exported = false;
  SUBCASE("on pka's own queue") {}
  SUBCASE("on a queue that others may capture") { exported = true; }
  inChild([exported] {
    constexpr size_t kBytes = 4096;
    const Queue queue = makeQueue(), blocking = makeQueue(PKA_QUEUE_BLOCKING);
    if (void* native = nullptr; exported) {
      REQUIRE_OK(pkaQueueGetNative(&native, queue));
      REQUIRE_OK(pkaQueueGetNative(&native, blocking));
    }
    const Buffer source = upload(std::vector<uint8_t>(kBytes, 7), queue, PKA_BUFFER_MANAGED);
    const Buffer target = makeBuffer(kBytes, PKA_BUFFER_PINNED);
    auto* bytes = hostPointerOf<uint8_t>(target);
    // No driver takes these pitches in one call.
    const pkaRegion_t dst{target, nullptr, 0, 64, 1000};
    const pkaCopyDesc_t copy{sizeof copy, PKA_TRANSFER_BLOCKING, dst, {source}, {48, 2, 3}};
    const pkaFillDesc_t fill{sizeof fill, PKA_TRANSFER_BLOCKING, dst, {48, 2, 3}, "abc", 3};
    const Graph graph = capture(queue, [&] {
      REQUIRE_OK(pkaBufferCopy(target, 0, source, 0, 8, queue));
      stall(queue);
      REQUIRE_OK(pkaBufferCopy(target, 8, source, 0, 8, queue));
    });
    const std::map<std::string, std::function<pkaResult_t()>> calls{
        {"read", [&] { return pkaBufferRead(bytes, source, 0, 4, queue); }},
        {"copy", [&] { return pkaMemoryCopyBox(&copy, queue); }},
        {"fill", [&] { return pkaMemoryFillBox(&fill, queue); }},
        {"graph", [&] { return pkaGraphSubmit(graph, blocking); }}};
    for (const auto& call : calls) {
      int failures = 0;
      for (uint64_t nth = 1;; ++nth) {
        INFO(call.first, ", driver call ", nth);
        driver().failCall(nullptr, 0, 0);
        stall(queue);
        driver().failCall(nullptr, nth, codes().unknown.value);
        failures += call.second() != PKA_SUCCESS ? 1 : 0;
        if (driver().failedCall() == nullptr) break;
        std::fill_n(bytes, kBytes, 0);
        // The failure may have hit the stall on the other queue.
        if (pkaDeviceSynchronize(device()) != PKA_SUCCESS) REQUIRE_OK(pkaDeviceSynchronize(device()));
        CHECK_EQ(std::count(bytes, bytes + kBytes, 0), kBytes);
      }
      driver().failCall(nullptr, 0, 0);
      CHECK_GT(failures, 1);
    }
  });
}

TEST_CASE("device memory runs out, and comes back") {
  inChild([] {
    driver().setMemoryLimit(64 * kMiB);
    const Digits digits;
    std::vector<Buffer> all;
    pkaResult_t result = PKA_SUCCESS;
    while (result == PKA_SUCCESS && all.size() < 100)
      result = pkaBufferCreate(all.emplace_back().out(), device(), 2 * kMiB, 0);
    CHECK_RESULT(result, PKA_ERROR_OUT_OF_MEMORY, std::to_string(2 * kMiB), text(PKA_DEVICE_SELECTOR));
    CHECK_GE(all.size(), 30);
    digits.append(1);

    // Another size needs the memory that still awaits its work, and after that the memory in the cache.
    stall(digits.queue);
    all.clear();
    makeBuffer(48 * kMiB).destroy();
    Buffer ordered;
    CHECK_OK(pkaBufferCreateOnQueue(ordered.out(), 30 * kMiB, 0, digits.queue));
    stall(digits.queue);
    ordered.destroy();
    makeBuffer(56 * kMiB).destroy();
    digits.append(2);
    CHECK_EQ(digits.read(), 12);
  });
}
