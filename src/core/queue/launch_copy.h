// A launch together with its arguments, for a launch that reaches the driver after its call has returned.
#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "core/queue/command_target.h"

namespace pka {

// What a queue must know of a kernel to hold its launches back.
struct KernelLayout {
  std::uint64_t serial = 0;               // never used for another kernel, unlike the plugin's handle
  std::vector<std::uint32_t> paramSizes;  // the size of each value that a plugin's launch points to
  std::uint64_t bytes = 0;                // their sum
};

class LaunchCopy {
 public:
  LaunchCopy() = default;
  LaunchCopy(LaunchCopy&&) = default;
  LaunchCopy& operator=(LaunchCopy&&) = default;

  // Reuses the memory of the previous launch. `range` is null, or the label of a profiler's range around the launch.
  void assign(const pkaPluginLaunch_t& launch, const KernelLayout& kernel, const char* range) {
    launch_ = launch;
    inRange_ = range != nullptr;
    if (inRange_) range_ = range;
    if (launch.rawArguments != nullptr) {
      const auto* block = static_cast<const std::byte*>(launch.rawArguments);
      bytes_.assign(block, block + launch.rawBytes);
      launch_.rawArguments = bytes_.data();
      return;
    }
    const std::span paramSizes(kernel.paramSizes);
    bytes_.resize(kernel.bytes + 1);
    params_.resize(paramSizes.size());
    std::byte* next = bytes_.data();
    for (std::size_t i = 0; i < params_.size(); next += paramSizes[i++]) {
      params_[i] = std::memcpy(next, launch.params[i], paramSizes[i]);
    }
    launch_.params = params_.data();
  }

  void enqueue(CommandTarget& target) const { target.launch(launch_, inRange_ ? range_.c_str() : nullptr); }
  [[nodiscard]] const pkaPluginLaunch_t& native() const { return launch_; }

  // For launches without flags and clusters.
  [[nodiscard]] bool differsOnlyInGridAndArguments(const LaunchCopy& other) const {
    return launch_.kernel == other.launch_.kernel && std::ranges::equal(launch_.block, other.launch_.block) &&
           launch_.sharedBytes == other.launch_.sharedBytes && launch_.rawBytes == other.launch_.rawBytes;
  }
  [[nodiscard]] bool hasGridAndArgumentsOf(const LaunchCopy& other) const {
    return std::ranges::equal(launch_.grid, other.launch_.grid) && bytes_ == other.bytes_;
  }

 private:
  pkaPluginLaunch_t launch_{};
  std::vector<void*> params_;
  std::vector<std::byte> bytes_;
  std::string range_;
  bool inRange_ = false;
};

}  // namespace pka
