// The clocks by which accesses are put in order.
//
// A GPU has too many threads to give each a clock. But each block runs on one core from start to end, so a core that
// works for a command borrows a *recorder*, whose clock ticks at each new block, barrier, warp function and fence. A
// recorder and a time on its clock then stand for one stretch of one block. "Everything that comes before this command"
// is one time for each recorder.
#pragma once

#include <deque>
#include <mutex>

#include "plugins/host/check/report.h"

namespace pka::host::check {

// A time for each recorder. Those that are missing are 0.
using Clocks = std::vector<std::uint32_t>;
void join(Clocks& clocks, const Clocks& other);

class Recorder {
 public:
  explicit Recorder(std::uint32_t number);

  struct Return {
    void operator()(Recorder* recorder) const noexcept;
  };
  using Borrowed = std::unique_ptr<Recorder, Return>;
  // Prefers a recorder whose past is all in `before`, since whoever knows of a recorder's time knows of all earlier
  // ones.
  static Borrowed borrow(const Clocks& before);
  static Recorder& withIndex(std::uint32_t number);

  // Returns the new time.
  std::uint32_t tick();
  // Whether it should be exchanged before the next block.
  [[nodiscard]] bool isWorn() const { return clock > Record::kClocks / 2; }

  // Ticks, and remembers whose the times from now on are. A copy or a fill counts as one block.
  std::uint32_t beginBlock(const std::shared_ptr<const Command>& command, std::uint64_t block);
  // "a write by thread (1, 0, 0) of block (2, 0, 0) at k.cu:7". It names the record's command if that is not `current`.
  [[nodiscard]] std::string describe(Record record, const Command& current) const;

  const std::uint32_t index;
  std::uint32_t clock = 0;
  // Up to this time, its accesses were followed by a fence and then by a strong write that others can see.
  std::atomic<std::uint32_t> published = 0;
  // Follows the shared memory of the block that it records.
  Area shared;
  bool hasSplitShared = false;

 private:
  template <typename Value>
  struct From {
    std::uint32_t clock;
    Value value;
  };

  bool isBorrowed_ = false;
  mutable std::mutex mutex_;  // guards the next two, which keep only the latest entries
  std::deque<From<std::shared_ptr<const Command>>> commands_;
  std::deque<From<std::uint64_t>> blocks_;
};

}  // namespace pka::host::check
