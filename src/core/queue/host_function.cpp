#include "core/queue/host_function.h"

#include <future>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/queue/timeline_registry.h"

namespace pka {
namespace {

using HostWork = std::function<void(pkaResult_t status)>;
using Barrier = Backlog::Barrier;

constexpr const char* kWaitForEarlierWork = "a wait for its earlier work";

// Whether host work may write managed memory, which the driver moves to the device as soon as it is given later work.
bool racesWithMigration(const Device& device) { return device.backend().migratingBuffers() != 0; }

Barrier::Awaits hostWorkOn(const Device& device) {
  return racesWithMigration(device) ? Barrier::Awaits::HostWorkBeforeMigration : Barrier::Awaits::HostWork;
}

void enqueueNative(Submission& submission, HostWork work) {
  struct Call {
    Timeline::HostCallToken token;
    HostWork work;
  };
  Device& device = submission.device();
  auto owned = std::make_unique<Call>(Call{submission.timeline().trackHostCall(), std::move(work)});
  const auto run = [](void* pointer, pkaResult_t status) {
    std::unique_ptr<Call>(static_cast<Call*>(pointer))->work(status);
  };
  device.check(device.api().queueHostCall(submission.timeline().native(), run, owned.get()));
  std::ignore = owned.release();
}

void enqueueBehindGate(Submission& submission, HostWork work) {
  Device& device = submission.device();
  auto gate = std::make_shared<pkaPluginGate_t>();
  auto returned = std::make_shared<std::promise<void>>();
  auto pass = [gate, returned, owner = Ref(device), errors = submission.deferredError(),
               token = submission.timeline().trackHostCall(), work = std::move(work)] {
    work(errors->attempt(kWaitForEarlierWork, [&] { owner->check(owner->api().gateWait(*gate)); }));
    returned->set_value();
    owner->api().gateOpen(*gate);
  };
  Worker::Job job = submission.worker().prepare(std::move(pass));
  device.check(device.api().gateCreate(gate.get(), submission.timeline().native()));
  submission.worker().post(std::move(job));
  // Other libraries give their work straight to the driver, so only waiting here can hold it back.
  if (racesWithMigration(device)) returned->get_future().wait();
}

// Holds the queue's later work back until the queue's worker has run `work`, which must not throw.
void holdUntilDone(Submission& submission, std::shared_ptr<Barrier> barrier, std::function<void()> work) {
  Timeline& timeline = submission.timeline();
  // If the barrier has become a gate, the plugin is still opening that when the queue goes on.
  Ref<Device> gateOwner = timeline.device().api().queueHostCall == nullptr ? Ref(timeline.device()) : Ref<Device>();
  auto run = [barrier, gateOwner = std::move(gateOwner), backlog = timeline.backlog(), token = timeline.trackHostCall(),
              work = std::move(work)]() mutable {
    Backlog::markWorkerThread();
    work();
    work = nullptr;  // what it owns must be gone before a wait returns
    backlog->lift(*barrier);
  };
  Worker::Job job = submission.worker().prepare(std::move(run));
  timeline.addBarrier(std::move(barrier));
  submission.worker().post(std::move(job));
}

// Runs `work` after the queue's earlier work, and before its later work.
void enqueueHostWork(Submission& submission, HostWork work) {
  const Device& device = submission.device();
  if (!submission.timeline().mayHold()) {
    timelines::flushBacklogs(device.backend());
    return (device.api().queueHostCall != nullptr ? enqueueNative : enqueueBehindGate)(submission, std::move(work));
  }
  const std::uint32_t sleeps = device.has(PKA_FEATURE_SHARED_HARDWARE_QUEUES) ? PKA_PLUGIN_EVENT_SLEEPS : 0;
  const auto barrier = std::make_shared<Barrier>(hostWorkOn(device), std::move(work));
  holdUntilDone(submission, barrier,
                [barrier, earlier = submission.timeline().record(PKA_EVENT_NO_TIMING | sleeps),
                 errors = submission.deferredError()] {
                  barrier->runWork(errors->attempt(kWaitForEarlierWork, [&] { earlier->wait(); }));
                });
}

void enqueueHostFunction(Submission& submission, const HostFunction& call) {
  submission.refuseAnyCapture("a host function");
  HostWork work = [call](pkaResult_t status) {
    const process::HostFunctionScope scope;
    try {
      call.function(call.userData, status);
    } catch (const std::exception& error) {
      log(PKA_LOG_WARNING, "a host function threw: ", error.what());
    }
  };
  submission.traced({trace::Category::HostFunction, "host function"},
                    [&] { enqueueHostWork(submission, std::move(work)); });
}

class HostFunctionCommand final : public Command {
 public:
  explicit HostFunctionCommand(const HostFunction& call) : Command(Type::HostFunction), call_(call) {}
  void replay(Submission& submission) const override { enqueueHostFunction(submission, call_); }
  [[nodiscard]] Description describe() const override { return {"host function"}; }

 private:
  HostFunction call_;
};

}  // namespace

void launchHostFunction(const HostFunction& call, Queue& queue) {
  if (call.function == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the host function is null");
  Submission submission(queue);
  if (submission.capturing()) {
    submission.capture(CommandList::of<HostFunctionCommand>(call));
  } else {
    enqueueHostFunction(submission, call);
  }
  submission.finish();
}

void enqueueHostStep(Submission& submission, std::function<void()> step) {
  enqueueHostWork(submission, [step = std::move(step), errors = submission.deferredError()](pkaResult_t status) {
    if (status == PKA_SUCCESS) errors->attempt("a transfer", step);
  });
}

void holdUntilRecorded(Submission& submission, std::shared_ptr<Fence> fence) {
  holdUntilDone(submission, std::make_shared<Barrier>(Barrier::Awaits::EarlierEntry),
                [fence = std::move(fence)] { fence->waitWhileHeld(); });
}

void enqueueHostWait(Submission& submission, std::function<void()> wait) {
  submission.refuseAnyCapture("waiting for an event on the host");
  wait = [unguarded = std::move(wait), errors = submission.deferredError()] {
    errors->attempt("another device's event", unguarded);
  };
  if (submission.timeline().mayHold()) {
    return holdUntilDone(submission, std::make_shared<Barrier>(hostWorkOn(submission.device())), std::move(wait));
  }
  timelines::flushBacklogs(submission.device().backend());
  if (submission.device().api().queueHostCall == nullptr) {
    return enqueueBehindGate(submission, [wait](pkaResult_t) { wait(); });
  }
  // A driver's callback may not call a driver. So the worker waits for the event, and the callback for the worker.
  auto waited = std::make_shared<std::promise<void>>();
  Worker::Job job = submission.worker().prepare([wait, waited] {
    wait();
    waited->set_value();
  });
  HostWork hold = [done = waited->get_future().share()](pkaResult_t) { done.wait(); };
  // Post the job first, since a plugin that fails may wait for a host call that it has already started.
  submission.worker().post(std::move(job));
  enqueueNative(submission, std::move(hold));
}

}  // namespace pka
