#include "core/queue/batch/batcher.h"

#include <algorithm>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/queue/backlog.h"
#include "core/queue/batch/timer.h"

namespace pka {
namespace {

using namespace std::chrono_literals;

// A sequence is long enough at this length. The first after a wait is shorter, since the device is idle until it ends.
constexpr std::size_t kEnoughAtFirst = 16;
constexpr std::size_t kEnough = 32;
constexpr std::size_t kLongestSequence = 64;
constexpr std::size_t kShortestGraph = 2;
constexpr std::size_t kMostArgumentBytes = 4096;

// A longer gap between two calls means that the program has other work, which the device's should overlap.
constexpr auto kPause = 20us;
// After a pause, the same launches are submitted at once until they have gone on without a pause this many times.
constexpr std::uint8_t kTimesToExpectAPause = 8;
constexpr auto kIdleBeforeTimerStops = 50ms;

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 29);
}

// Stands for what a graph's launch cannot change, and for all that a driver may refuse after libpka's own checks.
std::uint64_t keyOf(const pkaPluginLaunch_t& launch, const KernelLayout& kernel) {
  std::uint64_t key = mix(1, kernel.serial);
  key = mix(key, std::uint64_t{launch.block[0]} << 32 | launch.block[1]);
  key = mix(key, std::uint64_t{launch.block[2]} << 32 | launch.sharedBytes);
  return mix(key, launch.rawBytes);
}

bool fitsInGraph(const pkaPluginLaunch_t& launch, const KernelLayout& kernel) {
  return launch.flags == 0 && launch.cluster[0] == 0 && std::max(launch.rawBytes, kernel.bytes) <= kMostArgumentBytes;
}

}  // namespace

Batcher::Batcher(Device& device, pkaPluginQueue_t queue, std::shared_ptr<DeferredError> errors)
    : target_{device, queue}, errors_(std::move(errors)) {
  sequence_.hashes.reserve(kLongestSequence);
}

void Batcher::launch(const pkaPluginLaunch_t& launch, const KernelLayout& kernel) {
  const std::lock_guard lock(lock_);
  if (!fitsInGraph(launch, kernel)) {
    endSequenceAfter(Clock::now() - latestLaunch_);
    return target_.launch(launch);
  }
  const std::uint64_t key = keyOf(launch, kernel);
  endSequenceUnlessContinuedBy(key);

  const bool isFirst = sequence_.hashes.empty();
  const bool allAreHeld = heldCount_.load(std::memory_order_relaxed) == sequence_.hashes.size();
  sequence_.hashes.push_back(mix(isFirst ? 0 : sequence_.hashes.back(), key));
  sequence_.smallestKey = std::min(sequence_.smallestKey, key);
  if (isFirst || sequence_.cached != nullptr) sequence_.cached = cache_.find(sequence_.hashes.back());
  inSequence_.store(true, std::memory_order_relaxed);

  if (sequence_.cached != nullptr && allAreHeld && tryHold(launch, kernel)) {
    if (sequence_.cached->expectedPauses != 0) submitHeld();
    return;
  }
  submitHeld();
  try {
    target_.launch(launch);
  } catch (const std::exception&) {
    forgetSequence();
    throw;
  }
  const Clock::time_point before = std::exchange(latestLaunch_, Clock::now());
  sequence_.timeInDriver += latestLaunch_ - before;
}

void Batcher::endSequenceUnlessContinuedBy(std::uint64_t key) noexcept {
  const Clock::time_point now = Clock::now();
  const Clock::duration gap = now - std::exchange(latestLaunch_, now);
  const std::size_t length = sequence_.hashes.size();
  if (length == 0) return;
  if (gap > kPause) return endSequenceAfter(gap);
  if (sequence_.cached != nullptr && sequence_.cached->expectedPauses != 0) --sequence_.cached->expectedPauses;
  sequence_.timeInProgram += gap;
  // A long sequence ends before the launch with the smallest key. So a loop is soon divided at the same places in every
  // round, wherever its first sequence began, and needs only a few graphs.
  if (length == kLongestSequence ||
      (length >= (followsFullSequence_ ? kEnough : kEnoughAtFirst) && key <= sequence_.smallestKey)) {
    endSequenceAfter(gap);
    followsFullSequence_ = true;
  }
}

