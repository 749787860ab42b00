// A kernel, its limits and its launches.
#pragma once

#include <array>
#include <mutex>
#include <optional>

#include "plugins/common/kernel_arguments.h"
#include "plugins/level_zero/module.h"
#include "plugins/level_zero/queue.h"

namespace pka::level_zero {

class Kernel final : private KernelOutput::Printer {
 public:
  Kernel(Module& module, const pkaPluginKernelDesc_t& desc, pkaPluginKernelInfo_t& info);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  void launch(Queue& queue, const pkaPluginLaunch_t& launch);

 private:
  [[nodiscard]] Owned<ze_kernel_handle_t> makeNative() const;
  void onIdle() noexcept override;
  void submit(Queue& queue, const pkaPluginLaunch_t& launch);
  void setState(const pkaPluginLaunch_t& launch);
  void checkCooperativeGrid(const ze_group_count_t& grid) const;

  Module& module_;
  std::string symbol_;
  std::optional<std::size_t> gridCounter_;  // the parameter's index

  // Held from setting the first argument until the append, since the driver's kernel stores the arguments and the
  // block.
  std::mutex mutex_;
  Owned<ze_kernel_handle_t> kernel_ = makeNative();
  plugin::KernelArguments arguments_;
  std::array<std::uint32_t, 3> block_{};
};

}  // namespace pka::level_zero
