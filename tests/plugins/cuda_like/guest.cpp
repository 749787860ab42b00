// pka beside another library that uses the same driver.
#include <thread>

#include "other_library.h"
#include "support/text.h"

using namespace pka::test;

namespace {

// Reaches nearly every driver call that the plugin makes.
void useEverything() {
  const Queue queue = makeQueue(PKA_QUEUE_HIGH_PRIORITY);
  const Event start = makeEvent(), end = makeEvent();
  const Module module = loadModule("kernels/basic.pka");
  const pkaKernel_t append = getKernel(module, "appendDigit");
  const Buffer number = upload<uint32_t>({0}, queue), pinned = makeBuffer(4096, PKA_BUFFER_PINNED);
  // Never freed: during another library's capture it stays registered after Destroy.
  static std::vector<std::vector<char>> kept;
  std::vector<char>& ordinary = kept.emplace_back(1 << 20);
  Buffer registered;
  CHECK_OK(pkaBufferRegister(registered.out(), device(), ordinary.data(), ordinary.size()));

  Calls calls;
  CHECK_OK(pkaEventRecord(start, queue));
  CHECK_OK(pkaBufferFill(pinned, 0, 4096, "ab", 2, queue));
  CHECK_OK(pkaBufferCopy(registered, 0, pinned, 0, 4096, queue));
  CHECK_OK(launch(append, kOneThread, {pkaArgBuffer(number), pkaArgU32(1)}, queue));
  const Graph graph =
      capture(queue, [&] { CHECK_OK(launch(append, kOneThread, {pkaArgBuffer(number), pkaArgU32(2)}, queue)); });
  CHECK_OK(pkaGraphSubmit(graph, queue));
  calls.enqueue(queue);
  CHECK_OK(pkaEventRecord(end, queue));
  CHECK_OK(pkaEventSynchronize(end));
  CHECK_OK(pkaEventQuery(start));
  CHECK_OK(pkaQueueQuery(queue));
  double milliseconds = 0;
  CHECK_OK(pkaEventGetElapsedTime(&milliseconds, start, end));
  CHECK_EQ(download<uint32_t>(number, queue)[0], 12);
  CHECK_EQ(ordinary[4095], 'b');
  CHECK_EQ(calls.count.load(), 1);
}

}  // namespace

TEST_SUITE_BEGIN("guest");

TEST_CASE("a thread without a context is left without one") {
  std::thread([] {
    useEverything();
    CHECK_OK(pkaDeviceTrimMemory(device()));
    CHECK_EQ(currentContext(), 0);
  }).join();
}

TEST_CASE("another device stays current, and its streams are refused") {
  SKIP_UNLESS(secondDevice() != nullptr, "there is one device");
  const UsingDevice other(secondDevice());
  const std::uintptr_t before = currentContext();
  useEverything();
  CHECK_OK(pkaDeviceTrimMemory(device()));
  CHECK_EQ(currentContext(), before);

  const ForeignStream stream;
  Queue queue;
  CHECK_RESULT(pkaQueueImport(queue.out(), device(), stream.native(), 0), PKA_ERROR_INVALID_VALUE, "stream");
}

TEST_CASE("a device in a borrowed context works there, and leaves nothing behind") {
  SKIP_UNLESS(isCuda(), "HIP has no contexts");
  CHECK_OK(pkaDeviceReset(device()));  // so that nothing else is freed meanwhile
  const auto before = describeLiveObjects();
  void* context = nullptr;
  REQUIRE_EQ(callDriver("cuCtxCreate_v2", "", &context, 0U, 0), 0);
  pkaDevice_t borrowed = nullptr;
  REQUIRE_OK(pkaDeviceImport(&borrowed, "cuda", nullptr, context));
  CHECK(borrowed != device());
  Calls queued;
  {
    const Digits inside(borrowed);
    inside.append(4);
    stall(inside.queue);
    CHECK_OK(pkaEventRecord(makeEvent(0, borrowed), inside.queue));
    CHECK_EQ(inside.read(), 4);
    stall(inside.queue);
    inside.append(5);
    queued.enqueue(inside.queue);
    CHECK_OK(pkaDeviceDestroy(borrowed));
    CHECK_EQ(queued.count.load(), 1);
    CHECK_RESULT(pkaQueueQuery(inside.queue), PKA_ERROR_INVALID_HANDLE);
  }
  CHECK_RESULT(pkaDeviceSynchronize(borrowed), PKA_ERROR_INVALID_HANDLE, "device", "destroyed");
  CHECK_RESULT(pkaDeviceDestroy(borrowed), PKA_ERROR_INVALID_HANDLE, "device", "destroyed");
  CHECK_EQ(describeLiveObjects(), before);

  const Digits listed;  // while the other context is current
  listed.append(5);
  CHECK_EQ(listed.read(), 5);
  CHECK_EQ(currentContext(), reinterpret_cast<std::uintptr_t>(context));
  CHECK_EQ(callDriver("cuCtxDestroy_v2", "", context), 0);
}

