// Checks and chooses the shape of a launch: its grid, block, cluster and shared memory.
#pragma once

#include <algorithm>
#include <functional>

#include "core/launch/kernel.h"

namespace pka {

// The size of the part of a config that the fast path reads, which is the whole struct of release 1.0.
inline constexpr std::size_t kQuickConfigSize = offsetof(pkaLaunchConfig_t, reserved) + sizeof(std::uint32_t);

// Whether the fast path can read the config in place: it has at least kQuickConfigSize bytes, and any more are zero.
inline bool isQuickConfig(const pkaLaunchConfig_t& config) {
  if (config.structSize == kQuickConfigSize) [[likely]] {
    return true;
  }
  const auto* bytes = reinterpret_cast<const unsigned char*>(&config);
  return config.structSize == std::clamp<std::size_t>(config.structSize, kQuickConfigSize, sizeof config) &&
         std::all_of(bytes + kQuickConfigSize, bytes + config.structSize, std::logical_not());
}

// Converts a config from an older or a newer header to this library's struct.
pkaLaunchConfig_t readConfig(const pkaLaunchConfig_t* config);

void checkSharedBytes(const Kernel& kernel, std::uint64_t bytes);
// The slow path of `shapeLaunch`: makes every check, completes `launch`, and throws an error that says what is wrong.
void checkShapeInFull(pkaPluginLaunch_t& launch, const Kernel& kernel, const pkaLaunchConfig_t& config);

// Checks the shape, and returns a launch that lacks only its arguments. The config must satisfy `isQuickConfig`, or
// come from `readConfig`.
[[gnu::always_inline]] inline pkaPluginLaunch_t shapeLaunch(const Kernel& kernel, const pkaLaunchConfig_t& config) {
  const QuickBounds& bounds = kernel.quickBounds();
  pkaPluginLaunch_t launch{sizeof launch,
                           config.flags,
                           kernel.native(),
                           {config.grid[0], config.grid[1], config.grid[2]},
                           {config.block[0], config.block[1], config.block[2]},
                           {},
                           config.sharedBytes};
  bool plain = isQuickConfig(config) &&
               (config.cluster[0] | config.cluster[1] | config.cluster[2] | config.flags | config.subGroupSize |
                config.reserved) == 0 &&
               config.sharedBytes <= bounds.sharedBytes &&
               std::uint64_t{config.block[0]} * config.block[1] * config.block[2] <= bounds.threads;
#pragma GCC unroll 3
  for (std::size_t axis = 0; axis < 3; ++axis) {
    plain = plain && config.block[axis] - 1 < bounds.block[axis] && config.grid[axis] <= bounds.grid[axis];
  }
  if (!plain) [[unlikely]] {
    checkShapeInFull(launch, kernel, readConfig(&config));
  }
  return launch;
}

inline bool hasBlocks(const pkaPluginLaunch_t& launch) {
  return launch.grid[0] != 0 && launch.grid[1] != 0 && launch.grid[2] != 0;
}

std::uint32_t occupancy(const Kernel& kernel, std::uint32_t threadsPerBlock, std::uint32_t sharedBytes);
std::uint32_t vectorWidth(const Kernel& kernel, std::uint32_t requested);
pkaLaunchConfig_t suggestLaunch(const Kernel& kernel, std::uint64_t items, std::uint32_t sharedBytes);

}  // namespace pka
