#include "plugins/host/check/block_checker.h"

#include <utility>

#include "support/text.h"

namespace pka::host::check {
namespace {

using namespace dialect;

constexpr std::uint32_t kCallsBetweenLooksAtLaunch = 1024;
// For lanes that lie farther apart, testing each one's bytes is quicker than testing all bytes between them.
constexpr std::uint64_t kLongestExtent = 2048;

// Lanes are checked together if these operands are the same for them.
constexpr std::uint32_t kMustMatch = 1 << kCheckOrigin | 1 << kCheckObject | 1 << kCheckLength;

bool isStrong(const CheckSite& site) { return (site.flags & (kCheckVolatile | kCheckAtomic)) != 0; }

struct Summary {
  std::int64_t lowest;
  std::int64_t highest;
  std::uint64_t allBits;
  std::uint64_t gaps;
};

// All ones if the lane is in the mask, and otherwise 0. Loops that use it become vector code.
[[gnu::always_inline]] inline std::uint64_t ifAmong(std::uint64_t lane, std::uint64_t mask) {
  return 0 - (mask >> lane & 1);
}

[[gnu::always_inline]] inline Summary summariseWarp(const std::uint64_t* addresses, Lanes lanes, std::uint64_t bytes) {
  const std::uint64_t first = addresses[lanes.first()];
  std::uint64_t gaps = lanes.mask & (std::uint64_t{lanes.mask} + (std::uint64_t{1} << lanes.first()));
  std::uint64_t ifDense = first - lanes.first() * bytes;
  for (std::uint64_t lane = 0; lane < 32; ++lane, ifDense += bytes) {
    gaps |= (addresses[lane] ^ ifDense) & ifAmong(lane, lanes.mask);
  }
  Summary all{static_cast<std::int64_t>(first), static_cast<std::int64_t>(first), first, gaps};
  if (gaps == 0) {
    all.highest = static_cast<std::int64_t>(addresses[std::bit_width(lanes.mask) - 1]);
    if (!std::has_single_bit(lanes.mask)) all.allBits |= bytes;
    return all;
  }
  for (std::uint64_t lane = 0; lane < 32; ++lane) {
    const std::uint64_t address = first ^ ((addresses[lane] ^ first) & ifAmong(lane, lanes.mask));
    all.lowest = std::min(all.lowest, static_cast<std::int64_t>(address));
    all.highest = std::max(all.highest, static_cast<std::int64_t>(address));
    all.allBits |= address;
  }
  return all;
}

// Not 0 if the address is misaligned, or is not from `first` to `first + length`.
[[gnu::always_inline]] inline std::uint64_t wrongBits(std::uint64_t address, std::uint64_t first, std::uint64_t length,
                                                      const CheckSite& site) {
  return (address - first > length ? 1 : 0) | (address & (site.alignment - 1));
}

}  // namespace

void BlockChecker::forgetSharedWrites() {
  if (sharedWritesEnd_ != 0) races_.sharedMemory().written.removeAlone(sharedWritesBegin_, sharedWritesEnd_);
  sharedWritesBegin_ = UINT64_MAX;
  sharedWritesEnd_ = 0;
  mayLibcWriteShared_ = false;
}

void BlockChecker::beginBlock(std::uint64_t block) {
  forgetSharedWrites();
  block_ = block;
  ++blocksBegun_;
  if (checks_.races) races_.beginBlock(block);
  waits_.beginBlock(block);
}

[[gnu::always_inline]] inline bool BlockChecker::isInSafeRange(const Site& site, Lanes lanes) const {
  const SafeRange& range = safeRanges_[site_ % safeRanges_.size()];
  if (range.site != &site || range.origin != operands[kCheckOrigin][0] || range.object != operands[kCheckObject][0] ||
      range.lastBlock < blocksBegun_ || (varying_ & kMustMatch) != 0) {
    return false;
  }
  const std::uint64_t* addresses = operands[kCheckAddress];
  if (!operand(kCheckAddress).varies) return wrongBits(addresses[0], range.first, range.length, site) == 0;
  std::uint64_t wrong = 0;
  for (std::uint64_t lane = 0; lane < 32; ++lane) {
    wrong |= wrongBits(addresses[lane], range.first, range.length, site) & ifAmong(lane, lanes.mask);
  }
  return wrong == 0;
}

// Between the two waits no block reads the clocks that all of them share.
bool BlockChecker::passGridBarrier(const WaitForGrid& wait) {
  if (!wait()) return false;
  if (checks_.races) races_.passGridBarrier();
  return wait() && !launch_.isStopped();
}

PKA_FOR_EACH_INSTRUCTION_SET bool BlockChecker::tryToHandle(const Site& site, Lanes lanes) noexcept {
  try {
    handle(site, lanes);
    return true;
  } catch (const std::exception& error) {
    launch_.stop(error.what());
    return false;
  }
}

// This block may be waiting for one that a finding has ended, or looping on a value that nothing wrote.
[[gnu::noinline]] bool BlockChecker::mayGoOn() noexcept {
  if (launch_.hasWaitedLongEnough()) launch_.stop("");
  return !launch_.isStopped();
}

// Most calls need no more than this. The trap leaves by longjmp, so nothing here may need destroying.
PKA_FOR_EACH_INSTRUCTION_SET void BlockChecker::enter(const HostCall* call, std::uint32_t index,
                                                      std::uint32_t firstThread, std::uint32_t mask,
                                                      std::uint32_t varying) {
  auto& self = *static_cast<BlockChecker*>(call->checker);
  self.site_ = index;
  self.varying_ = varying;
  self.shared_ = reinterpret_cast<std::uintptr_t>(call->shared);
  const Site& site = self.sites_[index];
  const Lanes lanes{firstThread, mask};
  const bool isDone = site.event <= CheckEvent::Update ? self.isInSafeRange(site, lanes) : !self.checks_.waits;
  if ((!isDone && !self.tryToHandle(site, lanes)) ||
      (++self.calls_ % kCallsBetweenLooksAtLaunch == 0 && !self.mayGoOn())) {
    call->services->trap(call, firstThread, "was stopped by a finding");
  }
}

BlockChecker::BlockChecker(LaunchState& launch)
    : HostChecker{enter, {}},
      launch_(launch),
      races_(launch.order),
      waits_(*launch.order.command, checks_.races ? &races_ : nullptr) {}

[[gnu::always_inline]] inline void BlockChecker::handle(const Site& site, Lanes lanes) {
  if (site.event <= CheckEvent::Update) return handleAccess(site, lanes);
  switch (site.event) {
    case CheckEvent::PassToLibc:
      forEachLane(lanes.mask, [&](std::uint32_t lane) {
        mayLibcWriteShared_ |= sharedArea().contains(operand(kCheckAddress)[lane]);
      });
      return;
    case CheckEvent::EnterBarrier:
      return waits_.enterBarrier(site, lanes);
    case CheckEvent::LeaveBarrier:
      return waits_.leaveBarrier(lanes);
    case CheckEvent::EnterWarpFunction:
      return waits_.enterWarpFunction(site, lanes, operand(kCheckValue));
    case CheckEvent::LeaveWarpFunction:
      return waits_.leaveWarpFunction(lanes);
    default:
      if (checks_.races) races_.passFence(site.event == CheckEvent::DeviceFence);
  }
}

// For an access that has just passed. Unless its object is known to be written up to there, this looks at all of a
// small object, and otherwise at what the next warps may read.
[[gnu::always_inline]] inline void BlockChecker::findSafeRange(const Site& site, const Bounds& bounds,
                                                               const Extent& extent) {
  if (site.flags != 0 || site.waits != 0 || site.bytes == 0 || !bounds.isKnown || (varying_ & kMustMatch) != 0) return;
  std::uintptr_t begin = bounds.begin;
  std::uintptr_t end = begin + bounds.bytes;
  const Area* area = bounds.area;
  if (area != nullptr && extent.highest + site.bytes <= area->endOfWritten()) {
    end = std::min(end, area->endOfWritten());
  } else if (area != nullptr) {
    if (site.event != CheckEvent::Read) return;
    if (bounds.bytes > kLongestExtent * 2) {
      if (!extent.isDense) return;
      begin = extent.lowest;
      end = std::min(end, begin + site.bytes + kLongestExtent / 2);
    }
    if (!area->written.hasAll(begin - area->begin, end - area->begin)) return;
  }
  const bool outlastsBlock = area != nullptr && area != &races_.sharedMemory();
  safeRanges_[site_ % safeRanges_.size()] = {
      &site, operands[kCheckOrigin][0], operands[kCheckObject][0], outlastsBlock ? UINT64_MAX : blocksBegun_,
      begin, end - begin - site.bytes};
}

[[gnu::always_inline]] inline void BlockChecker::handleAccess(const Site& site, Lanes lanes) {
  if (site.waits != 0 && checks_.waits) waits_.goBeyondWaits(site, lanes);
  if ((site.flags & kCheckObserves) != 0) races_.observe(lanes);
  if ((varying_ & kMustMatch) == 0) return checkTogether(site, lanes);
  if ((varying_ & kMustMatch) != 1 << kCheckOrigin || !staysInLocalArrays(site, lanes)) checkByOrigin(site, lanes);
}

// Each lane has its own copy of a local array, and nothing but the bounds matters there.
[[gnu::always_inline]] inline bool BlockChecker::staysInLocalArrays(const Site& site, Lanes lanes) const {
  const CheckObject& object = launch_.tables.objects[operands[kCheckObject][0]];
  if (object.kind != CheckObjectKind::Local || site.bytes == 0 || site.bytes > object.bytes || isStrong(site) ||
      !operand(kCheckAddress).varies) {
    return false;
  }
  std::uint64_t wrong = 0;
  for (std::uint64_t lane = 0; lane < 32; ++lane) {
    wrong |= wrongBits(operands[kCheckAddress][lane], operands[kCheckOrigin][lane], object.bytes - site.bytes, site) &
             ifAmong(lane, lanes.mask);
  }
  return wrong == 0;
}

void BlockChecker::checkByOrigin(const Site& site, Lanes lanes) {
  for (std::uint32_t left = lanes.mask; left != 0;) {
    const std::uint32_t first = std::countr_zero(left);
    const auto isLikeFirst = [&](std::uint32_t lane) {
      return std::ranges::all_of(std::array{kCheckOrigin, kCheckObject, kCheckLength},
                                 [&](CheckOperand index) { return operand(index)[lane] == operand(index)[first]; });
    };
    std::uint32_t alike = 0;
    for (; left != 0 && isLikeFirst(std::countr_zero(left)); left &= left - 1) alike |= left & (0 - left);
    checkTogether(site, {lanes.firstThread, alike});
  }
}

[[gnu::always_inline]] inline BlockChecker::Extent BlockChecker::extentOf(Lanes lanes, std::uint64_t bytes) const {
  const Operand addresses = operand(kCheckAddress);
  const std::uintptr_t first = addresses[lanes.first()];
  if (!addresses.varies) return {first, first, first, true};
  const Summary all = summariseWarp(addresses.values, lanes, bytes);
  return {static_cast<std::uintptr_t>(all.lowest), static_cast<std::uintptr_t>(all.highest), all.allBits,
          all.gaps == 0};
}

[[gnu::always_inline]] inline Area& BlockChecker::sharedArea() {
  Area& area = races_.sharedMemory();
  // A kernel with no shared memory gets addresses that no process has.
  area.begin = (shared_ != 0 ? shared_ : std::uintptr_t{1} << 63) - kHostStaticSharedSpan;
  return area;
}

[[gnu::always_inline]] inline const Span& BlockChecker::spanAt(std::uintptr_t address) {
  std::uint8_t& likely = likelySpans_[site_ % likelySpans_.size()];
  if (recentSpans_[likely].contains(address)) return recentSpans_[likely];
  likely = std::ranges::find_if(recentSpans_, [&](const Span& span) { return span.contains(address); }) -
           recentSpans_.begin();
  if (likely == recentSpans_.size()) {
    likely = spansFound_++ % recentSpans_.size();
    recentSpans_[likely] = addressSpace().find(address, launch_.moment);
    if (Area* area = recentSpans_[likely].area.get()) area->findEndOfWritten();
  }
  return recentSpans_[likely];
}

[[gnu::always_inline]] inline BlockChecker::Bounds BlockChecker::boundsAround(std::uintptr_t pointer,
                                                                              const char* name) {
  if (Area& shared = sharedArea(); pointer - shared.begin <= shared.bytes) {
    return {shared.begin, kHostStaticSharedSpan + launch_.dynamicSharedBytes, &shared};
  }
  const Span& span = spanAt(pointer);
  if (!span.area) return {span.begin, span.end - span.begin, nullptr, name, false};
  return {span.area->begin, span.area->bytes, span.area.get(), name};
}

[[gnu::always_inline]] inline BlockChecker::Bounds BlockChecker::boundsOf(std::uint32_t lane) {
  const std::uintptr_t origin = operand(kCheckOrigin)[lane];
  const CheckObject& object = launch_.tables.objects[operand(kCheckObject)[lane]];
  switch (object.kind) {
    case CheckObjectKind::Shared:
      return {origin, object.bytes, &sharedArea(), object.name};
    case CheckObjectKind::DynamicShared:
      return {origin, launch_.dynamicSharedBytes, &sharedArea(), object.name};
    case CheckObjectKind::Variable:
      return {origin, object.bytes, spanAt(origin).area.get(), object.name};
    case CheckObjectKind::Pointer:
      return boundsAround(origin, object.name);
    default:
      return {origin, object.bytes, nullptr, object.name, true, object.kind == CheckObjectKind::Local};
  }
}

[[gnu::always_inline]] inline bool BlockChecker::isAllowed(const Site& site, std::uint64_t bytes, const Bounds& bounds,
                                                           const Extent& extent) const {
  return bounds.holds(extent.lowest, bytes) && bounds.holds(extent.highest, bytes) &&
         (extent.allBits & (site.alignment - 1)) == 0 && (bounds.isWritable || site.event == CheckEvent::Read) &&
         (bounds.area == nullptr || launch_.moment.command < bounds.area->closedFrom.load(std::memory_order_relaxed));
}

[[gnu::always_inline]] inline void BlockChecker::checkTogether(const Site& site, Lanes lanes) {
  const std::uint64_t bytes = site.bytes != 0 ? site.bytes : operand(kCheckLength)[lanes.first()];
  if (bytes == 0) return;
  const Bounds bounds = boundsOf(lanes.first());
  const Extent extent = extentOf(lanes, bytes);
  if (isAllowed(site, bytes, bounds, extent) &&
      (bounds.isKnown ||
       processMemory_.allows(extent.lowest, extent.highest - extent.lowest + bytes, site.event != CheckEvent::Read))) {
    follow(site, lanes, bytes, bounds, extent);
    if (!checks_.races) findSafeRange(site, bounds, extent);
    return;
  }
  forEachLane(lanes.mask, [&](std::uint32_t lane) { checkAlone(site, {lanes.firstThread, 1U << lane}, bytes); });
}

// Like boundsOf, but where the origin does not tell which object is meant, the address does.
BlockChecker::Bounds BlockChecker::boundsOfLoosePointer(std::uint32_t lane, std::uint64_t bytes) {
  const std::uintptr_t address = operand(kCheckAddress)[lane];
  const std::uintptr_t origin = operand(kCheckOrigin)[lane];
  const Bounds bounds = boundsOf(lane);
  const CheckObjectKind kind = launch_.tables.objects[operand(kCheckObject)[lane]].kind;
  if (kind != CheckObjectKind::Pointer || bounds.holds(address, bytes)) return bounds;
  const Bounds around = boundsAround(address, bounds.name);
  if (!bounds.isKnown) return around;
  // The origin may lie beside its buffer, as `x - first` does, or be the end of the object just before.
  const bool isInDoubt = origin - bounds.begin > bounds.bytes || origin == around.begin + around.bytes;
  return isInDoubt && around.isKnown && around.holds(address, bytes) ? around : bounds;
}

void BlockChecker::checkAlone(const Site& site, Lanes lane, std::uint64_t bytes) {
  const std::uintptr_t address = operand(kCheckAddress)[lane.first()];
  const std::uintptr_t origin = operand(kCheckOrigin)[lane.first()];
  const Bounds bounds = boundsOfLoosePointer(lane.first(), bytes);
  const auto report = [&](const std::string& problem) { throw Finding(describe(site, lane, bytes, bounds) + problem); };
  const bool writes = site.event != CheckEvent::Read;
  if (bounds.area != nullptr && launch_.moment.command >= bounds.area->closedFrom) report(kWasDestroyed);
  if (bounds.isKnown && !bounds.holds(address, bytes)) {
    const Bounds named = asNamed(bounds);
    report(describeOverrun(static_cast<std::int64_t>(address - named.begin), bytes, named.bytes));
  }
  if (!bounds.isKnown && !processMemory_.allows(address, bytes, writes)) {
    report(concat(", which is in no buffer and cannot be ", writes ? "written" : "read",
                  origin == 0 ? "; the pointer is null" : ""));
  }
  if (writes && !bounds.isWritable) report(", which cannot be written");
  if (address % site.alignment != 0)
    report(concat(", which is misaligned: its type needs a multiple of ", site.alignment, " bytes"));
  follow(site, lane, bytes, bounds, {address, address, address, true});
}

[[gnu::always_inline]] inline void BlockChecker::follow(const Site& site, Lanes lanes, std::uint64_t bytes,
                                                        const Bounds& bounds, const Extent& extent) {
  Area* area = bounds.area;
  if (checks_.races && isStrong(site) && site.event != CheckEvent::Read) races_.publish(area != &races_.sharedMemory());
  if (area == nullptr) return;
  if (checks_.races) checkRaces(site, lanes, bytes, bounds);
  if (extent.highest + bytes <= area->endOfWritten()) return;
  if (site.event != CheckEvent::Write && (site.flags & kCheckMayBeUnwritten) == 0)
    checkWritten(site, lanes, bytes, bounds, extent);
  if (site.event != CheckEvent::Read) noteWritten(lanes, bytes, *area, extent);
}

[[gnu::always_inline]] inline void BlockChecker::checkWritten(const Site& site, Lanes lanes, std::uint64_t bytes,
                                                              const Bounds& bounds, const Extent& extent) {
  Area& area = *bounds.area;
  if (extent.highest - extent.lowest <= kLongestExtent &&
      area.written.hasAll(extent.lowest - area.begin, extent.highest - area.begin + bytes))
    return;
  const Operand addresses = operand(kCheckAddress);
  for (const auto [first, count] : Runs(addresses.varies ? lanes.mask : 1U << lanes.first(), addresses, bytes)) {
    const std::uint64_t offset = addresses[first] - area.begin;
    if (area.written.hasAll(offset, offset + count * bytes)) continue;
    checkEachWritten(site, {lanes.firstThread, UINT32_MAX >> (32 - count) << first}, bytes, bounds);
  }
}

void BlockChecker::checkEachWritten(const Site& site, Lanes lanes, std::uint64_t bytes, const Bounds& bounds) {
  Area& area = *bounds.area;
  const bool isShared = &area == &races_.sharedMemory();
  // The last steps of a reduction in a warp read past the values, in lanes whose results are dropped.
  if (isShared && (mayLibcWriteShared_ || (site.flags & kCheckVolatile) != 0)) return;
  const Operand addresses = operand(kCheckAddress);
  forEachLane(lanes.mask, [&](std::uint32_t lane) {
    const std::uint64_t offset = addresses[lane] - area.begin;
    if (!area.written.hasNone(offset, offset + bytes) || launch_.isSuspicious()) return;
    if (!isShared && !area.isUnwritten(offset, bytes)) return;
    launch_.suspect(describe(site, {lanes.firstThread, 1U << lane}, bytes, bounds) +
                    (isShared ? ", which no thread of the block has written" : ", which nothing has written"));
    if (!checks_.races) throw Finding("");
  });
}

[[gnu::always_inline]] inline void BlockChecker::noteWritten(Lanes lanes, std::uint64_t bytes, Area& area,
                                                             const Extent& extent) {
  const bool isShared = &area == &races_.sharedMemory();
  const auto add = [&](std::uintptr_t begin, std::uintptr_t end) {
    isShared ? area.written.addAlone(begin - area.begin, end - area.begin)
             : area.written.add(begin - area.begin, end - area.begin);
  };
  if (isShared) {
    sharedWritesBegin_ = std::min(sharedWritesBegin_, extent.lowest - area.begin);
    sharedWritesEnd_ = std::max(sharedWritesEnd_, extent.highest - area.begin + bytes);
  }
  if (extent.isDense) return add(extent.lowest, extent.highest + bytes);
  if (extent.highest - extent.lowest <= kLongestExtent &&
      area.written.hasAll(extent.lowest - area.begin, extent.highest - area.begin + bytes))
    return;
  const Operand addresses = operand(kCheckAddress);
  for (const auto [first, count] : Runs(lanes.mask, addresses, bytes)) {
    add(addresses[first], addresses[first] + count * bytes);
  }
}

void BlockChecker::checkRaces(const Site& site, Lanes lanes, std::uint64_t bytes, const Bounds& bounds) {
  Access access{lanes, operand(kCheckAddress), bytes, AccessKind::Write, (site.flags & kCheckVolatile) != 0, site.line};
  if (site.event == CheckEvent::Read) {
    access.kind = isStrong(site) ? AccessKind::StrongRead : AccessKind::Read;
  } else if (isStrong(site)) {
    access.kind = access.isVolatile ? AccessKind::VolatileWrite : AccessKind::AtomicWrite;
  } else {
    access.stored = site.stored;
    access.values = operand(site.stored == CheckStored::AtSource ? kCheckSource : kCheckValue);
  }
  try {
    races_.check(access, *bounds.area);
  } catch (const Race& race) {
    launch_.stop(describe(site, {lanes.firstThread, 1U << race.lane}, bytes, bounds) + race.rest, true);
    throw Finding("");
  }
}

// A pointer into shared memory whose array is not known may lead anywhere in it, but only the dynamic part has a known
// start.
BlockChecker::Bounds BlockChecker::asNamed(const Bounds& bounds) const {
  if (bounds.area != &races_.sharedMemory() || *bounds.name != '\0') return bounds;
  return {shared_, launch_.dynamicSharedBytes, bounds.area, "the block's dynamic shared memory"};
}

std::string BlockChecker::describe(const Site& site, Lanes lanes, std::uint64_t bytes, const Bounds& bounds) const {
  const std::uintptr_t address = operand(kCheckAddress)[lanes.first()];
  const std::string access =
      concat(launch_.order.command->startFinding(block_, lanes.firstThread + lanes.first(), site.line),
             site.event == CheckEvent::Read    ? "reads "
             : site.event == CheckEvent::Write ? "writes "
                                               : "updates ",
             describeBytes(bytes));
  if (!bounds.isKnown)
    return concat(access, " at ", hex(address), *bounds.name != '\0' ? " through " : "", bounds.name);
  const Bounds named = asNamed(bounds);
  if (named.begin != bounds.begin && address < shared_) return access + " of static shared memory";
  return concat(access, " at offset ", static_cast<std::int64_t>(address - named.begin), " of ",
                *named.name != '\0' ? named.name : nameOf(*named.area));
}

}  // namespace pka::host::check
