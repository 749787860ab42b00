#include "plugins/common/cuda_like/module.h"

#include "plugins/common/cuda_like/table.h"

namespace pka::cuda_like {

Module::Module(Device& device, pkaPluginImage_t image) : device_(device) {
  if (image.specConstantCount != 0) fail(PKA_ERROR_NOT_SUPPORTED, "only SPIR-V has specialization constants");
  if constexpr (vendor::kModulesBorrowTheirImage) {
    image_.assign(static_cast<const char*>(image.data), image.bytes);
    vendor::adaptImage(std::as_writable_bytes(std::span(image_)), image.format, device.id());
    image.data = image_.c_str();
  }
  const DeviceScope scope(device.context());
  native_ = vendor::loadModule(image, device.id());
}

Module::~Module() {
  const DeviceScope scope(device_.context(), std::nothrow);
  logIfFailed(vendor::api.moduleUnload(native_));
}

namespace {

void load(pkaPluginModule_t* module, pkaPluginDevice_t device, const pkaPluginImage_t* image) {
  *module = toHandle(std::make_unique<Module>(as<Device>(device), *image));
}

void getVariable(void** pointer, std::uint64_t* bytes, pkaPluginModule_t handle, const char* symbol) {
  const auto& module = as<Module>(handle);
  const DeviceScope scope(module.device().context());
  vendor::DevicePointer address{};
  std::size_t size = 0;
  if (failedWith(vendor::kNotFound, vendor::api.moduleGetVariable(&address, &size, module.native(), symbol))) {
    fail(PKA_ERROR_NOT_FOUND, "the driver finds no variable ", abbreviate(symbol), " in the module");
  }
  *pointer = reinterpret_cast<void*>(address);
  *bytes = size;
}

}  // namespace

void addModuleFunctions(pkaPluginApi_t& table) {
  table.moduleLoad = guarded<load>;
  table.moduleGetVariable = guarded<getVariable>;
  table.moduleDestroy = destroy<Module>;
}

}  // namespace pka::cuda_like
