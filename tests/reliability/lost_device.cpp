// A kernel that faults. On a CPU a bad pointer would take the process with it, so there the kernel traps.
#include <cstdlib>
#include <thread>

#include "reliability/child.h"
#include "reliability/world.h"

using namespace pka::test;

namespace {

pkaResult_t launchFault(pkaKernel_t kernel, pkaQueue_t queue) {
  return launch(kernel, kOneThread, {pkaArgPointer(nullptr)}, queue);
}

// Opens what holds some work up, but only after a wait that overlooked the work would have returned.
std::jthread soon(std::function<void()> open) {
  return std::jthread([open = std::move(open)] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    open();
  });
}

}  // namespace

TEST_SUITE_BEGIN("lost device");

TEST_CASE("a fault loses the device, names the kernels in flight, and leaves nothing undone") {
  inChild([] {
    World world(device());
    const Digits bystander;
    const Module module = loadModule("kernels/fault.pka");
    const pkaKernel_t fault = getKernel(module, "fault");
    Calls before, behind, releases;
    Buffer imported;
    REQUIRE_OK(pkaBufferImport(imported.out(), device(), pointerOf(world.buffer), 4, 0, Calls::release, &releases));
    const Queue onTheHost = makeQueue(0, findDevice("host"));
    world.checkUsable();

    Gate gate(world.queue);
    before.enqueue(world.queue);
    REQUIRE_OK(launchFault(fault, world.queue));
    REQUIRE_OK(pkaLaunchSubmit(world.prepared, world.queue));
    behind.enqueue(world.queue);
    behind.enqueue(world.queue);
    REQUIRE_OK(pkaEventRecord(world.event, world.queue));
    REQUIRE_OK(pkaQueueWaitEvent(onTheHost, world.event));
    imported.destroy();
    gate.open();

    CHECK_RESULT(pkaQueueSynchronize(world.queue), PKA_ERROR_DEVICE_LOST, "fault", "addOnce", "PKA_LAUNCH_BLOCKING");
    MESSAGE(std::string(pkaGetLastErrorMessage()));
    CHECK(eventually([&] { return behind.count == 2 && releases.count == 1; }));
    CHECK_EQ(before.lastStatus.load(), PKA_SUCCESS);
    CHECK_EQ(behind.lastStatus.load(), PKA_ERROR_DEVICE_LOST);
    pkaQueueSynchronize(onTheHost);  // returns, though what it waited for never came

    Buffer refused;
    CHECK_RESULT(pkaEventSynchronize(world.event), PKA_ERROR_DEVICE_LOST);
    CHECK_RESULT(pkaLaunchSubmit(bystander.appending(1), bystander.queue), PKA_ERROR_DEVICE_LOST);
    CHECK_RESULT(pkaBufferCreate(refused.out(), device(), 1 << 20, 0), PKA_ERROR_DEVICE_LOST);
    CHECK_RESULT(pkaDeviceSynchronize(device()), PKA_ERROR_DEVICE_LOST);
    CHECK_NE(text(PKA_DEVICE_NAME), "");

    for (const auto& destroy : world.destroyers()) CHECK_OK(destroy());
    pkaDeviceReset(device());
    CHECK_RESULT(pkaQueueQuery(bystander.queue), PKA_ERROR_INVALID_HANDLE);
    CHECK_RESULT(pkaQueueCreate(world.queue.out(), device(), 0), PKA_ERROR_DEVICE_LOST);
    CHECK_EQ(before.count + behind.count + releases.count, 4);
    World(findDevice("host")).checkUsable();
  });
}

TEST_CASE("PKA_LAUNCH_BLOCKING makes the guilty launch itself fail") {
  inChild([] {
    setenv("PKA_LAUNCH_BLOCKING", "1", 1);
    const Digits digits;
    const Module module = loadModule("kernels/fault.pka");
    digits.append(1);
    CHECK_RESULT(launchFault(getKernel(module, "fault"), digits.queue), PKA_ERROR_DEVICE_LOST, "fault");
    CHECK_EQ(std::string(pkaGetLastErrorMessage()).find("appendDigit"), std::string::npos);
  });
}

