// Tiles of a block whose size is a constant.
#pragma once

#include <cooperative_groups/details/coalesced.h>
#include <cooperative_groups/details/large_tile.h>

namespace cooperative_groups {
namespace details {

// What a tile within one warp can do.
template <unsigned kSize>
class SmallTile : public thread_group {
 public:
  PKA_INTRINSIC static unsigned thread_rank() { return lane() % kSize; }
  PKA_INTRINSIC static void sync() { __syncwarp(lanes()); }

  template <typename T>
  PKA_INTRINSIC T shfl(T value, int rank) const {
    return shuffled<__pka_shfl_idx>(lanes(), value, rank, kGroupBits | 31);
  }
  template <typename T>
  PKA_INTRINSIC T shfl_up(T value, unsigned delta) const {
    return shuffled<__pka_shfl_up>(lanes(), value, delta, kGroupBits);
  }
  template <typename T>
  PKA_INTRINSIC T shfl_down(T value, unsigned delta) const {
    return shuffled<__pka_shfl_down>(lanes(), value, delta, kGroupBits | 31);
  }
  template <typename T>
  PKA_INTRINSIC T shfl_xor(T value, unsigned flip) const {
    return shuffled<__pka_shfl_bfly>(lanes(), value, flip, kGroupBits | 31);
  }

  PKA_INTRINSIC unsigned ballot(int predicate) const { return ranksOf(__ballot_sync(lanes(), predicate)); }
  PKA_INTRINSIC int any(int predicate) const { return ballot(predicate) != 0; }
  PKA_INTRINSIC int all(int predicate) const { return ballot(!predicate) == 0; }
  template <typename T>
  PKA_INTRINSIC unsigned match_any(T value) const {
    return ranksOf(__match_any_sync(lanes(), value));
  }
  template <typename T>
  PKA_INTRINSIC unsigned match_all(T value, int& allMatch) const {
    return ranksOf(__match_all_sync(lanes(), value, &allMatch));
  }

 protected:
  PKA_INTRINSIC SmallTile() : thread_group(lanes()) {}

 private:
  static constexpr unsigned kGroupBits = (32 - kSize) << 8;
  PKA_INTRINSIC static unsigned firstLane() { return lane() & (32 - kSize); }
  PKA_INTRINSIC static unsigned lanes() { return lanesFrom(firstLane(), kSize); }
  PKA_INTRINSIC static unsigned ranksOf(unsigned some) { return (some & lanes()) >> firstLane(); }
};

template <unsigned kSize, bool kLarge = (kSize > 32)>
struct TileOfSize {
  using Type = SmallTile<kSize>;
};
template <unsigned kSize>
struct TileOfSize<kSize, true> {
  using Type = LargeTile<kSize>;
};

}  // namespace details

template <unsigned kSize, typename Parent = void>
class thread_block_tile;

template <unsigned kSize>
class thread_block_tile<kSize, void> : public details::TileOfSize<kSize>::Type {
  static_assert(kSize > 0 && kSize <= 512 && (kSize & (kSize - 1)) == 0, "a tile's size is a power of two up to 512");

 public:
  PKA_INTRINSIC static constexpr unsigned num_threads() { return kSize; }
  PKA_INTRINSIC static constexpr unsigned size() { return kSize; }
  PKA_INTRINSIC unsigned meta_group_rank() const { return metaRank_; }
  PKA_INTRINSIC unsigned meta_group_size() const { return metaSize_; }

 protected:
  friend details::Access;
  PKA_INTRINSIC thread_block_tile(unsigned rankInParent, unsigned parentSize)
      : metaRank_(rankInParent / kSize), metaSize_((parentSize + kSize - 1) / kSize) {}

 private:
  unsigned metaRank_, metaSize_;
};

template <unsigned kSize, typename Parent>
class thread_block_tile : public thread_block_tile<kSize, void> {
 public:
  PKA_INTRINSIC static unsigned meta_group_rank() { return Parent::thread_rank() / kSize; }
  PKA_INTRINSIC static unsigned meta_group_size() { return (Parent::size() + kSize - 1) / kSize; }

 private:
  friend details::Access;
  PKA_INTRINSIC thread_block_tile() : thread_block_tile<kSize, void>(Parent::thread_rank(), Parent::size()) {}
};

template <unsigned kSize, typename Parent>
PKA_INTRINSIC thread_block_tile<kSize, Parent> tiled_partition(const Parent&) {
  if constexpr (!__is_same(Parent, thread_block)) {
    static_assert(kSize <= Parent::size(), "a tile cannot be larger than its parent");
  } else if constexpr (kSize > 32) {
    details::prepareLargeTiles();
  }
  return details::Access::make<thread_block_tile<kSize, Parent>>();
}

PKA_INTRINSIC thread_block_tile<1> this_thread() { return details::Access::make<thread_block_tile<1>>(0U, 1U); }

}  // namespace cooperative_groups
