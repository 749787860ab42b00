#include "core/launch/captured_launch.h"

#include <algorithm>
#include <cstring>

namespace pka {
namespace {

// Leaves out the axes at the end that have a length of 1.
std::string describeExtent(std::span<const std::uint32_t> extent) {
  while (extent.size() > 1 && extent.back() == 1) extent = extent.first(extent.size() - 1);
  return join(extent, " x ");
}

}  // namespace

bool CapturedLaunch::canBecome(const CapturedLaunch& other) const {
  const pkaPluginLaunch_t& from = native();
  const pkaPluginLaunch_t& to = other.native();
  return from.kernel == to.kernel && from.flags == to.flags && std::ranges::equal(from.cluster, to.cluster) &&
         hasBlocks(from) == hasBlocks(to) && (from.rawArguments == nullptr) == (to.rawArguments == nullptr);
}

bool CapturedLaunch::recordsTheSameAs(const Command& other) const {
  const auto& twin = static_cast<const CapturedLaunch&>(other);
  const pkaPluginLaunch_t& mine = native();
  const pkaPluginLaunch_t& theirs = twin.native();
  if (!canBecome(twin) || !std::ranges::equal(mine.grid, theirs.grid) ||
      !std::ranges::equal(mine.block, theirs.block) || mine.sharedBytes != theirs.sharedBytes) {
    return false;
  }
  if (mine.rawArguments != nullptr) {
    return mine.rawBytes == theirs.rawBytes && std::memcmp(mine.rawArguments, theirs.rawArguments, mine.rawBytes) == 0;
  }
  const std::vector<std::uint32_t>& sizes = launch_.kernel().layout().paramSizes;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (std::memcmp(mine.params[i], theirs.params[i], sizes[i]) != 0) return false;
  }
  return true;
}

Command::Description CapturedLaunch::describe() const {
  return {launch_.label(), concat("grid ", describeExtent(native().grid), ", block ", describeExtent(native().block))};
}

}  // namespace pka
