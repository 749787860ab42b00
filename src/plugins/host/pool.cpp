// There is a worker for each core, and it stays on that core. The thread that starts a loop takes the place of the
// worker on whose core it happens to run, and invites the others.
//
// OpenMP's pool would disturb the application: it makes a team for each calling thread, spins for long when idle, pins
// the application's thread to a core when it loads, and ends the process if it cannot start a thread.
#include "plugins/host/pool.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <span>
#include <vector>

#include "plugins/host/first_failure.h"
#include "plugins/host/machine.h"
#include "plugins/host/spin.h"
#include "support/cpus.h"
#include "support/thread.h"

namespace pka::host {
namespace {

// Enough ranges to even out blocks of different lengths, and few enough that taking one costs nothing.
constexpr std::uint64_t kRangesPerCore = 16;
// Even blocks of 128 threads then cover a page of floats.
constexpr std::uint64_t kLongRange = 8;
// Two lines, since CPUs fetch them in pairs.
constexpr std::size_t kCacheLines = 128;

struct alignas(kCacheLines) Worker {
  // Null while the worker is idle, then the loop that has invited it, and then the worker's own address.
  std::atomic<void*> task = nullptr;
  Bell invited;
};

struct Pool {
  std::vector<Worker> workers{machine().cores};
  std::atomic<int> starting = 0;  // workers that are not on their cores yet
  Bell progress;
};

Pool& pool();

// The place in `workers` of the core that this thread is on. Without pinning, any will do.
std::uint32_t ownPlace() {
  const std::vector<unsigned>& cpus = machine().cpus;
  const auto found = std::ranges::find(cpus, static_cast<unsigned>(sched_getcpu()));
  return found != cpus.end() ? static_cast<std::uint32_t>(found - cpus.begin()) : 0;
}

struct alignas(kCacheLines) Part {
  std::atomic<std::uint64_t> next = 0;
  std::uint64_t end = 0;
};

// One shareWork call.
class Loop {
 public:
  Loop(std::uint64_t count, Order order, const std::function<void(Ranges&)>& work, std::span<Part> parts)
      : work_(work),
        parts_(parts.first(order == Order::Any || order == Order::AnyInLongRanges ? threads(count) : 1)),
        threads_(threads(count)),
        shortestRange_(order == Order::AnyInLongRanges ? kLongRange : 1),
        longestRange_(longestRange(count, order)) {
    for (std::uint64_t i = 0, begin = 0; i < parts_.size(); ++i) {
      parts_[i].next.store(begin, std::memory_order_relaxed);
      parts_[i].end = begin += count / parts_.size() + static_cast<std::uint64_t>(i < count % parts_.size());
    }
  }

  void run() {
    workAt(ownPlace_);
    for (std::uint32_t thread = 0; thread < threads_; ++thread) {
      std::atomic<void*>& task = pool().workers[placeOf(thread)].task;
      if (void* expected = this; task == expected && task.compare_exchange_strong(expected, nullptr)) --helpers_;
    }
    pool().progress.waitUntil([this] { return helpers_ == 0; });
    failure_.throwIfAny();
  }

  void workAt(std::uint32_t place) noexcept {
    Share share(*this, threadAt(place) % parts_.size());
    try {
      work_(share);
    } catch (...) {
      failure_.keepCurrent();
    }
  }

  // The loop may be gone as soon as this has been called.
  void leave() { --helpers_; }

 private:
  class Share final : public Ranges {
   public:
    Share(Loop& loop, std::size_t ownPart) : loop_(loop), part_(ownPart) {}

    std::optional<Range> take() noexcept override {
      for (; partsSeen_ < loop_.parts_.size() && !loop_.failure_.hasHappened(); ++partsSeen_) {
        if (const std::optional<Range> range = loop_.takeFrom(loop_.parts_[part_])) {
          loop_.invite();
          return range;
        }
        part_ = (part_ + 1) % loop_.parts_.size();
      }
      return std::nullopt;
    }

   private:
    Loop& loop_;
    std::size_t part_;
    std::size_t partsSeen_ = 0;
  };

  static std::uint32_t threads(std::uint64_t count) { return std::min<std::uint64_t>(machine().cores, count); }

  static std::uint64_t longestRange(std::uint64_t count, Order order) {
    if (order == Order::AnyInLongRanges) return std::max(count, kLongRange);
    return order == Order::OneByOne ? 1 : std::max<std::uint64_t>(1, count / (threads(count) * kRangesPerCore));
  }

