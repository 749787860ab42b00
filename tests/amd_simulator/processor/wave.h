// A wave: 32 or 64 threads, called lanes, that run each instruction together.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <stdexcept>
#include <vector>

#include "amd_simulator/driver/memory.h"

namespace pka::amd_simulator {

constexpr u32 kMaxLanes = 64;

// Places in Wave::scalars. A mask, with a bit for each lane, takes two of them in a wave of 64.
enum ScalarRegister : u32 {
  kFlatScratch = 102,
  kVcc = 106,
  kTrapRegisters = 108,
  kM0 = 124,
  kExec = 126,
  kScc = 128,
  kScalarRegisters = 130,
};
// The accumulation registers a0 to a255 follow v0 to v255.
constexpr u32 kFirstAccumulator = 256;
// The second word of the buffer descriptor that leads to scratch memory.
constexpr u32 kScratchDescriptor = 0x80000000;

// The kernel has run s_trap.
struct Trap {};
// The kernel does something that is wrong or not modelled, and that a GPU would not report.
struct KernelError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Wave {
  enum class State { kRunning, kAsleep, kAtBarrier, kEnded };

  u32 lanes;
  State state;
  // While an instruction runs, this is the address of the one after it.
  u64 pc;
  // The MODE register, which says how to round and what to do with subnormal numbers.
  u32 mode;
  // After s_set_gpr_idx_on, a bit for each of three sources and the result, whose register numbers grow by M0.
  u32 indexedOperands;
  // While the wave waits at the barrier of the whole grid, how often that had opened when the wave arrived.
  std::optional<u64> gridBarrierRound;
  std::array<u32, kScalarRegisters> scalars;
  std::array<std::array<u32, kMaxLanes>, 512> vectors;

  AddressSpace* memory;
  std::span<u8> lds;
  std::vector<u8> scratch;
  u32 scratchPerLane;

  u64 mask(u32 first) const { return lanes == 64 ? join(scalars[first], scalars[first + 1]) : scalars[first]; }
  void setMask(u32 first, u64 bits) {
    scalars[first] = bits;
    if (lanes == 64) scalars[first + 1] = bits >> 32;
  }
  u64 activeLanes() const { return mask(kExec); }
  // Lane 0 if none is active.
  u32 firstActiveLane() const { return std::countr_zero(activeLanes()) % kMaxLanes; }
};

template <typename Visit>
void forEachLane(u64 mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<u32>(std::countr_zero(mask)));
}

}  // namespace pka::amd_simulator
