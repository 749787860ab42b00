#include "plugins/opencl/pocl_compiles.h"

#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <list>
#include <thread>

#include "plugins/opencl/event.h"
#include "plugins/opencl/exit_handlers.h"

namespace pka::opencl {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// The wait is limited, because a launch that has passed its gate may never start if endless kernels occupy all of
// PoCL's threads.
constexpr auto kLongestCompile = 30s;
// At exit the gates stay shut for this long and not for ever, since a static destructor may wait for a launch.
constexpr auto kTimeToExit = 2s;

bool hasStarted(cl_event launch) {
  return query<cl_int>(api.clGetEventInfo, launch, CL_EVENT_COMMAND_EXECUTION_STATUS) <= CL_RUNNING;
}

struct State {
  const pid_t process = getpid();
  std::mutex mutex;
  std::list<Owned<cl_event>> pastTheirGates;
  Clock::time_point gatesShutUntil;
};

State& state() {
  static auto* const instance = new State;  // never freed: it is needed at exit
  return *instance;
}

void awaitCompiles() {
  State& self = state();
  if (getpid() != self.process) return;  // a forked child has none of PoCL's threads
  for (const auto deadline = Clock::now() + kLongestCompile; Clock::now() < deadline;
       std::this_thread::sleep_for(1ms)) {
    const std::lock_guard lock(self.mutex);
    self.gatesShutUntil = Clock::now() + kTimeToExit;
    self.pastTheirGates.remove_if([](const auto& launch) { return hasStarted(launch.get()); });
    if (self.pastTheirGates.empty()) return;
  }
}

struct GatedLaunch {
  Gate gate;
  std::list<Owned<cl_event>> launch = std::list<Owned<cl_event>>(1);  // a list of one, to be moved without allocating
};

void CL_CALLBACK openGate(cl_event /*reached*/, cl_int /*status*/, void* data) {
  const std::unique_ptr<GatedLaunch> gated(static_cast<GatedLaunch*>(data));
  State& self = state();
  std::unique_lock lock(self.mutex);
  while (Clock::now() < self.gatesShutUntil) {
    lock.unlock();
    std::this_thread::sleep_for(10ms);
    lock.lock();
  }
  self.pastTheirGates.remove_if([](const auto& launch) { return hasStarted(launch.get()); });
  self.pastTheirGates.splice(self.pastTheirGates.end(), gated->launch);
}

Owned<cl_event> launchBehindGate(Queue& queue, const std::function<Owned<cl_event>()>& enqueue) {
  std::unique_ptr<GatedLaunch> gated(new GatedLaunch{Gate(queue)});
  Owned<cl_event> command = enqueue();
  gated->launch.front() = retain(command.get());
  // The callback may run at once. If it cannot be set, the gate opens here.
  const Owned<cl_event> reached = retain(gated->gate.reached());
  if (api.clSetEventCallback(reached.get(), CL_COMPLETE, openGate, gated.get()) == CL_SUCCESS) {
    std::ignore = gated.release();
  }
  return command;
}

}  // namespace

void awaitPoclCompilesAtExit() {
  [[maybe_unused]] static const int kRegistered = [] {
    state();
    // An exit handler alone runs too late: LLVM creates static objects as it compiles, and those are destroyed first.
    constexpr std::array<std::string_view, 3> kCompiler{"libpocl", "libLLVM", "libclang-cpp"};
    runBeforeLaterExitHandlers(kCompiler, awaitCompiles);
    return std::atexit(awaitCompiles);
  }();
}

Owned<cl_event> PoclCompiles::launch(Queue& queue, const NdRange& range,
                                     const std::function<Owned<cl_event>()>& enqueue) {
  const Variant variant{range.local, std::ranges::max(range.global) < UINT16_MAX};
  const auto [found, isNew] = variants_.try_emplace(variant);
  FirstLaunch& first = found->second;
  if (first.command && hasStarted(first.command.get())) first.command.reset();
  if (!isNew && (!first.command || first.queue == range.queue)) return enqueue();
  try {
    Owned<cl_event> command = launchBehindGate(queue, enqueue);
    first = {range.queue, retain(command.get())};
    return command;
  } catch (...) {
    if (isNew) variants_.erase(found);
    throw;
  }
}

}  // namespace pka::opencl
