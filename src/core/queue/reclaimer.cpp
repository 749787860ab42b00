#include "core/queue/reclaimer.h"

#include <chrono>
#include <condition_variable>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/base/spin.h"
#include "support/thread.h"

namespace pka::reclaimer {
namespace {

using namespace std::chrono_literals;

// Resources in the order of their retirement.
class List {
 public:
  [[nodiscard]] Resource* front() const { return head_.get(); }

  void push(std::unique_ptr<Resource> resource) {
    Resource* added = resource.get();
    (tail_ != nullptr ? tail_->nextRetired : head_) = std::move(resource);
    tail_ = added;
  }

  std::unique_ptr<Resource> pop() {
    std::unique_ptr<Resource> first = std::move(head_);
    if (first) head_ = std::move(first->nextRetired);
    if (!head_) tail_ = nullptr;
    return first;
  }

 private:
  std::unique_ptr<Resource> head_;
  Resource* tail_ = nullptr;
};

// This lives in static storage, since it is needed when the host is out of memory. It is never destroyed.
struct State {
  std::mutex mutex;  // guards woken, arrivals, wakeRequested and threadStarted
  std::condition_variable woken;
  List arrivals;
  bool wakeRequested = false;
  bool threadStarted = false;

  std::mutex collecting;  // held while resources are polled and deleted; guards `waiting`
  List waiting;
};

State& state() {
  alignas(State) static std::array<std::byte, sizeof(State)> storage;
  static State* const instance = new (storage.data()) State;
  return *instance;
}

// Taking the snapshot late is safe, since that only adds work to wait for.
bool isUnused(Resource& resource) noexcept {
  if (resource.deferredSnapshot) {
    const auto takeSnapshot = [&] {
      timelines::snapshot(resource.users, resource.device(), *resource.deferredSnapshot);
    };
    if (!attempt("noting a resource's users", takeSnapshot)) return false;
    resource.deferredSnapshot.reset();
  }
  return resource.users.poll();
}

void moveArrivalsToWaiting(State& self) {
  const std::lock_guard lock(self.mutex);
  while (auto resource = self.arrivals.pop()) self.waiting.push(std::move(resource));
}

// Returns whether anything is still waiting.
bool sweep(State& self) {
  const std::lock_guard lock(self.collecting);
  for (bool deletedAny = true; deletedAny && !process::exiting();) {
    deletedAny = false;
    handles::deletePostponed();
    moveArrivalsToWaiting(self);
    List remaining;
    while (auto resource = self.waiting.pop()) {
      if (!process::exiting() && isUnused(*resource)) {
        deletedAny = true;  // deleting a resource may retire others
      } else {
        remaining.push(std::move(resource));
      }
    }
    self.waiting = std::move(remaining);
  }
  return self.waiting.front() != nullptr;
}

// Polls, because waiting for one queue would hold up what has finished on the others.
void run() {
  constexpr std::chrono::microseconds kShortestPause = 200us;
  constexpr std::chrono::microseconds kLongestPause = 20ms;
  State& self = state();
  while (!process::exiting()) {
    {
      std::unique_lock lock(self.mutex);
      self.woken.wait(lock, [&] { return self.wakeRequested; });
      self.wakeRequested = false;
    }
    for (auto pause = kShortestPause; !process::exiting() && sweep(self); pause = std::min(2 * pause, kLongestPause)) {
      std::this_thread::sleep_for(pause);
    }
  }
}

}  // namespace

void retire(std::unique_ptr<Resource> resource, timelines::QueueScope scope) noexcept {
  resource->deferredSnapshot = scope;
  if (isUnused(*resource)) return;
  {
    const std::lock_guard lock(state().mutex);
    state().arrivals.push(std::move(resource));
  }
  wake();
}

void collect() noexcept { sweep(state()); }

void drain(const Device& device) {
  State& self = state();
  collect();
  std::vector<PendingWork> awaited;
  {
    const std::lock_guard lock(self.collecting);
    moveArrivalsToWaiting(self);
    for (const Resource* each = self.waiting.front(); each != nullptr; each = each->nextRetired.get()) {
      if (&each->device() == &device) awaited.push_back(each->users);
    }
  }
  for (const PendingWork& work : awaited) work.wait();
  collect();
}

void wake() noexcept {
  State& self = state();
  const std::lock_guard lock(self.mutex);
  self.wakeRequested = true;
  self.woken.notify_one();
  if (self.threadStarted) return;
  self.threadStarted = attempt("starting the reclaimer", [] { startThread("pka-reclaim", run).detach(); });
}

void stop() noexcept {
  // The thread may be stuck behind work that never ends, which must not keep the process from exiting.
  waitForHolder(state().collecting);
}

}  // namespace pka::reclaimer
