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
  std::shared_ptr<HostCallLane::State> lane;
  vendor::Status status{};
  Stage stage = Stage::Pending;  // under the lane's mutex
};

// A call is passed through the driver as a one-element list, so that the callback can splice it into `ready` without
// allocating.
using CallList = std::list<std::shared_ptr<HostCall>>;

}  // namespace

struct HostCallLane::State {
  std::mutex mutex;
  std::condition_variable finished;
  CallList ready;
  bool running = false;
};

const std::shared_ptr<HostCallLane::State>& HostCallLane::state() {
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

void runReadyCalls(const std::shared_ptr<HostCallLane::State>& lane, bool onOwnThread) noexcept {
  std::unique_lock lock(lane->mutex);
  while (!lane->ready.empty()) {
    const std::shared_ptr<HostCall> call = std::move(lane->ready.front());
    lane->ready.pop_front();
    lock.unlock();
    run(*call, onOwnThread);
    lock.lock();
    call->stage = HostCall::Stage::Finished;
    lane->finished.notify_all();
  }
  lane->running = false;
}

bool tryStartThread(const std::shared_ptr<HostCallLane::State>& lane) noexcept {
  try {
    startThread("pka-queue", [lane] { runReadyCalls(lane, true); }).detach();
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

void awaitFinish(const HostCall& call, std::unique_lock<std::mutex>& lock) {
  call.lane->finished.wait(lock, [&] { return call.stage == HostCall::Stage::Finished; });
}

// This is a stream callback, because those also run after a fault, unlike the driver's newer host functions.
void onStreamReached(vendor::Stream /*stream*/, vendor::Status status, void* data) noexcept {
  const std::unique_ptr<CallList> parcel(static_cast<CallList*>(data));
  const std::shared_ptr<HostCall> call = parcel->front();
  std::unique_lock lock(call->lane->mutex);
  if (call->stage == HostCall::Stage::Cancelled) return;
  call->stage = HostCall::Stage::Started;
  call->status = status;
  call->lane->ready.splice(call->lane->ready.end(), *parcel);

  // Without a latch, the stream waits only as long as this callback runs, so it must not return before the call has.
  const bool held = call->latch.word != nullptr;
  if (call->lane->running) {
    if (!held) awaitFinish(*call, lock);
    return;
  }
  call->lane->running = true;
  lock.unlock();
  if (!held || !tryStartThread(call->lane)) runReadyCalls(call->lane, false);
}

// False if the call has started already.
bool cancel(HostCall& call) {
  const std::lock_guard lock(call.lane->mutex);
  if (call.stage != HostCall::Stage::Pending) return false;
  call.stage = HostCall::Stage::Cancelled;
  call.latch.open();
  return true;
}

void awaitFinish(const HostCall& call) {
  std::unique_lock lock(call.lane->mutex);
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
    tolerate(outcome);
    if (vendor::classify(outcome) == PKA_ERROR_DEVICE_LOST) return;  // no later work will run
  }
  awaitFinish(*call);
}

// If this returns a failure, the function is never called.
vendor::Outcome tryEnqueue(Queue& queue, pkaHostFunction_t function, void* userData) {
  const auto call =
      std::make_shared<HostCall>(HostCall{function, userData, queue.device().context(), {}, queue.hostCalls().state()});
  auto parcel = std::make_unique<CallList>(1, call);
  call->latch = queue.device().latches().takeClosed();

  vendor::Outcome outcome = vendor::api.streamAddCallback(queue.stream(), onStreamReached, parcel.get(), 0);
  if (outcome.ok()) {
    std::ignore = parcel.release();
    if (call->latch.word != nullptr) outcome = vendor::holdStream(queue.stream(), call->latch.word, call->latch.ticket);
  }
  if (outcome.ok() || cancel(*call)) return outcome;
  tolerate(outcome);
  holdWithCallback(queue.stream(), call);
  return {};
}

void enqueue(pkaPluginQueue_t handle, pkaHostFunction_t function, void* userData) {
  auto& queue = as<Queue>(handle);
  queue.refuseDuringCapture("a host function");
  const DeviceScope scope(queue.device().context());
  if (gave(vendor::kNotSupported, tryEnqueue(queue, function, userData))) {
    queue.device().latches().markUnsupported();
    check(tryEnqueue(queue, function, userData));
  }
}

}  // namespace

void addHostCallFunctions(pkaPluginApi_t& table) { table.queueHostCall = guarded<enqueue>; }

}  // namespace pka::cuda_like
