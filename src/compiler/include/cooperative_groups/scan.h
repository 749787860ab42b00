// Scans over a tile or a coalesced group. They combine values in nvcc's order, so floats round in the same way.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/details/functional.h>

namespace cooperative_groups {
namespace details {

template <typename Group, typename T, typename Operation>
PKA_INTRINSIC T scanWithinWarp(const Group& group, T value, Operation& operation) {
  for (unsigned delta = 1; delta < group.size(); delta *= 2) {
    const T earlier = group.shfl_up(value, delta);
    if (delta <= group.thread_rank()) value = operation(value, earlier);
  }
  return value;
}

template <bool kInclusive, typename Group, typename T, typename Operation>
PKA_INTRINSIC T scan(const thread_group*, const Group& group, T value, Operation& operation) {
  value = scanWithinWarp(group, value, operation);
  if constexpr (kInclusive) return value;
  value = group.shfl_up(value, 1);
  return group.thread_rank() == 0 ? T() : value;
}

template <bool kInclusive, unsigned kSize, typename Group, typename T, typename Operation>
PKA_INTRINSIC T scan(const LargeTile<kSize>*, const Group& tile, T value, Operation& operation) {
  const auto warp = tiled_partition<32>(tile);
  value = scanWithinWarp(warp, value, operation);
  const T earlierWarps = tile.exchange(value, 31, [&](const auto& ofWarp) {
    const auto warps = tiled_partition<kSize / 32>(warp);
    return warps.shfl(scanWithinWarp(warps, ofWarp(warps.thread_rank()), operation), warp.meta_group_rank() - 1);
  });
  if constexpr (!kInclusive) {
    value = warp.shfl_up(value, 1);
    if (warp.thread_rank() == 0) return tile.thread_rank() == 0 ? T() : earlierWarps;
  }
  return warp.meta_group_rank() == 0 ? value : operation(value, earlierWarps);
}

}  // namespace details

template <typename Group, typename T, typename Operation = plus<T>>
PKA_INTRINSIC auto inclusive_scan(const Group& group, T value, Operation&& operation = {}) {
  return details::scan<true>(&group, group, static_cast<__decay(decltype(operation(value, value)))>(value), operation);
}

// The first thread gets a value-initialised T, whatever the operation.
template <typename Group, typename T, typename Operation = plus<T>>
PKA_INTRINSIC auto exclusive_scan(const Group& group, T value, Operation&& operation = {}) {
  return details::scan<false>(&group, group, static_cast<__decay(decltype(operation(value, value)))>(value), operation);
}

}  // namespace cooperative_groups
