#include "plugins/host/polling_blocks.h"

#include <atomic>
#include <chrono>
#include <vector>

#include "plugins/host/first_failure.h"
#include "support/thread.h"

namespace pka::host {
namespace {

// Each block that has started holds a system thread, and some pages for each of its own threads.
constexpr std::uint64_t kMostBlocksAtOnce = 1024;
constexpr std::uint64_t kMostThreadsAtOnce = 65536;
// Longer than a block usually waits for one that is running.
constexpr std::chrono::milliseconds kPatience{10};
constexpr std::uint64_t kGrowthPerWait = 4;

struct PollingGrid {
  // Runs these blocks, and waits for those that it has given to other threads.
  void run(Ranges& blocks) noexcept;

  const std::function<void(Ranges&)>& work;
  const bool mayRunAtOnce;
  std::atomic<bool> outnumbersCores = false;
  FirstFailure failure{};
};

class PollingBlocks final : public Ranges {
  using Clock = std::chrono::steady_clock;

 public:
  PollingBlocks(PollingGrid& grid, Ranges& source) : grid_(grid), blocks_(source) {}
  PollingBlocks(const PollingBlocks&) = delete;
  PollingBlocks& operator=(const PollingBlocks&) = delete;
  ~PollingBlocks() {
    for (std::thread& thread : started_) thread.join();
  }

  std::optional<Range> take() noexcept override {
    patientUntil_.reset();
    toStart_ = 1;
    return grid_.failure.hasHappened() ? std::nullopt : blocks_.take();
  }

  bool keepWaiting() noexcept override {
    if (grid_.mayRunAtOnce && (!patientUntil_ || Clock::now() > *patientUntil_)) {
      if (patientUntil_) startLaterBlocks();
      patientUntil_ = Clock::now() + kPatience;
    }
    if (grid_.outnumbersCores) std::this_thread::yield();
    return !grid_.failure.hasHappened();
  }

 private:
  void startLaterBlocks() noexcept {
    try {
      for (std::uint64_t left = toStart_; left != 0; --left) {
        const std::optional<Range> block = blocks_.peek();
        if (!block) return;
        started_.reserve(kMostBlocksAtOnce);
        started_.push_back(startThread("pka-block", [&grid = grid_, block = *block] {
          OneRange only(block);
          grid.run(only);
        }));
        blocks_.take();
        grid_.outnumbersCores = true;
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the block stays in line, for a later try
    }
    toStart_ = std::min(toStart_ * kGrowthPerWait, kMostBlocksAtOnce);
  }

  PollingGrid& grid_;
  OneAtATime blocks_;
  std::optional<Clock::time_point> patientUntil_;  // once the current block has waited
  std::uint64_t toStart_ = 1;
  std::vector<std::thread> started_;
};

void PollingGrid::run(Ranges& blocks) noexcept {
  PollingBlocks own(*this, blocks);
  try {
    work(own);
  } catch (...) {
    failure.keepCurrent();
  }
}

}  // namespace

void sharePollingBlocks(std::uint64_t blocks, std::uint32_t threadsPerBlock, const std::function<void(Ranges&)>& work) {
  PollingGrid grid{work, blocks <= kMostBlocksAtOnce && blocks * threadsPerBlock <= kMostThreadsAtOnce};
  shareWork(blocks, Order::OneByOne, [&grid](Ranges& ranges) { grid.run(ranges); });
  grid.failure.throwIfAny();
}

}  // namespace pka::host
