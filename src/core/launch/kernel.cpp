#include "core/launch/kernel.h"

#include <algorithm>
#include <unordered_set>

#include "core/base/process.h"
#include "image/source_type.h"
#include "support/error.h"

namespace pka {
namespace {

// Returns a copy of the name that lasts as long as the process. Queues keep the names of their latest kernels for error
// messages, and may outlive the module.
const char* intern(const std::string& name) {
  struct Names {
    std::mutex mutex;
    std::unordered_set<std::string> all;
  };
  auto& names = neverDestroyed<Names>();
  const std::lock_guard lock(names.mutex);
  return names.all.insert(name).first->c_str();
}

bool takesArgument(const image::ParamSource& source, std::size_t index) {
  return source.from == image::ParamSource::From::Argument && source.index == index;
}

}  // namespace

Kernel::Kernel(Device& device, pkaPluginModule_t module, const image::Kernel& description,
               const std::string& displayName, bool sharedMemoryIsAParameter)
    : device_(device),
      name_(intern(displayName)),
      sharedMemoryIsAParameter_(sharedMemoryIsAParameter),
      description_(description),
      signature_(image::formatSignature(displayName, description.signature)) {
  for (const image::Param& param : description.signature) rules_.push_back(ruleFor(param));
  direct_ = description.params.size() == description.signature.size();
  for (std::size_t i = 0; i < description.params.size(); ++i) {
    direct_ &= takesArgument(description.sources[i], i) && description.params[i].kind != image::ParamKind::Local;
    if (description.sources[i].from == image::ParamSource::From::Reports)
      reportsArgument_ = device.part<KernelReports>().argument();
  }
  createNative(module);
  settleLimits();
}

Kernel::~Kernel() { device_.api().kernelDestroy(native_); }

void Kernel::createNative(pkaPluginModule_t module) {
  std::vector<pkaPluginParam_t> params;
  params.reserve(description_.params.size());
  for (const image::Param& param : description_.params) {
    params.push_back({static_cast<std::uint32_t>(param.kind), param.size});
    layout_.paramSizes.push_back(param.kind == image::ParamKind::Local ? sizeof(std::uint64_t) : param.size);
    layout_.bytes += layout_.paramSizes.back();
  }
  static std::atomic<std::uint64_t> kernelsCreated{0};
  layout_.serial = ++kernelsCreated;
  const auto counter =
      std::ranges::find(description_.sources, image::ParamSource::From::GridCounter, &image::ParamSource::from);
  const pkaPluginKernelDesc_t desc{
      sizeof desc, static_cast<std::uint32_t>(params.size()), params.data(), description_.symbol.c_str(),
      counter != description_.sources.end() ? &params[counter - description_.sources.begin()] : nullptr};
  device_.check(device_.api().kernelCreate(&native_, &limits_, module, &desc));
}

void Kernel::settleLimits() {
  const image::LaunchRequirements& required = description_.requirements;
  const pkaPluginDeviceInfo_t& info = device_.info();
  std::uint32_t threads = info.maxThreadsPerBlock;
  for (const std::uint32_t bound :
       {limits_.maxThreadsPerBlock, required.maxThreads, required.block[0] * required.block[1] * required.block[2]}) {
    if (bound != 0) threads = std::min(threads, bound);
  }
  limits_.maxThreadsPerBlock = threads;
  if (required.subGroupSize != 0) limits_.subGroupSize = required.subGroupSize;
  if (limits_.subGroupSize == 0) limits_.subGroupSize = info.maxSubGroupSize;
  if (limits_.staticSharedBytes == 0) limits_.staticSharedBytes = required.staticSharedBytes;
  maxDynamicSharedBytes_ = info.maxSharedBytes - std::min(info.maxSharedBytes, limits_.staticSharedBytes);
  if (required.block[0] != 0 || required.cluster[0] != 0 || required.minDynamicSharedBytes != 0) return;
  quickBounds_.threads = threads;
  quickBounds_.sharedBytes = maxDynamicSharedBytes_;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    quickBounds_.block[axis] = std::min(info.maxBlock[axis], threads);
    quickBounds_.grid[axis] = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(info.maxGrid[axis], info.maxThreadsPerAxis / std::max(quickBounds_.block[axis], 1U)));
  }
}

bool Kernel::endsWithLocal() const {
  return !description_.signature.empty() && description_.signature.back().kind == image::ParamKind::Local;
}

std::int64_t Kernel::attribute(std::uint32_t key) const {
  switch (key) {
    case PKA_KERNEL_PARAM_COUNT:
      return std::ssize(rules_);
    case PKA_KERNEL_MAX_THREADS_PER_BLOCK:
      return limits_.maxThreadsPerBlock;
    case PKA_KERNEL_REQUIRED_BLOCK_X:
    case PKA_KERNEL_REQUIRED_BLOCK_Y:
    case PKA_KERNEL_REQUIRED_BLOCK_Z:
      return description_.requirements.block[key - PKA_KERNEL_REQUIRED_BLOCK_X];
    case PKA_KERNEL_SUB_GROUP_SIZE:
      return limits_.subGroupSize;
    case PKA_KERNEL_STATIC_SHARED_BYTES:
      return limits_.staticSharedBytes;
    case PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES:
      return maxDynamicSharedBytes_;
    case PKA_KERNEL_REGISTERS:
      return limits_.registers;
    case PKA_KERNEL_PRIVATE_BYTES:
      return limits_.privateBytes;
    default:
      fail(PKA_ERROR_INVALID_VALUE, key, " is not a key of pkaKernelGetAttribute");
  }
}

const char* Kernel::string(std::uint32_t key) const {
  switch (key) {
    case PKA_KERNEL_NAME:
      return name_;
    case PKA_KERNEL_SYMBOL:
      return description_.symbol.c_str();
    case PKA_KERNEL_SIGNATURE:
      return signature_.c_str();
    default:
      fail(PKA_ERROR_INVALID_VALUE, key, " is not a key of pkaKernelGetString");
  }
}

pkaParamInfo_t Kernel::param(std::uint32_t index) const {
  if (index >= rules_.size()) fail(PKA_ERROR_OUT_OF_RANGE, "there is no parameter ", index, " in ", signature_);
  const image::Param& param = description_.signature[index];
  pkaParamInfo_t info{sizeof info, static_cast<std::uint32_t>(param.kind), param.size, 0, param.name.c_str()};
  const image::SourceType source = image::readSourceType(param.type);
  info.typeName = param.type.c_str();
  info.elementType = source.element;
  if (std::ranges::none_of(description_.sources, [&](const auto& from) { return takesArgument(from, index); })) {
    info.flags |= PKA_PARAM_DROPPED;
  }
  if (param.kind == image::ParamKind::Bytes && param.notFloat) info.flags |= PKA_PARAM_NOT_FLOAT;
  if (param.isStruct) info.flags |= PKA_PARAM_STRUCT;
  if (source.isPointer && source.isConst) info.flags |= PKA_PARAM_CONST;
  return info;
}

}  // namespace pka
