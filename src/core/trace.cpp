#include "core/trace.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>
#include <thread>

#include "core/log.h"
#include "core/process.h"
#include "core/service.h"
#include "core/trace_output.h"
#include "support/environment.h"

namespace pka::trace {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxPending = 32768;
constexpr std::size_t kSmallestBatch = 64;
constexpr std::size_t kMaxLabel = 512;
// A driver may give elapsed time as a float, which loses precision far from its anchor.
constexpr double kAnchorLifeMicroseconds = 1e6;

struct PendingSpan {
  Category category;
  std::string name;
  std::uint64_t bytes;
  std::uint64_t queue;
  std::shared_ptr<Fence> start;
  std::shared_ptr<Fence> end;
};

// An event whose time on the host's clock is known.
struct Anchor {
  std::shared_ptr<Fence> fence;
  double microseconds = 0;
};

class Tracer {
 public:
  void anchor(Device& device) {
    const std::lock_guard lock(mutex_);
    if (finished_ || anchors_.contains(&device)) return;
    std::shared_ptr<Fence> fence;
    runNow(device, [&](Sink& sink) { fence = recordFence(device, sink.queue, 0); });
    anchors_[&device] = {std::move(fence), sinceStart(Clock::now())};
  }

  void add(PendingSpan span) {
    const std::lock_guard lock(mutex_);
    if (finished_) return;
    if (pending_.size() < kMaxPending) {
      pending_.push_back(std::move(span));
    } else {
      ++dropped_;
    }
    if (++addedSinceSweep_ >= std::max(kSmallestBatch, pending_.size() / 8)) sweep();
  }

  void addRange(const std::string& label, Clock::time_point start) {
    const std::lock_guard lock(mutex_);
    if (finished_) return;
    const double begin = sinceStart(start);
    output_->add({Category::Range, abbreviate(label, kMaxLabel), 0, "", static_cast<std::uint64_t>(gettid()), begin,
                  sinceStart(Clock::now()) - begin});
  }

  // Returns whether anything is still running.
  bool collect() {
    const std::lock_guard lock(mutex_);
    if (!finished_) sweep();
    return !pending_.empty();
  }

  void forget(const Device& device) {
    const std::lock_guard lock(mutex_);
    anchors_.erase(&device);
  }

  void finish() {
    const auto deadline = Clock::now() + 5s;
    while (collect() && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
    const std::lock_guard lock(mutex_);
    finished_ = true;
    output_->finish(dropped_ + pending_.size());
  }

 private:
  [[nodiscard]] double sinceStart(Clock::time_point time) const {
    return std::chrono::duration<double, std::micro>(time - start_).count();
  }

  void write(const PendingSpan& span) {
    const Device& device = span.end->device();
    Anchor& anchor = anchors_.at(&device);
    const double offset = 1e3 * span.start->millisecondsSince(*anchor.fence);
    const double duration = std::max(0.0, 1e3 * span.end->millisecondsSince(*span.start));
    const double begin = anchor.microseconds + offset;
    output_->add({span.category, span.name, span.bytes, device.selector(), span.queue, begin, duration});
    if (offset > kAnchorLifeMicroseconds) anchor = {span.start, begin};
  }

  void sweep() {
    addedSinceSweep_ = 0;
    std::set<std::uint64_t> busyQueues;
    std::erase_if(pending_, [&](const PendingSpan& span) {
      if (busyQueues.contains(span.queue)) return false;
      bool running = false;
      const bool timed = attempt("timing a command", [&] {
        running = !span.end->done();
        running ? void(busyQueues.insert(span.queue)) : write(span);
      });
      if (!timed) ++dropped_;
      return !running || !timed;
    });
  }

  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::unique_ptr<Output> output_ = openOutput(environment::kTrace.value());
  std::map<const Device*, Anchor> anchors_;
  std::vector<PendingSpan> pending_;
  std::size_t addedSinceSweep_ = 0;
  std::uint64_t dropped_ = 0;
  bool finished_ = false;
};

std::atomic<bool> started{false};

template <typename Action>
void withTracer(const Action& action) noexcept {
  if (started) attempt("tracing", [&] { action(immortal<Tracer>()); });
}

}  // namespace

// A trace that cannot be written fails the first call that would be traced, not the end of a long run.
bool enabled() {
  static const bool requested = !environment::kTrace.value().empty();
  if (requested && !started) {
    immortal<Tracer>();
    process::watchForkAndExit();
    started = true;
  }
  return requested;
}

Span::Span(Timeline& timeline, const Activity& activity) noexcept : timeline_(timeline), activity_(activity) {
  withTracer([&](Tracer& tracer) {
    tracer.anchor(timeline.device());
    start_ = recordFence(timeline.device(), timeline.native(), 0);
  });
}

void Span::end() noexcept {
  if (!start_) return;
  withTracer([&](Tracer& tracer) {
    std::shared_ptr<Fence> end = recordFence(timeline_.device(), timeline_.native(), 0);
    tracer.add({activity_.category, abbreviate(activity_.name, kMaxLabel), activity_.bytes, timeline_.identity(),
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
