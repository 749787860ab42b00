// Modules, kernels and launches.
#include "api/entry.h"
#include "core/base/sized_struct.h"
#include "core/launch/launch.h"
#include "core/launch/shape.h"
#include "core/transfer/variable_buffer.h"

using namespace pka;
using namespace pka::api;

namespace {

pkaModuleOptions_t readOptions(const pkaModuleOptions_t* options) {
  return options != nullptr ? readSized(options, "pkaModuleOptions_t") : pkaModuleOptions_t{};
}

}  // namespace

pkaResult_t pkaModuleLoad(pkaModule_t* module, pkaDevice_t device, const char* path) {
  return pkaModuleLoadWithOptions(module, device, path, nullptr);
}

pkaResult_t pkaModuleLoadData(pkaModule_t* module, pkaDevice_t device, const void* image, size_t bytes) {
  return pkaModuleLoadDataWithOptions(module, device, image, bytes, nullptr);
}

pkaResult_t pkaModuleLoadWithOptions(pkaModule_t* module, pkaDevice_t device, const char* path,
                                     const pkaModuleOptions_t* options) {
  return getHandle(module, "module", [&] {
    return Module::loadFile(*object<Device>(device), required(path, "path"), readOptions(options));
  });
}

pkaResult_t pkaModuleLoadDataWithOptions(pkaModule_t* module, pkaDevice_t device, const void* image, size_t bytes,
                                         const pkaModuleOptions_t* options) {
  return getHandle(module, "module",
                   [&] { return Module::loadData(*object<Device>(device), image, bytes, readOptions(options)); });
}

pkaResult_t pkaModuleGetKernel(pkaKernel_t* kernel, pkaModule_t module, const char* name) {
  return getHandle(kernel, "kernel", [&] { return object<Module>(module)->kernel(required(name, "name")); });
}

pkaResult_t pkaModuleGetKernelCount(uint32_t* count, pkaModule_t module) {
  return get(count, "count", [&] { return object<Module>(module)->kernelCount(); });
}

pkaResult_t pkaModuleGetKernelByIndex(pkaKernel_t* kernel, pkaModule_t module, uint32_t index) {
  return getHandle(kernel, "kernel", [&] { return object<Module>(module)->kernel(index); });
}

pkaResult_t pkaModuleGetVariable(pkaBuffer_t* buffer, pkaModule_t module, const char* name) {
  return getHandle(buffer, "buffer", [&] {
    const auto self = object<Module>(module);
    return createVariableBuffer(*self, required(name, "name"));
  });
}

pkaResult_t pkaModuleGetString(const char** value, pkaModule_t module, uint32_t key) {
  return get(value, "value", [&] { return object<Module>(module)->string(key); });
}

pkaResult_t pkaModuleDestroy(pkaModule_t module) { return destroy(module, Kind::Module); }

pkaResult_t pkaKernelGetDevice(pkaDevice_t* device, pkaKernel_t kernel) {
  return getHandle(device, "device", [&] { return object<KernelHandle>(kernel)->device().handle(); });
}

pkaResult_t pkaKernelGetAttribute(int64_t* value, pkaKernel_t kernel, uint32_t key) {
  return get(value, "value", [&] { return object<KernelHandle>(kernel)->kernel().attribute(key); });
}

pkaResult_t pkaKernelGetString(const char** value, pkaKernel_t kernel, uint32_t key) {
  return get(value, "value", [&] { return object<KernelHandle>(kernel)->kernel().string(key); });
}

pkaResult_t pkaKernelGetParam(pkaParamInfo_t* info, pkaKernel_t kernel, uint32_t index) {
  return call([&] { writeSized(info, object<KernelHandle>(kernel)->kernel().param(index), "pkaParamInfo_t"); });
}

pkaResult_t pkaKernelGetOccupancy(uint32_t* blocksPerUnit, pkaKernel_t kernel, uint32_t threadsPerBlock,
                                  uint32_t sharedBytes) {
  return get(blocksPerUnit, "blocksPerUnit",
             [&] { return occupancy(object<KernelHandle>(kernel)->kernel(), threadsPerBlock, sharedBytes); });
}

pkaResult_t pkaKernelGetVectorWidth(uint32_t* width, pkaKernel_t kernel, uint32_t requested) {
  return get(width, "width", [&] { return vectorWidth(object<KernelHandle>(kernel)->kernel(), requested); });
}

pkaResult_t pkaKernelSuggestLaunch(pkaLaunchConfig_t* config, pkaKernel_t kernel, uint64_t items,
                                   uint32_t sharedBytes) {
  return call([&] {
    writeSized(config, suggestLaunch(object<KernelHandle>(kernel)->kernel(), items, sharedBytes), "pkaLaunchConfig_t");
  });
}

[[gnu::hot]] pkaResult_t pkaLaunchKernel(pkaKernel_t kernel, const pkaLaunchConfig_t* config, const pkaArg_t* args,
                                         uint32_t argCount, pkaQueue_t queue) {
  return call([&] { launchKernel(toHandle(kernel), config, {args, argCount}, toHandle(queue)); });
}

pkaResult_t pkaLaunchKernelRaw(pkaKernel_t kernel, const pkaLaunchConfig_t* config, const void* block, size_t bytes,
                               pkaQueue_t queue) {
  return call([&] {
    launchKernelRaw(toHandle(kernel), config, {static_cast<const std::byte*>(block), bytes}, *object<Queue>(queue));
  });
}

pkaResult_t pkaLaunchCreate(pkaLaunch_t* launch, pkaKernel_t kernel, const pkaLaunchConfig_t* config,
                            const pkaArg_t* args, uint32_t argCount) {
  return getHandle(launch, "launch",
                   [&] { return publish<Launch>(object<KernelHandle>(kernel), config, std::span(args, argCount)); });
}

pkaResult_t pkaLaunchSetArg(pkaLaunch_t launch, uint32_t index, const pkaArg_t* arg) {
  return call([&] { object<Launch>(launch)->setArg(index, arg); });
}

pkaResult_t pkaLaunchSetConfig(pkaLaunch_t launch, const pkaLaunchConfig_t* config) {
  return call([&] { object<Launch>(launch)->setConfig(config); });
}

[[gnu::hot]] pkaResult_t pkaLaunchSubmit(pkaLaunch_t launch, pkaQueue_t queue) {
  return call([&] { Launch::submit(toHandle(launch), toHandle(queue)); });
}

pkaResult_t pkaLaunchDestroy(pkaLaunch_t launch) { return destroy(launch, Kind::Launch); }
