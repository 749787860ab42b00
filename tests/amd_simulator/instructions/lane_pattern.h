// Data-parallel primitives (DPP): modifiers with which an instruction takes its first source from other lanes.
#pragma once

#include "amd_simulator/instructions/operations.h"
#include "amd_simulator/instructions/syntax.h"

namespace pka::amd_simulator {

class LanePattern {
 public:
  // Nothing, if the instruction has no such modifier.
  static std::optional<LanePattern> decode(Syntax& syntax);
  // Moves the values between lanes, and returns the lanes in which the instruction has an effect.
  u64 apply(Lanes& values, const Wave& wave) const;

 private:
  std::array<u8, kMaxLanes> sourceLanes_{};
  u64 enabledLanes_ = 0;
  bool readsInactive_ = false;
  bool missingIsZero_ = false;
};

}  // namespace pka::amd_simulator
