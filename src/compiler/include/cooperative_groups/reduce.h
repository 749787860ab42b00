// Reductions over a tile or a coalesced group. They combine values in nvcc's order, so floats round in the same way.
#pragma once

#include <cooperative_groups/scan.h>

namespace cooperative_groups {
namespace details {

template <unsigned kSize, typename Parent, typename T, typename Operation>
PKA_INTRINSIC T reduceByShuffles(const thread_block_tile<kSize, Parent>& tile, T value, Operation& operation) {
#pragma unroll
  for (unsigned flip = kSize / 2; flip > 0; flip /= 2) value = operation(value, tile.shfl_xor(value, flip));
  return value;
}

template <typename T, typename Operation>
PKA_INTRINSIC T reduceByShuffles(const coalesced_group& group, T value, Operation& operation) {
  if (group.size() == 32) return reduceByShuffles(tiled_partition<32>(this_thread_block()), value, operation);
  return group.shfl(scanWithinWarp(group, value, operation), group.size() - 1);
}

template <typename Group, typename T, typename Operation>
PKA_INTRINSIC T reduce(const thread_group*, const Group& group, T value, Operation& operation) {
#if __CUDA_ARCH__ >= 800
  if constexpr (__is_same(T, int) || __is_same(T, unsigned)) {
    using Plain = __remove_cv(Operation);
    const unsigned lanes = Access::lanes(group);
    if constexpr (__is_same(Plain, plus<T>)) return __reduce_add_sync(lanes, value);
    if constexpr (__is_same(Plain, less<T>)) return __reduce_min_sync(lanes, value);
    if constexpr (__is_same(Plain, greater<T>)) return __reduce_max_sync(lanes, value);
    if constexpr (__is_same(Plain, bit_and<T>)) return __reduce_and_sync(lanes, value);
    if constexpr (__is_same(Plain, bit_or<T>)) return __reduce_or_sync(lanes, value);
    if constexpr (__is_same(Plain, bit_xor<T>)) return __reduce_xor_sync(lanes, value);
  }
#endif
  return reduceByShuffles(group, value, operation);
}

template <unsigned kSize, typename Group, typename T, typename Operation>
PKA_INTRINSIC T reduce(const LargeTile<kSize>*, const Group& tile, T value, Operation& operation) {
  const auto warp = tiled_partition<32>(tile);
  return tile.exchange(reduce(&warp, warp, value, operation), 0, [&](const auto& ofWarp) {
    const auto warps = tiled_partition<kSize / 32>(warp);
    return reduceByShuffles(warps, ofWarp(warps.thread_rank()), operation);
  });
}

}  // namespace details

template <typename Group, typename T, typename Operation>
PKA_INTRINSIC auto reduce(const Group& group, T value, Operation&& operation) {
  return details::reduce(&group, group, static_cast<__decay(decltype(operation(value, value)))>(value), operation);
}

}  // namespace cooperative_groups
