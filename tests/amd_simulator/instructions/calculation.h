// An operation together with its operands and modifiers. It runs in two steps, so that an instruction which consists of
// two calculations can read all its sources before it writes a result.
#pragma once

#include "amd_simulator/instructions/lane_pattern.h"

namespace pka::amd_simulator {

struct Calculation {
  struct Results {
    Lanes values;
    u64 flags;
    u64 lanes;
  };

  const Operation* operation = nullptr;
  bool isScalar = false;
  std::array<Operand, 3> sources;
  std::optional<LanePattern> pattern;

  Operand result;
  // Whether the bits outside the result's part stay, or become zero.
  bool keepsRest = true;
  bool clamps = false;
  f32 scale = 1;
  Operand flags;
  bool flagsBecomeActiveLanes = false;

  void compute(const Wave& wave, Results& results) const;
  void store(Wave& wave, const Results& results) const;
  void run(Wave& wave) const;
};

}  // namespace pka::amd_simulator
