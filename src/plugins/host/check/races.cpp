#include "plugins/host/check/races.h"

#include <cstring>
#include <thread>
#include <utility>

namespace pka::host::check {
namespace {

using Stored = dialect::CheckStored;

constexpr std::uint64_t kWordBytes = Shadow::kWordBytes;

// Without these, two cores that reach one word at the same moment could miss each other. It holds one at a time.
class CellLock {
 public:
  CellLock() = default;
  CellLock(const CellLock&) = delete;
  CellLock& operator=(const CellLock&) = delete;
  ~CellLock() { release(); }

  [[nodiscard]] bool covers(std::uintptr_t address) const { return address / kBytesCovered == held_; }

  void cover(std::uintptr_t address) {
    release();
    held_ = address / kBytesCovered;
    while (flag().exchange(true, std::memory_order_acquire)) {
      for (int spins = 0; flag().load(std::memory_order_relaxed); ++spins) {
        if (spins > kLongestSpin) std::this_thread::yield();
      }
    }
  }

 private:
  static constexpr std::uintptr_t kBytesCovered = 512;
  static constexpr int kLongestSpin = 4096;
  struct alignas(64) Flag {
    std::atomic<bool> isTaken;
  };

  // A prime, so that the rows of a matrix get different ones.
  [[nodiscard]] std::atomic<bool>& flag() const {
    static std::array<Flag, 1021> flags;
    return flags[held_ % flags.size()].isTaken;
  }
  void release() const {
    if (held_ != UINTPTR_MAX) flag().store(false, std::memory_order_release);
  }

