// The driver calls for work that waits behind a host function: when they are made, and what becomes of their errors.
#include <map>

#include "other_library.h"

using namespace pka::test;

namespace {

const char* launchCall() { return byVendor("cuLaunchKernel", "hipModuleLaunchKernel"); }

}  // namespace

TEST_SUITE_BEGIN("held calls");

TEST_CASE_FIXTURE(Digits, "the driver hears of a launch only when the host function before it has returned") {
  SKIP_UNLESS(standIn() != nullptr, "it needs a driver that counts its calls");
  const auto launches = [before = standIn()->callCount(launchCall())] {
    return standIn()->callCount(launchCall()) - before;
  };
  Gate gate(queue);
  append(1);
  CHECK_EQ(launches(), 0);
  gate.open();
  CHECK(eventually([&] { return launches() == 1; }));
  REQUIRE_OK(pkaQueueSynchronize(queue));
  append(2);
  CHECK_EQ(launches(), 2);
  CHECK_EQ(read(), 12);
}

TEST_CASE("the error of a held launch reaches the next wait that depends on it, once") {
  SKIP_UNLESS(standIn() != nullptr, "it needs a driver that fails on demand");
  struct Held : Digits {
    Event event = makeEvent();
    Queue waiter = makeQueue();
  };
  uint32_t value = 0;
  const std::map<std::string, std::function<pkaResult_t(Held&)>> waits{
      {"queue", [](Held& held) { return pkaQueueSynchronize(held.queue); }},
      {"event", [](Held& held) { return pkaEventSynchronize(held.event); }},
      {"read", [&](Held& held) { return pkaBufferRead(&value, held.number, 0, 4, held.queue); }},
      {"waiting queue", [](Held& held) { return pkaQueueSynchronize(held.waiter); }},
      {"device", [](Held&) { return pkaDeviceSynchronize(device()); }},
      {"device, after Destroy", [](Held& held) { return held.queue.destroy(), pkaDeviceSynchronize(device()); }}};
  for (const auto& wait : waits) {
    INFO(wait.first);
    Held held;
    const Digits bystander;
    Gate gate(held.queue);
    held.append(1);
    held.append(2);
    REQUIRE_OK(pkaEventRecord(held.event, held.queue));
    REQUIRE_OK(pkaQueueWaitEvent(held.waiter, held.event));
    standIn()->failCall(launchCall(), 1, 999);
    gate.open();
    CHECK(eventually([] { return standIn()->failedCall() != nullptr; }));
    CHECK_OK(pkaQueueSynchronize(bystander.queue));
    CHECK_RESULT(wait.second(held), PKA_ERROR_DRIVER, launchCall(), "999");
    CHECK_OK(pkaDeviceSynchronize(device()));
    CHECK_EQ(held.read(held.waiter), 2);
  }
}

TEST_CASE_FIXTURE(Digits, "if a held record fails, those who wait for the event still follow the work before it") {
  SKIP_UNLESS(standIn() != nullptr, "it needs a driver that fails on demand");
  const Event event = makeEvent();
  const Queue waiter = makeQueue();
  REQUIRE_OK(pkaDeviceTrimMemory(device()));  // so that nothing else records an event meanwhile
  Gate gate(queue);
  append(1);
  REQUIRE_OK(pkaEventRecord(event, queue));
  REQUIRE_OK(pkaQueueWaitEvent(waiter, event));
  append(2, waiter);
  standIn()->failCall(byVendor("cuEventRecord", "hipEventRecord"), 1, 999);
  gate.open();
  CHECK_RESULT(pkaQueueSynchronize(waiter), PKA_ERROR_DRIVER, "EventRecord", "999");
  CHECK_EQ(read(), 12);
  double milliseconds = 0;
  CHECK_RESULT(pkaEventGetElapsedTime(&milliseconds, event, event), PKA_ERROR_INVALID_STATE, "record it again");
}
