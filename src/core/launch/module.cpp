#include "core/launch/module.h"

#include "core/base/log.h"
#include "support/error.h"

namespace pka {

Handle Module::loadFile(Device& device, const char* path, const pkaModuleOptions_t& options) {
  std::vector<std::byte> file = image::readImageFile(path);
  log(PKA_LOG_INFO, "loading ", path, " on ", device.selector());
  const std::string origin = abbreviate(path, 1024) + ": ";
  try {
    const image::Bytes content = file;
    return publish<Module>(std::make_unique<Catalog>(device, content, std::move(file), options, origin));
  } catch (const Error& error) {
    fail(error.code(), origin, error.what());
  }
}

Handle Module::loadData(Device& device, const void* data, std::size_t bytes, const pkaModuleOptions_t& options) {
  if (data == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the image is null");
  if (bytes > PTRDIFF_MAX) fail(PKA_ERROR_OUT_OF_RANGE, "the image's size is ", bytes, " bytes; is it negative?");
  const image::Bytes content(static_cast<const std::byte*>(data), bytes);
  return publish<Module>(std::make_unique<Catalog>(device, content, std::vector<std::byte>(), options, ""));
}

Module::Module(std::unique_ptr<Catalog> catalog)
    : catalog_(std::move(catalog)), format_(image::formatName(catalog_->format())), kernels_(catalog_->kernelCount()) {}

const char* Module::string(std::uint32_t key) const {
  if (key == PKA_MODULE_FORMAT) return format_.c_str();
  if (key == PKA_MODULE_TARGET) return catalog_->target().c_str();
  fail(PKA_ERROR_INVALID_VALUE, key, " is not a key of pkaModuleGetString");
}

Handle Module::kernel(std::size_t index) {
  if (index >= kernels_.size()) {
    fail(PKA_ERROR_OUT_OF_RANGE, "there is no kernel ", index, ": the module has ", kernels_.size());
  }
  const auto [program, kernel] = catalog_->kernel(index);
  const std::lock_guard lock(mutex_);
  if (closed_) handles::refuse(handle(), kKind);
  if (kernels_[index] == 0) kernels_[index] = publish<KernelHandle>(program, kernel);
  return kernels_[index];
}

void Module::onClose() noexcept {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (const Handle kernel : kernels_) handles::close(kernel, Kind::Kernel);
}

}  // namespace pka