  std::uintptr_t held_ = UINTPTR_MAX;
};

bool isStrong(AccessKind kind) { return kind >= AccessKind::StrongRead; }
bool isRead(AccessKind kind) { return kind == AccessKind::Read || kind == AccessKind::StrongRead; }

// Drops the lanes that lie between two neighbours with the same address.
std::uint32_t firstAndLastAtEachAddress(Operand addresses, std::uint32_t lanes) {
  if (!addresses.varies) return std::bit_floor(lanes) | (lanes & (0 - lanes));
  if (addresses[0] != addresses[1]) return lanes;  // most accesses have no such lanes
  std::uint32_t likeNext = 0;
  for (std::uint32_t lane = 0; lane < 31; ++lane) likeNext |= (addresses[lane] == addresses[lane + 1] ? 1U : 0) << lane;
  return lanes & ~(likeNext & likeNext << 1 & lanes << 1 & lanes >> 1);
}

}  // namespace

CommandOrder::CommandOrder(std::shared_ptr<const Command> described, const Clocks& before)
    : command(std::move(described)), listed_(before), after_(before) {
  std::ranges::copy(before, before_.begin());
  after_.reserve(Record::kRecorders);
}

Clocks CommandOrder::after() {
  const std::lock_guard lock(mutex_);
  return after_;
}

void RaceDetector::finishWithRecorder() noexcept {
  const std::lock_guard lock(order_.mutex_);
  Clocks& after = order_.after_;
  after.resize(std::max<std::size_t>(after.size(), recorder_->index + 1));
  after[recorder_->index] = recorder_->clock;
}

void RaceDetector::beginBlock(std::uint64_t block) {
  if (recorder_->isWorn()) {
    finishWithRecorder();
    recorder_ = Recorder::borrow(order_.listed_);
    wholeWarpsMet_ = {};
    lanesMet_.clear();
  }
  blockStart_ = barrier_ = recorder_->beginBlock(order_.command, block);
  if (std::atomic<std::uint32_t>& first = order_.firstOwn_[recorder_->index]; first == 0) first = blockStart_;
  fencedForBlock_ = fencedForDevice_ = publishedInBlock_ = observingWarps_ = 0;
}

void RaceDetector::passBarrier() {
  barrier_ = recorder_->tick();
  if (observingWarps_ != 0) observingWarps_ = UINT32_MAX;
}

// Each lane learns all that any of the others knows.
void RaceDetector::passWarpFunction(std::uint32_t warp, std::uint32_t lanes) {
  const std::uint32_t now = recorder_->tick();
  if (lanes == UINT32_MAX) {
    wholeWarpsMet_[warp] = now;
    return;
  }
  if (lanesMet_.size() <= warp * 32UL) lanesMet_.resize((warp + 1) * 32UL);
  std::array<std::uint32_t, 32> known{};
  forEachLane(lanes, [&](std::uint32_t lane) {
    for (std::size_t other = 0; other < known.size(); ++other) {
      known[other] = std::max(known[other], lanesMet_[warp * 32 + lane][other]);
    }
    known[lane] = now;
  });
  forEachLane(lanes, [&](std::uint32_t lane) { lanesMet_[warp * 32 + lane] = known; });
}

void RaceDetector::passFence(bool isForDevice) {
  fencedForBlock_ = recorder_->clock;
  if (isForDevice) fencedForDevice_ = recorder_->clock;
  recorder_->tick();
}

void RaceDetector::observe(Lanes lanes) {
  forEachWarp(lanes, [this](std::uint32_t warp, std::uint32_t) { observingWarps_ |= 1U << warp; });
}

void RaceDetector::publish(bool isForDevice) {
  publishedInBlock_ = fencedForBlock_;
  if (isForDevice && fencedForDevice_ > recorder_->published) recorder_->published = fencedForDevice_;
}

// For an access since the block's latest barrier.
inline RaceDetector::Distance RaceDetector::distanceInBlock(Record earlier, std::uint32_t thread) const {
  const std::uint32_t other = earlier.thread();
  if (other == thread || (earlier.clock() <= publishedInBlock_ && hasObserved(thread))) return Distance::Ordered;
  if (other / 32 != thread / 32) return Distance::Warps;
  const bool haveMet = earlier.clock() < wholeWarpsMet_[thread / 32] ||
                       (thread < lanesMet_.size() && earlier.clock() < lanesMet_[thread][other % 32]);
  return haveMet ? Distance::Ordered : Distance::Lanes;
}

inline RaceDetector::Distance RaceDetector::distanceFromOtherBlock(Record earlier, std::uint32_t thread) const {
  if (hasObserved(thread) && earlier.clock() <= Recorder::withIndex(earlier.recorder()).published)
    return Distance::Ordered;
  const std::uint32_t firstOwn = order_.firstOwn_[earlier.recorder()].load(std::memory_order_relaxed);
  return firstOwn != 0 && earlier.clock() >= firstOwn ? Distance::Blocks : Distance::Commands;
}

// Decides whether two accesses in no order are a race, and throws if so.
void RaceDetector::judge(const Access& access, std::uint32_t lane, Record earlier, Distance distance) const {
  const AccessKind before = earlier.kind();
  if ((isRead(before) && isRead(access.kind)) || (isStrong(before) && isStrong(access.kind))) return;
  // Threads that all write one value may each go on to read it.
  if (before == AccessKind::AgreedWrite && isRead(access.kind) && distance != Distance::Commands) return;
  // The lanes of a warp go on from a volatile access in step.
  if (distance == Distance::Lanes && (before == AccessKind::VolatileWrite || before == AccessKind::StrongRead)) return;
  // A thread that has seen a counter reach its end may reset it.
  if (isStrong(before) && distance != Distance::Commands && hasObserved(access.lanes.firstThread + lane)) return;

  constexpr std::array kAdvice{"", "no __syncwarp lies between them", "no __syncthreads lies between them",
                               "blocks run in no order, so use an atomic, a fence and a flag, or two kernels",
                               "no event or wait orders the two"};
  throw Race{lane,
             concat(", in a race with ", Recorder::withIndex(earlier.recorder()).describe(earlier, *order_.command),
                    "; ", kAdvice.at(static_cast<std::size_t>(distance)))};
}

// Takes one Access through the shadow. Only this core uses shared memory, and its earlier blocks do not matter there.
template <bool kIsShared>
class RaceDetector::Pass {
 public:
  Pass(RaceDetector& detector, const Access& access, Area& area)
      : detector_(detector),
        access_(access),
        shadow_(area.shadow),
        shadowBegin_(area.shadowBegin()),
        record_(detector.recorder_->index, detector.recorder_->clock, access.kind, access.line),
        barrier_(Record(record_.recorder(), detector.barrier_, AccessKind::Read, 0).bits()) {}

