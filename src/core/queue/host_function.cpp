#include "core/queue/host_function.h"

#include <future>

#include "core/base/log.h"
#include "core/base/process.h"

namespace pka {
namespace {

using HostWork = std::function<void(pkaResult_t status)>;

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

// Stores a failure for the queue's next wait, and also logs it, since nobody may ever wait for this queue.
template <typename Step>
void runAndReport(const char* what, const Step& step, DeferredError& deferredError) noexcept {
  attempt(what, [&] {
    try {
      step();
    } catch (const Error& error) {
      deferredError.set(Error(PKA_ERROR_DRIVER, concat("the queue went on after ", what, " failed: ", error.what())));
      throw;
    }
  });
}

void enqueueBehindGate(Submission& submission, HostWork work) {
  Device& device = submission.device();
  auto gate = std::make_shared<pkaPluginGate_t>();
  auto pass = [gate, owner = Ref(device), deferredError = submission.deferredError(),
               token = submission.timeline().trackHostCall(), work = std::move(work)] {
    const pkaResult_t status = owner->api().gateWait(*gate);
    runAndReport("a wait for its earlier work", [&] { owner->check(status); }, *deferredError);
    work(status);
    owner->api().gateOpen(*gate);
  };
  Worker::Job job = submission.worker().prepare(std::move(pass));
  device.check(device.api().gateCreate(gate.get(), submission.timeline().native()));
  submission.worker().post(std::move(job));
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
  submission.traced({trace::Category::HostFunction, "host function"}, [&] {
    (submission.device().api().queueHostCall != nullptr ? enqueueNative : enqueueBehindGate)(submission,
                                                                                             std::move(work));
  });
}

class HostFunctionCommand final : public Command {
 public:
  explicit HostFunctionCommand(const HostFunction& call) : Command(Type::HostFunction), call_(call) {}
  void replay(Submission& submission) const override { enqueueHostFunction(submission, call_); }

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
  enqueueBehindGate(submission,
                    [step = std::move(step), deferredError = submission.deferredError()](pkaResult_t status) {
                      if (status == PKA_SUCCESS) runAndReport("a transfer", step, *deferredError);
                    });
}

void enqueueHostWait(Submission& submission, std::shared_ptr<Fence> fence) {
  submission.refuseAnyCapture("waiting for another backend's event");
  auto wait = [fence = std::move(fence), deferredError = submission.deferredError()] {
    runAndReport("another device's event", [&] { fence->wait(); }, *deferredError);
  };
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
