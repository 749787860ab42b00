// Tiles of several warps. No portable instruction waits for part of a block, so their warps meet in shared memory.
#pragma once

#include <cooperative_groups/details/group.h>

namespace cooperative_groups::details {

struct LargeTileMemory {
  // How many warps have ever arrived. Tile number t of size n has the counter 1024 / n + t.
  unsigned arrivals[32];
  alignas(16) char values[32][32];  // one for each warp
};

PKA_INTRINSIC LargeTileMemory& largeTileMemory() {
  __shared__ LargeTileMemory memory;
  return memory;
}

// All threads of the block call this. The first barrier lets earlier tiles finish.
PKA_INTRINSIC void prepareLargeTiles() {
  __syncthreads();
  if (rankInBlock() < 32) largeTileMemory().arrivals[rankInBlock()] = 0;
  __syncthreads();
}

template <unsigned kSize>
class LargeTile {
 public:
  static constexpr unsigned kWarps = kSize / 32;

  PKA_INTRINSIC static unsigned thread_rank() { return rankInBlock() % kSize; }

  PKA_INTRINSIC static void sync() {
    unsigned* arrivals = &largeTileMemory().arrivals[1024 / kSize + rankInBlock() / kSize];
    __syncwarp();
    if (lane() == 0) {
      __threadfence_block();
      const unsigned round = atomicAdd_block(arrivals, 1) / kWarps;
      while (*static_cast<volatile unsigned*>(arrivals) / kWarps == round) {
      }
      __threadfence_block();
    }
    __syncwarp();
  }

  template <typename T>
  PKA_INTRINSIC T shfl(T value, unsigned rank) const {
    rank %= kSize;
    return exchange(value, rank % 32, [&](const auto& ofWarp) { return ofWarp(rank / 32); });
  }
  PKA_INTRINSIC int any(int predicate) const {
    return exchange(__any_sync(0xffffffff, predicate), 0,
                    [](const auto& ofWarp) { return __any_sync(0xffffffff, ofWarp(lane() % kWarps)); });
  }
  PKA_INTRINSIC int all(int predicate) const { return !any(!predicate); }

  // One lane of each warp offers its value. `combine` gets a function that gives the offer of a warp of the tile.
  template <typename T, typename Combine>
  PKA_INTRINSIC static T exchange(T value, unsigned offeringLane, Combine combine) {
    static_assert(sizeof(T) <= sizeof LargeTileMemory::values[0], "a tile of several warps exchanges at most 32 bytes");
    const auto values = largeTileMemory().values + rankInBlock() / kSize * kWarps;
    if (lane() == offeringLane) __builtin_memcpy(values[thread_rank() / 32], __builtin_addressof(value), sizeof(T));
    sync();
    const T result = combine([&](unsigned warp) {
      T offer = value;
      __builtin_memcpy(static_cast<void*>(__builtin_addressof(offer)), values[warp], sizeof(T));
      return offer;
    });
    sync();
    return result;
  }
};

}  // namespace cooperative_groups::details
