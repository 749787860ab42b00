// What this library asks of NVIDIA's driver directly, so that NVIDIA's own libraries, such as cuBLAS, can share a
// program's context and streams. Call the driver only for a device of the cuda backend, which has loaded it.
#pragma once

#include <pka/runtime/memory.h>

#include <memory>

#include "state/failure.h"

namespace pka::cudart::nvidia {

// Whether the process holds code, other than pka's, that can reach the driver. Ask before pka has loaded the driver.
bool othersCanReachDriver();

void* findFunction(const char* name);

// One of the driver's functions. The driver numbers its errors as the runtime does.
template <typename... Parameters>
class Function {
 public:
  explicit Function(const char* name) : function_(reinterpret_cast<decltype(function_)>(findFunction(name))) {}
  cudaError_t operator()(Parameters... arguments) const { return function_(arguments...); }

 private:
  cudaError_t (*function_)(Parameters...);
};

// These look the function up each time. The arguments must have exactly the parameters' types.
template <typename... Arguments>
cudaError_t tryCall(const char* name, Arguments... arguments) {
  return Function<Arguments...>(name)(arguments...);
}

template <typename... Arguments>
void call(const char* name, Arguments... arguments) {
  if (const cudaError_t error = tryCall(name, arguments...)) fail(error, "NVIDIA's driver refused ", name);
}

// Owns one of the driver's objects. `destroy` names the function that destroys it.
template <typename Object>
std::shared_ptr<Object> own(Object* object, const char* destroy) {
  return {object, [function = Function<Object*>(destroy)](Object* owned) { function(owned); }};
}

// What kind of memory another library has allocated at an address.
cudaMemoryType memoryTypeAt(const void* address);

// Waits for all work in a context, which need not be current.
cudaError_t synchronize(void* context);

}  // namespace pka::cudart::nvidia
