// A launch together with its arguments, for a launch that reaches the driver after its call has returned.
#pragma once

#include <cstring>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "core/queue/command_target.h"

namespace pka {

class LaunchCopy {
 public:
  // Reuses the memory of the previous launch. `range` is null, or the label of a profiler's range around the launch.
  void assign(const pkaPluginLaunch_t& launch, std::span<const std::uint32_t> paramSizes, const char* range) {
    launch_ = launch;
    inRange_ = range != nullptr;
    if (inRange_) range_ = range;
    if (launch.rawArguments != nullptr) {
      const auto* block = static_cast<const std::byte*>(launch.rawArguments);
      bytes_.assign(block, block + launch.rawBytes);
      launch_.rawArguments = bytes_.data();
      return;
    }
    bytes_.resize(std::accumulate(paramSizes.begin(), paramSizes.end(), std::size_t{1}));
    params_.resize(paramSizes.size());
    std::byte* next = bytes_.data();
    for (std::size_t i = 0; i < params_.size(); next += paramSizes[i++]) {
      params_[i] = std::memcpy(next, launch.params[i], paramSizes[i]);
    }
    launch_.params = params_.data();
  }

  void enqueue(CommandTarget& target) const { target.launch(launch_, inRange_ ? range_.c_str() : nullptr); }

 private:
  pkaPluginLaunch_t launch_{};
  std::vector<void*> params_;
  std::vector<std::byte> bytes_;
  std::string range_;
  bool inRange_ = false;
};

}  // namespace pka
