// The checks run as host functions on the plain queues, so they keep each queue's order.
#include "plugins/host/check/layer.h"

#include <functional>
#include <thread>
#include <unordered_map>

#include "plugins/common/boundary.h"
#include "plugins/host/check/checked_commands.h"
#include "plugins/host/check/checks.h"
#include "plugins/host/check/past.h"
#include "plugins/host/queue.h"

namespace pka::host::check {
namespace {

using plugin::guarded;

constexpr std::chrono::seconds kLongestWaitForOtherQueues{1};

// What the checks keep for each of the plain plugin's objects.
template <typename Value>
class Table {
 public:
  std::shared_ptr<Value> at(const void* key) {
    const std::lock_guard lock(mutex_);
    return values_.at(key);
  }
  void add(const void* key, std::shared_ptr<Value> value) {
    const std::lock_guard lock(mutex_);
    values_[key] = std::move(value);
  }
  void remove(const void* key) noexcept {
    const std::lock_guard lock(mutex_);
    values_.erase(key);
  }

 private:
  std::mutex mutex_;
  std::unordered_map<const void*, std::shared_ptr<Value>> values_;
};

struct QueueState {
  Past past;
  std::atomic<std::uint64_t> unfinished = 0;
};

struct State {
  Table<QueueState> queues;
  Table<Past> events;
  Table<CheckedModule> modules;  // by their descriptions
  // What the application has waited for, on any of its threads.
  Past application;
  std::atomic<std::uint64_t> unfinished = 0;
};

// Never destroyed, since the process may exit with work in flight.
State& state() {
  static auto* const instance = new State;
  return *instance;
}

const pkaPluginApi_t* plain = nullptr;

// Runs `work` in its turn, unless the device is lost by then.
class Step {
 public:
  using Work = std::function<void(Past& queue)>;

  static pkaResult_t enqueue(pkaPluginQueue_t queue, Work work) {
    std::unique_ptr<Step> step(new Step(queue, std::move(work)));
    const pkaResult_t result = plain->queueHostCall(queue, run, step.get());
    if (result == PKA_SUCCESS) std::ignore = step.release();
    return result;
  }

  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  ~Step() {
    --queue_->unfinished;
    --state().unfinished;
  }

 private:
  Step(pkaPluginQueue_t queue, Work work)
      : device_(reinterpret_cast<Queue*>(queue)->device()), queue_(state().queues.at(queue)), work_(std::move(work)) {
    ++state().unfinished;
    ++queue_->unfinished;
  }

  static void run(void* data, pkaResult_t status) noexcept {
    const std::unique_ptr<Step> step(static_cast<Step*>(data));
    try {
      if (status == PKA_SUCCESS) step->work_(step->queue_->past);
    } catch (const Suspicion& suspicion) {
      step->letOtherQueuesFindRace();
      step->device_.markLost(suspicion.what());
    } catch (const std::exception& error) {
      step->device_.markLost(error.what());
    }
  }

  // They may be waiting for this queue, so there is a limit.
  void letOtherQueuesFindRace() const {
    const auto end = std::chrono::steady_clock::now() + kLongestWaitForOtherQueues;
    while (state().unfinished > queue_->unfinished && !device_.isLost() && std::chrono::steady_clock::now() < end) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }

