#include "plugins/common/cuda_like/host_call.h"

#include <condition_variable>
#include <list>
#include <tuple>

#include "plugins/common/cuda_like/queue.h"
#include "plugins/common/cuda_like/table.h"
#include "support/thread.h"

namespace pka::cuda_like {
namespace {

struct HostCall {
  enum class Stage { Pending, Started, Finished, Cancelled };

  pkaHostFunction_t function;
  void* userData;
  vendor::Context context;
  Latch latch;
  std::shared_ptr<HostCallRunner::State> runner;
  vendor::Status status{};
  Stage stage = Stage::Pending;  // guarded by the runner's mutex
};

// A call is passed through the driver as a one-element list, so that the callback can splice it into `ready` without
// allocating.
using CallList = std::list<std::shared_ptr<HostCall>>;

}  // namespace

struct HostCallRunner::State {
  std::mutex mutex;
  std::condition_variable finished;
  CallList ready;
  bool running = false;
};

const std::shared_ptr<HostCallRunner::State>& HostCallRunner::state() {
  if (!state_) state_ = std::make_shared<State>();
  return state_;
}

namespace {

void run(const HostCall& call, bool mayCallDriver) {
  vendor::Outcome outcome{call.status};
  if (outcome.ok() && mayCallDriver) outcome.status = vendor::findHiddenFault(call.context);
  call.function(call.userData, outcome.ok() ? PKA_SUCCESS : vendor::classify(outcome));
  call.latch.open();
}

void runReadyCalls(const std::shared_ptr<HostCallRunner::State>& runner, bool onOwnThread) noexcept {
  std::unique_lock lock(runner->mutex);
  while (!runner->ready.empty()) {
    const std::shared_ptr<HostCall> call = std::move(runner->ready.front());
    runner->ready.pop_front();
    lock.unlock();
    run(*call, onOwnThread);
    lock.lock();
    call->stage = HostCall::Stage::Finished;
    runner->finished.notify_all();
  }
  runner->running = false;
}

bool tryStartThread(const std::shared_ptr<HostCallRunner::State>& runner) noexcept {
  try {
    startThread("pka-queue", [runner] { runReadyCalls(runner, true); }).detach();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void awaitFinish(const HostCall& call, std::unique_lock<std::mutex>& lock) {
  call.runner->finished.wait(lock, [&] { return call.stage == HostCall::Stage::Finished; });
}

// This is a stream callback, because those also run after a fault, unlike the driver's newer host functions.
void onStreamReached(vendor::Stream /*stream*/, vendor::Status status, void* data) noexcept {
  const std::unique_ptr<CallList> listNode(static_cast<CallList*>(data));
  const std::shared_ptr<HostCall> call = listNode->front();
  std::unique_lock lock(call->runner->mutex);
  if (call->stage == HostCall::Stage::Cancelled) return;
  call->stage = HostCall::Stage::Started;
  call->status = status;
  call->runner->ready.splice(call->runner->ready.end(), *listNode);

  // Without a latch, the stream waits only as long as this callback runs, so it must not return before the call has.
  const bool held = call->latch.word != nullptr;
  if (call->runner->running) {
    if (!held) awaitFinish(*call, lock);
    return;
  }
  call->runner->running = true;
  lock.unlock();
  if (!held || !tryStartThread(call->runner)) runReadyCalls(call->runner, false);
}

// False if the call has started already.
bool cancel(HostCall& call) {
  const std::lock_guard lock(call.runner->mutex);
  if (call.stage != HostCall::Stage::Pending) return false;
  call.stage = HostCall::Stage::Cancelled;
  call.latch.open();
  return true;
}

void awaitFinish(const HostCall& call) {
  std::unique_lock lock(call.runner->mutex);
  awaitFinish(call, lock);
}

// Makes the stream wait for a running call whose latch could not be enqueued. The calling thread itself waits only as a
// last resort, because the host function may in turn be waiting for that thread.
void holdWithCallback(vendor::Stream stream, const std::shared_ptr<HostCall>& call) noexcept {
  using Reference = std::shared_ptr<HostCall>;
  const auto hold = [](vendor::Stream, vendor::Status, void* data) {
    awaitFinish(**std::unique_ptr<Reference>(static_cast<Reference*>(data)));
  };
  if (auto* reference = new (std::nothrow) Reference(call)) {
    const vendor::Outcome outcome = vendor::api.streamAddCallback(stream, hold, reference, 0);
    if (outcome.ok()) return;
    delete reference;
    logIfFailed(outcome);
    if (vendor::classify(outcome) == PKA_ERROR_DEVICE_LOST) return;  // no later work will run
  }
  awaitFinish(*call);
}

// If this returns a failure, the function is never called.
vendor::Outcome tryEnqueue(Queue& queue, pkaHostFunction_t function, void* userData) {
  const auto call =
      std::make_shared<HostCall>(HostCall{function, userData, queue.device().context(), {}, queue.hostCalls().state()});
  auto listNode = std::make_unique<CallList>(1, call);
  call->latch = queue.device().latches().takeClosed();

  vendor::Outcome outcome = vendor::api.streamAddCallback(queue.stream(), onStreamReached, listNode.get(), 0);
  if (outcome.ok()) {
    std::ignore = listNode.release();
    if (call->latch.word != nullptr) outcome = vendor::holdStream(queue.stream(), call->latch.word, call->latch.ticket);
  }
  if (outcome.ok() || cancel(*call)) return outcome;
  logIfFailed(outcome);
  holdWithCallback(queue.stream(), call);
  return {};
}

void enqueue(pkaPluginQueue_t handle, pkaHostFunction_t function, void* userData) {
  auto& queue = as<Queue>(handle);
  queue.refuseDuringCapture("a host function");
  const DeviceScope scope(queue.device().context());
  if (failedWith(vendor::kNotSupported, tryEnqueue(queue, function, userData))) {
    queue.device().latches().markUnsupported();
    check(tryEnqueue(queue, function, userData));
  }
}

}  // namespace

void addHostCallFunctions(pkaPluginApi_t& table) { table.queueHostCall = guarded<enqueue>; }

}  // namespace pka::cuda_like
