// Modules and their kernels. Both may be copied, and a kernel keeps its module loaded.
#pragma once

#include <pka/cpp/arguments.hpp>

namespace pka::inline v1 {

class Kernel {
 public:
  Kernel() = default;
  // Borrows a handle from the C API. The caller must keep the kernel's module loaded.
  explicit Kernel(pkaKernel_t handle) noexcept : handle_(handle) {}

  [[nodiscard]] pkaKernel_t handle() const noexcept { return handle_; }
  explicit operator bool() const noexcept { return handle_ != nullptr; }
  [[nodiscard]] Device device() const { return Device(binding::output(pkaKernelGetDevice, handle_)); }

  // These two take a PKA_KERNEL_* key.
  [[nodiscard]] int64_t attribute(uint32_t key) const { return binding::output(pkaKernelGetAttribute, handle_, key); }
  [[nodiscard]] std::string string(uint32_t key) const { return binding::output(pkaKernelGetString, handle_, key); }
  [[nodiscard]] std::string name() const { return string(PKA_KERNEL_NAME); }
  [[nodiscard]] std::string signature() const { return string(PKA_KERNEL_SIGNATURE); }
  [[nodiscard]] std::vector<pkaParamInfo_t> params() const {
    std::vector<pkaParamInfo_t> all(static_cast<size_t>(attribute(PKA_KERNEL_PARAM_COUNT)));
    for (uint32_t i = 0; i < all.size(); ++i) all[i] = binding::output(pkaKernelGetParam, handle_, i);
    return all;
  }

  // How many blocks of this size one compute unit runs at once.
  [[nodiscard]] uint32_t occupancy(uint32_t threadsPerBlock, uint32_t sharedBytes = 0) const {
    return binding::output(pkaKernelGetOccupancy, handle_, threadsPerBlock, sharedBytes);
  }
  [[nodiscard]] uint32_t vectorWidth(uint32_t requested = 0) const {
    return binding::output(pkaKernelGetVectorWidth, handle_, requested);
  }
  // Suggests a valid and efficient launch shape that has a thread for each item.
  [[nodiscard]] LaunchConfig suggestLaunch(uint64_t items, uint32_t sharedBytes = 0) const {
    const pkaLaunchConfig_t config = binding::output(pkaKernelSuggestLaunch, handle_, items, sharedBytes);
    const auto dim = [](const uint32_t (&sizes)[3]) { return Dim3(sizes[0], sizes[1], sizes[2]); };
    return {dim(config.grid),   dim(config.block),   config.sharedBytes,
            config.label,       dim(config.cluster), (config.flags & PKA_LAUNCH_COOPERATIVE) != 0,
            config.subGroupSize};
  }

 private:
  friend class Module;
  Kernel(pkaKernel_t handle, std::shared_ptr<pkaModule_st> module) noexcept
      : handle_(handle), module_(std::move(module)) {}

  pkaKernel_t handle_ = nullptr;
  std::shared_ptr<pkaModule_st> module_;
};

// A kernel with declared parameter types. A launch converts its arguments to Params as a function call would, and does
// not compile if it cannot.
template <typename... Params>
class TypedKernel : public Kernel {
 public:
  TypedKernel() = default;
  explicit TypedKernel(Kernel kernel) noexcept : Kernel(std::move(kernel)) {}
};

// The value of a SPIR-V specialization constant, which must have the constant's own type.
template <typename T>
  requires std::is_arithmetic_v<T>
pkaSpecConstant_t specConstant(uint32_t id, T value) noexcept {
  pkaSpecConstant_t constant{id, sizeof(T), 0};
  static_assert(sizeof value <= sizeof constant.value);
  memcpy(&constant.value, &value, sizeof value);
  return constant;
}

struct ModuleOptions {
  std::vector<pkaSpecConstant_t> specConstants{};
  std::string buildOptions{};

  // The result points into this object.
  operator pkaModuleOptions_t() const noexcept {
    return {sizeof(pkaModuleOptions_t), static_cast<uint32_t>(specConstants.size()), specConstants.data(),
            buildOptions.empty() ? nullptr : buildOptions.c_str()};
  }
};

class Module {
 public:
  Module() = default;
  Module(pkaModule_t handle, Ownership ownership)
      : module_(handle, [ownership](pkaModule_t module) {
          if (module && ownership == Ownership::Adopt) pkaModuleDestroy(module);
        }) {}
  Module(Device device, CString path, const ModuleOptions& options = {}) {
    const pkaModuleOptions_t raw = options;
    *this = {binding::output(pkaModuleLoadWithOptions, device.handle(), path, &raw), Ownership::Adopt};
  }
  static Module fromData(Device device, const HostRange auto& image, const ModuleOptions& options = {}) {
    const pkaModuleOptions_t raw = options;
    return {binding::output(pkaModuleLoadDataWithOptions, device.handle(), std::ranges::data(image),
                            binding::byteSize(image), &raw),
            Ownership::Adopt};
  }

  [[nodiscard]] pkaModule_t handle() const noexcept { return module_.get(); }
  explicit operator bool() const noexcept { return module_ != nullptr; }

  // Finds a kernel by its symbol, alias, display name, demangled name or unambiguous short name.
  Kernel operator[](CString name) const { return {binding::output(pkaModuleGetKernel, handle(), name), module_}; }
  // As in module.kernel<int, float, float*>("scale").
  template <typename... Params>
  [[nodiscard]] TypedKernel<Params...> kernel(CString name) const {
    return TypedKernel<Params...>((*this)[name]);
  }
  [[nodiscard]] std::vector<Kernel> kernels() const {
    std::vector<Kernel> all(binding::output(pkaModuleGetKernelCount, handle()));
    for (uint32_t i = 0; i < all.size(); ++i) {
      all[i] = Kernel(binding::output(pkaModuleGetKernelByIndex, handle(), i), module_);
    }
    return all;
  }
  // A __device__ or __constant__ variable.
  [[nodiscard]] Buffer variable(CString name) const {
    return {binding::output(pkaModuleGetVariable, handle(), name), Ownership::Adopt};
  }

  // Takes a PKA_MODULE_* key.
  [[nodiscard]] std::string string(uint32_t key) const { return binding::output(pkaModuleGetString, handle(), key); }
  [[nodiscard]] std::string format() const { return string(PKA_MODULE_FORMAT); }
  [[nodiscard]] std::string target() const { return string(PKA_MODULE_TARGET); }

 private:
  std::shared_ptr<pkaModule_st> module_;
};

}  // namespace pka::inline v1
