#include "core/queue/trace/trace.h"

#include <unistd.h>

#include <algorithm>
#include <deque>
#include <map>
#include <thread>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/base/rank.h"
#include "core/queue/service_queue.h"
#include "core/queue/timeline.h"
#include "core/queue/trace/output.h"
#include "support/environment.h"
#include "support/system_files.h"
#include "support/thread.h"

namespace pka::trace {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxPending = 32768;
constexpr std::size_t kSmallestBatch = 64;
constexpr std::size_t kMaxLabel = 512;
// Finished work reaches the output within this time, even if nobody waits for it.
constexpr auto kSavingInterval = 200ms;
// How often an Anchor is replaced. A driver may give elapsed time as a float, which is imprecise for long times.
constexpr auto kAnchorLife = 1s;

struct PendingSpan {
  Category category;
  std::string name;
  std::uint64_t bytes;
  Shape shape;
  Clock::time_point submitted;
  std::shared_ptr<Fence> start;
  std::shared_ptr<Fence> end;
};

// An event whose time on the host's clock is known.
struct Anchor {
  std::shared_ptr<Fence> fence;
  Clock::time_point time;
};

Clock::duration timeBetween(const Fence& first, const Fence& second) {
  return std::chrono::round<Clock::duration>(
      std::chrono::duration<double, std::milli>(second.millisecondsSince(first)));
}

class Tracer {
 public:
  explicit Tracer(std::unique_ptr<Output> output) : output_(std::move(output)) {}

  void anchor(Device& device) {
    const std::lock_guard lock(mutex_);
    if (finished_ || anchors_.contains(&device)) return;
    Anchor first;
    runNow(device, [&](CommandTarget& target) { first = {recordFence(device, target.queue, 0), Clock::now()}; });
    anchors_[&device] = std::move(first);
  }

  void add(std::uint64_t queue, PendingSpan span) {
    const std::lock_guard lock(mutex_);
    if (finished_) return;
    if (pendingCount_ < kMaxPending) {
      pending_[{&span.end->device(), queue}].push_back(std::move(span));
      ++pendingCount_;
    } else {
      ++dropped_;
    }
    if (++addedSinceSweep_ >= std::max(kSmallestBatch, pending_.size())) sweep();
  }

  void addRange(const std::string& label, Clock::time_point start) {
    const auto duration = Clock::now() - start;
    const std::lock_guard lock(mutex_);
    if (finished_) return;
    output_->add({.category = Category::Range,
                  .name = abbreviate(label, kMaxLabel),
                  .track = static_cast<std::uint64_t>(gettid()),
                  .start = start,
                  .duration = duration});
  }

  // Returns whether anything is still running.
  bool collect() {
    const std::lock_guard lock(mutex_);
    if (finished_) return false;
    sweep();
    output_->save(dropped_);
    return pendingCount_ != 0;
  }

  void forget(const Device& device) {
    const std::lock_guard lock(mutex_);
    anchors_.erase(&device);
  }