  template <bool kIsWrite>
  void run(std::uint32_t lanes) {
    const Operand addresses = access_.addresses;
    const std::uint64_t bytes = access_.bytes;
    for (; lanes != 0; lanes &= lanes - 1) {
      const std::uint32_t lane = std::countr_zero(lanes);
      const std::uintptr_t address = addresses[lane];
      for (std::uintptr_t at = address, end = address + bytes; at < end;) {
        const std::uint64_t count = std::min(end - at, kWordBytes - at % kWordBytes);
        if (count != kWordBytes || !tryWord<kIsWrite>(lane, at)) visitBytes<kIsWrite>(lane, at, count);
        at += count;
      }
    }
  }

 private:
  [[nodiscard]] bool isLocked(std::uintptr_t address) const { return kIsShared || lock_.covers(address); }
  [[nodiscard]] std::uint32_t threadOf(std::uint32_t lane) const { return access_.lanes.firstThread + lane; }

  // Returns false, having done nothing, if the word has a cell for each byte.
  template <bool kIsWrite>
  [[gnu::always_inline]] bool tryWord(std::uint32_t lane, std::uintptr_t address) {
    const Cell cell = shadow_.word(address - shadowBegin_);
    if (!isLocked(address)) {
      // All cores may be reading one table, whose cells then have nothing to learn.
      const Record write = cell.get(Cell::kWrite);
      if (!kIsWrite && !Shadow::isSplit(write) && placeFor(cell, write, lane) == Cell::kPlaces) return true;
      lock_.cover(address);
    }
    const Record write = cell.get(Cell::kWrite);
    if (Shadow::isSplit(write)) return false;
    visit<kIsWrite, std::uint32_t>(cell, write, lane, address);
    return true;
  }

  template <bool kIsWrite>
  void visitBytes(std::uint32_t lane, std::uintptr_t address, std::uint64_t count) {
    if (!isLocked(address)) lock_.cover(address);
    const std::uint64_t offset = address - shadowBegin_;
    if (!Shadow::isSplit(shadow_.word(offset).get(Cell::kWrite))) {
      shadow_.split(offset);
      detector_.recorder_->hasSplitShared |= kIsShared;
    }
    for (std::uint64_t i = 0; i < count; ++i) {
      const Cell cell = shadow_.byte(offset + i);
      visit<kIsWrite, std::uint8_t>(cell, cell.get(Cell::kWrite), lane, address + i);
    }
  }

  template <bool kIsWrite, typename Unit>
  [[gnu::always_inline]] void visit(Cell cell, Record write, std::uint32_t lane, std::uintptr_t address) {
    if constexpr (kIsWrite) {
      writeTo(cell, write, lane, storeEarly<Unit>(lane, address));
    } else if (const Cell::Place place = placeFor(cell, write, lane); place != Cell::kPlaces) {
      cell.set(place, record_.byThread(threadOf(lane)));
    }
  }

  [[nodiscard, gnu::always_inline]] Distance distanceFrom(Record earlier, std::uint32_t lane) const {
    if constexpr (kIsShared) {
      if (earlier.bits() < barrier_) return Distance::Ordered;
    } else {
      if (earlier.clock() <= detector_.order_.before_[earlier.recorder()]) return Distance::Ordered;
      if (earlier.recorder() != record_.recorder() || earlier.clock() < detector_.blockStart_) {
        return detector_.distanceFromOtherBlock(earlier, threadOf(lane));
      }
      if (earlier.bits() < barrier_) return Distance::Ordered;
    }
    return detector_.distanceInBlock(earlier, threadOf(lane));
  }

  [[gnu::always_inline]] Distance compareWith(Record earlier, std::uint32_t lane) const {
    const Distance distance = distanceFrom(earlier, lane);
    if (distance != Distance::Ordered && (earlier.kind() != access_.kind || access_.kind == AccessKind::Write)) {
      detector_.judge(access_, lane, earlier, distance);
    }
    return distance;
  }

  // For any access but a plain write. Returns the place that it should take, or kPlaces for none.
  [[gnu::always_inline]] Cell::Place placeFor(Cell cell, Record write, std::uint32_t lane) const {
    compareWith(write, lane);
    const Record first = cell.get(Cell::kFirst);
    const Record second = cell.get(Cell::kSecond);
    return choosePlace(first, compareWith(first, lane), second, compareWith(second, lane));
  }

