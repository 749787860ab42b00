#include "core/launch/prepared_launch.h"

#include "support/error.h"

namespace pka {

PreparedLaunch::PreparedLaunch(Ref<KernelHandle> kernel, const pkaLaunchConfig_t& config,
                               std::span<const pkaArg_t> args)
    : kernel_(kernel->kernel()), keepsKernelLoaded_(std::move(kernel)) {
  checkArgumentCount(kernel_, args.data(), args.size());
  args_.assign(args.begin(), args.end());
  for (std::size_t i = 0; i < args_.size(); ++i) referents_.push_back(adopt(i, args_[i]));
  setConfig(config);
}

PreparedLaunch::PreparedLaunch(Ref<KernelHandle> kernel, const pkaLaunchConfig_t& config,
                               std::span<const std::byte> rawBlock)
    : kernel_(kernel->kernel()), keepsKernelLoaded_(std::move(kernel)) {
  rawBlock_.emplace(rawBlock.begin(), rawBlock.end());
  setConfig(config);
}

PreparedLaunch::PreparedLaunch(const PreparedLaunch& other)
    : kernel_(other.kernel_),
      label_(other.label_),
      keepsKernelLoaded_(other.keepsKernelLoaded_),
      args_(other.args_),
      referents_(other.referents_),
      rawBlock_(other.rawBlock_) {
  for (std::size_t i = 0; i < args_.size(); ++i) {
    if (isGivenByAddress(args_[i])) args_[i].value = reinterpret_cast<std::uintptr_t>(referents_[i].bytes.data());
  }
  rebind(other.shape_);
}

PreparedLaunch::Referent PreparedLaunch::adopt(std::size_t index, pkaArg_t& arg) const {
  checkArgument(kernel_, index, arg);
  Referent referent;
  if (typeOf(arg) == PKA_ARG_BUFFER) {
    referent.buffer = acquireBufferArgument(kernel_, index, arg);
    arg = pkaArgPointer(referent.buffer->pointerFor(kernel_.device()));
  } else if (isGivenByAddress(arg)) {
    // An argument of unknown size is one that the compiler dropped. Nobody reads it, but its address must not be null.
    const auto* start = reinterpret_cast<const std::byte*>(arg.value);
    referent.bytes.assign(start, start + (kernel_.rules()[index].size != kAnySize ? arg.size : 0));
    if (referent.bytes.empty()) referent.bytes.push_back({});
    arg.value = reinterpret_cast<std::uintptr_t>(referent.bytes.data());
  }
  return referent;
}

// Copies only what this kernel needs out of the large BoundArguments, since a graph may hold thousands of launches.
void PreparedLaunch::rebind(pkaPluginLaunch_t shape) {
  const std::vector<image::Param>& own = kernel_.description().params;
  pkaPluginLaunch_t launch = shape;
  BoundArguments bound;
  if (rawBlock_) {
    bound.bind(launch, kernel_, *rawBlock_);
  } else {
    bound.bind(launch, kernel_, args_);
  }
  if (launch.params != nullptr) {
    params_.resize(own.size());
    localSizes_.resize(kernel_.takesArgumentsDirectly() ? 0 : own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      params_[i] = launch.params[i];
      if (own[i].kind != image::ParamKind::Local) continue;
      localSizes_[i] = *static_cast<const std::uint64_t*>(launch.params[i]);
      params_[i] = &localSizes_[i];
    }
    launch.params = params_.data();
  }
  shape_ = shape;
  launch_ = launch;
}

void PreparedLaunch::setArg(std::uint32_t index, const pkaArg_t* arg) {
  if (arg == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the argument is null");
  if (index >= args_.size()) {
    fail(PKA_ERROR_OUT_OF_RANGE, kernel_.name(), ": there is no argument ", index, "; the launch was made with ",
         rawBlock_ ? "a raw block" : std::to_string(args_.size()), ": ", kernel_.signature());
  }
  pkaArg_t adopted = *arg;
  Referent referent = adopt(index, adopted);
  std::swap(args_[index], adopted);
  try {
    rebind(shape_);
  } catch (...) {
    args_[index] = adopted;
    throw;
  }
  std::swap(referents_[index], referent);
}

void PreparedLaunch::setConfig(const pkaLaunchConfig_t& config) {
  std::optional<std::string> label;
  if (config.label != nullptr) label = config.label;
  rebind(shapeLaunch(kernel_, config));
  label_ = std::move(label);
}

}  // namespace pka
