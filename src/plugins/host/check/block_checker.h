// What checked code calls. Each core that works on a launch has one.
#pragma once

#include "plugins/host/all_at_once.h"
#include "plugins/host/check/checks.h"
#include "plugins/host/check/launch_state.h"
#include "plugins/host/check/waits.h"

namespace pka::host::check {

class BlockChecker : public dialect::HostChecker {
 public:
  explicit BlockChecker(LaunchState& launch);
  BlockChecker(const BlockChecker&) = delete;
  BlockChecker& operator=(const BlockChecker&) = delete;
  ~BlockChecker() { forgetSharedWrites(); }

  void beginBlock(std::uint64_t block);
  // Waits for the other blocks, and returns whether the launch may go on.
  bool passGridBarrier(const WaitForGrid& wait);

 private:
  using Site = dialect::CheckSite;
  // The memory that an access has to stay in.
  struct Bounds {
    std::uintptr_t begin = 0;
    std::uint64_t bytes = 0;
    Area* area = nullptr;  // null for a local array, a constant, and the application's own memory
    const char* name = "";
    bool isKnown = true;  // false for the application's own memory, of which nothing is known
    bool isWritable = true;

    [[nodiscard]] bool holds(std::uintptr_t address, std::uint64_t count) const {
      return count <= bytes && address - begin <= bytes - count;
    }
  };
  // The lowest and the highest of the lanes' addresses.
  struct Extent {
    std::uintptr_t lowest;
    std::uintptr_t highest;
    std::uintptr_t allBits;
    bool isDense;  // the accesses follow each other without gaps
  };
  // Where one site's accesses need no more checks: the addresses from `first` to `first + length`.
  struct SafeRange {
    const Site* site = nullptr;
    std::uint64_t origin = 0;
    std::uint64_t object = 0;
    std::uint64_t lastBlock = 0;  // counted like blocksBegun_
    std::uintptr_t first = 0;
    std::uint64_t length = 0;
  };

  static void enter(const dialect::HostCall* call, std::uint32_t index, std::uint32_t firstThread, std::uint32_t mask,
                    std::uint32_t varying);
  // Each of these two returns whether the launch may go on.
  bool tryToHandle(const Site& site, Lanes lanes) noexcept;
  bool mayGoOn() noexcept;
  void handle(const Site& site, Lanes lanes);
  void handleAccess(const Site& site, Lanes lanes);
  [[nodiscard]] bool isInSafeRange(const Site& site, Lanes lanes) const;
  void findSafeRange(const Site& site, const Bounds& bounds, const Extent& extent);
  [[nodiscard]] bool staysInLocalArrays(const Site& site, Lanes lanes) const;
  void checkByOrigin(const Site& site, Lanes lanes);
  // For lanes that have the same origin and length.
  void checkTogether(const Site& site, Lanes lanes);
  void checkAlone(const Site& site, Lanes lane, std::uint64_t bytes);
  void follow(const Site& site, Lanes lanes, std::uint64_t bytes, const Bounds& bounds, const Extent& extent);
  void checkWritten(const Site& site, Lanes lanes, std::uint64_t bytes, const Bounds& bounds, const Extent& extent);
  void checkEachWritten(const Site& site, Lanes lanes, std::uint64_t bytes, const Bounds& bounds);
  void noteWritten(Lanes lanes, std::uint64_t bytes, Area& area, const Extent& extent);
  void checkRaces(const Site& site, Lanes lanes, std::uint64_t bytes, const Bounds& bounds);

  [[nodiscard]] Operand operand(dialect::CheckOperand index) const {
    return {operands[index], (varying_ >> index & 1) != 0};
  }
  [[nodiscard]] Extent extentOf(Lanes lanes, std::uint64_t bytes) const;
  Bounds boundsOf(std::uint32_t lane);
  Bounds boundsOfLoosePointer(std::uint32_t lane, std::uint64_t bytes);
  Bounds boundsAround(std::uintptr_t pointer, const char* name);
  [[nodiscard]] Bounds asNamed(const Bounds& bounds) const;
  const Span& spanAt(std::uintptr_t address);
  Area& sharedArea();
  void forgetSharedWrites();
  [[nodiscard]] bool isAllowed(const Site& site, std::uint64_t bytes, const Bounds& bounds, const Extent& extent) const;
  // "scale at k.cu:7: thread (1, 0, 0) of block (2, 0, 0) reads 4 bytes at offset 16 of argument 0 (x)"
  [[nodiscard]] std::string describe(const Site& site, Lanes lanes, std::uint64_t bytes, const Bounds& bounds) const;

  LaunchState& launch_;
  const Site* const sites_ = launch_.tables.sites;
  const Checks checks_ = checks();
  RaceDetector races_;
  WaitChecker waits_;
  std::uint64_t block_ = 0;
  std::uint64_t blocksBegun_ = 0;
  // These describe the current call.
  std::uint32_t site_ = 0;
  std::uint32_t varying_ = 0;
  std::uintptr_t shared_ = 0;
  std::uint32_t calls_ = 0;

  // The offsets in shared memory between which the block has written.
  std::uint64_t sharedWritesBegin_ = UINT64_MAX;
  std::uint64_t sharedWritesEnd_ = 0;
  bool mayLibcWriteShared_ = false;
  std::array<Span, 16> recentSpans_;
  std::uint32_t spansFound_ = 0;
  std::array<std::uint8_t, 256> likelySpans_{};  // for each site
  std::array<SafeRange, 64> safeRanges_;
  ProcessMemory processMemory_;
};

}  // namespace pka::host::check
