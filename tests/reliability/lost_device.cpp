// A kernel that faults. On a CPU it would take the process with it, so these tests are for GPUs and their stand-ins.
#include <cstdlib>

#include "reliability/child.h"
#include "reliability/world.h"

using namespace pka::test;

namespace {

pkaResult_t launchFault(pkaKernel_t kernel, pkaQueue_t queue) {
  return launch(kernel, kOneThread, {pkaArgPointer(nullptr)}, queue);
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
