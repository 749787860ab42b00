// What the stand-in libcuda's sources share: the thread's context stack, and the frame of a call.
#pragma once

#include <cuda.h>

#include "drivers/engine/memory.h"
#include "drivers/engine/module.h"

namespace pka::stand_in {

// STAND_IN_CUDA_VERSION, or 13000.
int driverVersion();
void requireInitialized();

Context* currentOrNull();
Context& current();
// Posing as CUDA 12, every call needs its stream's or event's context to be current. As 13, only special streams do.
std::shared_ptr<Stream> streamOf(CUstream handle);
void requireContextOf(const Context* owner);

template <typename Body>
CUresult call(const char* name, const Body& body, CallKind kind = CallKind::Ordinary) {
  return static_cast<CUresult>(enter(name, kind, [&] {
    requireInitialized();
    body();
  }));
}

inline void* pointerTo(CUdeviceptr address) { return withoutAlias(reinterpret_cast<void*>(address)); }
inline CUdeviceptr addressOf(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

}  // namespace pka::stand_in
