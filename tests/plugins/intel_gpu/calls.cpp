// Makes the plugin use each kind of driver call. Nothing executes, so only the driver's consent is checked, never data.
#include <array>

#include "support/usage.h"
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr size_t kBytes = 1U << 20U;
constexpr std::array<uint8_t, 16> kPattern{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};

std::array<Buffer, 3> bufferOfEachKind() {
  return {makeBuffer(kBytes), makeBuffer(kBytes, PKA_BUFFER_PINNED), makeBuffer(kBytes, PKA_BUFFER_MANAGED)};
}

}  // namespace

TEST_SUITE_BEGIN("calls");

TEST_CASE("the device is an Intel GPU with every kind of memory") {
  CHECK_EQ(attribute(PKA_DEVICE_TYPE), PKA_DEVICE_TYPE_GPU);
  CHECK_EQ(text(PKA_DEVICE_VENDOR).rfind("Intel", 0), 0);
  CHECK_EQ(attribute(PKA_DEVICE_MAX_SUB_GROUP_SIZE), 32);
  for (const uint32_t key :
       {PKA_DEVICE_SUPPORT_PINNED_MEMORY, PKA_DEVICE_SUPPORT_MANAGED_MEMORY, PKA_DEVICE_SUPPORT_VARIABLES}) {
    CHECK_EQ(attribute(key), PKA_SUPPORT_NATIVE);
  }
}

TEST_CASE("the driver accepts copies and fills of every kind of memory") {
  const Queue queue = makeQueue();
  const auto buffers = bufferOfEachKind();
  std::vector<char> pageable(kBytes);
  for (const Buffer& buffer : buffers) {
    for (const size_t bytes : {size_t{3}, kBytes - 1}) {
      CHECK_OK(pkaBufferWrite(buffer, 1, pageable.data(), bytes, queue));
      CHECK_OK(pkaBufferRead(pageable.data(), buffer, 1, bytes, queue));
    }
    for (const Buffer& source : buffers) {
      CHECK_OK(pkaBufferCopy(buffer, 0, source, kBytes / 2, 1000, queue));
      for (const size_t slices : {1, 3}) {
        const pkaCopyDesc_t box{sizeof box,
                                0,
                                {source, nullptr, kBytes / 2, 2048, 16384},
                                {buffer, nullptr, 4, 1024, 8192},
                                {600, 5, slices}};
        CHECK_OK(pkaMemoryCopyBox(&box, queue));
      }
    }
    for (const size_t size : {1, 2, 3, 4, 8, 16}) {
      CHECK_OK(pkaBufferFill(buffer, 16, size * 100, kPattern.data(), size, queue));
      const pkaFillDesc_t box{sizeof box, 0, {buffer, nullptr, 1, 1024, 8192}, {size * 5, 4, 2}, kPattern.data(), size};
      CHECK_OK(pkaMemoryFillBox(&box, queue));
    }
  }
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE("the driver accepts a pointer into any kind of memory, or to none") {
  const Queue queue = makeQueue();
  const Buffer out = makeBuffer(8);
  const pkaKernel_t kernel = basicKernel("storeAddress");
  for (const Buffer& buffer : bufferOfEachKind()) {
    CHECK_OK(launch(kernel, kOneThread, {pkaArgBuffer(out), pkaArgPointer(pointerOf(buffer) + 3)}, queue));
  }
  CHECK_OK(launch(kernel, kOneThread, {pkaArgBuffer(out), pkaArgPointer(nullptr)}, queue));
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE("the driver accepts events, host functions and graphs, on queues of each priority") {
  const Digits digits;
  const Graph graph = capture(digits.queue, [&] { digits.append(1); });
  for (const uint32_t flags : {0U, uint32_t{PKA_QUEUE_HIGH_PRIORITY}, uint32_t{PKA_QUEUE_LOW_PRIORITY}}) {
    const Queue queue = makeQueue(flags);
    Calls calls;
    for (const uint32_t timing : {0U, uint32_t{PKA_EVENT_NO_TIMING}}) {
      const Event event = makeEvent(timing);
      digits.append(2);
      CHECK_OK(pkaEventRecord(event, digits.queue));
      CHECK_OK(pkaQueueWaitEvent(queue, event));
      calls.enqueue(queue);
      CHECK_OK(pkaGraphSubmit(graph, queue));
      CHECK_OK(pkaEventSynchronize(event));
    }
    CHECK(eventually([&] { return calls.count == 2; }));
    CHECK_EQ(calls.lastStatus.load(), PKA_SUCCESS);
    CHECK_OK(pkaQueueSynchronize(queue));
  }
}

TEST_CASE("the driver accepts work on a queue that was exported and imported") {
  const Digits digits;
  void* native = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&native, digits.queue));
  Queue borrowed;
  REQUIRE_OK(pkaQueueImport(borrowed.out(), device(), native, 0));
  Calls calls;
  calls.enqueue(borrowed);
  digits.append(1, borrowed);
  CHECK(eventually([&] { return calls.count == 1; }));
  CHECK_OK(pkaQueueSynchronize(borrowed));
}

TEST_CASE("the driver is given no work behind a host function that may write managed memory") {
  const Queue queue = makeQueue();
  const Buffer managed = makeBuffer(4, PKA_BUFFER_MANAGED);
  void* native = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&native, queue));
  Calls calls;
  stall(queue);
  calls.enqueue(queue);
  CHECK_EQ(calls.count.load(), 1);
  CHECK(eventually([&] { return calls.count == 1; }));
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE("a module's variables have addresses") {
  const Module module = loadModule("kernels/variables.pka");
  for (const auto& [name, bytes] : {std::pair("total", 4), std::pair("weights", 16), std::pair("tuning::bias", 4)}) {
    Buffer variable;
    REQUIRE_OK(pkaModuleGetVariable(variable.out(), module, name));
    CHECK_EQ(sizeOf(variable), bytes);
    CHECK_OK(pkaBufferWrite(variable, 0, kPattern.data(), 4, makeQueue()));
  }
}

TEST_CASE("the driver lets a device be reset") {
  CHECK_OK(pkaDeviceTrimMemory(device()));
  CHECK_OK(pkaDeviceReset(device()));
  Digits().append(1);
}

TEST_SUITE_BEGIN("level_zero");

// No event ever completes, so every fill keeps a little. A pattern of one byte shows how much.
TEST_CASE("a fill with a long pattern keeps no more memory than one with a byte") {
  constexpr int64_t kFills = 300;
  const Queue queue = makeQueue();
  const Buffer buffer = makeBuffer(4096);
  const auto bytesKeptByEach = [&](size_t patternBytes) {
    const int64_t before = heapBytes();
    for (int64_t round = 0; round < kFills; ++round) {
      REQUIRE_OK(pkaBufferFill(buffer, 0, 4096, kPattern.data(), patternBytes, queue));
      REQUIRE_OK(pkaQueueSynchronize(queue));
    }
    return (heapBytes() - before) / kFills;
  };
  for (const size_t firstUse : {1, 4}) bytesKeptByEach(firstUse);
  CHECK_LT(bytesKeptByEach(4), bytesKeptByEach(1) + 4096);
}
