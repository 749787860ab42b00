// An OpenCL layer that makes PoCL's device pose as the one that OPENCL_POSE names:
//
//   cpu          itself
//   usm          a GPU with USM
//   svm          a GPU with coarse-grained SVM buffers alone
//   no_pointers  a GPU with neither
//   no_spirv     a PoCL that was built without SPIR-V
//
// PoCL's kernels reach all memory regardless, so the layer ends the process where such a GPU's would not.
#pragma once

#include <cstdint>

namespace pka::test {

// What the layer's pkaPosingLayerReport returns.
struct LayerReport {
  std::uint64_t (*valuesSet)();                // calls of clSetKernelArg
  std::uint64_t (*listsDeclared)();            // of SVM pointers, to clSetKernelExecInfo
  bool (*lastLaunchReached)(const void* svm);  // whether its list had the buffer that holds this address
  std::uint64_t (*usmFreed)();                 // allocations
};

}  // namespace pka::test