  void finish() {
    const auto deadline = Clock::now() + 5s;
    while (collect() && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
    const std::lock_guard lock(mutex_);
    if (!std::exchange(finished_, true)) output_->finish(dropped_ + pendingCount_);
  }

 private:
  void write(std::uint64_t queue, PendingSpan& span) {
    const Device& device = span.end->device();
    Anchor& anchor = anchors_.at(&device);
    const auto offset = timeBetween(*anchor.fence, *span.start);
    const auto duration = std::max(timeBetween(*span.start, *span.end), Clock::duration::zero());
    // The device's clock drifts from the host's. But no command starts before it is submitted, or ends after now.
    const auto start = std::max(span.submitted, std::min(anchor.time + offset, Clock::now() - duration));
    anchor.time = start - offset;
    if (offset > kAnchorLife) anchor = {span.start, start};
    output_->add(
        {span.category, std::move(span.name), span.bytes, span.shape, device.selector(), queue, start, duration});
  }

  // Writes the span if its command has finished. Returns false if the command is still running.
  bool settle(std::uint64_t queue, PendingSpan& span) {
    bool running = false;
    const bool timed = attempt("timing a command", [&] {
      running = !span.end->done();
      if (!running) write(queue, span);
    });
    if (!timed) ++dropped_;
    return !running;
  }

  void sweep() {
    addedSinceSweep_ = 0;
    for (auto queue = pending_.begin(); queue != pending_.end();) {
      auto& [key, spans] = *queue;
      for (; !spans.empty() && settle(key.second, spans.front()); --pendingCount_) spans.pop_front();
      queue = spans.empty() ? pending_.erase(queue) : std::next(queue);
    }
  }

  std::mutex mutex_;
  const std::unique_ptr<Output> output_;
  std::map<const Device*, Anchor> anchors_;
  std::map<std::pair<const Device*, std::uint64_t>, std::deque<PendingSpan>> pending_;  // for each queue, in order
  std::size_t pendingCount_ = 0;
  std::size_t addedSinceSweep_ = 0;
  std::uint64_t dropped_ = 0;
  bool finished_ = false;
};

std::atomic<Tracer*> activeTracer{nullptr};  // never destroyed

template <typename Action>
void withTracer(const Action& action) noexcept {
  if (Tracer* tracer = activeTracer.load(std::memory_order_acquire)) attempt("tracing", [&] { action(*tracer); });
}

// The user asked for a trace, so its problems are printed even without PKA_LOG. They never fail the program's calls.
template <typename Step>
void attemptOrPrint(const char* consequence, const Step& step) noexcept {
  try {
    step();
  } catch (const std::exception& error) {
    attempt("tracing", [&] { writeToStderr(concat("pka: PKA_TRACE: ", error.what(), "; ", consequence, '\n')); });
  }
}

void start() {
  const std::string_view setting = environment::kTrace.value();
  if (setting.empty()) return;
  std::optional<std::uint32_t> rank;
  attemptOrPrint("the trace has no rank", [&] { rank = worldRank(); });
  attemptOrPrint("the program runs without a trace", [&] {
    activeTracer = new Tracer(setting == "summary" ? openSummary(rank) : openChromeTrace(setting, rank));
    process::watchForkAndExit();
    attempt("starting the thread that saves the trace", [] {
      startThread("pka-trace", [] {
        for (;; collect()) std::this_thread::sleep_for(kSavingInterval);
      }).detach();
    });
  });
}

}  // namespace

bool enabled() {
  static std::once_flag started;
  std::call_once(started, start);
  return activeTracer != nullptr;
}

Span::Span(Timeline& timeline, const Activity& activity) noexcept : timeline_(timeline), activity_(activity) {
  withTracer([&](Tracer& tracer) {
    tracer.anchor(timeline.device());
    submitted_ = Clock::now();
    start_ = timeline.record(0);
  });
}

void Span::end() noexcept {
  if (!start_) return;
  withTracer([&](Tracer& tracer) {
    std::shared_ptr<Fence> end = timeline_.record(0);
    const Shape shape = activity_.shape != nullptr ? *activity_.shape : Shape{};
    // CUDA's and HIP's per-thread stream is another queue on each thread.
    const std::uint64_t queue = timeline_.perThread() ? static_cast<std::uint64_t>(gettid()) : timeline_.identity();
    tracer.add(queue, {activity_.category, abbreviate(activity_.name, kMaxLabel), activity_.bytes, shape, submitted_,
                       std::move(start_), std::move(end)});
  });
}

void addRange(const std::string& label, Clock::time_point start) noexcept {
  withTracer([&](Tracer& tracer) { tracer.addRange(label, start); });
}

void collect() noexcept {
  withTracer([](Tracer& tracer) { tracer.collect(); });
}

void forget(const Device& device) noexcept {
  withTracer([&](Tracer& tracer) { tracer.forget(device); });
}

void finish() noexcept {
  withTracer([](Tracer& tracer) { tracer.finish(); });
}

}  // namespace pka::trace
