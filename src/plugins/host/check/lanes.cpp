#include "plugins/host/check/lanes.h"

namespace pka::host::check {
namespace {

// A function with several versions must be defined before its first use, and the header uses lanesOnLine.
PKA_FOR_EACH_INSTRUCTION_SET std::uint32_t compareWithLine(const std::uint64_t* values, std::uint64_t start,
                                                           std::uint64_t step) {
  std::uint64_t others = 0;
  for (std::uint64_t lane = 0; lane < 32; ++lane, start += step) {
    const std::uint64_t difference = values[lane] ^ start;
    others |= (difference | (0 - difference)) >> 63 << lane;
  }
  return ~static_cast<std::uint32_t>(others);
}

}  // namespace

std::uint32_t lanesOnLine(const std::uint64_t* values, std::uint64_t start, std::uint64_t step) {
  return compareWithLine(values, start, step);
}

}  // namespace pka::host::check
