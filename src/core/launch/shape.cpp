#include "core/launch/shape.h"

#include <algorithm>
#include <bit>

#include "core/base/sized_struct.h"

namespace pka {
namespace {

using Axes = std::span<const std::uint32_t, 3>;

constexpr std::array<char, 3> kAxisNames{'x', 'y', 'z'};
constexpr std::uint32_t kUsualBlock = 256;

template <typename... Parts>
[[noreturn]] void refuse(const Kernel& kernel, const Parts&... parts) {
  fail(PKA_ERROR_INVALID_LAUNCH_CONFIG, kernel.name(), ": ", parts...);
}

std::string format(Axes axes) { return join(axes, " x "); }
std::uint64_t product(Axes axes) { return std::uint64_t{axes[0]} * axes[1] * axes[2]; }
bool allZero(Axes axes) { return (axes[0] | axes[1] | axes[2]) == 0; }

void checkThreads(const Kernel& kernel, std::uint64_t threads) {
  if (threads == 0 || threads > kernel.maxThreads()) {
    refuse(kernel, "the block has ", threads, " threads, but this kernel takes 1 to ", kernel.maxThreads(), " on ",
           kernel.device().selector());
  }
}

void checkGridAndBlock(const Kernel& kernel, const pkaLaunchConfig_t& config) {
  const Device& device = kernel.device();
  const pkaPluginDeviceInfo_t& info = device.info();
  const Axes required = kernel.description().requirements.block;
  if (!allZero(required) && !std::ranges::equal(required, config.block)) {
    refuse(kernel, "the block is ", format(config.block), ", but the kernel was compiled for exactly ",
           format(required));
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char name = kAxisNames[axis];
    if (config.block[axis] == 0) refuse(kernel, "block ", name, " is 0; an axis that is not used has length 1");
    if (config.block[axis] > info.maxBlock[axis]) {
      refuse(kernel, "block ", name, " is ", config.block[axis], ", but the limit on ", device.selector(), " is ",
             info.maxBlock[axis]);
    }
    if (config.grid[axis] > info.maxGrid[axis]) {
      refuse(kernel, "grid ", name, " is ", config.grid[axis], ", but the limit on ", device.selector(), " is ",
             info.maxGrid[axis]);
    }
    if (const std::uint64_t threads = std::uint64_t{config.grid[axis]} * config.block[axis];
        threads > info.maxThreadsPerAxis) {
      refuse(kernel, "grid ", name, " times block ", name, " is ", threads, ", but the limit on ", device.selector(),
             " is ", info.maxThreadsPerAxis, "; spread the grid over another axis");
    }
  }
  checkThreads(kernel, product(config.block));
}

void checkCluster(pkaPluginLaunch_t& launch, const Kernel& kernel, const pkaLaunchConfig_t& config) {
  const Axes required = kernel.description().requirements.cluster;
  const Axes cluster = allZero(config.cluster) ? required : Axes(config.cluster);
  if (allZero(cluster)) return;
  if (!allZero(required) && !std::ranges::equal(required, cluster)) {
    refuse(kernel, "the cluster is ", format(cluster), ", but the kernel was compiled for exactly ", format(required));
  }
  if (!kernel.device().has(PKA_FEATURE_CLUSTERS)) {
    if (product(cluster) == 1) return;
    fail(PKA_ERROR_NOT_SUPPORTED, kernel.name(), ": ", kernel.device().selector(), " has no clusters");
  }
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (cluster[axis] == 0 || config.grid[axis] % cluster[axis] != 0) {
      refuse(kernel, "grid ", kAxisNames[axis], " is ", config.grid[axis], ", which is not a multiple of cluster ",
             kAxisNames[axis], ", ", cluster[axis]);
    }
  }
  if (allZero(required)) std::ranges::copy(cluster, launch.cluster);
}

void checkCooperative(const Kernel& kernel, const pkaPluginLaunch_t& launch) {
  const Device& device = kernel.device();
  if (!device.has(PKA_FEATURE_COOPERATIVE_LAUNCH)) {
    fail(PKA_ERROR_NOT_SUPPORTED, kernel.name(), ": ", device.selector(), " has no cooperative launch");
  }
  const std::uint64_t resident =
      std::uint64_t{device.info().computeUnits} *
      occupancy(kernel, static_cast<std::uint32_t>(product(launch.block)), launch.sharedBytes);
  if (product(launch.grid) > resident) {
    refuse(kernel, "a cooperative grid of ", product(launch.grid), " blocks is too large: ", device.selector(),
           " runs ", resident, " of them at once");
  }
}

void checkSubGroup(const Kernel& kernel, const pkaLaunchConfig_t& config) {
  Device& device = kernel.device();
  std::uint32_t actual = kernel.limits().subGroupSize;
  if (kernel.description().requirements.subGroupSize == 0 && device.api().kernelGetSubGroupSize != nullptr) {
    const pkaResult_t result = device.api().kernelGetSubGroupSize(&actual, kernel.native(), config.block);
    if (result != PKA_ERROR_NOT_SUPPORTED) device.check(result);
  }
  if (actual != config.subGroupSize) {
    refuse(kernel, "subGroupSize is ", config.subGroupSize, ", but on ", device.selector(),
           " this launch has sub-groups of ", actual, "; ask pkaKernelGetVectorWidth");
  }
}

std::uint32_t estimateOccupancy(const Kernel& kernel, std::uint32_t threads, std::uint32_t sharedBytes) {
  const pkaPluginDeviceInfo_t& info = kernel.device().info();
  std::uint32_t blocks = info.maxThreadsPerUnit / threads;
  if (const std::uint32_t shared = kernel.limits().staticSharedBytes + sharedBytes; shared != 0) {
    blocks = std::min(blocks, info.maxSharedBytes / shared);
  }
  return std::max(blocks, 1U);
}

// Returns kUsualBlock, unless another size keeps more threads resident or the grid would be too long.
std::uint32_t chooseBlock(const Kernel& kernel, std::uint64_t items, std::uint32_t sharedBytes) {
  const pkaPluginDeviceInfo_t& info = kernel.device().info();
  const std::uint32_t largest = std::min(kernel.maxThreads(), info.maxBlock[0]);
  std::uint32_t best = std::min(kUsualBlock, largest);
  if (info.type == PKA_DEVICE_TYPE_GPU) {
    std::uint32_t mostResident = best * occupancy(kernel, best, sharedBytes);
    for (const std::uint32_t threads : {128U, 512U, 1024U, 64U}) {
      const std::uint32_t resident = threads <= largest ? threads * occupancy(kernel, threads, sharedBytes) : 0;
      if (resident > mostResident) std::tie(best, mostResident) = std::pair(threads, resident);
    }
  }
  return items > std::uint64_t{best} * info.maxGrid[0] ? largest : best;
}

}  // namespace