  // A short loop uses fewer threads than there are workers. They are spread evenly, so that they share no core.
  [[nodiscard]] std::uint32_t placeOf(std::uint32_t thread) const { return thread * machine().cores / threads_; }
  [[nodiscard]] std::uint32_t threadAt(std::uint32_t place) const {
    return ((place + 1) * threads_ - 1) / machine().cores;
  }

  // The ranges get shorter near a part's end, so that all threads finish at about the same time.
  std::optional<Range> takeFrom(Part& part) const {
    for (std::uint64_t begin = part.next.load(std::memory_order_relaxed); begin < part.end;) {
      const std::uint64_t sharers = 3 + threads_ / parts_.size();
      const std::uint64_t end =
          std::min(part.end, begin + std::clamp((part.end - begin) / sharers, shortestRange_, longestRange_));
      if (part.next.compare_exchange_weak(begin, end, std::memory_order_relaxed)) return Range{begin, end};
    }
    return std::nullopt;
  }

  // With each range a thread invites a few more, so that waking them is shared too, and a short loop wakes few. A
  // worker that is busy with another loop is asked again in the next round.
  void invite() {
    constexpr int kAtOnce = 4;
    for (int i = 0; i < kAtOnce && helpers_.load(std::memory_order_relaxed) + 1 < threads_; ++i) {
      const std::uint32_t thread = nextInvited_.fetch_add(1, std::memory_order_relaxed) % threads_;
      Worker& worker = pool().workers[placeOf(thread)];
      if (thread == threadAt(ownPlace_) || worker.task.load(std::memory_order_relaxed) != nullptr) continue;
      ++helpers_;
      if (void* idle = nullptr; worker.task.compare_exchange_strong(idle, this)) {
        worker.invited.ring();
      } else {
        --helpers_;
      }
    }
  }

  const std::function<void(Ranges&)>& work_;
  const std::span<Part> parts_;
  const std::uint32_t threads_;
  const std::uint64_t shortestRange_;
  const std::uint64_t longestRange_;
  const std::uint32_t ownPlace_ = ownPlace();
  std::atomic<std::uint32_t> nextInvited_ = 0;
  std::atomic<std::uint32_t> helpers_ = 0;  // invited, and not yet gone
  FirstFailure failure_;
};

[[noreturn]] void serve(Pool& pool, std::uint32_t place) {
  Worker& worker = pool.workers[place];
  for (;;) {
    worker.invited.waitUntil([&] { return worker.task != nullptr; });
    void* task = worker.task;
    if (task == nullptr || !worker.task.compare_exchange_strong(task, &worker)) continue;
    static_cast<Loop*>(task)->workAt(place);
    worker.task = nullptr;
    static_cast<Loop*>(task)->leave();
    pool.progress.ring();
  }
}

void startWorker(Pool& pool, std::uint32_t place) {
  std::thread thread = startThread("pka-worker", [&pool, place] {
    if (!machine().cpus.empty()) bindThisThread({machine().cpus[place]});
    --pool.starting;
    pool.progress.ring();
    serve(pool, place);
  });
  ++pool.starting;
  thread.detach();
}

// Started on first need, and never destroyed, since the process may exit with work in flight.
Pool& pool() {
  static Pool* const instance = [] {
    auto* created = new Pool;
    for (std::uint32_t place = 0; place < created->workers.size(); ++place) {
      try {
        // Without pinning, the thread that starts a loop always takes the first place.
        if (place != 0 || !machine().cpus.empty()) startWorker(*created, place);
      } catch (const std::exception&) {
        created->workers[place].task = &created->workers[place];  // busy for ever, so the others do its share
      }
    }
    // The first loop then spreads over all cores, so the pages that it touches first lie on the right NUMA nodes.
    created->progress.waitUntil([created] { return created->starting == 0; });
    return created;
  }();
  return *instance;
}

// Kept from one loop to the next, so that a loop allocates nothing. Empty if memory is short.
std::span<Part> partsOfThisThread() noexcept {
  thread_local std::vector<Part> parts;
  try {
    if (parts.empty()) parts = std::vector<Part>(pool().workers.size());
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): working alone needs no memory
  }
  return parts;
}

}  // namespace

void shareWork(std::uint64_t count, Order order, const std::function<void(Ranges&)>& work) {
  const std::span<Part> parts = count > 1 && machine().cores > 1 ? partsOfThisThread() : std::span<Part>();
  if (!parts.empty()) return Loop(count, order, work, parts).run();
  OneRange whole({0, count});
  work(whole);
}

void parallelFor(std::uint64_t count, const std::function<void(std::uint64_t begin, std::uint64_t end)>& body) {
  shareWork(count, Order::Any, [&body](Ranges& ranges) {
    while (const std::optional<Range> range = ranges.take()) body(range->begin, range->end);
  });
}

}  // namespace pka::host
