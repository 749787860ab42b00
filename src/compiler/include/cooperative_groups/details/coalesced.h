// Any set of lanes of one warp, and the partitions that give such sets.
#pragma once

#include <cooperative_groups/details/block.h>

namespace cooperative_groups {
namespace details {

// Unlike __shfl_sync, a group's shuffles keep the type of their value.
template <unsigned (*shuffle)(unsigned, unsigned, unsigned, unsigned), typename T>
PKA_INTRINSIC T shuffled(unsigned lanes, T value, unsigned operand, unsigned limits = 31) {
  pka::dialect::shuffleInPlace<shuffle>(lanes, value, operand, limits);
  return value;
}

}  // namespace details

class coalesced_group : public thread_group {
 public:
  PKA_INTRINSIC unsigned num_threads() const { return size_; }
  PKA_INTRINSIC unsigned size() const { return size_; }
  PKA_INTRINSIC unsigned thread_rank() const { return rank_; }
  PKA_INTRINSIC unsigned meta_group_rank() const { return metaRank_; }
  PKA_INTRINSIC unsigned meta_group_size() const { return metaSize_; }
  PKA_INTRINSIC void sync() const { __syncwarp(lanes_); }

  template <typename T>
  PKA_INTRINSIC T shfl(T value, unsigned rank) const {
    return details::shuffled<__pka_shfl_idx>(lanes_, value, lanes_ == 0xffffffff ? rank : __fns(lanes_, 0, rank + 1));
  }
  template <typename T>
  PKA_INTRINSIC T shfl_down(T value, unsigned delta) const {
    return shfl(value, delta < size() - thread_rank() ? thread_rank() + delta : thread_rank());
  }
  template <typename T>
  PKA_INTRINSIC T shfl_up(T value, unsigned delta) const {
    return shfl(value, delta <= thread_rank() ? thread_rank() - delta : thread_rank());
  }

  PKA_INTRINSIC int any(int predicate) const { return (__ballot_sync(lanes_, predicate) & lanes_) != 0; }
  PKA_INTRINSIC int all(int predicate) const { return !any(!predicate); }
  PKA_INTRINSIC unsigned ballot(int predicate) const { return ranksOf(__ballot_sync(lanes_, predicate)); }
  template <typename T>
  PKA_INTRINSIC unsigned match_any(T value) const {
    return ranksOf(__match_any_sync(lanes_, value));
  }
  template <typename T>
  PKA_INTRINSIC unsigned match_all(T value, int& allMatch) const {
    return ranksOf(__match_all_sync(lanes_, value, &allMatch));
  }

 private:
  friend details::Access;

  PKA_INTRINSIC explicit coalesced_group(unsigned lanes, unsigned metaRank = 0, unsigned metaSize = 1)
      : thread_group(lanes), metaRank_(metaRank), metaSize_(metaSize) {}

  // Turns a bit for each lane into a bit for each rank.
  PKA_INTRINSIC unsigned ranksOf(unsigned lanes) const {
    if (lanes_ == 0xffffffff) return lanes;
    unsigned ranks = 0;
    for (lanes &= lanes_; lanes != 0; lanes &= lanes - 1) ranks |= 1U << details::countBelow(lanes_, __ffs(lanes) - 1);
    return ranks;
  }

  unsigned metaRank_, metaSize_;
};

PKA_INTRINSIC coalesced_group coalesced_threads() { return details::Access::make<coalesced_group>(__activemask()); }

namespace details {

// The last tile is smaller if the size does not divide the parent's.
PKA_INTRINSIC coalesced_group tileOf(const thread_group& parent, unsigned tileSize) {
  if (tileSize > 32 || __popc(tileSize) != 1) __trap();
  const unsigned rank = parent.thread_rank(), parentSize = parent.size(), parentLanes = Access::lanes(parent);
  const unsigned first = rank & -tileSize, count = umin(tileSize, parentSize - first);
  unsigned lanes = lanesFrom(lane() & -tileSize, count);
  if (parentLanes != 0) {
    const unsigned firstLane = __fns(parentLanes, 0, first + 1), lastLane = __fns(parentLanes, 0, first + count);
    lanes = parentLanes & lanesFrom(firstLane, lastLane - firstLane + 1);
  }
  return Access::make<coalesced_group>(lanes, rank / tileSize, (parentSize + tileSize - 1) / tileSize);
}

}  // namespace details

PKA_INTRINSIC thread_group tiled_partition(const thread_group& parent, unsigned tileSize) {
  return details::tileOf(parent, tileSize);
}
PKA_INTRINSIC coalesced_group tiled_partition(const coalesced_group& parent, unsigned tileSize) {
  return details::tileOf(parent, tileSize);
}

template <typename Group>
PKA_INTRINSIC coalesced_group binary_partition(const Group& parent, bool predicate) {
  static_assert(!__is_same(Group, thread_block), "partition the block into tiles of at most 32 threads first");
  const unsigned all = details::Access::lanes(parent), agreeing = __ballot_sync(all, predicate) & all;
  const unsigned lanes = predicate ? agreeing : all & ~agreeing;
  const bool split = lanes != all;
  return details::Access::make<coalesced_group>(lanes, split && predicate ? 1U : 0U, split ? 2U : 1U);
}

// The new groups are ranked by their first lanes.
template <typename Group, typename Label>
PKA_INTRINSIC coalesced_group labeled_partition(const Group& parent, Label label) {
  if constexpr (__is_same(Label, bool)) {
    return binary_partition(parent, label);
  } else if constexpr (__is_pointer(Label)) {
    return labeled_partition(parent, reinterpret_cast<size_t>(label));
  } else {
    static_assert(!__is_same(Group, thread_block), "partition the block into tiles of at most 32 threads first");
    const unsigned all = details::Access::lanes(parent), lanes = __match_any_sync(all, label), first = __ffs(lanes) - 1;
    const unsigned firsts = __ballot_sync(all, first == details::lane()) & all;
    return details::Access::make<coalesced_group>(lanes, details::countBelow(firsts, first), 0U + __popc(firsts));
  }
}

}  // namespace cooperative_groups
