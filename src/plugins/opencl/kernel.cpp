#include "plugins/opencl/kernel.h"

#include "image/description.h"

namespace pka::opencl {
namespace {

Owned<cl_kernel> makeKernel(const Module& module, const char* symbol) {
  cl_int status = CL_SUCCESS;
  // PoCL miscompiles many barriers, and the sub-groups of drivers for CPUs are not CUDA's warps. So prefer the kernel's
  // twin, a variant that `pka build` adds for them.
  if (const Adapter& adapter = module.device().adapter(); adapter.isPocl || adapter.isIntelCpu) {
    Owned<cl_kernel> twin(api.clCreateKernel(module.handle(), concat(image::kTwinPrefix, symbol).c_str(), &status));
    if (twin) return twin;
    if (status != CL_INVALID_KERNEL_NAME) failCall(status, "clCreateKernel");
  }
  Owned<cl_kernel> kernel(api.clCreateKernel(module.handle(), symbol, &status));
  if (status == CL_INVALID_KERNEL_NAME) {
    fail(PKA_ERROR_INVALID_IMAGE, "the driver's build of the image has no kernel ", abbreviate(symbol));
  }
  check(status, "clCreateKernel");
  if (module.device().adapter().intelGpu) {
    plugin::IntelGpu::requireCompiled(symbol, queryText(api.clGetKernelInfo, kernel.get(), CL_KERNEL_ATTRIBUTES));
  }
  return kernel;
}

}  // namespace

Kernel::Kernel(Module& module, const pkaPluginKernelDesc_t& desc, pkaPluginKernelInfo_t& info)
    : device_(module.device()),
      kernel_(makeKernel(module, desc.symbol)),
      hasSharedParameter_(module.hasSharedParameter()),
      arguments_(desc, device_.adapter().memoryModel == MemoryModel::Host ? Passing::Address : Passing::Allocation) {
  describe(info);
  if (device_.adapter().isPocl) poclCompiles_.emplace();
  if (module.isPtx()) {
    findPtxPointers(desc);
    // NVIDIA reports a limit of 256 for every kernel, yet runs any block that the registers allow.
    info.maxThreadsPerBlock = 0;
  }
}

// No local argument is set yet, so the local memory is the static part.
void Kernel::describe(pkaPluginKernelInfo_t& info) const {
  info.maxThreadsPerBlock = static_cast<std::uint32_t>(get<std::size_t>(CL_KERNEL_WORK_GROUP_SIZE));
  info.staticSharedBytes = static_cast<std::uint32_t>(get<cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE));
  info.privateBytes = static_cast<std::uint32_t>(get<cl_ulong>(CL_KERNEL_PRIVATE_MEM_SIZE));

  // PoCL reports the block's width as the sub-group size, even for a kernel that requires another size. That
  // answer is replaced by 0, meaning unknown; a size that the image requires is more reliable.
  const std::array<std::uint32_t, 3> widest{std::min(info.maxThreadsPerBlock, device_.adapter().info.maxBlock[0]), 1,
                                            1};
  const std::uint32_t size = subGroupSize(widest.data());
  info.subGroupSize = size == widest[0] ? 0 : size;
}

std::uint32_t Kernel::subGroupSize(const std::uint32_t* block) const {
  const Adapter& adapter = device_.adapter();
  if (adapter.getKernelSubGroupInfo == nullptr) return adapter.info.maxSubGroupSize;
  const std::array<std::size_t, 3> local{block[0], block[1], block[2]};
  return static_cast<std::uint32_t>(query<std::size_t>(adapter.getKernelSubGroupInfo, kernel_.get(), device_.id(),
                                                       CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local,
                                                       local.data()));
}

// The driver accepts an SVM pointer only for a parameter that the PTX marks `.ptr .global`, and for such a parameter it
// accepts nothing else. CUDA compilers leave the mark out, and their pointers must be passed as 8 plain bytes. So try
// an SVM pointer on each parameter to learn which kind it is.
void Kernel::findPtxPointers(const pkaPluginKernelDesc_t& desc) {
  void* const sample = device_.memory().samplePointer();
  for (std::uint32_t index = 0; index < desc.paramCount; ++index) {
    if (desc.params[index].kind != PKA_PARAM_POINTER) continue;
    const bool takesSvm = api.clSetKernelArgSVMPointer(kernel_.get(), index, sample) == CL_SUCCESS;
    arguments_.setPassing(index, takesSvm ? Passing::Allocation : Passing::Value);
  }
}

void Kernel::setArgument(std::uint32_t index, Passing passing, std::size_t size, const void* value) {
  const cl_int status = passing == Passing::Value || passing == Passing::Local
                            ? api.clSetKernelArg(kernel_.get(), index, size, value)
                            : device_.memory().setArgument(kernel_.get(), index, *static_cast<void* const*>(value));
  if (status == CL_INVALID_ARG_VALUE || status == CL_INVALID_ARG_SIZE) {
    fail(PKA_ERROR_ARGUMENT_MISMATCH, "the driver refused the value of the image's parameter ", index, " (", size,
         " bytes) with ", statusName(status));
  }
  check(status, "setting a kernel argument");
}

void Kernel::launch(Queue& queue, const pkaPluginLaunch_t& launch) {
  NdRange range{queue.handle(), kernel_.get(), {}, {}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    range.local[axis] = launch.block[axis];
    range.global[axis] = range.local[axis] * launch.grid[axis];
  }

  queue.submit([&] {
    const std::lock_guard lock(mutex_);
    arguments_.update(launch.params, [this](auto... argument) { setArgument(argument...); });
    if (hasSharedParameter_) setArgument(arguments_.count(), Passing::Local, std::max(launch.sharedBytes, 1U), nullptr);
    const auto enqueue = [&] { return device_.memory().launch(range, declaredMemory_); };
    return poclCompiles_ ? poclCompiles_->launch(queue, range, std::cref(enqueue)) : enqueue();
  });
}

Owned<cl_event> NdRange::enqueue() const {
  cl_event command = nullptr;
  const cl_int status =
      api.clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global.data(), local.data(), 0, nullptr, &command);
  if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
      status == CL_INVALID_GLOBAL_WORK_SIZE) {
    fail(PKA_ERROR_INVALID_LAUNCH_CONFIG, "the driver refused a block of ", local[0], " x ", local[1], " x ", local[2],
         " threads in this grid with ", statusName(status));
  }
  if (status == CL_OUT_OF_RESOURCES) {
    fail(PKA_ERROR_INVALID_LAUNCH_CONFIG, "a block of ", local[0] * local[1] * local[2],
         " threads needs more registers or shared memory than the device has: ", statusName(status));
  }
  check(status, "clEnqueueNDRangeKernel");
  return Owned<cl_event>(command);
}

}  // namespace pka::opencl
