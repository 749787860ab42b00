// In scalar code the lanes come to a warp function one by one, and wait there. In vector code they come together, and
// go on at once without the lanes that are in another branch. So each rule is tested from both of its sides.
#include "plugins/host/check/waits.h"

#include "support/text.h"

namespace pka::host::check {
namespace {

bool mayDiffer(const dialect::CheckSite& barrier) { return (barrier.flags & dialect::kCheckMayDiffer) != 0; }

}  // namespace

WaitChecker::WaitChecker(const Command& launch, RaceDetector* races) : launch_(launch), races_(races) {
  for (std::uint32_t left = launch.block[0] * launch.block[1] * launch.block[2]; left != 0;
       left -= std::min(left, 32U)) {
    warps_.emplace_back().existing = left >= 32 ? UINT32_MAX : (1U << left) - 1;
  }
}

void WaitChecker::beginBlock(std::uint64_t block) {
  block_ = block;
  barrier_ = {};
  waitsLeftBehind_ = 0;
  for (Warp& warp : warps_) {
    warp.atBarrier = warp.atFunction = warp.haveCalled = 0;
    warp.missed.clear();
    warp.beyond.clear();
  }
}

std::uint32_t WaitChecker::threadAt(const Warp& warp, std::uint32_t lanes) const {
  return static_cast<std::uint32_t>(&warp - warps_.data()) * 32 + std::countr_zero(lanes);
}

void WaitChecker::report(const Note& wait, const std::string& problem) const {
  throw Finding(launch_.startFinding(block_, wait.thread, wait.site->line) + problem);
}

void WaitChecker::reportMask(const Note& call, const Warp& warp, std::uint32_t lanes, const std::string& deed,
                             const Site& elsewhere) const {
  report(call, concat("calls a warp function whose mask names ", launch_.describe(block_, threadAt(warp, lanes)),
                      ", which ", deed, launch_.at(elsewhere.line),
                      "; every thread in a mask must make the call with that mask, or have exited"));
}

void WaitChecker::reportOtherMask(const Note& call, const Warp& warp, std::uint32_t lane) const {
  const Note& other = warp.calls[lane];
  reportMask(call, warp, 1U << lane, concat("passes the mask ", hex(other.lanes), " instead of ", hex(call.lanes)),
             *other.site);
}

void WaitChecker::reportSkippedBarrier(const Note& write) const {
  report(barrier_, concat("waits at a barrier that ", launch_.describe(block_, write.thread), " has skipped, to go on",
                          launch_.at(write.site->line), "; all threads of a block must come to it, or have exited"));
}

template <typename Visit>
void WaitChecker::forEachCallThatNames(const Warp& warp, std::uint32_t lanes, const Visit& visit) {
  const auto visitIfNamed = [&](const Note& call) {
    if ((call.lanes & lanes) != 0) visit(call, call.lanes & lanes);
  };
  forEachLane(warp.atFunction, [&](std::uint32_t lane) { visitIfNamed(warp.calls[lane]); });
  std::ranges::for_each(warp.missed, visitIfNamed);
}

void WaitChecker::enterBarrier(const Site& site, Lanes lanes) {
  const Note arrival{&site, lanes.firstThread + lanes.first()};
  if (barrier_.site == nullptr || mayDiffer(*barrier_.site)) barrier_ = arrival;
  if (!mayDiffer(site) && (site.line != barrier_.site->line || site.column != barrier_.site->column)) {
    report(arrival,
           concat("waits at a barrier, while ", launch_.describe(block_, barrier_.thread), " waits at another one",
                  launch_.at(barrier_.site->line), "; all threads of a block must come to the same one"));
  }
  if ((site.waits & waitsLeftBehind_) != 0) {
    for (const Warp& warp : warps_) {
      for (const Note& write : warp.beyond) {
        if ((write.site->waits & site.waits) != 0) reportSkippedBarrier(write);
      }
    }
  }
  forEachWarp(lanes, [&](std::uint32_t index, std::uint32_t arriving) {
    Warp& warp = warps_[index];
    warp.atBarrier |= arriving;
    forEachCallThatNames(warp, arriving, [&](const Note& call, std::uint32_t named) {
      reportMask(call, warp, named, "waits at a barrier", site);
    });
  });
}

// The first thread to leave does so for all.
void WaitChecker::leaveBarrier(Lanes lanes) {
  const std::uint32_t thread = lanes.firstThread + lanes.first();
  if ((warps_[thread / 32].atBarrier >> thread % 32 & 1) == 0) return;
  for (Warp& warp : warps_) warp.atBarrier = 0;
  barrier_ = {};
  if (races_ != nullptr) races_->passBarrier();
}

// `together` are the lanes that have come with this one.
void WaitChecker::checkMask(const Warp& warp, std::uint32_t lane, std::uint32_t together) const {
  const Note& call = warp.calls[lane];
  if ((call.lanes & warp.atBarrier) != 0)
    reportMask(call, warp, call.lanes & warp.atBarrier, "waits at a barrier", *barrier_.site);
  for (const Note& write : warp.beyond) {
    if ((write.site->waits & call.site->waits) != 0 && (write.lanes & call.lanes) != 0) {
      reportMask(call, warp, write.lanes & call.lanes, "skips the call and goes on", *write.site);
    }
  }
  // A lane that waits for others may come here next, unless it also waits for this one.
  forEachLane(call.lanes & warp.atFunction, [&](std::uint32_t other) {
    const std::uint32_t theirs = warp.calls[other].lanes;
    if (theirs != call.lanes && ((together >> other | theirs >> lane) & 1) != 0) reportOtherMask(call, warp, other);
  });
}

void WaitChecker::meet(const Warp& warp, std::uint32_t lanes) const {
  if (races_ != nullptr) races_->passWarpFunction(&warp - warps_.data(), lanes == warp.existing ? UINT32_MAX : lanes);
}

void WaitChecker::enterWarpFunction(const Site& site, Lanes lanes, Operand masks) {
  Warp& warp = warps_[lanes.firstThread / 32];
  const std::uint32_t shift = lanes.firstThread % 32;
  const std::uint32_t arriving = lanes.mask << shift;
  // Nearly always, vector code brings exactly the lanes of the mask.
  if (!masks.varies && (masks[0] & warp.existing) == arriving) {
    warp.haveCalled &= ~arriving;
    return meet(warp, arriving);
  }
  forEachLane(lanes.mask, [&](std::uint32_t lane) {
    const auto mask = static_cast<std::uint32_t>(masks[lane]);
    const Note& call = warp.calls[shift + lane] = {&site, lanes.firstThread + lane, mask & warp.existing};
    if ((mask >> (shift + lane) & 1) == 0) {
      report(call, concat("calls a warp function with the mask ", hex(mask), ", which leaves out its own lane, ",
                          shift + lane));
    }
  });
  warp.haveCalled |= arriving;
  if (!masks.varies) checkMask(warp, shift + lanes.first(), 0);
  warp.atFunction |= arriving;
  if (masks.varies) forEachLane(arriving, [&](std::uint32_t lane) { checkMask(warp, lane, arriving); });
}

// The first lane to leave does so for all of its mask.
void WaitChecker::leaveWarpFunction(Lanes lanes) {
  Warp& warp = warps_[lanes.firstThread / 32];
  while (const std::uint32_t leaving = lanes.mask << lanes.firstThread % 32 & warp.atFunction) {
    const Note& call = warp.calls[std::countr_zero(leaving)];
    const std::uint32_t absent = call.lanes & ~warp.atFunction;
    forEachLane(absent & warp.haveCalled, [&](std::uint32_t lane) {
      if (warp.calls[lane].site == call.site && (warp.calls[lane].lanes >> call.thread % 32 & 1) == 0)
        reportOtherMask(call, warp, lane);
    });
    const auto isKnown = [&](const Note& old) { return old.site == call.site && (absent & ~old.lanes) == 0; };
    if (absent != 0 && std::ranges::none_of(warp.missed, isKnown))
      warp.missed.push_back({call.site, call.thread, absent});
    warp.atFunction &= ~call.lanes;
    meet(warp, call.lanes);
  }
}

void WaitChecker::goBeyondWaits(const Site& write, Lanes lanes) {
  forEachWarp(lanes, [&](std::uint32_t index, std::uint32_t writing) {
    Warp& warp = warps_[index];
    const Note note{&write, threadAt(warp, writing), writing};
    if (barrier_.site != nullptr && (barrier_.site->waits & write.waits) != 0) reportSkippedBarrier(note);
    forEachCallThatNames(warp, writing, [&](const Note& call, std::uint32_t named) {
      if ((call.site->waits & write.waits) != 0) reportMask(call, warp, named, "skips the call and goes on", write);
    });
    const auto known = std::ranges::find(warp.beyond, &write, &Note::site);
    if (known == warp.beyond.end()) return warp.beyond.push_back(note);
    known->lanes |= writing;
  });
  waitsLeftBehind_ |= write.waits;
}

}  // namespace pka::host::check