bool Batcher::tryHold(const pkaPluginLaunch_t& launch, const KernelLayout& kernel) noexcept {
  if (process::exiting()) return false;
  const std::size_t count = heldCount_.load(std::memory_order_relaxed);
  const bool copied = attempt("holding a launch back", [&] {
    if (!watched_) {
      timer::watch(shared_from_this());
      watched_ = true;
      latestLaunch_ = Clock::now();  // waking the timer is no pause of the program's
    }
    if (count == held_.size()) held_.emplace_back();
    held_[count].assign(launch, kernel, nullptr);
  });
  if (!copied) return false;
  if (count == 0) heldSince_.store(latestLaunch_, std::memory_order_relaxed);
  heldStart_ = sequence_.cached;
  heldCount_.store(count + 1, std::memory_order_release);
  return true;
}

void Batcher::submitHeld() noexcept {
  const std::span held(held_.data(), heldCount_.load(std::memory_order_relaxed));
  if (held.empty()) return;
  const Clock::time_point start = Clock::now();
  const auto submit = [&](const auto& step) {
    if (!target_.device.lost()) errors_->attempt("a batched launch", step);
  };
  bool oneByOne = false;
  submit([&] { oneByOne = !cache_.tryReplay(*heldStart_, held); });
  for (std::size_t i = 0; oneByOne && i < held.size(); ++i) submit([&] { held[i].enqueue(target_); });
  heldCount_.store(0, std::memory_order_release);
  const Clock::duration spent = Clock::now() - start;
  sequence_.timeInDriver += spent;
  latestLaunch_ += spent;
}

// `gap` is the time since the sequence's last launch.
void Batcher::endSequenceAfter(Clock::duration gap) noexcept {
  if (gap > kPause && sequence_.cached != nullptr) sequence_.cached->expectedPauses = kTimesToExpectAPause;
  submitHeld();
  // If the program takes longer than the driver, batching would save little, and would keep the device waiting.
  if (sequence_.hashes.size() >= kShortestGraph && sequence_.timeInProgram < sequence_.timeInDriver) {
    cache_.count(sequence_.hashes);
  }
  forgetSequence();
}

void Batcher::forgetSequence() noexcept {
  sequence_.hashes.clear();
  sequence_ = {std::move(sequence_.hashes)};
  followsFullSequence_ = false;
  inSequence_.store(false, std::memory_order_release);
}

void Batcher::flushSequence() noexcept {
  const std::lock_guard lock(lock_);
  endSequenceAfter(Clock::now() - latestLaunch_);
}

bool Batcher::tryFlush() noexcept {
  if (!inSequence_.load(std::memory_order_acquire)) return true;
  if (const std::unique_lock lock{lock_, std::try_to_lock}) {
    endSequenceAfter(Clock::now() - latestLaunch_);
    return true;
  }
  return heldCount_.load(std::memory_order_acquire) == 0;
}

void Batcher::release() noexcept {
  const std::lock_guard lock(lock_);
  heldCount_ = 0;
  forgetSequence();
  cache_.clear();
}

Batcher::Clock::time_point Batcher::startOverdueLaunches(Clock::time_point now) noexcept {
  const auto due = [this] { return heldCount_ != 0 ? heldSince_.load() + kLongestHold : Clock::time_point::max(); };
  if (const Clock::time_point when = due(); when > now) return std::min(when, now + kLongestHold);
  if (overdueJobPosted_.exchange(true)) return now + kLongestHold;
  const auto submit = [this, due, keepAlive = shared_from_this()] {
    Backlog::unlessExiting([&] {
      const std::lock_guard lock(lock_);
      if (due() <= Clock::now()) submitHeld();
    });
    overdueJobPosted_ = false;
  };
  if (!attempt("starting a thread for held launches", [&] { overdueWorker_.post(overdueWorker_.prepare(submit)); })) {
    submit();
  }
  return now + kLongestHold;
}

bool Batcher::tryStopBeingWatched(Clock::time_point now) noexcept {
  if (now - heldSince_.load() < kIdleBeforeTimerStops) return false;
  const std::unique_lock lock(lock_, std::try_to_lock);
  if (!lock || heldCount_ != 0) return false;
  watched_ = false;
  return true;
}

}  // namespace pka
