#include "plugins/host/check/lanes.h"

namespace pka::host::check {

PKA_FOR_EACH_INSTRUCTION_SET std::uint32_t lanesOnLine(const std::uint64_t* values, std::uint64_t start,
                                                       std::uint64_t step) {
  std::uint64_t others = 0;
  for (std::uint64_t lane = 0; lane < 32; ++lane, start += step) {
    const std::uint64_t difference = values[lane] ^ start;
    others |= (difference | (0 - difference)) >> 63 << lane;
  }
  return ~static_cast<std::uint32_t>(others);
}

}  // namespace pka::host::check
