#include "core/queue/ranges.h"

#include "core/base/per_thread.h"
#include "core/device/discovery.h"
#include "core/queue/trace/trace.h"
#include "support/error.h"

namespace pka {
namespace {

// The bits of reasonsToWatchLaunches.
constexpr std::uint32_t kAlways = 1;
constexpr std::uint32_t kLookForProfilers = 2;

void lookForProfilers() {
  for (const auto& backend : backends()) {
    backend->askAgainWhetherRangesAreWanted();
    if (backend->wantsRanges()) reasonsToWatchLaunches |= kAlways;
  }
}

struct Range {
  std::string label;  // only if traced
  trace::Clock::time_point start;
  std::vector<const Backend*> listeners;  // a device may open between a push and its pop
};

std::vector<Range>& openRanges() {
  auto* ranges = perThread<std::vector<Range>>();
  if (ranges == nullptr) throw std::bad_alloc();
  return *ranges;
}

}  // namespace

void watchNextLaunch(bool always) { reasonsToWatchLaunches |= kLookForProfilers | (always ? kAlways : 0); }

void lookForProfilersIfRequested() {
  if ((reasonsToWatchLaunches.load(std::memory_order_relaxed) & kLookForProfilers) == 0) return;
  lookForProfilers();
  reasonsToWatchLaunches &= ~kLookForProfilers;
}

void pushRange(const char* label) {
  lookForProfilers();
  Range range;
  if (trace::enabled()) range = {label, trace::Clock::now()};
  for (const auto& backend : backends()) {
    if (backend->wantsRanges()) range.listeners.push_back(backend.get());
  }
  for (const Backend* backend : openRanges().emplace_back(std::move(range)).listeners) backend->api().rangePush(label);
}

void popRange() {
  std::vector<Range>& ranges = openRanges();
  if (ranges.empty()) fail(PKA_ERROR_INVALID_STATE, "this thread has no open range; pkaRangePush opens one");
  for (const Backend* backend : ranges.back().listeners) backend->api().rangePop();
  trace::addRange(ranges.back().label, ranges.back().start);
  ranges.pop_back();
}

}  // namespace pka
