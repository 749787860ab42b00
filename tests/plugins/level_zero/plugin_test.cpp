// What the conformance suite cannot see of the Level Zero plugin: its calls, and others' native objects.
#include <array>
#include <cstdlib>
#include <set>
#include <thread>

#include "plugins/level_zero/beyond_headers.h"
#include "raw.h"
#include "support/stand_in.h"
#include "support/standard_output.h"
#include "support/text.h"
#include "support/work.h"

using namespace pka::test;

namespace {

bool posesAs(std::string_view pose) { return std::getenv("STAND_IN_LEVEL_ZERO") == pose; }
bool isNew() { return posesAs("new"); }

// Names the kinds of object that the driver still has.
std::string liveObjects() {
  const pka::stand_in::LiveObjects live = standIn()->liveObjects();
  return pka::concat(live.allocations != 0 ? "memory " : "", live.streams != 0 ? "lists " : "",
                     live.events != 0 ? "events " : "", live.modules != 0 ? "modules" : "");
}

// Each test leaves nothing behind for the loader's leak checker.
struct Tidy {
  ~Tidy() { CHECK_OK(pkaDeviceReset(device())); }
};

// Another library's context, as a device of pka's.
struct Guest {
  Guest() { REQUIRE_OK(pkaDeviceImport(&imported, "level_zero", context.device, context.handle)); }
  ~Guest() {
    CHECK_OK(pkaDeviceDestroy(imported));
    zeContextDestroy(context.handle);
  }

  raw::Context context;
  pkaDevice_t imported = nullptr;
};

}  // namespace

TEST_CASE("a device is described from what its driver offers") {
  CHECK_EQ(attribute(PKA_DEVICE_IMAGE_FORMATS), PKA_FORMAT_SPIRV | PKA_FORMAT_ZEBIN);
  CHECK_EQ(attribute(PKA_DEVICE_MEMORY_BYTES), 8LL << 30);
  CHECK_EQ(attribute(PKA_DEVICE_MAX_BUFFER_BYTES) > (4LL << 30), isNew());
  CHECK_EQ(attribute(PKA_DEVICE_MAX_SUB_GROUP_SIZE), 32);
  CHECK_EQ(attribute(PKA_DEVICE_SUPPORT_FREE_MEMORY), isNew() ? PKA_SUPPORT_NATIVE : PKA_SUPPORT_EMULATED);
  CHECK_EQ(text(PKA_DEVICE_ARCHITECTURE), isNew() ? "pvc" : "");
  CHECK_EQ(text(PKA_DEVICE_PCI_ADDRESS), isNew() ? "0000:3a:00.0" : "");
  CHECK_EQ(text(PKA_DEVICE_UUID), "a0a0a0a0-a0a0-a0a0-a0a0-a0a0a0a0a0a0");
  CHECK_EQ(standIn()->callCount("zeInitDrivers") != 0, isNew());
}

