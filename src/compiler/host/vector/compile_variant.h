// Compiles one variant of some kernels into an object file. It has an LLVM context of its own, so that variants can be
// compiled at the same time.
#pragma once

#include <optional>

#include "compiler/host/passes.h"
#include "compiler/host/vector/variant.h"

namespace pka::compiler::host {

struct VectorKernel {
  std::size_t index;  // in Compilation::kernels
  std::string symbol;
  // The results.
  std::optional<VectorCode> code;
  std::string whyNot;
  std::uint32_t flags = 0;  // dialect::HostKernelFlags
};

struct VariantJob {
  Variant variant;
  std::vector<VectorKernel> kernels;
  std::string object;  // the path of the result
};

// `bitcode` is a module with the optimised code of one thread, whose variables all have symbols.
VariantJob compileVariant(VariantJob job, Request request, const Processor& processor, const std::string& bitcode);

}  // namespace pka::compiler::host
