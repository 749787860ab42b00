// A kernel, its limits and its launches.
#pragma once

#include <mutex>
#include <optional>

#include "plugins/common/kernel_arguments.h"
#include "plugins/opencl/module.h"
#include "plugins/opencl/pocl_compiles.h"

namespace pka::opencl {

class Kernel {
 public:
  Kernel(Module& module, const pkaPluginKernelDesc_t& desc, pkaPluginKernelInfo_t& info);

  // 0 if the driver does not say.
  [[nodiscard]] std::uint32_t subGroupSize(const std::uint32_t* block) const;
  void launch(Queue& queue, const pkaPluginLaunch_t& launch);

 private:
  using Passing = plugin::KernelArguments::Passing;

  template <typename Value>
  [[nodiscard]] Value get(cl_kernel_work_group_info key) const {
    return query<Value>(api.clGetKernelWorkGroupInfo, kernel_.get(), device_.id(), key);
  }
  void describe(pkaPluginKernelInfo_t& info) const;
  void findPtxPointers(const pkaPluginKernelDesc_t& desc);
  void setArgument(std::uint32_t index, Passing passing, std::size_t size, const void* value);

  Device& device_;
  Owned<cl_kernel> kernel_;
  bool hasSharedParameter_;

  std::mutex mutex_;  // held from setting the first argument until the enqueue, since a cl_kernel stores its arguments
  plugin::KernelArguments arguments_;
  std::uint64_t declaredMemory_ = 0;
  std::optional<PoclCompiles> poclCompiles_;
};

}  // namespace pka::opencl
