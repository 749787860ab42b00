// Cooperative groups: the grid, blocks, tiles of a block, and the threads of a warp that run together.
#pragma once

#include <cooperative_groups/details/block.h>
#include <cooperative_groups/details/coalesced.h>
#include <cooperative_groups/details/grid.h>
#include <cooperative_groups/details/tile.h>

namespace cooperative_groups {

template <typename Group>
PKA_INTRINSIC void sync(const Group& group) {
  group.sync();
}
template <typename Group>
PKA_INTRINSIC auto thread_rank(const Group& group) {
  return group.thread_rank();
}
template <typename Group>
PKA_INTRINSIC auto group_size(const Group& group) {
  return group.num_threads();
}

template <typename Group, typename Function, typename... Arguments>
PKA_INTRINSIC void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) static_cast<Function&&>(function)(static_cast<Arguments&&>(arguments)...);
}

template <typename Group, typename Function, typename... Arguments>
PKA_INTRINSIC auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
  using Result = __decay(decltype(static_cast<Function&&>(function)(static_cast<Arguments&&>(arguments)...)));
  pka::dialect::Unconstructed<Result> result;
  if (group.thread_rank() == 0) {
    new (&result) Result(static_cast<Function&&>(function)(static_cast<Arguments&&>(arguments)...));
  }
  return group.shfl(result.value, 0);
}

}  // namespace cooperative_groups
