// Dynamic shared memory for CUDA kernels on NVIDIA's OpenCL.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pka::opencl {

// OpenCL reserves dynamic shared memory only for local parameters, and an `.extern .shared` array refers to the start
// of what was reserved. So if the module has such an array, this returns its text with a local parameter added at the
// end of each kernel's list. No instruction reads that parameter. Otherwise it returns nullopt.
std::optional<std::string> withSharedParameter(std::string_view ptx);

}  // namespace pka::opencl
