#include "plugins/host/vector_code.h"

#include <sys/auxv.h>

#include <algorithm>

#include "plugins/host/machine.h"
#include "support/environment.h"

namespace pka::host {
namespace {

using dialect::HostBlockShape;
using dialect::HostInstructionSet;

// In narrower rows so many lanes are idle that scalar code is faster.
constexpr std::uint32_t kNarrowestRow = 4;
constexpr std::uint64_t kSmallGrid = std::uint64_t{1} << 31;

#ifdef __aarch64__
constexpr std::array kNames{std::pair{"baseline", HostInstructionSet::Baseline},
                            std::pair{"neon", HostInstructionSet::Neon}};

HostInstructionSet widestOfCpu() {
  constexpr unsigned long kNeeded = HWCAP_ASIMD | HWCAP_ATOMICS | HWCAP_FPHP | HWCAP_ASIMDHP;
  return (getauxval(AT_HWCAP) & kNeeded) == kNeeded ? HostInstructionSet::Neon : HostInstructionSet::Baseline;
}
#else
constexpr std::array kNames{std::pair{"baseline", HostInstructionSet::Baseline},
                            std::pair{"avx2", HostInstructionSet::Avx2},
                            std::pair{"avx512", HostInstructionSet::Avx512}};

HostInstructionSet widestOfCpu() {
#ifdef __x86_64__
  // These also check that the operating system saves the registers.
  if (__builtin_cpu_supports("x86-64-v4") != 0) return HostInstructionSet::Avx512;
  if (__builtin_cpu_supports("x86-64-v3") != 0) return HostInstructionSet::Avx2;
#endif
  return HostInstructionSet::Baseline;
}
#endif

HostInstructionSet widestAllowed() {
  const std::string_view chosen = environment::kHostIsa.value();
  if (chosen.empty()) return kNames.back().second;
  std::vector<std::string_view> others;
  for (const auto& [name, set] : kNames) {
    if (chosen == name) return set;
    others.emplace_back(name);
  }
  others.pop_back();
  fail(PKA_ERROR_INVALID_VALUE, environment::kHostIsa.name, " is \"", abbreviate(chosen), "\", but must be ",
       join(others, ", "), " or ", kNames.back().first);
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

std::uint64_t threadsAlongX(const Launch& launch) { return std::uint64_t{launch.grid[0]} * launch.block[0]; }

}  // namespace

HostInstructionSet widestInstructionSet() { return std::min(widestOfCpu(), widestAllowed()); }

const dialect::HostVectorCode* vectorCodeFor(const Launch& launch) {
  if (threadsAlongX(launch) > kSmallGrid && (launch.kernel->flags & dialect::kHostVectorsNeedSmallGrid) != 0)
    return nullptr;
  for (const dialect::HostVectorCode& code : launch.kernel->vectorCodes) {
    if (suits(code.shape, launch.block)) return &code;
  }
  return nullptr;
}

Cut cutForVectors(const Launch& launch) {
  const Cut asItIs{launch, vectorCodeFor(launch)};
  if (launch.checker != nullptr || launch.isCooperative) return asItIs;  // their blocks are handed out one by one
  const std::uint32_t flags = launch.kernel->flags;
  const std::uint64_t width = threadsAlongX(launch);
  if ((flags & dialect::kHostIgnoresBlockWidth) == 0 || launch.block[0] % kWarpSize == 0 || width < kWarpSize ||
      width > kSmallGrid) {
    return asItIs;
  }
  Cut cut{.launch = launch, .lastWidth = static_cast<std::uint32_t>(width % kWarpSize)};
  cut.launch.grid[0] = (width + kWarpSize - 1) / kWarpSize;
  cut.launch.block[0] = kWarpSize;
  cut.code = vectorCodeFor(cut.launch);
  // A few threads with much to do are better spread over the cores than over the lanes.
  const bool idlesCores = 2 * blocksIn(cut.launch) < std::min<std::uint64_t>(blocksIn(launch), machine().cores);
  const bool changesWidth = cut.lastWidth != 0 && (flags & dialect::kHostReadsGridWidth) != 0;
  if (cut.code == nullptr || idlesCores || changesWidth) return asItIs;
  const std::vector<dialect::HostVectorCode>& codes = launch.kernel->vectorCodes;
  const auto any = std::ranges::find(codes, HostBlockShape::Any, &dialect::HostVectorCode::shape);
  if (cut.lastWidth != 0 && any != codes.end()) cut.lastCode = &*any;
  return cut;
}

std::uint32_t warpsIn(const std::array<std::uint32_t, 3>& block, HostBlockShape shape) {
  const auto [x, y, z] = block;
  if (shape == HostBlockShape::RowsOf16 || shape == HostBlockShape::RowsOf8) return x * y * z / kWarpSize;
  return (x + kWarpSize - 1) / kWarpSize * y * z;
}

}  // namespace pka::host
