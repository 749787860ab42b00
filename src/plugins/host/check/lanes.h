// The threads for which checked code makes one call: a warp in vector code, and a single thread in scalar code.
#pragma once

#include <bit>
#include <cstdint>
#include <iterator>

#ifdef __x86_64__
#define PKA_FOR_EACH_INSTRUCTION_SET [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define PKA_FOR_EACH_INSTRUCTION_SET
#endif

namespace pka::host::check {

struct Lanes {
  std::uint32_t firstThread;
  std::uint32_t mask;  // bit i stands for the thread firstThread + i; never 0

  [[nodiscard]] std::uint32_t first() const { return std::countr_zero(mask); }
};

template <typename Visit>
void forEachLane(std::uint32_t mask, const Visit& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<std::uint32_t>(std::countr_zero(mask)));
}

// Calls `visit` with a warp's number and its lanes. Where each row of a block starts a new vector, that may span two
// warps.
template <typename Visit>
void forEachWarp(Lanes lanes, const Visit& visit) {
  const std::uint64_t both = std::uint64_t{lanes.mask} << lanes.firstThread % 32;
  if (static_cast<std::uint32_t>(both) != 0) visit(lanes.firstThread / 32, static_cast<std::uint32_t>(both));
  if (both >> 32 != 0) visit(lanes.firstThread / 32 + 1, static_cast<std::uint32_t>(both >> 32));
}

// A value for each lane.
struct Operand {
  const std::uint64_t* values;
  bool varies;

  std::uint64_t operator[](std::uint32_t lane) const { return values[varies ? lane : 0]; }
};

// The lanes whose value is start + lane * step.
std::uint32_t lanesOnLine(const std::uint64_t* values, std::uint64_t start, std::uint64_t step);

// The lanes from `first` on that are all among `lanes`, and of which each has an address `step` above the one before.
[[gnu::always_inline]] inline std::uint32_t runAt(std::uint32_t first, std::uint32_t lanes, Operand addresses,
                                                  std::uint64_t step) {
  if ((lanes >> first & 2) == 0 || addresses[first + 1] != addresses[first] + step) return 1U << first;
  const std::uint32_t onLine = lanes & lanesOnLine(addresses.values, addresses[first] - first * step, step);
  return onLine & ~(onLine + (1U << first));
}

// A range of the runs of lanes whose accesses follow each other without gaps.
class Runs {
 public:
  struct Run {
    std::uint32_t first;
    std::uint32_t count;
  };

  Runs(std::uint32_t lanes, Operand addresses, std::uint64_t bytes)
      : left_(lanes), addresses_(addresses), bytes_(bytes) {}

  [[nodiscard, gnu::always_inline]] Runs begin() const { return ++Runs(*this); }
  static std::default_sentinel_t end() { return {}; }
  bool operator==(std::default_sentinel_t /*end*/) const { return left_ == 0; }

  Run operator*() const {
    const auto first = static_cast<std::uint32_t>(std::countr_zero(run_));
    return {first, static_cast<std::uint32_t>(std::bit_width(run_)) - first};
  }
  [[gnu::always_inline]] Runs& operator++() {
    left_ &= ~run_;
    if (left_ != 0) run_ = runAt(std::countr_zero(left_), left_, addresses_, bytes_);
    return *this;
  }

 private:
  std::uint32_t left_;
  std::uint32_t run_ = 0;
  Operand addresses_;
  std::uint64_t bytes_;
};

}  // namespace pka::host::check
