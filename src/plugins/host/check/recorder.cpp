#include "plugins/host/check/recorder.h"

#include <pka/kernel/host_abi.h>

#include <array>
#include <utility>

namespace pka::host::check {
namespace {

constexpr std::size_t kCommandsKept = 4096;
constexpr std::size_t kBlocksKept = 1 << 18;
// With more than this many, a command takes one that other queues have used, and may hide their races from later work.
constexpr std::uint32_t kPlentyOfRecorders = Record::kRecorders / 4;

struct Pool {
  std::mutex mutex;
  std::uint32_t count = 0;
  std::array<std::atomic<Recorder*>, Record::kRecorders> recorders{};
};

// Never destroyed, since the process may exit with work in flight.
Pool& pool() {
  static auto* const instance = new Pool;
  return *instance;
}

[[noreturn]] void failWithoutClocks() {
  fail(PKA_ERROR_OUT_OF_MEMORY, "the race check has run out of clocks, after billions of blocks and barriers, or ",
       Record::kClocks / 2, " barriers and warp functions in one block; use a smaller problem, or PKA_CHECK=memory");
}

// The entry in whose time `clock` lies, if it is still kept.
template <typename Entries>
auto valueAt(const Entries& entries, std::uint32_t clock) -> std::optional<decltype(entries.front().value)> {
  const auto next = std::ranges::upper_bound(entries, clock, {}, [](const auto& entry) { return entry.clock; });
  if (next == entries.begin()) return std::nullopt;
  return std::prev(next)->value;
}

}  // namespace

void join(Clocks& clocks, const Clocks& other) {
  clocks.resize(std::max(clocks.size(), other.size()));
  for (std::size_t i = 0; i < other.size(); ++i) clocks[i] = std::max(clocks[i], other[i]);
}

Recorder::Recorder(std::uint32_t number)
    : index(number),
      shared(0, dialect::kHostStaticSharedSpan + dialect::kHostSharedBytes, Area::Start::Unwritten, "shared memory") {}

Recorder::Borrowed Recorder::borrow(const Clocks& before) {
  Pool& all = pool();
  const std::lock_guard lock(all.mutex);
  Recorder* chosen = nullptr;
  for (std::uint32_t i = 0; i < all.count; ++i) {
    Recorder* recorder = all.recorders[i];
    if (recorder->isBorrowed_ || recorder->isWorn()) continue;
    const bool isKnown = recorder->clock <= (i < before.size() ? before[i] : 0);
    if (isKnown || all.count >= kPlentyOfRecorders) chosen = recorder;
    if (isKnown) break;
  }
  if (chosen == nullptr) {
    if (all.count == Record::kRecorders) failWithoutClocks();
    all.recorders[all.count] = chosen = new Recorder(all.count);
    ++all.count;
  }
  chosen->isBorrowed_ = true;
  return Borrowed(chosen);
}

void Recorder::Return::operator()(Recorder* recorder) const noexcept {
  // Cells for single bytes would slow down every later kernel.
  if (std::exchange(recorder->hasSplitShared, false)) recorder->shared.shadow.clear();
  const std::lock_guard lock(pool().mutex);
  recorder->isBorrowed_ = false;
}

Recorder& Recorder::withIndex(std::uint32_t number) { return *pool().recorders[number]; }

std::uint32_t Recorder::tick() {
  if (clock + 1 == Record::kClocks) failWithoutClocks();
  return ++clock;
}

std::uint32_t Recorder::beginBlock(const std::shared_ptr<const Command>& command, std::uint64_t block) {
  tick();
  const std::lock_guard lock(mutex_);
  if (commands_.empty() || commands_.back().value != command) commands_.push_back({clock, command});
  blocks_.push_back({clock, block});
  if (commands_.size() > kCommandsKept) commands_.pop_front();
  if (blocks_.size() > kBlocksKept) blocks_.pop_front();
  return clock;
}

std::string Recorder::describe(Record record, const Command& current) const {
  constexpr std::array kKinds{"a read",           "a write",        "a write", "a volatile or atomic read",
                              "a volatile write", "an atomic write"};
  const std::string access = concat(kKinds.at(static_cast<std::size_t>(record.kind())), " by ");
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<const Command> command = valueAt(commands_, record.clock()).value_or(nullptr);
  if (!command) return access + "much earlier work on another queue";
  if (!command->lines) return concat(access, command->name, " on another queue");
  const std::string thread = command->describe(valueAt(blocks_, record.clock()), record.thread());
  const std::string line = record.line() != Record::kUnknownLine ? command->at(record.line()) : "";
  return command.get() == &current ? access + thread + line
                                   : concat(access, command->name, line, ", ", thread, ", on another queue");
}

}  // namespace pka::host::check
