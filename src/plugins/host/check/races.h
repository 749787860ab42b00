// Finds two accesses to the same byte that nothing puts in order. It compares each access with the earlier ones that
// the shadow has kept, so it finds a race whichever access happened to run first.
#pragma once

#include <pka/kernel/host_checks.h>

#include <atomic>

#include "plugins/host/check/lanes.h"
#include "plugins/host/check/recorder.h"

namespace pka::host::check {

// What all cores that work for one command share.
class CommandOrder {
 public:
  CommandOrder(std::shared_ptr<const Command> described, const Clocks& before);

  // What comes before the command, and what it has done so far.
  [[nodiscard]] Clocks after();

  const std::shared_ptr<const Command> command;

 private:
  friend class RaceDetector;

  const Clocks listed_;
  std::array<std::uint32_t, Record::kRecorders> before_{};  // the same, and what comes before its latest grid.sync()
  std::array<std::atomic<std::uint32_t>, Record::kRecorders> firstOwn_{};  // 0 for a recorder that it has not used
  std::mutex mutex_;
  Clocks after_;
};

// The same access by several threads, inside one area.
struct Access {
  Lanes lanes;
  Operand addresses;
  std::uint64_t bytes;
  AccessKind kind;
  bool isVolatile = false;
  std::uint32_t line = 0;
  dialect::CheckStored stored = dialect::CheckStored::Unknown;
  Operand values{};  // the operand that `stored` names
};

// Thrown for the later access.
struct Race {
  std::uint32_t lane;
  std::string rest;  // of the message: the other access, and what to do
};

// Follows the blocks that one core runs for one command.
class RaceDetector {
 public:
  explicit RaceDetector(CommandOrder& order) : order_(order), recorder_(Recorder::borrow(order.listed_)) {}
  RaceDetector(const RaceDetector&) = delete;
  RaceDetector& operator=(const RaceDetector&) = delete;
  ~RaceDetector() { finishWithRecorder(); }

  // Valid until the next beginBlock.
  [[nodiscard]] Area& sharedMemory() const { return recorder_->shared; }

  void beginBlock(std::uint64_t block);
  void passBarrier();
  // Puts the block's accesses so far before all that the command's blocks do next. Those blocks must be waiting.
  void passGridBarrier();
  void passWarpFunction(std::uint32_t warp, std::uint32_t lanes);
  void passFence(bool isForDevice);
  // For a strong read whose value the threads use, and for a strong write.
  void observe(Lanes lanes);
  void publish(bool isForDevice);

  // Throws Race.
  void check(const Access& access, Area& area);

 private:
  // How far apart two accesses are that nothing orders.
  enum class Distance : std::uint8_t { Ordered, Lanes, Warps, Blocks, Commands };
  template <bool kIsShared>
  class Pass;

  void finishWithRecorder() noexcept;
  [[nodiscard]] bool hasObserved(std::uint32_t thread) const { return (observingWarps_ >> thread / 32 & 1) != 0; }
  [[nodiscard]] Distance distanceInBlock(Record earlier, std::uint32_t thread) const;
  [[nodiscard]] Distance distanceFromOtherBlock(Record earlier, std::uint32_t thread) const;
  void keepInStep(const Access& access);
  void judge(const Access& access, std::uint32_t lane, Record earlier, Distance distance) const;

  CommandOrder& order_;
  Recorder::Borrowed recorder_;
  // Times on the recorder's clock. Everything of the block before `barrier_` is in order with what happens now.
  std::uint32_t blockStart_ = 0;
  std::uint32_t barrier_ = 0;
  std::array<std::uint32_t, 32> wholeWarpsMet_{};
  std::vector<std::array<std::uint32_t, 32>> lanesMet_;  // for each thread and lane of its warp; empty until needed
  // What the block's latest fences cover, and what it has since published to its own threads.
  std::uint32_t fencedForBlock_ = 0;
  std::uint32_t fencedForDevice_ = 0;
  std::uint32_t publishedInBlock_ = 0;
  std::uint32_t observingWarps_ = 0;
  std::uint32_t warpsOutOfStep_ = 0;  // those whose latest access was not volatile
};

}  // namespace pka::host::check
