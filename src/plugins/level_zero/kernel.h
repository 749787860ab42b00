// A kernel, its limits and its launches.
#pragma once

#include <array>
#include <mutex>

#include "plugins/common/kernel_arguments.h"
#include "plugins/level_zero/module.h"
#include "plugins/level_zero/queue.h"

namespace pka::level_zero {

class Kernel {
 public:
  Kernel(Module& module, const pkaPluginKernelDesc_t& desc, pkaPluginKernelInfo_t& info);

  void launch(Queue& queue, const pkaPluginLaunch_t& launch);

 private:
  void setState(const pkaPluginLaunch_t& launch);
  void checkCooperativeGrid(const ze_group_count_t& grid) const;

  Owned<ze_kernel_handle_t> kernel_;

  // Held from setting the first argument until the append, since the driver's kernel stores the arguments and the
  // block.
  std::mutex mutex_;
  plugin::KernelArguments arguments_;
  std::array<std::uint32_t, 3> block_{};
};

}  // namespace pka::level_zero