  // Of three accesses in no order, the two that lie farthest apart are kept.
  [[gnu::always_inline]] static Cell::Place choosePlace(Record first, Distance toFirst, Record second,
                                                        Distance toSecond) {
    if (toFirst == Distance::Ordered) return Cell::kFirst;
    if (toSecond == Distance::Ordered) return Cell::kSecond;
    const Distance between = first.recorder() != second.recorder()         ? Distance::Blocks
                             : first.thread() / 32 != second.thread() / 32 ? Distance::Warps
                                                                           : Distance::Lanes;
    return toFirst > between && toSecond <= toFirst ? Cell::kSecond : Cell::kPlaces;
  }

  // Returns whether the memory held the value already. The next thread that writes here must find this one's value,
  // even if the kernel's own store has not run yet.
  template <typename Unit>
  [[nodiscard, gnu::always_inline]] bool storeEarly(std::uint32_t lane, std::uintptr_t address) const {
    if (access_.stored == Stored::Unknown) return false;
    const std::uint64_t operand = access_.values[lane];
    const std::uint64_t done = address - access_.addresses[lane];
    auto value = static_cast<Unit>(access_.stored == Stored::FillByte ? operand * 0x01010101 : operand >> done % 8 * 8);
    if (access_.stored == Stored::AtSource)
      std::memcpy(&value, reinterpret_cast<const void*>(operand + done), sizeof value);
    return std::exchange(*reinterpret_cast<Unit*>(address), value) == value;
  }

  [[gnu::always_inline]] void writeTo(Cell cell, Record write, std::uint32_t lane, bool changesNothing) const {
    const Record first = cell.get(Cell::kFirst);
    const Record second = cell.get(Cell::kSecond);
    const Record mine = record_.byThread(threadOf(lane));
    const Distance toWrite = distanceFrom(write, lane);
    if (changesNothing && (toWrite != Distance::Ordered || write.kind() == AccessKind::AgreedWrite)) {
      const Distance toFirst = distanceFrom(first, lane);
      const Distance toSecond = distanceFrom(second, lane);
      if (std::max({toWrite, toFirst, toSecond}) != Distance::Commands) {
        // From here on it is like a read: it races only with writes that change the value.
        cell.set(Cell::kWrite, write.as(AccessKind::AgreedWrite));
        const Cell::Place place = choosePlace(first, toFirst, second, toSecond);
        if (place != Cell::kPlaces) cell.set(place, mine.as(AccessKind::AgreedWrite));
        return;
      }
    }
    if (toWrite != Distance::Ordered) detector_.judge(access_, lane, write, toWrite);
    compareWith(first, lane);
    compareWith(second, lane);
    cell.set(Cell::kWrite, mine);
  }

  RaceDetector& detector_;
  const Access& access_;
  const Shadow& shadow_;
  const std::uintptr_t shadowBegin_;
  const Record record_;
  const std::uint64_t barrier_;  // this recorder's records from before the barrier are less than this
  CellLock lock_;
};

// The lanes of a warp take a volatile access in step, so it follows all that they have done. The clock ticks only if
// that changes anything, or a loop that polls would wear it out.
void RaceDetector::keepInStep(const Access& access) {
  forEachWarp(access.lanes, [&](std::uint32_t warp, std::uint32_t) {
    if (access.isVolatile && (warpsOutOfStep_ >> warp & 1) != 0) passWarpFunction(warp, UINT32_MAX);
    warpsOutOfStep_ = access.isVolatile ? warpsOutOfStep_ & ~(1U << warp) : warpsOutOfStep_ | 1U << warp;
  });
}

void RaceDetector::check(const Access& access, Area& area) {
  keepInStep(access);
  std::uint32_t lanes = access.lanes.mask;
  const bool isWrite = access.kind == AccessKind::Write;
  // A cell keeps two such accesses at most.
  if (!isWrite) lanes = firstAndLastAtEachAddress(access.addresses, lanes);
  const auto run = [&](auto pass) { isWrite ? pass.template run<true>(lanes) : pass.template run<false>(lanes); };
  if (&area == &recorder_->shared) return run(Pass<true>(*this, access, area));
  run(Pass<false>(*this, access, area));
}

}  // namespace pka::host::check
