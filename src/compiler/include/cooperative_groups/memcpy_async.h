// Copies that a group's threads share. Each thread copies its part at once, so waiting is only synchronising.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {
namespace details {

template <typename Unit, typename Group>
PKA_INTRINSIC bool copyIfAligned(const Group& group, void* to, const void* from, size_t bytes) {
  if ((reinterpret_cast<size_t>(to) | reinterpret_cast<size_t>(from) | bytes) % sizeof(Unit) != 0) return false;
  for (size_t i = group.thread_rank(); i < bytes / sizeof(Unit); i += group.size()) {
    __builtin_memcpy(static_cast<Unit*>(to) + i, static_cast<const Unit*>(from) + i, sizeof(Unit));
  }
  return true;
}

}  // namespace details

template <typename Group, typename T, typename Size>
PKA_INTRINSIC void memcpy_async(const Group& group, T* to, const T* from, const Size& bytes) {
  if (details::copyIfAligned<uint4>(group, to, from, bytes)) return;
  if (details::copyIfAligned<unsigned>(group, to, from, bytes)) return;
  details::copyIfAligned<char>(group, to, from, bytes);
}

// These two sizes count elements.
template <typename Group, typename T, typename ToSize, typename FromSize>
PKA_INTRINSIC void memcpy_async(const Group& group, T* to, const ToSize& toCount, const T* from,
                                const FromSize& fromCount) {
  memcpy_async(group, to, from, ullmin(toCount, fromCount) * sizeof(T));
}

template <typename Group>
PKA_INTRINSIC void wait(const Group& group) {
  group.sync();
}
template <unsigned kStages, typename Group>
PKA_INTRINSIC void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
