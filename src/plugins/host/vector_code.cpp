#include "plugins/host/vector_code.h"

#include <algorithm>

#include "plugins/host/engine.h"
#include "support/environment.h"

namespace pka::host {
namespace {

using dialect::HostBlockShape;
using dialect::HostInstructionSet;

// In narrower rows so many lanes are idle that scalar code is faster.
constexpr std::uint32_t kNarrowestRow = 4;

HostInstructionSet widestOfCpu() {
#ifdef __x86_64__
  // These also check that the operating system saves the registers.
  if (__builtin_cpu_supports("x86-64-v4") != 0) return HostInstructionSet::Avx512;
  if (__builtin_cpu_supports("x86-64-v3") != 0) return HostInstructionSet::Avx2;
#endif
  return HostInstructionSet::Baseline;
}

HostInstructionSet widestAllowed() {
  const std::string_view name = environment::kHostIsa.value();
  if (name == "baseline") return HostInstructionSet::Baseline;
  if (name == "avx2") return HostInstructionSet::Avx2;
  if (name == "avx512" || name.empty()) return HostInstructionSet::Avx512;
  fail(PKA_ERROR_INVALID_VALUE, environment::kHostIsa.name, " is \"", abbreviate(name),
       "\", but must be baseline, avx2 or avx512");
}

bool suits(HostBlockShape shape, const std::array<std::uint32_t, 3>& block) {
  const auto [x, y, z] = block;
  switch (shape) {
    case HostBlockShape::WholeWarps:
      return x % kWarpSize == 0;
    case HostBlockShape::RowsOf16:
      return x == 16 && y % 2 == 0;
    case HostBlockShape::RowsOf8:
      return x == 8 && y % 4 == 0;
    case HostBlockShape::OneRow:
      return x >= kNarrowestRow && y == 1 && z == 1;
    case HostBlockShape::Any:
      return x >= kNarrowestRow;
  }
  return false;
}

}  // namespace

HostInstructionSet widestInstructionSet() { return std::min(widestOfCpu(), widestAllowed()); }

const dialect::HostVectorCode* vectorCodeFor(const Launch& launch) {
  const bool isLarge = std::uint64_t{launch.grid[0]} * launch.block[0] > std::uint64_t{1} << 31;
  if (isLarge && (launch.kernel->flags & dialect::kHostVectorsNeedSmallGrid) != 0) return nullptr;
  for (const dialect::HostVectorCode& code : launch.kernel->vectorCodes) {
    if (suits(code.shape, launch.block)) return &code;
  }
  return nullptr;
}

std::uint32_t warpsIn(const std::array<std::uint32_t, 3>& block, HostBlockShape shape) {
  const auto [x, y, z] = block;
  if (shape == HostBlockShape::RowsOf16 || shape == HostBlockShape::RowsOf8) return x * y * z / kWarpSize;
  return (x + kWarpSize - 1) / kWarpSize * y * z;
}

}  // namespace pka::host
