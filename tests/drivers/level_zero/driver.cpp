// The stand-in's state, and the control that tests have over it.
#include "drivers/level_zero/driver.h"

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "drivers/call_log.h"

namespace pka::ze_stand_in {
namespace {

struct Injection : stand_in::CallLog {
  std::mutex mutex;
};

Injection& injection() {
  static auto* const instance = new Injection;
  return *instance;
}

void failCall(const char* name, std::uint64_t nth, int code) {
  const std::lock_guard lock(injection().mutex);
  injection().failure = {name != nullptr ? name : "", nth, code};
}

const char* failedCall() {
  const std::lock_guard lock(injection().mutex);
  return injection().failure.failed;
}

std::uint64_t callCount(const char* name) {
  const std::lock_guard lock(injection().mutex);
  return injection().count(name);
}

stand_in::LiveObjects liveObjects() {
  const std::lock_guard lock(state().mutex);
  return state().live;
}

std::string_view pose() {
  static const char* const name = std::getenv("STAND_IN_LEVEL_ZERO");
  return name != nullptr ? name : "new";
}

}  // namespace

bool isOld() { return pose() == "old"; }
bool isNew() { return pose() == "new"; }

State& state() {
  static auto* const instance = new State;  // never freed: lists may still run at exit
  return *instance;
}

void stop(const std::string& violation) {
  std::fprintf(stderr, "Level Zero violation: %s\n", violation.c_str());
  std::_Exit(70);
}

Exclusive::Exclusive(std::atomic<bool>& busy, const char* object) : busy_(busy) {
  require(!busy.exchange(true), "two threads use one ", object, " at once");
  // Now and then, give another thread the time to run into this call.
  thread_local unsigned calls = 0;
  if (++calls % 64 == 0) std::this_thread::yield();
}

ze_result_t injectedFailure(const char* name) {
  Injection& plan = injection();
  const std::lock_guard lock(plan.mutex);
  const bool fails = plan.countAndDecideFailure(name, stand_in::CallKind::Ordinary);
  return fails ? static_cast<ze_result_t>(plan.failure.code) : ZE_RESULT_SUCCESS;
}

}  // namespace pka::ze_stand_in

extern "C" ZE_DLLEXPORT const pka::stand_in::Control* pkaStandInControl() {
  using namespace pka::ze_stand_in;
  static const pka::stand_in::Control control{
      .failCall = failCall, .failedCall = failedCall, .callCount = callCount, .liveObjects = liveObjects};
  return &control;
}
