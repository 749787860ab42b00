#include "core/launch/module.h"

#include "core/log.h"
#include "core/memory/buffer.h"
#include "support/error.h"

namespace pka {

Handle Module::loadFile(Device& device, const char* path, const pkaModuleOptions_t& options) {
  const std::vector<std::byte> file = image::readImageFile(path);
  log(PKA_LOG_INFO, "loading ", path, " on ", device.selector());
  try {
    return publish<Module>(Program::load(device, file, options));
  } catch (const Error& error) {
    fail(error.code(), abbreviate(path, 1024), ": ", error.what());
  }
}

Handle Module::loadData(Device& device, const void* data, std::size_t bytes, const pkaModuleOptions_t& options) {
  if (data == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the image is null");
  if (bytes > PTRDIFF_MAX) fail(PKA_ERROR_OUT_OF_RANGE, "the image's size is ", bytes, " bytes; is it negative?");
  return publish<Module>(Program::load(device, {static_cast<const std::byte*>(data), bytes}, options));
}

Module::Module(std::shared_ptr<Program> program)
    : program_(std::move(program)),
      format_(image::formatName(program_->description().format)),
      kernels_(program_->description().kernels.size()) {}

const char* Module::string(std::uint32_t key) const {
  if (key == PKA_MODULE_FORMAT) return format_.c_str();
  if (key == PKA_MODULE_TARGET) return program_->description().target.c_str();
  fail(PKA_ERROR_INVALID_VALUE, key, " is not a key of pkaModuleGetString");
}

Handle Module::kernel(std::size_t index) {
  if (index >= kernels_.size()) {
    fail(PKA_ERROR_OUT_OF_RANGE, "there is no kernel ", index, ": the module has ", kernels_.size());
  }
  const Kernel& kernel = program_->kernel(index);
  const std::lock_guard lock(mutex_);
  if (closed_) handles::refuse(handle(), kKind);
  if (kernels_[index] == 0) kernels_[index] = publish<KernelHandle>(program_, kernel);
  return kernels_[index];
}

Handle Module::variable(std::string_view name) {
  const std::span<std::byte> memory = program_->variable(name);
  return Buffer::wrap(device(), memory.data(), memory.size(), program_);
}

void Module::onClose() noexcept {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  for (const Handle kernel : kernels_) handles::close(kernel, Kind::Kernel);
}

}  // namespace pka
