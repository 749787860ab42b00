#include "plugins/level_zero/kernel.h"

namespace pka::level_zero {

Kernel::Kernel(Module& module, const pkaPluginKernelDesc_t& desc, pkaPluginKernelInfo_t& info)
    : arguments_(desc, plugin::KernelArguments::Passing::Allocation) {
  const ze_kernel_desc_t kernelDesc{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, desc.symbol};
  kernel_ = create<ze_kernel_handle_t>("zeKernelCreate", api.zeKernelCreate, module.handle(), &kernelDesc);
  // A kernel may also reach memory through pointers that are stored in structs or in device memory.
  PKA_ZE(zeKernelSetIndirectAccess, kernel_.get(),
         ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
             ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);

  // No local argument is set yet, so the local memory is the static part.
  ze_kernel_properties_t properties{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  PKA_ZE(zeKernelGetProperties, kernel_.get(), &properties);
  info.maxThreadsPerBlock = properties.maxNumSubgroups * properties.maxSubgroupSize;
  info.subGroupSize = properties.maxSubgroupSize;
  info.staticSharedBytes = properties.localMemSize;
  info.privateBytes = properties.privateMemSize + properties.spillMemSize;
}

void Kernel::setState(const pkaPluginLaunch_t& launch) {
  arguments_.update(launch.params, [this](std::uint32_t index, auto passing, std::size_t size, const void* value) {
    // Older drivers try to look up a null pointer as an allocation, and fail. They accept it when no value is given.
    if (passing == decltype(passing)::Allocation && *static_cast<void* const*>(value) == nullptr) value = nullptr;
    PKA_ZE(zeKernelSetArgumentValue, kernel_.get(), index, size, value);
  });
  const auto block = std::to_array(launch.block);
  if (block != block_) {
    block_ = {};
    PKA_ZE(zeKernelSetGroupSize, kernel_.get(), block[0], block[1], block[2]);
    block_ = block;
  }
}

// The limit depends on the block and the local arguments, so it is asked for after they are set.
void Kernel::checkCooperativeGrid(const ze_group_count_t& grid) const {
  std::uint32_t limit = 0;
  PKA_ZE(zeKernelSuggestMaxCooperativeGroupCount, kernel_.get(), &limit);
  const std::uint64_t plane = std::uint64_t{grid.groupCountX} * grid.groupCountY;
  if (plane > limit || plane * grid.groupCountZ > limit) {
    fail(PKA_ERROR_INVALID_LAUNCH_CONFIG, "a cooperative launch of ", grid.groupCountX, " x ", grid.groupCountY, " x ",
         grid.groupCountZ, " blocks is more than the ", limit, " that the device runs at once");
  }
}

void Kernel::launch(Queue& queue, const pkaPluginLaunch_t& launch) {
  const ze_group_count_t grid{launch.grid[0], launch.grid[1], launch.grid[2]};
  queue.submit([&](ze_command_list_handle_t list, ze_event_handle_t done) {
    const std::lock_guard lock(mutex_);
    setState(launch);
    if ((launch.flags & PKA_LAUNCH_COOPERATIVE) == 0) {
      PKA_ZE(zeCommandListAppendLaunchKernel, list, kernel_.get(), &grid, done, 0, nullptr);
    } else {
      checkCooperativeGrid(grid);
      PKA_ZE(zeCommandListAppendLaunchCooperativeKernel, list, kernel_.get(), &grid, done, 0, nullptr);
    }
  });
}

}  // namespace pka::level_zero
