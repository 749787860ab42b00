#include "support/objects.h"

#include "support/files.h"

namespace pka::test {
namespace {

template <typename Value, typename Handle>
Value readKey(pkaResult_t (*get)(Value*, Handle, uint32_t), Handle handle, uint32_t key) {
  Value value{};
  REQUIRE_OK(get(&value, handle, key));
  return value;
}

}  // namespace

pkaDevice_t device() {
  static pkaDevice_t selected = [] {
    pkaDevice_t found = nullptr;
    REQUIRE_OK(pkaDeviceSelect(&found, nullptr));
    return found;
  }();
  return selected;
}

pkaDevice_t findDevice(const std::string& selector) {
  pkaDevice_t found = nullptr;
  const pkaResult_t result = pkaDeviceSelect(&found, selector.c_str());
  if (result != PKA_ERROR_NO_DEVICE) REQUIRE_OK(result);
  return found;
}

int64_t attribute(uint32_t key, pkaDevice_t of) { return readKey(pkaDeviceGetAttribute, of, key); }
std::string text(uint32_t key, pkaDevice_t of) { return readKey(pkaDeviceGetString, of, key); }

Queue makeQueue(uint32_t flags, pkaDevice_t on) {
  Queue queue;
  REQUIRE_OK(pkaQueueCreate(queue.out(), on, flags));
  return queue;
}

Event makeEvent(uint32_t flags, pkaDevice_t on) {
  Event event;
  REQUIRE_OK(pkaEventCreate(event.out(), on, flags));
  return event;
}

Buffer makeBuffer(size_t bytes, uint32_t flags, pkaDevice_t on) {
  Buffer buffer;
  REQUIRE_OK(pkaBufferCreate(buffer.out(), on, bytes, flags));
  return buffer;
}

Module loadModule(const std::string& file, pkaDevice_t on) {
  Module module;
  REQUIRE_OK(pkaModuleLoad(module.out(), on, besideExecutable(file).c_str()));
  return module;
}

pkaResult_t loadWith(Module& module, const std::string& file, const pkaModuleOptions_t& options) {
  return pkaModuleLoadWithOptions(module.out(), device(), besideExecutable(file).c_str(), &options);
}

pkaResult_t loadWith(Module& module, const std::string& file, const char* buildOptions) {
  return loadWith(module, file, pkaModuleOptions_t{sizeof(pkaModuleOptions_t), 0, nullptr, buildOptions});
}

pkaKernel_t getKernel(pkaModule_t module, const std::string& name) {
  pkaKernel_t kernel = nullptr;
  REQUIRE_OK(pkaModuleGetKernel(&kernel, module, name.c_str()));
  return kernel;
}

std::vector<pkaKernel_t> kernelsOf(pkaModule_t module) {
  uint32_t count = 0;
  REQUIRE_OK(pkaModuleGetKernelCount(&count, module));
  std::vector<pkaKernel_t> kernels(count);
  for (uint32_t index = 0; index < count; ++index)
    REQUIRE_OK(pkaModuleGetKernelByIndex(&kernels[index], module, index));
  return kernels;
}

char* pointerOf(pkaBuffer_t buffer) {
  void* pointer = nullptr;
  REQUIRE_OK(pkaBufferGetPointer(&pointer, buffer));
  return static_cast<char*>(pointer);
}

int64_t attributeOf(pkaBuffer_t buffer, uint32_t key) { return readKey(pkaBufferGetAttribute, buffer, key); }
int64_t attributeOf(pkaKernel_t kernel, uint32_t key) { return readKey(pkaKernelGetAttribute, kernel, key); }
std::string textOf(pkaKernel_t kernel, uint32_t key) { return readKey(pkaKernelGetString, kernel, key); }
std::string textOf(pkaModule_t module, uint32_t key) { return readKey(pkaModuleGetString, module, key); }
size_t sizeOf(pkaBuffer_t buffer) { return static_cast<size_t>(attributeOf(buffer, PKA_BUFFER_BYTES)); }

pkaParamInfo_t paramOf(pkaKernel_t kernel, uint32_t index) {
  pkaParamInfo_t info{sizeof info};
  REQUIRE_OK(pkaKernelGetParam(&info, kernel, index));
  return info;
}

pkaDevice_t deviceOf(pkaQueue_t queue) {
  pkaDevice_t owner = nullptr;
  REQUIRE_OK(pkaQueueGetDevice(&owner, queue));
  return owner;
}

pkaResult_t launch(pkaKernel_t kernel, const pkaLaunchConfig_t& config, Args args, pkaQueue_t queue) {
  return pkaLaunchKernel(kernel, &config, args.begin(), static_cast<uint32_t>(args.size()), queue);
}

Launch makeLaunch(pkaKernel_t kernel, const pkaLaunchConfig_t& config, Args args) {
  Launch made;
  REQUIRE_OK(pkaLaunchCreate(made.out(), kernel, &config, args.begin(), static_cast<uint32_t>(args.size())));
  return made;
}

}  // namespace pka::test
