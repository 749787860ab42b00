// Host functions on queues that other libraries can see, which the plugins run beside the driver's one callback thread.
#include <array>
#include <cstdlib>
#include <numeric>

#include "other_library.h"

using namespace pka::test;

namespace {

const char* streamWaitCall() { return byVendor("cuStreamWaitValue32_v2", "hipStreamWaitValue32"); }

bool holdsStreams() { return text(PKA_DEVICE_DRIVER_VERSION) != "5.4"; }

Queue exported(Queue queue) {
  void* native = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&native, queue));
  return queue;
}

struct ExportedDigits : Digits {
  explicit ExportedDigits(pkaDevice_t on = device()) : Digits(on) { queue = exported(std::move(queue)); }
};

}  // namespace

TEST_SUITE_BEGIN("host calls");

// The host function's stream waits in its hardware queue, where earlier work that pka still held would get stuck.
TEST_CASE_FIXTURE(ExportedDigits, "among many queues, a host function can wait for earlier work") {
  SKIP_UNLESS(holdsStreams(), "before ROCm 5.6, host functions share one thread");
  std::vector<Digits> others(64);
  const Queue onTheHost = makeQueue(0, findDevice("host"));
  const Event event = makeEvent(), hostEvent = makeEvent(0, findDevice("host"));
  Calls earlier;
  for (const Digits& other : others) {
    stall(other.queue);
    other.append(1);
    earlier.enqueue(other.queue);
  }
  // pka's own waits between backends are host functions too.
  REQUIRE_OK(pkaEventRecord(event, others.back().queue));
  REQUIRE_OK(pkaQueueWaitEvent(onTheHost, event));
  stall(onTheHost);
  REQUIRE_OK(pkaEventRecord(hostEvent, onTheHost));
  REQUIRE_OK(pkaQueueWaitEvent(queue, hostEvent));
  onHost(queue, [&](pkaResult_t) { CHECK(eventually([&] { return earlier.count == std::ssize(others); })); });
  REQUIRE_OK(pkaQueueSynchronize(queue));
  for (const Digits& other : others) CHECK_EQ(other.read(), 1);
}

TEST_CASE("more host functions can be pending than one page has latches") {
  SKIP_UNLESS(standIn() != nullptr, "a real stream may take fewer before it blocks");
  constexpr int kEach = 400;
  const std::array queues{exported(makeQueue()), exported(makeQueue()), exported(makeQueue())};
  std::vector<std::vector<int>> order(3);
  {
    const Gate first(queues[0]), second(queues[1]), third(queues[2]);
    for (int call = 0; call < 3 * kEach; ++call) {
      onHost(queues[call % 3], [&order, call](pkaResult_t) { order[call % 3].push_back(call / 3); });
    }
  }
  std::vector<int> expected(kEach);
  std::iota(expected.begin(), expected.end(), 0);
  for (int index = 0; index < 3; ++index) {
    CHECK_OK(pkaQueueSynchronize(queues[index]));
    CHECK(order[index] == expected);
  }
}

TEST_CASE_FIXTURE(ExportedDigits, "if the stream cannot be held, the function is not called, and the queue goes on") {
  SKIP_UNLESS(standIn() != nullptr && holdsStreams(), "it needs a driver that fails on demand");
  Calls calls;
  Gate gate(queue);
  standIn()->failCall(streamWaitCall(), 1, 999);
  CHECK_RESULT(pkaLaunchHostFunction(Calls::hostFunction, &calls, queue), PKA_ERROR_DRIVER, streamWaitCall());
  gate.open();
  append(1);
  CHECK_EQ(read(), 1);
  CHECK_EQ(calls.count.load(), 0);
}

TEST_CASE_FIXTURE(ExportedDigits,
                  "a function that started before its stream could be held still holds it, and not the caller") {
  SKIP_UNLESS(standIn() != nullptr && holdsStreams(), "it needs a driver that fails on demand");
  static std::atomic<bool> started, released;
  const auto block = [](void*, pkaResult_t) {
    started = true;
    CHECK(eventually([] { return released.load(); }));
  };
  standIn()->failCall(streamWaitCall(), 1, 999);
  standIn()->beforeFailure([] { CHECK(eventually([] { return started.load(); })); });
  CHECK_OK(pkaLaunchHostFunction(block, nullptr, queue));
  append(1);
  CHECK_EQ(read(makeQueue()), 0);
  released = true;
  CHECK_EQ(read(), 1);
}

// This changes the second device for good.
TEST_CASE("where streams turn out not to wait on memory, the callback itself holds them") {
  SKIP_UNLESS(standIn() != nullptr && holdsStreams(), "it needs a driver that fails on demand");
  const ExportedDigits digits(secondDevice());
  Calls calls;
  Gate gate(digits.queue);
  standIn()->failCall(streamWaitCall(), 1, 801);
  calls.enqueue(digits.queue);
  gate.open();
  CHECK_OK(pkaQueueSynchronize(digits.queue));
  CHECK_EQ(calls.count.load(), 1);

  const std::uint64_t waits = standIn()->callCount(streamWaitCall());
  Gate next(digits.queue);
  digits.append(1);
  CHECK_RESULT(pkaQueueQuery(digits.queue), PKA_NOT_READY);
  next.open();
  CHECK_EQ(digits.read(), 1);
  CHECK_EQ(standIn()->callCount(streamWaitCall()), waits);
}

// This ruins the device, so it runs in a process of its own.
TEST_CASE("after a fault, pending host functions run in order and are told of it" * doctest::skip()) {
  const Module module = loadModule("kernels/fault.pka");
  const pkaKernel_t fault = getKernel(module, "fault");
  const Queue queue = std::getenv("PKA_TEST_EXPORTED") != nullptr ? exported(makeQueue()) : makeQueue();
  std::vector<int> lost;
  std::atomic<int> calls = 0;
  Gate gate(queue);
  REQUIRE_OK(launch(fault, kOneThread, {pkaArgPointer(nullptr)}, queue));
  for (int call = 0; call < 5; ++call) {
    onHost(queue, [&, call](pkaResult_t status) {
      if (status == PKA_ERROR_DEVICE_LOST) lost.push_back(call);
      ++calls;
    });
  }
  gate.open();
  CHECK_RESULT(pkaQueueSynchronize(queue), PKA_ERROR_DEVICE_LOST, "700");
  CHECK_EQ(attribute(PKA_DEVICE_FAULT), PKA_FAULT_ILLEGAL_ADDRESS);
  REQUIRE(eventually([&] { return calls == 5; }));
  CHECK(lost == std::vector{0, 1, 2, 3, 4});
}
