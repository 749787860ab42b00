#include "plugins/level_zero/kernel.h"

#include "plugins/common/boundary.h"

namespace pka::level_zero {
namespace {

// Older validation layers refuse the call that asks for the size. All attributes together fill a few lines.
std::string attributesOf(ze_kernel_handle_t kernel) {
  std::uint32_t bytes = 4096;
  std::string text(bytes, '\0');
  char* start = text.data();
  PKA_ZE(zeKernelGetSourceAttributes, kernel, &bytes, &start);
  return text;
}

}  // namespace

Kernel::Kernel(Module& module, const pkaPluginKernelDesc_t& desc, pkaPluginKernelInfo_t& info)
    : module_(module), symbol_(desc.symbol), arguments_(desc, plugin::KernelArguments::Passing::Allocation) {
  if (module.device().adapter().intelGpu) plugin::IntelGpu::requireCompiled(symbol_, attributesOf(kernel_.get()));
  if (desc.structSize > offsetof(pkaPluginKernelDesc_t, gridCounter) && desc.gridCounter != nullptr) {
    gridCounter_ = desc.gridCounter - desc.params;
  }

  // No local argument is set yet, so the local memory is the static part.
  ze_kernel_properties_t properties{ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
  PKA_ZE(zeKernelGetProperties, kernel_.get(), &properties);
  info.maxThreadsPerBlock = properties.maxNumSubgroups * properties.maxSubgroupSize;
  info.subGroupSize = properties.maxSubgroupSize;
  info.staticSharedBytes = properties.localMemSize;
  info.privateBytes = properties.privateMemSize + properties.spillMemSize;
}

Kernel::~Kernel() {
  if (module_.callsPrintf()) module_.device().output().forget(*this);
}

Owned<ze_kernel_handle_t> Kernel::makeNative() const {
  const ze_kernel_desc_t desc{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, symbol_.c_str()};
  auto kernel = create<ze_kernel_handle_t>("zeKernelCreate", api.zeKernelCreate, module_.handle(), &desc);
  // A kernel may also reach memory through pointers that are stored in structs or in device memory.
  PKA_ZE(zeKernelSetIndirectAccess, kernel.get(),
         ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
             ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
  return kernel;
}

// The oldest of Intel's drivers print a kernel's text only when it is destroyed, so a new one takes its place.
void Kernel::onIdle() noexcept {
  const auto& intelGpu = module_.device().adapter().intelGpu;
  if (!intelGpu || intelGpu->build >= plugin::IntelGpu::kPrintsAtEventWaits) return;
  try {
    const std::lock_guard lock(mutex_);
    kernel_ = makeNative();
    arguments_.forget();
    block_ = {};
  } catch (const std::exception& error) {
    plugin::logIfPossible(PKA_LOG_WARNING, [&] { return concat("a kernel's printf is delayed: ", error.what()); });
  }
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
  if ((launch.flags & PKA_LAUNCH_COOPERATIVE) == 0 || !gridCounter_) return submit(queue, launch);
  void* counter = queue.clearGridCounter();
  std::vector<void*> params(launch.params, launch.params + arguments_.count());
  params[*gridCounter_] = static_cast<void*>(&counter);
  pkaPluginLaunch_t withCounter = launch;
  withCounter.params = params.data();
  submit(queue, withCounter);
}

void Kernel::submit(Queue& queue, const pkaPluginLaunch_t& launch) {
  const ze_group_count_t grid{launch.grid[0], launch.grid[1], launch.grid[2]};
  const auto append = [&](ze_command_list_handle_t list, ze_event_handle_t done) {
    const std::lock_guard lock(mutex_);
    setState(launch);
    if ((launch.flags & PKA_LAUNCH_COOPERATIVE) == 0) {
      PKA_ZE(zeCommandListAppendLaunchKernel, list, kernel_.get(), &grid, done, 0, nullptr);
    } else {
      checkCooperativeGrid(grid);
      PKA_ZE(zeCommandListAppendLaunchCooperativeKernel, list, kernel_.get(), &grid, done, 0, nullptr);
    }
  };
  queue.submit(append, module_.callsPrintf() ? this : nullptr);
}

}  // namespace pka::level_zero
