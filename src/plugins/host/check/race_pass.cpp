// The half of RaceDetector that compares an access with the earlier ones in the shadow, and records it there.
#include <cstring>
#include <utility>

#include "plugins/host/check/cell_lock.h"
#include "plugins/host/check/races.h"

namespace pka::host::check {
namespace {

using Stored = dialect::CheckStored;

constexpr std::uint64_t kWordBytes = Shadow::kWordBytes;

bool isStrong(AccessKind kind) { return kind >= AccessKind::StrongRead; }
bool isRead(AccessKind kind) { return kind == AccessKind::Read || kind == AccessKind::StrongRead; }

// Drops the lanes that lie between two neighbours with the same address.
std::uint32_t firstAndLastAtEachAddress(Operand addresses, std::uint32_t lanes) {
  if (!addresses.varies) return std::bit_floor(lanes) | (lanes & (0 - lanes));
  if (addresses[0] != addresses[1]) return lanes;  // most accesses have no such lanes
  std::uint32_t kept = 0;
  for (const auto [first, count] : Runs(lanes, addresses, 0)) kept |= 1U << first | 1U << (first + count - 1);
  return kept;
}

}  // namespace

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

  // The lanes must be of one warp.
  template <bool kIsWrite>
  void run(std::uint32_t lanes) {
    precedent_.holdsForOthers = false;
    const std::uint64_t bytes = access_.bytes;
    for (const auto [first, count] : Runs(lanes, access_.addresses, bytes)) {
      const std::uintptr_t address = access_.addresses[first];
      if (address % kWordBytes != 0 || bytes < kWordBytes || (bytes & (bytes - 1)) != 0) {
        for (std::uint32_t lane = first; lane < first + count; ++lane) visitAnyBytes<kIsWrite>(lane);
        continue;
      }
      const auto shift = static_cast<std::uint32_t>(std::countr_zero(bytes / kWordBytes));
      visitWords<kIsWrite>(address, std::uint64_t{count} << shift, {threadOf(first), shift});
    }
  }

 private:
  // Neighbouring words have mostly had the same past. So what was decided for one word holds for the next, if its
  // records differ only in their lanes.
  struct Precedent {
    Cell::Look look{};
    Cell::Place place = Cell::kPlaces;
    bool holdsForOthers = false;
  };

  [[nodiscard]] bool isLocked(std::uintptr_t address) const { return kIsShared || lock_.covers(address); }
  [[nodiscard]] std::uint32_t threadOf(std::uint32_t lane) const { return access_.lanes.firstThread + lane; }
  [[nodiscard]] std::uint32_t laneOf(std::uint64_t thread) const { return thread - access_.lanes.firstThread; }

  template <bool kIsWrite>
  [[gnu::noinline]] void visitAnyBytes(std::uint32_t lane) {
    for (std::uintptr_t at = access_.addresses[lane], end = at + access_.bytes; at < end;) {
      const std::uint64_t words = at % kWordBytes == 0 ? (end - at) / kWordBytes : 0;
      const std::uint64_t count = words != 0 ? words * kWordBytes : std::min(end - at, kWordBytes - at % kWordBytes);
      words != 0 ? visitWords<kIsWrite>(at, words, {threadOf(lane), Owners::kOneThread})
                 : visitBytes<kIsWrite>(lane, at, count);
      at += count;
    }
  }

  template <bool kIsWrite>
  [[gnu::always_inline]] void visitWords(std::uintptr_t start, std::uint64_t words, Owners owners) {
    while (owners.wordsDone < words) {
      const std::uintptr_t address = start + owners.wordsDone * kWordBytes;
      const Cell cell = shadow_.word(address - shadowBegin_);
      const std::uint32_t lane = laneOf(owners.of(0));
      if (!decideWithLock<kIsWrite>(cell, lane, address)) {
        visitOddWord<kIsWrite>(cell, lane, address);
        ++owners.wordsDone;
        continue;
      }
      std::uint64_t count = precedent_.holdsForOthers ? words - owners.wordsDone : 1;
      if (!kIsShared) count = std::min(count, CellLock::bytesCoveredFrom(address) / kWordBytes);
      if (count > 1) count = std::max<std::uint64_t>(1, cell.countThatLookLike(precedent_.look, owners, count));
      if (!kIsShared && count >= Cell::kInCacheLine) cell.prefetchLater(count);
      if constexpr (kIsWrite) storeWordsEarly(address, count, owners);
      if (precedent_.place != Cell::kPlaces) {
        count == 1 ? cell.set(precedent_.place, record_.byThread(owners.of(0)))
                   : cell.setMany(precedent_.place, record_, owners, count);
      }
      owners.wordsDone += count;
    }
  }

