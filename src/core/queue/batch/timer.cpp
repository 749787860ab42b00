#include "core/queue/batch/timer.h"

#include <condition_variable>
#include <list>

#include "core/base/process.h"
#include "core/queue/batch/batcher.h"
#include "support/thread.h"

namespace pka::timer {
namespace {

using Batchers = std::list<std::shared_ptr<Batcher>>;

struct State {
  std::mutex mutex;
  std::condition_variable changed;
  Batchers arrivals;
  bool threadStarted = false;
};

void run() {
  State& state = neverDestroyed<State>();
  Batchers watched;
  while (!process::exiting()) {
    {
      std::unique_lock lock(state.mutex);
      state.changed.wait(lock, [&] { return !watched.empty() || !state.arrivals.empty(); });
      watched.splice(watched.end(), state.arrivals);
    }
    const Batcher::Clock::time_point now = Batcher::Clock::now();
    Batcher::Clock::time_point next = now + Batcher::kLongestHold;
    for (const auto& batcher : watched) next = std::min(next, batcher->startOverdueLaunches(now));
    watched.remove_if([&](const auto& batcher) { return batcher->tryStopBeingWatched(now); });
    std::this_thread::sleep_until(next);
  }
}

}  // namespace

void watch(std::shared_ptr<Batcher> batcher) {
  State& state = neverDestroyed<State>();
  const std::lock_guard lock(state.mutex);
  if (!state.threadStarted) startThread("pka-batch", run).detach();
  state.threadStarted = true;
  state.arrivals.push_back(std::move(batcher));
  state.changed.notify_one();
}

}  // namespace pka::timer
