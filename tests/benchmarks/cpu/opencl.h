// Raw OpenCL, for the baselines.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <memory>
#include <stdexcept>
#include <string>

namespace pka::benchmark {

inline void checkCl(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cl_int (*)(Handle)>;

// Calls an OpenCL function that returns a handle, and its status through the last parameter.
template <typename Handle>
Owned<Handle> create(cl_int (*release)(Handle), auto function, auto... args) {
  cl_int status = CL_SUCCESS;
  Owned<Handle> made(function(args..., &status), release);
  checkCl(status);
  return made;
}

}  // namespace pka::benchmark
