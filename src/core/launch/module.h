// The handles of a loaded file and of its kernels.
#pragma once

#include "core/launch/catalog.h"

namespace pka {

class KernelHandle final : public Object {
 public:
  static constexpr Kind kKind = Kind::Kernel;
  using FastPathValue = const Kernel;

  KernelHandle(std::shared_ptr<Program> program, const Kernel& kernel)
      : program_(std::move(program)), kernel_(kernel) {}

  [[nodiscard]] Device& device() const override { return kernel_.device(); }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] FastPathEntry<const Kernel> fastPathEntry() const { return {&kernel_.device(), &kernel_}; }

 private:
  std::shared_ptr<Program> program_;
  const Kernel& kernel_;
};

class Module final : public Object {
 public:
  static constexpr Kind kKind = Kind::Module;

  static Handle loadFile(Device& device, const char* path, const pkaModuleOptions_t& options);
  static Handle loadData(Device& device, const void* data, std::size_t bytes, const pkaModuleOptions_t& options);

  explicit Module(std::unique_ptr<Catalog> catalog);

  [[nodiscard]] Device& device() const override { return catalog_->device(); }
  [[nodiscard]] std::uint32_t kernelCount() const { return static_cast<std::uint32_t>(kernels_.size()); }
  [[nodiscard]] const char* string(std::uint32_t key) const;

  Handle kernel(std::size_t index);
  Handle kernel(std::string_view name) { return kernel(catalog_->findKernel(name)); }
  Catalog::Loaded<const image::Variable&> variable(std::string_view name) { return catalog_->variable(name); }

 private:
  void onClose() noexcept override;

  std::unique_ptr<Catalog> catalog_;
  std::string format_;
  std::mutex mutex_;  // never held while a driver is called, since Destroy takes it inside host functions
  std::vector<Handle> kernels_;
  bool closed_ = false;
};

}  // namespace pka