TEST_CASE_FIXTURE(Tidy, "elapsed time is right when the device's counter wraps") {
  // The stand-in's counter wraps 5 ms after it is first read, so this comes before other timed events.
  const Queue queue = makeQueue();
  const Event start = makeEvent(), end = makeEvent();
  const auto began = std::chrono::steady_clock::now();
  REQUIRE_OK(pkaEventRecord(start, queue));
  onHost(queue, [](pkaResult_t) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  REQUIRE_OK(pkaEventRecord(end, queue));
  REQUIRE_OK(pkaEventSynchronize(end));
  const std::chrono::duration<double, std::milli> outside = std::chrono::steady_clock::now() - began;
  double forward = 0, backward = 0;
  REQUIRE_OK(pkaEventGetElapsedTime(&forward, start, end));
  REQUIRE_OK(pkaEventGetElapsedTime(&backward, end, start));
  CHECK((forward >= 19.9 && forward <= outside.count()));
  CHECK_EQ(backward, doctest::Approx(-forward));
}

TEST_CASE_FIXTURE(Tidy, "a zebin runs, and takes no build options") {
  checkSaxpy(getKernel(loadModule("saxpy_pvc.zebin"), "saxpy"));
  Module module;
  CHECK_RESULT(loadWith(module, "saxpy_pvc.zebin", "-ze-opt-disable"), PKA_ERROR_NOT_SUPPORTED, "build options");
}

TEST_CASE_FIXTURE(Tidy, "a flag that the driver would ignore is refused") {
  Module module;
  CHECK_OK(loadWith(module, "indirect.spv", " -ze-opt-level=1  -g "));
  CHECK_OK(loadWith(module, "indirect.spv", "-ze-fp64-gen-emu"));
  CHECK_RESULT(loadWith(module, "indirect.spv", "-g -DTILE=4"), PKA_ERROR_NOT_SUPPORTED, "-DTILE=4");
}

TEST_CASE_FIXTURE(Tidy, "a repeated launch makes only the calls that it must") {
  const Digits digits;
  digits.append(1);
  const auto counts = [] {
    return std::array{standIn()->callCount("zeKernelSetArgumentValue"), standIn()->callCount("zeKernelSetGroupSize"),
                      standIn()->callCount("zeCommandListAppendBarrier")};
  };
  const auto before = counts();
  digits.append(1);
  CHECK(counts() == std::array{before[0] + 1 /* the pointer */, before[1], before[2] + (posesAs("old") ? 1 : 0)});
  digits.append(2);
  CHECK_EQ(digits.read(), 112);
}

TEST_CASE_FIXTURE(Tidy, "events are reused, and given back by a trim") {
  {
    const Queue queue = makeQueue(), waiter = makeQueue();
    const Event event = makeEvent();
    for (int round = 0; round < 300; ++round) {
      REQUIRE_OK(pkaEventRecord(event, queue));
      REQUIRE_OK(pkaQueueWaitEvent(waiter, event));
      REQUIRE_OK(pkaQueueSynchronize(waiter));
    }
    CHECK_LT(standIn()->liveObjects().events, 20);
  }
  REQUIRE_OK(pkaDeviceReset(device()));
  CHECK_EQ(liveObjects(), "");
}

TEST_CASE_FIXTURE(Tidy, "host functions work after events have been reused") {
  Calls calls;
  for (int round = 0; round < 20; ++round) {
    const Queue queue = makeQueue();
    void* native = nullptr;
    REQUIRE_OK(pkaQueueGetNative(&native, queue));  // only a gate can hold back other libraries' work
    REQUIRE_OK(pkaEventRecord(makeEvent(), queue));
    calls.enqueue(queue);
    REQUIRE_OK(pkaQueueSynchronize(queue));
  }
  CHECK_EQ(calls.count, 20);
}

TEST_CASE_FIXTURE(Tidy, "fills with a long pattern leave nothing in the list") {
  const Queue queue = makeQueue();
  const Buffer buffer = makeBuffer(64);
  const auto bytesAfterFill = [&] {
    REQUIRE_OK(pkaBufferFill(buffer, 0, 64, "abcd", 4, queue));
    REQUIRE_OK(pkaQueueSynchronize(queue));
    return standIn()->liveObjects().bytes;
  };
  const uint64_t warm = bytesAfterFill();
  CHECK_EQ(bytesAfterFill(), warm);
}

TEST_CASE_FIXTURE(Tidy, "a kernel that prints can be launched again after the driver refused it") {
  const Module module = loadModule("kernels/opencl_features.spv");
  const Queue queue = makeQueue();
  const pkaKernel_t kernel = getKernel(module, "greet");
  standIn()->failCall("zeCommandListAppendLaunchKernel", 1, ZE_RESULT_ERROR_UNKNOWN);
  CHECK_RESULT(launch(kernel, kOneThread, {pkaArgI32(1)}, queue), PKA_ERROR_DRIVER);
  REQUIRE_OK(launch(kernel, kOneThread, {pkaArgI32(2)}, queue));
  CHECK_EQ(printedDuring([&] { CHECK_OK(pkaQueueSynchronize(queue)); }), "hello 2\n");
}

TEST_CASE_FIXTURE(Tidy, "a kernel sees what a host function before it wrote to managed memory") {
  const Digits digits;
  const Buffer managed = makeBuffer(4, PKA_BUFFER_MANAGED);
  auto* number = hostPointerOf<uint32_t>(managed);
  *number = 1;
  Gate gate(digits.queue);
  onHost(digits.queue, [number](pkaResult_t) { *number = 4; });
  REQUIRE_OK(launch(digits.kernel, kOneThread, {pkaArgBuffer(managed), pkaArgU32(2)}, digits.queue));
  gate.open();
  REQUIRE_OK(pkaQueueSynchronize(digits.queue));
  CHECK_EQ(*number, 42);
}

TEST_CASE_FIXTURE(Tidy, "it sees that too where other libraries can see the queue") {
  const Digits digits;
  const Buffer managed = makeBuffer(4, PKA_BUFFER_MANAGED);
  auto* number = hostPointerOf<uint32_t>(managed);
  *number = 1;
  const auto writeLate = [&](pkaQueue_t on) {
    stall(on);
    onHost(on, [number](pkaResult_t) { *number = 4; });
  };
  const auto writeLateOnAnotherQueue = [&](pkaDevice_t on) {
    const Queue other = makeQueue(0, on);
    const Event written = makeEvent(0, on);
    writeLate(other);
    REQUIRE_OK(pkaEventRecord(written, other));
    REQUIRE_OK(pkaQueueWaitEvent(digits.queue, written));
  };
  void* list = nullptr;
  const auto exportQueue = [&] { REQUIRE_OK(pkaQueueGetNative(&list, digits.queue)); };
  Queue imported;
  SUBCASE("exported before the host function") { exportQueue(), writeLate(digits.queue); }
  SUBCASE("exported after it") { writeLate(digits.queue), exportQueue(); }
  SUBCASE("waiting for another queue") { exportQueue(), writeLateOnAnotherQueue(device()); }
  SUBCASE("waiting for another backend") { exportQueue(), writeLateOnAnotherQueue(findDevice("host")); }
  SUBCASE("imported") {
    exportQueue();
    REQUIRE_OK(pkaQueueImport(imported.out(), device(), list, 0));
    writeLate(imported);
  }
  REQUIRE_OK(launch(digits.kernel, kOneThread, {pkaArgBuffer(managed), pkaArgU32(2)}, digits.queue));
  REQUIRE_OK(pkaQueueSynchronize(digits.queue));
  CHECK_EQ(*number, 42);
}

TEST_CASE_FIXTURE(Tidy, "a buffer over 4 GB needs a driver that relaxes its limit") {
  constexpr size_t kBytes = 5ULL << 30U;
  Buffer buffer;
  const pkaResult_t created = pkaBufferCreate(buffer.out(), device(), kBytes, 0);
  REQUIRE_EQ(created == PKA_SUCCESS, isNew());
  if (!isNew()) return;
  const Queue queue = makeQueue();
  uint32_t value = 0;
  REQUIRE_OK(launch(basicKernel("appendDigit"), kOneThread,
                    {pkaArgPointer(pointerOf(buffer) + kBytes - 4), pkaArgU32(7)}, queue));

  // Two rows further apart than a region copy can express.
  std::array<uint32_t, 2> rows{};
  const pkaCopyDesc_t box{
      sizeof box, PKA_TRANSFER_BLOCKING, {nullptr, rows.data()}, {buffer, nullptr, 0, kBytes - 4}, {4, 2, 1}};
  REQUIRE_OK(pkaMemoryCopyBox(&box, queue));
  REQUIRE_OK(pkaBufferRead(&value, buffer, 0, sizeof value, queue));
  CHECK(rows == std::array{value, 7U});
}

TEST_CASE_FIXTURE(Guest, "work is ordered with another library's, on its list and in its context") {
  const ze_command_queue_flags_t inOrder = isNew() ? pka::level_zero::kQueueFlagInOrder : 0;
  for (const ze_command_queue_flags_t flags : std::set<ze_command_queue_flags_t>{0, inOrder}) {
    ze_command_list_handle_t list = context.makeList(flags);
    ze_event_pool_handle_t pool = context.makePool();
    ze_event_handle_t theirs = raw::makeEvent(pool, 0), done = raw::makeEvent(pool, 1);
    uint32_t* number = context.allocateOnDevice(4);
    const pkaKernel_t kernel = basicKernel("appendDigit", imported);
    const uint32_t four = 4;
    uint32_t result = 0;
    {
      Queue queue;
      Event event;
      REQUIRE_OK(pkaQueueImport(queue.out(), imported, list, 0));
      REQUIRE_OK(pkaEventImport(event.out(), imported, theirs));
      raw::ok(zeCommandListAppendBarrier(list, nullptr, 1, &theirs));
      raw::ok(zeCommandListAppendMemoryFill(list, number, &four, 4, 4, nullptr, 0, nullptr));
      CHECK_RESULT(pkaQueueQuery(queue), PKA_NOT_READY);
      CHECK_RESULT(pkaEventQuery(event), PKA_NOT_READY);
      REQUIRE_OK(launch(kernel, kOneThread, {pkaArgPointer(number), pkaArgU32(2)}, queue));
    }
    raw::ok(zeCommandListAppendMemoryCopy(list, &result, number, 4, nullptr, 0, nullptr));
    raw::ok(zeEventHostSignal(theirs));
    raw::finish(list, done);
    CHECK_EQ(result, 42);

    Queue misplaced;
    if (isNew()) CHECK_RESULT(pkaQueueImport(misplaced.out(), device(), list, 0), PKA_ERROR_INVALID_VALUE, "context");
    zeCommandListDestroy(list);
    zeEventDestroy(theirs);
    zeEventDestroy(done);
    zeEventPoolDestroy(pool);
    zeMemFree(context.handle, number);
  }
}

TEST_CASE_FIXTURE(Tidy, "threads that each borrow one list do not append to it at once") {
  const Digits digits;
  void* native = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&native, digits.queue));
  const auto borrowAndLaunch = [&] {
    for (int round = 0; round < 200; ++round) {
      Queue borrowed;
      CHECK_OK(pkaQueueImport(borrowed.out(), device(), native, 0));
      digits.append(0, borrowed);
    }
  };
  std::thread other(borrowAndLaunch);
  borrowAndLaunch();
  other.join();
  digits.append(5);
  CHECK_EQ(digits.read(), 5);
}