  // All cores may be reading one table, whose cells then have nothing to learn. Such a read takes no lock.
  template <bool kIsWrite>
  [[gnu::always_inline]] bool decideWithLock(Cell cell, std::uint32_t lane, std::uintptr_t address) {
    if (!isLocked(address)) {
      if (!kIsWrite && decide<kIsWrite>(cell, lane) && precedent_.place == Cell::kPlaces) return true;
      lock_.cover(address);
    }
    return decide<kIsWrite>(cell, lane);
  }

  // Returns whether the access need only take the place that `precedent_` then names.
  template <bool kIsWrite>
  [[gnu::always_inline]] bool decide(Cell cell, std::uint32_t lane) {
    const Record write = cell.get(Cell::kWrite);
    const Record first = cell.get(Cell::kFirst);
    const Record second = cell.get(Cell::kSecond);
    const std::uint32_t thread = threadOf(lane);
    const Cell::Look look{write.asSeenBy(thread), first.asSeenBy(thread), second.asSeenBy(thread)};
    if (look == precedent_.look && precedent_.holdsForOthers) return true;
    const std::optional<Cell::Place> place = placeForWord<kIsWrite>(write, first, second, lane);
    // Once only some lanes of a warp have met, it matters which is which.
    if (place) precedent_ = {look, *place, thread >= detector_.lanesMet_.size()};
    return place.has_value();
  }

  // Returns nothing if the word has a cell for each byte, or if the outcome depends on the value that is written.
  template <bool kIsWrite>
  [[gnu::always_inline]] std::optional<Cell::Place> placeForWord(Record write, Record first, Record second,
                                                                 std::uint32_t lane) const {
    if (Shadow::isSplit(write)) return std::nullopt;
    if constexpr (!kIsWrite) return placeFor(write, first, second, lane);
    if (write.kind() == AccessKind::AgreedWrite || distanceFrom(write, lane) != Distance::Ordered) return std::nullopt;
    compareWith(first, lane);
    compareWith(second, lane);
    return Cell::kWrite;
  }

  template <bool kIsWrite>
  [[gnu::noinline]] void visitOddWord(Cell cell, std::uint32_t lane, std::uintptr_t address) {
    if (Shadow::isSplit(cell.get(Cell::kWrite))) return visitBytes<kIsWrite>(lane, address, kWordBytes);
    visit<kIsWrite, std::uint32_t>(cell, lane, address);
  }

  template <bool kIsWrite>
  void visitBytes(std::uint32_t lane, std::uintptr_t address, std::uint64_t count) {
    if (!isLocked(address)) lock_.cover(address);
    const std::uint64_t offset = address - shadowBegin_;
    if (!Shadow::isSplit(shadow_.word(offset).get(Cell::kWrite))) {
      shadow_.split(offset);
      detector_.recorder_->hasSplitShared |= kIsShared;
    }
    for (std::uint64_t i = 0; i < count; ++i)
      visit<kIsWrite, std::uint8_t>(shadow_.byte(offset + i), lane, address + i);
  }

  template <bool kIsWrite, typename Unit>
  [[gnu::always_inline]] void visit(Cell cell, std::uint32_t lane, std::uintptr_t address) {
    const Record write = cell.get(Cell::kWrite);
    if constexpr (kIsWrite) return writeTo(cell, write, lane, storeEarly<Unit>(lane, address));
    const Cell::Place place = placeFor(write, cell.get(Cell::kFirst), cell.get(Cell::kSecond), lane);
    if (place != Cell::kPlaces) cell.set(place, record_.byThread(threadOf(lane)));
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
  [[gnu::always_inline]] Cell::Place placeFor(Record write, Record first, Record second, std::uint32_t lane) const {
    compareWith(write, lane);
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

  void storeWordsEarly(std::uintptr_t address, std::uint64_t count, const Owners& owners) const {
    if (access_.stored == Stored::Unknown) return;
    if (access_.stored == Stored::InValue && access_.bytes == kWordBytes) {
      const Operand values = access_.values;
      const std::uint32_t lane = laneOf(owners.of(0));
      for (std::uint32_t i = 0; i < count; ++i) reinterpret_cast<std::uint32_t*>(address)[i] = values[lane + i];
      return;
    }
    for (std::uint64_t i = 0; i < count; ++i) {
      static_cast<void>(storeEarly<std::uint32_t>(laneOf(owners.of(i)), address + i * kWordBytes));
    }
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
  Precedent precedent_;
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
  const std::uint32_t firstWarp = UINT32_MAX >> access.lanes.firstThread % 32;
  const auto run = [&](auto pass) {
    for (std::uint32_t part = (lanes & firstWarp) != 0 ? lanes & firstWarp : lanes; part != 0; part = lanes &= ~part) {
      isWrite ? pass.template run<true>(part) : pass.template run<false>(part);
    }
  };
  if (&area == &recorder_->shared) return run(Pass<true>(*this, access, area));
  run(Pass<false>(*this, access, area));
}

}  // namespace pka::host::check
