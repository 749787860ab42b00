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
// Where the driver is slow, so is the program, and the gap must also be longer than a few launches take.
constexpr auto kPause = 20us;
constexpr std::size_t kLaunchesInAPause = 4;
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

std::uint64_t withGrid(std::uint64_t key, const pkaPluginLaunch_t& launch) {
  return mix(mix(key, std::uint64_t{launch.grid[0]} << 32 | launch.grid[1]), launch.grid[2]);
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
    endBeforeOtherWork();
    return target_.launch(launch);
  }
  const std::uint64_t key = keyOf(launch, kernel);
  const std::uint64_t keyWithGrid = withGrid(key, launch);
  if (held_.size() == 0) noteGapBeforeLaunch();
  if (isLongEnoughBefore(keyWithGrid)) {
    endSequence();
    followsFullSequence_ = true;
  }

  const bool isFirst = sequence_.hashes.empty();
  const std::uint64_t hash = mix(isFirst ? 0 : sequence_.hashes.back(), key);
  SequenceCache::Start* const cached =
      isFirst || sequence_.cached != nullptr ? cache_.follow(sequence_.cached, hash) : nullptr;
  const bool held = cached != nullptr && held_.size() == sequence_.hashes.size() && tryHold(launch, kernel);
  if (!held) submitHeld();
  sequence_.hashes.push_back(hash);
  sequence_.hashWithGrids = mix(sequence_.hashWithGrids, keyWithGrid);
  sequence_.smallestKey = std::min(sequence_.smallestKey, keyWithGrid);
  sequence_.cached = cached;
  inSequence_.store(true, std::memory_order_relaxed);
  if (!held) return launchAtOnce(launch);
  if (cached->expectedPauses != 0) submitHeld();
}

void Batcher::noteGapBeforeLaunch() noexcept {
  const Clock::time_point now = Clock::now();
  const Clock::duration gap = now - std::exchange(latestLaunch_, now);
  if (sequence_.hashes.empty() || endIfPaused(gap)) return;
  if (sequence_.cached != nullptr && sequence_.cached->expectedPauses != 0) --sequence_.cached->expectedPauses;
  sequence_.timeInProgram += gap;
}

bool Batcher::endIfPaused(Clock::duration gap) noexcept {
  if (gap <= kPause || gap <= timeOneByOne(kLaunchesInAPause)) return false;
  if (sequence_.cached != nullptr) sequence_.cached->expectedPauses = kTimesToExpectAPause;
  endSequence();
  return true;
}

// A long sequence ends before the launch with the smallest key. So a loop is soon divided at the same places in every
// round, wherever its first sequence began, and needs only a few graphs.
bool Batcher::isLongEnoughBefore(std::uint64_t key) const {
  const std::size_t length = sequence_.hashes.size();
  return length == kLongestSequence ||
         (length >= (followsFullSequence_ ? kEnough : kEnoughAtFirst) && key <= sequence_.smallestKey);
}

bool Batcher::tryHold(const pkaPluginLaunch_t& launch, const KernelLayout& kernel) noexcept {
  const bool isFirst = held_.size() == 0;
  if (isFirst && process::exiting()) return false;
  const bool copied = attempt("holding a launch back", [&] {
    if (!watched_) {
      timer::watch(shared_from_this());
      watched_ = true;
      latestLaunch_ = Clock::now();  // waking the timer is no pause of the program's
    }
    held_.add(launch, kernel);
  });
  if (copied && isFirst) {
    heldSince_.store(latestLaunch_, std::memory_order_relaxed);
    holds_.store(true, std::memory_order_release);
  }
  return copied;
}

void Batcher::submitHeld() noexcept {
  if (held_.size() == 0) return;
  const Clock::time_point start = Clock::now();
  const auto submit = [&](const auto& step) {
    if (!target_.device.lost()) errors_->attempt("a batched launch", step);
  };
  bool oneByOne = false;
  submit([&] { oneByOne = !cache_.tryReplay(*sequence_.cached, sequence_.hashWithGrids, held_); });
  for (std::size_t i = 0; oneByOne && i < held_.size(); ++i) submit([&] { target_.launch(held_[i]); });
  holds_.store(false, std::memory_order_release);

  // If they would have started sooner one by one, the next few rounds are not held, and so show where the pause is.
  const Clock::duration heldFor = start - latestLaunch_;
  if (heldFor > kPause + timeOneByOne(held_.size())) {
    cache_.follow(nullptr, sequence_.hashes.front())->expectedPauses = kTimesToExpectAPause;
  }
  held_.clear();
  latestLaunch_ = Clock::now();
  sequence_.timeInProgram += heldFor;
  sequence_.timeInDriver += latestLaunch_ - start;
}

Batcher::Clock::duration Batcher::timeOneByOne(std::size_t launches) const {
  return static_cast<Clock::rep>(launches) * quickestLaunch_;
}

void Batcher::launchAtOnce(const pkaPluginLaunch_t& launch) {
  try {
    target_.launch(launch);
  } catch (const std::exception&) {
    forgetSequence();
    throw;
  }
  const Clock::time_point before = std::exchange(latestLaunch_, Clock::now());
  sequence_.timeInDriver += latestLaunch_ - before;
  quickestLaunch_ = std::min(quickestLaunch_, latestLaunch_ - before);
}

void Batcher::endBeforeOtherWork() noexcept {
  if (held_.size() != 0 || !endIfPaused(Clock::now() - latestLaunch_)) endSequence();
}

void Batcher::endSequence() noexcept {
  submitHeld();
  // If the program takes longer than the driver, batching would save little, and would keep the device waiting.
  const std::size_t length = sequence_.hashes.size();
  if (length >= kShortestGraph && sequence_.timeInProgram < std::max(sequence_.timeInDriver, timeOneByOne(length))) {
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
  endBeforeOtherWork();
}

bool Batcher::tryFlush() noexcept {
  if (!inSequence_.load(std::memory_order_acquire)) return true;
  if (const std::unique_lock lock{lock_, std::try_to_lock}) {
    endBeforeOtherWork();
    return true;
  }
  return !holds_.load(std::memory_order_acquire);
}

void Batcher::release() noexcept {
  const std::lock_guard lock(lock_);
  held_.clear();
  holds_ = false;
  forgetSequence();
  cache_.clear();
}

Batcher::Clock::time_point Batcher::startOverdueLaunches(Clock::time_point now) noexcept {
  const auto due = [this] { return holds_ ? heldSince_.load() + kLongestHold : Clock::time_point::max(); };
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
  if (!lock || holds_) return false;
  watched_ = false;
  return true;
}

}  // namespace pka