TEST_CASE_FIXTURE(Digits, "the special streams work without a current context") {
  for (const std::uintptr_t special : {0, 1, 2}) {
    const Queue borrowed = importQueue(reinterpret_cast<void*>(special));
    append(special + 1, borrowed);
    CHECK_OK(pkaQueueSynchronize(borrowed));
  }
  CHECK_EQ(read(), 123);
}

TEST_CASE_FIXTURE(Digits, "a per-thread stream keeps its order when another thread uses the queue") {
  const Queue borrowed = importQueue(reinterpret_cast<void*>(2));
  stall(borrowed);
  append(1, borrowed);
  std::thread([&] { stall(borrowed), append(2, borrowed); }).join();
  append(3, borrowed);
  CHECK_EQ(read(borrowed), 123);
}

TEST_CASE_FIXTURE(Digits, "another library's capture takes launches, and survives all else that pka does") {
  const UsingDevice current;
  const ForeignStream stream;
  const Queue borrowed = importQueue(stream.native()), legacy = importQueue(nullptr);
  const Event earlier = makeEvent();
  CHECK_OK(pkaEventRecord(earlier, borrowed));
  const Graph graph = capture(queue, [&] { append(2); });

  stream.beginCapture();
  append(1, borrowed);
  useEverything();
  std::thread(useEverything).join();
  CHECK_OK(pkaGraphSubmit(graph, borrowed));
  Calls calls;
  CHECK_RESULT(pkaLaunchHostFunction(Calls::hostFunction, &calls, borrowed), PKA_ERROR_INVALID_STATE, "capture");
  CHECK_RESULT(pkaQueueSynchronize(borrowed), PKA_ERROR_INVALID_STATE, "capture");
  CHECK_RESULT(pkaQueueQuery(legacy), PKA_ERROR_INVALID_STATE, "capture");
  CHECK_OK(pkaEventSynchronize(earlier));
  CHECK_EQ(read(), 0);
  stream.endCaptureAndRun(2);

  CHECK_EQ(read(), 1212);
  CHECK_OK(pkaEventQuery(earlier));
  CHECK_EQ(calls.count.load(), 0);
}

TEST_CASE_FIXTURE(Digits, "an event from before another library's capture can be queried and waited for during it") {
  const UsingDevice current;
  const ForeignStream stream;
  const Queue borrowed = importQueue(stream.native());
  const Event earlier = makeEvent(PKA_EVENT_NO_TIMING);
  Gate gate(borrowed);
  append(1, borrowed);
  CHECK_OK(pkaEventRecord(earlier, borrowed));

  stream.beginCapture();
  append(3, borrowed);
  CHECK_RESULT(pkaEventQuery(earlier), PKA_NOT_READY);
  CHECK_OK(pkaQueueWaitEvent(queue, earlier));
  append(2);
  gate.open();
  CHECK_EQ(read(), 12);
  CHECK_OK(pkaEventQuery(earlier));
  stream.endCaptureAndRun(1);
  CHECK_EQ(read(), 123);
}

TEST_CASE("a failure of pka's does not become another library's last error") {
  SKIP_UNLESS(!isCuda(), "CUDA's driver has no last error");
  SKIP_UNLESS(standIn() != nullptr, "it needs a driver that fails on demand");
  standIn()->failCall("hipStreamCreateWithPriority", 1, 999);
  Queue queue;
  CHECK_RESULT(pkaQueueCreate(queue.out(), device(), 0), PKA_ERROR_DRIVER, "hipStreamCreateWithPriority", "999");
  CHECK_EQ(callDriver("", "hipGetLastError"), 0);
}