pkaLaunchConfig_t readConfig(const pkaLaunchConfig_t* config) {
  pkaLaunchConfig_t whole = readSized(config, "pkaLaunchConfig_t");
  whole.structSize = sizeof whole;
  return whole;
}

void checkSharedBytes(const Kernel& kernel, std::uint64_t bytes) {
  if (bytes > kernel.maxDynamicSharedBytes()) {
    refuse(kernel, "the launch asks for ", bytes, " bytes of dynamic shared memory, but the limit on ",
           kernel.device().selector(), " is ", kernel.maxDynamicSharedBytes(), " beside the kernel's static ",
           kernel.limits().staticSharedBytes);
  }
}

void checkShapeInFull(pkaPluginLaunch_t& launch, const Kernel& kernel, const pkaLaunchConfig_t& config) {
  checkFlags(config.flags, PKA_LAUNCH_COOPERATIVE, "launch");
  if (config.reserved != 0) fail(PKA_ERROR_INVALID_VALUE, "pkaLaunchConfig_t.reserved must be zero");
  checkGridAndBlock(kernel, config);
  launch.sharedBytes = std::max(config.sharedBytes, kernel.description().requirements.minDynamicSharedBytes);
  checkSharedBytes(kernel, launch.sharedBytes);
  checkCluster(launch, kernel, config);
  if ((config.flags & PKA_LAUNCH_COOPERATIVE) != 0) checkCooperative(kernel, launch);
  if (config.subGroupSize != 0) checkSubGroup(kernel, config);
}

std::uint32_t occupancy(const Kernel& kernel, std::uint32_t threadsPerBlock, std::uint32_t sharedBytes) {
  checkThreads(kernel, threadsPerBlock);
  sharedBytes = std::max(sharedBytes, kernel.description().requirements.minDynamicSharedBytes);
  checkSharedBytes(kernel, sharedBytes);
  Device& device = kernel.device();
  if (device.api().kernelGetOccupancy != nullptr) {
    std::uint32_t blocks = 0;
    const pkaResult_t result = device.api().kernelGetOccupancy(&blocks, kernel.native(), threadsPerBlock, sharedBytes);
    if (result != PKA_ERROR_NOT_SUPPORTED) {
      device.check(result);
      return blocks;
    }
  }
  return estimateOccupancy(kernel, threadsPerBlock, sharedBytes);
}

std::uint32_t vectorWidth(const Kernel& kernel, std::uint32_t requested) {
  const std::uint32_t widest = std::max(kernel.limits().subGroupSize, 1U);
  return std::bit_floor(requested != 0 ? std::min(requested, widest) : widest);
}

pkaLaunchConfig_t suggestLaunch(const Kernel& kernel, std::uint64_t items, std::uint32_t sharedBytes) {
  const image::LaunchRequirements& required = kernel.description().requirements;
  pkaLaunchConfig_t config = pkaLaunchConfig1D(0, 1);
  config.sharedBytes = sharedBytes;
  if (allZero(required.block)) {
    config.block[0] = chooseBlock(kernel, items, sharedBytes);
  } else {
    std::ranges::copy(required.block, config.block);
  }
  if (!allZero(required.cluster)) std::ranges::copy(required.cluster, config.grid);
  const std::uint64_t step = std::max(config.grid[0], 1U);
  const std::uint64_t itemsPerStep = product(config.block) * step * config.grid[1] * config.grid[2];
  const std::uint64_t steps = items / itemsPerStep + (items % itemsPerStep != 0 ? 1 : 0);
  const pkaPluginDeviceInfo_t& info = kernel.device().info();
  const std::uint64_t mostSteps =
      std::min<std::uint64_t>(info.maxGrid[0], info.maxThreadsPerAxis / config.block[0]) / step;
  if (steps > mostSteps) {
    fail(PKA_ERROR_OUT_OF_RANGE, kernel.name(), ": one grid along x on ", kernel.device().selector(),
         " covers at most ", mostSteps * itemsPerStep, " items, not ", items);
  }
  config.grid[0] = static_cast<std::uint32_t>(steps * step);
  shapeLaunch(kernel, config);
  return config;
}

}  // namespace pka