TEST_CASE("a lost device keeps its memory, and its waits go on, until its host functions have returned") {
  inChild([] {
    const Digits digits;
    const Queue other = makeQueue();
    const Module module = loadModule("kernels/fault.pka");
    const pkaKernel_t fault = getKernel(module, "fault");
    Calls releases, behind;
    Buffer imported;
    REQUIRE_OK(pkaBufferImport(imported.out(), device(), pointerOf(digits.number), 4, 0, Calls::release, &releases));
    Gate beforeFault(digits.queue);
    REQUIRE_OK(launchFault(fault, digits.queue));
    Gate gate(other);
    behind.enqueue(other);
    beforeFault.open();
    CHECK(eventually([&] { return pkaQueueQuery(digits.queue) == PKA_ERROR_DEVICE_LOST; }));
    imported.destroy();
    CHECK_EQ(releases.count.load(), 0);
    const std::jthread opener = soon([&] { gate.open(); });
    CHECK_RESULT(pkaQueueSynchronize(other), PKA_ERROR_DEVICE_LOST);
    CHECK_EQ(behind.count.load(), 1);
    CHECK(eventually([&] { return releases.count == 1; }));
  });
}

TEST_SUITE_BEGIN("lost host");

// One queue's kernel has trapped, while another's still runs.
struct HalfLost {
  HalfLost() {
    const Queue failing = makeQueue();
    REQUIRE_OK(pkaBufferImport(lent.out(), device(), &result, 4, 0, Calls::release, &releases));
    REQUIRE_OK(
        launch(getKernel(module, "spin"), kOneThread, {pkaArgPointer(flags.data()), pkaArgBuffer(lent)}, running));
    REQUIRE_OK(pkaEventRecord(event, running));
    REQUIRE(eventually([&] { return flags[0] == 1; }));
    REQUIRE_OK(launch(getKernel(module, "giveUp"), kOneThread, {}, failing));
    CHECK_RESULT(pkaQueueSynchronize(failing), PKA_ERROR_DEVICE_LOST, "giveUp");
  }

  std::array<std::atomic<uint32_t>, 2> flags{};
  std::atomic<uint32_t> result = 0;
  Calls releases;
  Queue running = makeQueue();
  Event event = makeEvent();
  Module module = loadModule("kernels/spin.pka");
  Buffer lent;
};

TEST_CASE("code and memory outlast the kernels that still run on a lost device, and each wait waits for them") {
  const std::function<pkaResult_t(HalfLost&)> waits[] = {
      [](HalfLost& lost) { return pkaQueueSynchronize(lost.running); },
      [](HalfLost& lost) { return pkaEventSynchronize(lost.event); },
      [](HalfLost&) { return pkaDeviceSynchronize(device()); },
      [](HalfLost&) { return pkaDeviceTrimMemory(device()); },
      [](HalfLost&) { return pkaDeviceReset(device()); },
      [](HalfLost& lost) { return lost.running.destroy(), pkaDeviceTrimMemory(device()); }};
  for (size_t index = 0; index < std::size(waits); ++index) {
    CAPTURE(index);
    inChild([&] {
      HalfLost lost;
      lost.module.destroy();
      lost.lent.destroy();
      const std::jthread opener = soon([&] {
        CHECK_EQ(lost.releases.count.load(), 0);
        lost.flags[1] = 1;
      });
      CHECK_RESULT(waits[index](lost), index < 3 ? PKA_ERROR_DEVICE_LOST : PKA_SUCCESS);
      CHECK_EQ(lost.result.load(), 42);
      CHECK_OK(pkaDeviceTrimMemory(device()));
      CHECK_EQ(lost.releases.count.load(), 1);
    });
  }
}
