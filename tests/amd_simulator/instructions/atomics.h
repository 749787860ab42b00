// What each atomic instruction does to the value in memory.
#pragma once

#include <string>

#include "amd_simulator/numbers.h"

namespace pka::amd_simulator {

struct Atomic {
  u32 bytes;
  u64 (*update)(u64 old, u64 first, u64 second);
  bool takesSecond;

  // Returns the old value.
  u64 apply(u8* place, u64 first, u64 second) const;
};

// `name` is what follows "ds_" or "atomic_", without "_rtn". Null if it is not known.
const Atomic* findAtomic(const std::string& name);

}  // namespace pka::amd_simulator