TEST_CASE_FIXTURE(Tidy, "a fill that is left out, since the wait ahead of it failed, is reported") {
  const Queue queue = makeQueue();
  std::array<uint32_t, 4> memory{};
  Buffer registered;
  REQUIRE_OK(pkaBufferRegister(registered.out(), device(), memory.data(), sizeof memory));
  standIn()->failCall("zeEventHostSynchronize", 1, ZE_RESULT_ERROR_UNKNOWN);
  REQUIRE_OK(pkaBufferFill(registered, 0, sizeof memory, "x", 1, queue));
  REQUIRE(eventually([] { return standIn()->failedCall() != nullptr; }));
  CHECK_RESULT(pkaQueueSynchronize(queue), PKA_ERROR_DRIVER, "went on", "ZE_RESULT_ERROR_UNKNOWN");
  CHECK_OK(pkaQueueSynchronize(queue));
}

// Last, as the driver stays lost.
TEST_CASE("a fault loses the device, and still calls host functions") {
  {
    const Queue queue = makeQueue();
    const Module module = loadModule("kernels/fault.pka");
    const pkaKernel_t kernel = getKernel(module, "fault");
    Calls calls;
    Gate gate(queue);
    REQUIRE_OK(launch(kernel, kOneThread, {pkaArgPointer(nullptr)}, queue));
    calls.enqueue(queue);
    gate.open();
    CHECK_RESULT(pkaQueueSynchronize(queue), PKA_ERROR_DEVICE_LOST, "ZE_RESULT_ERROR_DEVICE_LOST");
    CHECK(eventually([&] { return calls.count == 1; }));
    CHECK_EQ(calls.lastStatus.load(), PKA_ERROR_DEVICE_LOST);
  }
  pkaDeviceReset(device());
  CHECK_EQ(liveObjects(), "");
}
