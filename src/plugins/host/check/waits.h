// Finds threads that disagree about a barrier, or about the mask of a warp function.
#pragma once

#include <pka/kernel/host_checks.h>

#include "plugins/host/check/lanes.h"
#include "plugins/host/check/races.h"

namespace pka::host::check {

// Follows the blocks that one core runs for one launch. Its functions throw Finding.
class WaitChecker {
 public:
  using Site = dialect::CheckSite;

  // `races` is told whenever threads have met, and may be null.
  WaitChecker(const Command& launch, RaceDetector* races);

  void beginBlock(std::uint64_t block);
  void enterBarrier(const Site& site, Lanes lanes);
  void leaveBarrier(Lanes lanes);
  void enterWarpFunction(const Site& site, Lanes lanes, Operand masks);
  void leaveWarpFunction(Lanes lanes);
  // For a write that has waits behind it.
  void goBeyondWaits(const Site& write, Lanes lanes);

 private:
  // One thread at one site, and the lanes that this is about.
  struct Note {
    const Site* site = nullptr;
    std::uint32_t thread = 0;
    std::uint32_t lanes = 0;
  };
  struct Warp {
    std::uint32_t existing = 0;
    std::uint32_t atBarrier = 0;
    std::uint32_t atFunction = 0;
    std::uint32_t haveCalled = 0;  // the lanes whose `calls` are from this block
    std::array<Note, 32> calls;    // each lane's latest warp function, and its mask
    std::vector<Note> missed;      // warp functions that went on without lanes of their masks
    std::vector<Note> beyond;      // writes that these lanes have made
  };

  [[noreturn]] void report(const Note& wait, const std::string& problem) const;
  [[noreturn]] void reportMask(const Note& call, const Warp& warp, std::uint32_t lanes, const std::string& deed,
                               const Site& elsewhere) const;
  [[noreturn]] void reportOtherMask(const Note& call, const Warp& warp, std::uint32_t lane) const;
  [[noreturn]] void reportSkippedBarrier(const Note& write) const;
  void meet(const Warp& warp, std::uint32_t lanes) const;
  void checkMask(const Warp& warp, std::uint32_t lane, std::uint32_t together) const;
  // The warp functions that wait for these lanes, or that have missed them.
  template <typename Visit>
  static void forEachCallThatNames(const Warp& warp, std::uint32_t lanes, const Visit& visit);
  [[nodiscard]] std::uint32_t threadAt(const Warp& warp, std::uint32_t lanes) const;

  const Command& launch_;
  RaceDetector* races_;
  std::uint64_t block_ = 0;
  Note barrier_;                       // of the first thread that waits there; its site is null if none does
  std::uint64_t waitsLeftBehind_ = 0;  // by any thread
  std::vector<Warp> warps_;
};

}  // namespace pka::host::check
