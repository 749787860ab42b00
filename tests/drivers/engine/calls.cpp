#include "drivers/engine/calls.h"

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "drivers/engine/memory.h"

namespace pka::stand_in {
namespace {

// STAND_IN_FAIL is [name:]nth[:code].
Failure failureFromEnvironment() {
  Failure failure{.code = kUnknown};
  const char* setting = std::getenv("STAND_IN_FAIL");
  if (setting == nullptr) return failure;
  std::istringstream text(setting);
  if (std::isalpha(text.peek()) != 0) std::getline(text, failure.name, ':');
  text >> failure.callsLeft;
  if (text.get() == ':') text >> failure.code;
  return failure;
}

struct Calls : CallLog {
  Calls() { failure = failureFromEnvironment(); }
  void (*observer)(const char* name) = nullptr;
};

// The caller's turn inside the stand-in.
struct Visit {
  Running before = std::exchange(running, Running::StandIn);
  std::lock_guard<std::mutex> lock{engineMutex()};
  Calls& calls = forever<Calls>();

  ~Visit() { running = before; }
};

constexpr Control kControl{
    .failCall =
        [](const char* name, std::uint64_t nth, int code) {
          const Visit visit;
          visit.calls.failure = {name != nullptr ? name : "", nth, code};
        },
    .beforeFailure = [](void (*hook)()) { Visit().calls.failure.hook = hook; },
    .failedCall = [] { return Visit().calls.failure.failed; },
    .callCount = [](const char* name) { return Visit().calls.count(name); },
    .observeCalls = [](void (*observer)(const char*)) { Visit().calls.observer = observer; },
    .liveObjects =
        [] {
          const Visit visit;
          return live;
        },
    .setMemoryLimit =
        [](std::uint64_t bytes) {
          const Visit visit;
          setMemoryLimit(bytes);
        },
};

}  // namespace

std::mutex& engineMutex() {
  static std::mutex mutex;
  return mutex;
}

void abortBecause(const std::string& violation) {
  std::fprintf(stderr, "stand-in driver: %s\n", violation.c_str());
  std::abort();
}

int enterWith(const char* name, CallKind kind, const std::function<void()>& body) {
  if (running == Running::Callback) abortBecause(std::string(name) + " was called from a stream callback");
  const Visit visit;
  if (visit.calls.observer != nullptr) visit.calls.observer(name);
  const bool fails = visit.calls.countAndDecideFailure(name, kind);
  const int injected = visit.calls.failure.code;
  if (const auto hook = fails ? visit.calls.failure.hook : nullptr) {
    const Unlocked unlocked;
    hook();
  }
  if (fails && injected == kIllegalAddress) {
    for (int device = 0; device < kDeviceCount; ++device) ruin(primaryContext(device), injected);
  }
  try {
    if (!fails || kind == CallKind::CleanUp) body();
    return fails ? injected : kSuccess;
  } catch (const Refusal& refusal) {
    return refusal.code;
  }
}

}  // namespace pka::stand_in

extern "C" [[gnu::visibility("default")]] const pka::stand_in::Control* pkaStandInControl() {
  return &pka::stand_in::kControl;
}
