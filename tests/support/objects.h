// Owning handles and shorthands over the public C API. A shorthand that fails ends the running test.
#pragma once

#include <pka/pka.h>

#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include "support/checks.h"

namespace pka::test {

template <typename Handle, pkaResult_t (*kDestroy)(Handle)>
class Owned {
 public:
  Owned() = default;
  Owned(Owned&& other) noexcept : handle_(other.release()) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_ != nullptr) kDestroy(handle_);
  }

  operator Handle() const { return handle_; }
  // For the output parameter of the call that makes the object.
  Handle* out() {
    *this = Owned();
    return &handle_;
  }
  Handle release() { return std::exchange(handle_, nullptr); }
  // Returns the handle, which is stale from now on.
  Handle destroy() {
    const Handle stale = release();
    CHECK_OK(kDestroy(stale));
    return stale;
  }

 private:
  Handle handle_ = nullptr;
};

using Queue = Owned<pkaQueue_t, pkaQueueDestroy>;
using Event = Owned<pkaEvent_t, pkaEventDestroy>;
using Buffer = Owned<pkaBuffer_t, pkaBufferDestroy>;
using Module = Owned<pkaModule_t, pkaModuleDestroy>;
using Launch = Owned<pkaLaunch_t, pkaLaunchDestroy>;
using Graph = Owned<pkaGraph_t, pkaGraphDestroy>;
using Args = std::initializer_list<pkaArg_t>;

// The device under test, which PKA_DEVICE selects.
pkaDevice_t device();
// Null if nothing matches.
pkaDevice_t findDevice(const std::string& selector);
int64_t attribute(uint32_t key, pkaDevice_t of = device());
std::string text(uint32_t key, pkaDevice_t of = device());

Queue makeQueue(uint32_t flags = 0, pkaDevice_t on = device());
Event makeEvent(uint32_t flags = 0, pkaDevice_t on = device());
Buffer makeBuffer(size_t bytes, uint32_t flags = 0, pkaDevice_t on = device());
// `file` is relative to the executable, such as "kernels/basic.pka".
Module loadModule(const std::string& file, pkaDevice_t on = device());
pkaResult_t loadWith(Module& module, const std::string& file, const pkaModuleOptions_t& options);
pkaResult_t loadWith(Module& module, const std::string& file, const char* buildOptions);
pkaKernel_t getKernel(pkaModule_t module, const std::string& name);
// In the order of their indices.
std::vector<pkaKernel_t> kernelsOf(pkaModule_t module);
char* pointerOf(pkaBuffer_t buffer);
int64_t attributeOf(pkaBuffer_t buffer, uint32_t key);
int64_t attributeOf(pkaKernel_t kernel, uint32_t key);
std::string textOf(pkaKernel_t kernel, uint32_t key);
std::string textOf(pkaModule_t module, uint32_t key);
pkaParamInfo_t paramOf(pkaKernel_t kernel, uint32_t index);
size_t sizeOf(pkaBuffer_t buffer);
pkaDevice_t deviceOf(pkaQueue_t queue);

pkaResult_t launch(pkaKernel_t kernel, const pkaLaunchConfig_t& config, Args args, pkaQueue_t queue);
Launch makeLaunch(pkaKernel_t kernel, const pkaLaunchConfig_t& config, Args args);

template <typename T>
T* hostPointerOf(pkaBuffer_t buffer) {
  void* pointer = nullptr;
  REQUIRE_OK(pkaBufferGetHostPointer(&pointer, buffer));
  return static_cast<T*>(pointer);
}

// A new buffer on the queue's device that holds `values`, for any queue to use.
template <typename T>
Buffer upload(const std::vector<T>& values, pkaQueue_t queue, uint32_t flags = 0) {
  Buffer buffer = makeBuffer(values.size() * sizeof(T), flags, deviceOf(queue));
  REQUIRE_OK(pkaBufferWrite(buffer, 0, values.data(), values.size() * sizeof(T), queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
  return buffer;
}

template <typename T>
std::vector<T> download(pkaBuffer_t buffer, pkaQueue_t queue) {
  std::vector<T> values(sizeOf(buffer) / sizeof(T));
  REQUIRE_OK(pkaBufferRead(values.data(), buffer, 0, values.size() * sizeof(T), queue));
  return values;
}

}  // namespace pka::test
