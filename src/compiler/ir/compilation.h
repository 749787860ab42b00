// The state of compiling the linked sources for one target, and the way to run passes over it.
#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

#include "compiler/driver/request.h"
#include "image/container.h"

namespace llvm {
class Module;
class PassBuilder;
class TargetMachine;
}  // namespace llvm

namespace pka::compiler {

inline constexpr unsigned kWarpSize = 32;

// NVPTX's numbers, which AMD shares. A pointer has the generic address space unless a pass has proved more.
enum AddressSpace : unsigned { kGeneric = 0, kGlobal = 1, kShared = 3, kConstant = 4, kPrivate = 5 };

struct Compilation {
  const Request& request;
  llvm::Module& module;
  llvm::TargetMachine* machine = nullptr;  // null for a target that has none
  // Each kernel as its source declares it: the symbol, the signature, and the limit from __launch_bounds__. The image's
  // own description is completed from these afterwards, by `sourceSymbol`.
  std::vector<image::Kernel> kernels;
  int passesRun = 0;
};

struct Pass {
  const char* name;
  void (*run)(Compilation&);
};
#define PKA_PASS(function) {#function, function}

// Runs the passes in order. With PKA_DUMP_IR, it writes and verifies the IR after each.
void runPasses(Compilation& compilation, std::initializer_list<Pass> passes);

// Runs LLVM's own passes, named as for `opt -passes=`, with the compilation's target machine. `extend` may add
// passes to LLVM's standard pipelines.
void runLlvmPasses(Compilation& compilation, const std::string& pipeline, void (*extend)(llvm::PassBuilder&) = nullptr);

}  // namespace pka::compiler
