#include "plugins/host/check/checked_commands.h"

#include "plugins/host/check/block_checker.h"
#include "plugins/host/polling_blocks.h"
#include "support/region.h"

namespace pka::host::check {
namespace {

// Hands the engine one block at a time, and tells the checker of each.
class SingleBlocks final : public Ranges {
 public:
  SingleBlocks(Ranges& ranges, LaunchState& launch, BlockChecker& checker)
      : ranges_(ranges), blocks_(ranges), launch_(launch), checker_(checker) {}

  std::optional<Range> take() noexcept override {
    const std::optional<Range> block = blocks_.take();
    if (!block || launch_.isStopped()) return std::nullopt;
    try {
      checker_.beginBlock(block->begin);
      return block;
    } catch (const std::exception& error) {
      launch_.stop(error.what());
      return std::nullopt;
    }
  }

  bool keepWaiting() noexcept override { return ranges_.keepWaiting() && !launch_.isStopped(); }

 private:
  Ranges& ranges_;
  OneAtATime blocks_;
  LaunchState& launch_;
  BlockChecker& checker_;
};

class TransferChecker {
 public:
  TransferChecker(const char* name, const Moment& moment, Clocks& clocks)
      : order_(std::make_shared<Command>(Command{name}), clocks), moment_(moment), clocks_(clocks) {
    if (checks().races) races_.emplace(order_).beginBlock(0);
  }

  // `src` is null for a fill.
  void run(const pkaPluginRegion_t& dst, const pkaPluginRegion_t* src, std::span<const std::uint64_t, 3> extent) {
    const std::shared_ptr<Area> from = src != nullptr ? areaOf(*src, extent, AccessKind::Read) : nullptr;
    const std::shared_ptr<Area> to = areaOf(dst, extent, AccessKind::Write);
    for (std::uint64_t slice = 0; slice < extent[2]; ++slice) {
      for (std::uint64_t row = 0; row < extent[1]; ++row) {
        const bool isWritten = !from || readRow(*from, addressOf(advanced(*src, 0, row, slice)), extent[0]);
        if (to) writeRow(*to, addressOf(advanced(dst, 0, row, slice)), extent[0], isWritten);
      }
    }
    races_.reset();
    clocks_ = order_.after();
  }

 private:
  [[nodiscard]] std::string describe(AccessKind kind, const Area& area, std::uintptr_t address,
                                     std::uint64_t bytes) const {
    return concat(order_.command->name, kind == AccessKind::Read ? " reads " : " writes ", describeBytes(bytes),
                  " at offset ", static_cast<std::int64_t>(address - area.begin), " of ", nameOf(area));
  }

  // Null for the application's own memory, which may also go on past the part that it has imported.
  std::shared_ptr<Area> areaOf(const pkaPluginRegion_t& region, std::span<const std::uint64_t, 3> extent,
                               AccessKind kind) const {
    const std::uintptr_t address = addressOf(region);
    const std::uint64_t bytes = spanOf(region, extent);
    const Span span = addressSpace().find(address, moment_);
    if (!span.area) return nullptr;
    const Area& area = *span.area;
    if (moment_.command >= area.closedFrom) throw Finding(describe(kind, area, address, bytes) + kWasDestroyed);
    if (area.contains(address) && area.contains(address + bytes - 1)) return span.area;
    if (moment_.imports->contains(span.end)) return nullptr;
    throw Finding(describe(kind, area, address, bytes) +
                  describeOverrun(static_cast<std::int64_t>(address - area.begin), bytes, area.bytes));
  }

  void checkRaces(AccessKind kind, Area& area, std::uint64_t address, std::uint64_t bytes) {
    try {
      if (races_) races_->check({{0, 1}, {&address, false}, bytes, kind}, area);
    } catch (const Race& race) {
      throw Finding(describe(kind, area, address, bytes) + race.rest);
    }
  }

  // Returns whether all of the row has been written.
  bool readRow(Area& area, std::uintptr_t address, std::uint64_t bytes) {
    checkRaces(AccessKind::Read, area, address, bytes);
    return area.isAllWritten() || area.written.hasAll(address - area.begin, address - area.begin + bytes);
  }

  // Where the source was not written, the pattern that it held comes along, and that decides.
  void writeRow(Area& area, std::uintptr_t address, std::uint64_t bytes, bool isWritten) {
    checkRaces(AccessKind::Write, area, address, bytes);
    if (!isWritten || area.isAllWritten()) return;
    if (bytes == area.bytes) {
      area.writtenBytes = bytes;
    } else {
      area.written.add(address - area.begin, address - area.begin + bytes);
    }
  }

  CommandOrder order_;
  std::optional<RaceDetector> races_;
  const Moment& moment_;
  Clocks& clocks_;
};

}  // namespace

void runLaunch(const CheckedLaunch& checked, const Moment& moment, Clocks& clocks) {
  const Launch& launch = checked.launch;
  CommandOrder order(checked.module->describe(launch), clocks);
  LaunchState state(checked.module->tables(), order, moment, checked.dynamicSharedBytes);
  const auto work = [&](Ranges& ranges, const WaitForGrid* waitForGrid) {
    try {
      const auto checker = std::make_unique<BlockChecker>(state);
      Launch own = launch;
      own.checker = checker.get();
      SingleBlocks blocks(ranges, state, *checker);
      const WaitForGrid checkedWait = [&] { return checker->passGridBarrier(*waitForGrid); };
      runBlocks(own, blocks, waitForGrid != nullptr ? &checkedWait : nullptr);
    } catch (const std::exception& error) {
      state.stop(error.what());
    }
  };
  if (launch.isCooperative) {
    runAllAtOnce(blocksIn(launch), [&](Ranges& block, const WaitForGrid& wait) { work(block, &wait); });
  } else if ((launch.kernel->flags & dialect::kHostPolls) != 0) {
    sharePollingBlocks(blocksIn(launch), threadsPerBlock(launch), [&](Ranges& ranges) { work(ranges, nullptr); });
  } else {
    shareWork(blocksIn(launch), Order::Ascending, [&](Ranges& ranges) { work(ranges, nullptr); });
  }
  state.throwIfStopped();
  if (state.isSuspicious()) throw Suspicion(state.suspicion());
  clocks = order.after();
}

void checkCopy(const pkaPluginCopy_t& copy, const Moment& moment, Clocks& clocks) {
  TransferChecker("a copy", moment, clocks).run(copy.dst, &copy.src, copy.extent);
}

void checkFill(const pkaPluginFill_t& fill, const Moment& moment, Clocks& clocks) {
  TransferChecker("a fill", moment, clocks).run(fill.dst, nullptr, fill.extent);
}

}  // namespace pka::host::check