  Device& device_;
  std::shared_ptr<QueueState> queue_;
  Work work_;
};

// `check` takes a Moment and the Clocks.
template <typename Check>
pkaResult_t enqueueCommand(pkaPluginQueue_t queue, Check check) {
  reinterpret_cast<Queue*>(queue)->device().throwIfLost();
  return Step::enqueue(queue, [check = std::move(check), moment = addressSpace().now(),
                               waitedFor = state().application.clocks()](Past& past) mutable {
    Clocks clocks = *past.clocks();
    join(clocks, *waitedFor);
    check(moment, clocks);
    past.add(clocks);
  });
}

pkaResult_t initialize(std::uint32_t* deviceCount) {
  checks();
  return plain->initialize(deviceCount);
}

pkaResult_t deviceGetInfo(pkaPluginDeviceInfo_t* info, std::uint32_t ordinal) {
  static const auto* const architecture = new std::string(concat(image::kHostArchitecture, image::kCheckedSuffix));
  const pkaResult_t result = plain->deviceGetInfo(info, ordinal);
  info->architecture = architecture->c_str();
  info->imageAdvice = "PKA_CHECK is set, so only kernels that were built with --check can run";
  return result;
}

pkaResult_t queueCreate(pkaPluginQueue_t* queue, pkaPluginDevice_t device, std::int32_t priority) {
  auto created = std::make_shared<QueueState>();
  const pkaResult_t result = plain->queueCreate(queue, device, priority);
  if (result == PKA_SUCCESS) state().queues.add(*queue, std::move(created));
  return result;
}

void queueDestroy(pkaPluginQueue_t queue) {
  state().queues.remove(queue);
  plain->queueDestroy(queue);
}

template <auto pkaPluginApi_t::* kWait>
pkaResult_t waitForQueue(pkaPluginQueue_t queue) {
  const pkaResult_t result = (plain->*kWait)(queue);
  if (result == PKA_SUCCESS) state().application.add(state().queues.at(queue)->past);
  return result;
}

pkaResult_t queueWaitEvent(pkaPluginQueue_t queue, pkaPluginEvent_t event) {
  const pkaResult_t result = plain->queueWaitEvent(queue, event);
  if (result != PKA_SUCCESS) return result;
  return Step::enqueue(queue, [recorded = state().events.at(event)](Past& past) { past.add(*recorded); });
}

// A host function may tell any of the application's threads that the work before it is done.
pkaResult_t queueHostCall(pkaPluginQueue_t queue, pkaHostFunction_t function, void* userData) {
  const pkaResult_t result = Step::enqueue(queue, [](Past& past) { state().application.add(past); });
  return result != PKA_SUCCESS ? result : plain->queueHostCall(queue, function, userData);
}

pkaResult_t eventRecord(pkaPluginEvent_t event, pkaPluginQueue_t queue) {
  const auto recorded = std::make_shared<Past>();
  state().events.add(event, recorded);
  const pkaResult_t result = Step::enqueue(queue, [recorded](Past& past) { recorded->add(past); });
  return result != PKA_SUCCESS ? result : plain->eventRecord(event, queue);
}

template <auto pkaPluginApi_t::* kWait>
pkaResult_t waitForEvent(pkaPluginEvent_t event) {
  const pkaResult_t result = (plain->*kWait)(event);
  if (result == PKA_SUCCESS) state().application.add(*state().events.at(event));
  return result;
}

void eventDestroy(pkaPluginEvent_t event) {
  state().events.remove(event);
  plain->eventDestroy(event);
}

void memoryAllocate(void** pointer, pkaPluginDevice_t device, std::uint32_t, std::uint64_t bytes) {
  reinterpret_cast<Device*>(device)->throwIfLost();
  *pointer = addressSpace().allocate(bytes);
}

void memoryImport(pkaPluginDevice_t, void* pointer, std::uint64_t bytes) { addressSpace().import(pointer, bytes); }

void memoryClose(pkaPluginDevice_t device, void* pointer, std::uint32_t wasImported) {
  try {
    addressSpace().close(pointer, wasImported != 0);
  } catch (const std::bad_alloc&) {
    reinterpret_cast<Device*>(device)->markLost("the host is out of memory");
  }
}

template <auto pkaPluginApi_t::* kEnqueue, auto kCheck, typename Transfer>
pkaResult_t transfer(pkaPluginQueue_t queue, const Transfer* given) {
  const pkaResult_t result =
      enqueueCommand(queue, [copy = *given](const Moment& moment, Clocks& clocks) { kCheck(copy, moment, clocks); });
  return result != PKA_SUCCESS ? result : (plain->*kEnqueue)(queue, given);
}

pkaResult_t moduleLoad(pkaPluginModule_t* module, pkaPluginDevice_t device, const pkaPluginImage_t* image) {
  const pkaResult_t result = plain->moduleLoad(module, device, image);
  if (result != PKA_SUCCESS) return result;
  try {
    const auto& loaded = *reinterpret_cast<const Module*>(*module);
    state().modules.add(&loaded.description(), std::make_shared<CheckedModule>(loaded));
  } catch (const std::exception&) {
    plain->moduleDestroy(*module);
    throw;
  }
  return PKA_SUCCESS;
}

void moduleDestroy(pkaPluginModule_t module) {
  state().modules.remove(&reinterpret_cast<const Module*>(module)->description());
  plain->moduleDestroy(module);
}

pkaResult_t launch(pkaPluginQueue_t queue, const pkaPluginLaunch_t* given) {
  const auto* kernel = reinterpret_cast<const Kernel*>(given->kernel);
  CheckedLaunch checked{withoutArguments(*given), state().modules.at(kernel->module).get(), given->sharedBytes};
  reserveMemory(checked.launch);
  std::vector<std::string> arguments;
  arguments.reserve(kernel->description->params.size());
  for (const image::Param& param : kernel->description->params) {
    arguments.emplace_back(static_cast<const char*>(given->params[arguments.size()]), param.size);
  }
  return enqueueCommand(queue,
                        [checked, arguments = std::move(arguments)](const Moment& moment, Clocks& clocks) mutable {
                          std::vector<void*> addresses;
                          addresses.reserve(arguments.size());
                          for (std::string& argument : arguments) addresses.push_back(argument.data());
                          checked.launch.params = addresses.data();
                          runLaunch(checked, moment, clocks);
                        });
}

pkaPluginApi_t wrap(pkaPluginApi_t table) {
  using Api = pkaPluginApi_t;
  table.initialize = guarded<initialize>;
  table.deviceGetInfo = guarded<deviceGetInfo>;
  table.queueCreate = guarded<queueCreate>;
  table.queueQuery = guarded<waitForQueue<&Api::queueQuery>>;
  table.queueSynchronize = guarded<waitForQueue<&Api::queueSynchronize>>;
  table.queueWaitEvent = guarded<queueWaitEvent>;
  table.queueDestroy = queueDestroy;
  table.queueHostCall = guarded<queueHostCall>;
  table.eventRecord = guarded<eventRecord>;
  table.eventQuery = guarded<waitForEvent<&Api::eventQuery>>;
  table.eventSynchronize = guarded<waitForEvent<&Api::eventSynchronize>>;
  table.eventDestroy = eventDestroy;
  table.memoryAllocate = guarded<memoryAllocate>;
  table.memoryFree = [](pkaPluginDevice_t, std::uint32_t, void* pointer) { addressSpace().free(pointer); };
  table.memoryImport = guarded<memoryImport>;
  table.memoryClose = memoryClose;
  table.copy = guarded<transfer<&Api::copy, checkCopy, pkaPluginCopy_t>>;
  table.fill = guarded<transfer<&Api::fill, checkFill, pkaPluginFill_t>>;
  table.moduleLoad = guarded<moduleLoad>;
  table.moduleDestroy = moduleDestroy;
  table.launch = guarded<launch>;
  return table;
}

}  // namespace

pkaPluginApi_t& withChecksIfWanted(pkaPluginApi_t& plainTable) {
  if (!environment::isChecking()) return plainTable;
  plain = &plainTable;
  static pkaPluginApi_t table = wrap(plainTable);
  return table;
}

}  // namespace pka::host::check
