// One of a module's kernels, and a launch's arguments in the drivers' form.
#pragma once

#include <array>

#include "plugins/common/cuda_like/module.h"

namespace pka::cuda_like {

class Kernel : Immovable {
 public:
  using Handle = pkaPluginKernel_t;

  Kernel(const Module& module, const pkaPluginKernelDesc_t& desc, pkaPluginKernelInfo_t& info);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] vendor::Function function() const { return function_; }
  [[nodiscard]] std::uint32_t paramCount() const { return paramCount_; }
  [[nodiscard]] bool mayStartEarly() const { return mayStartEarly_; }
  // Whether a launch with this much dynamic shared memory needs neither prepareLaunch nor vendor::padArguments.
  [[nodiscard]] bool isReadyFor(std::uint32_t sharedBytes) const {
    return sharedBytes <= allowedSharedBytes_.load(std::memory_order_acquire) && takesPlainArguments_;
  }
  // The context must be current for both of these.
  void prepareLaunch(std::uint32_t sharedBytes);
  vendor::Outcome allowSharedBytes(std::uint32_t bytes);

 private:
  Device& device_;
  vendor::Function function_{};
  std::atomic<std::uint32_t> allowedSharedBytes_{0};
  std::uint32_t paramCount_;
  bool hasLocalParams_;
  bool takesPlainArguments_ = !hasLocalParams_ && !vendor::readsPastArguments();
  bool mayStartEarly_ = false;
  std::mutex limitMutex_;
};

inline bool hasAttributes(const pkaPluginLaunch_t& launch) {
  return ((launch.flags & PKA_LAUNCH_COOPERATIVE) | launch.cluster[0]) != 0;
}

// A launch's arguments, as the driver's launch call takes them. At most one of params() and extra() is not null.
class LaunchArguments : Immovable {
 public:
  explicit LaunchArguments(const pkaPluginLaunch_t& launch)
      : launch_(launch),
        rawBytes_(launch.rawBytes),
        extra_{vendor::rawPointerKey(), const_cast<void*>(launch.rawArguments), vendor::rawSizeKey(), &rawBytes_,
               vendor::endKey()} {}

  [[nodiscard]] void** params() const {
    return launch_.rawArguments == nullptr ? const_cast<void**>(launch_.params) : nullptr;
  }
  [[nodiscard]] void** extra() { return launch_.rawArguments != nullptr && rawBytes_ > 0 ? extra_.data() : nullptr; }

 private:
  const pkaPluginLaunch_t& launch_;
  std::size_t rawBytes_;
  std::array<void*, 5> extra_;
};

}  // namespace pka::cuda_like
