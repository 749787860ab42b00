#include "amd_simulator/instructions/disassembler.h"

#include <dlfcn.h>
#include <llvm-c/Disassembler.h>

#include <array>
#include <cstring>

namespace pka::amd_simulator {
namespace {

// Linking LLVM into a preloaded library would put its symbols before those of the older LLVM in AMD's runtime, and
// would slow the start of every child process.
template <typename Function>
Function* llvm(const char* name) {
  static void* const library = dlopen(AMD_SIMULATOR_LLVM, RTLD_LAZY | RTLD_LOCAL);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) stop(dlerror());
  return reinterpret_cast<Function*>(function);
}

LLVMDisasmContextRef contextFor(const Gpu& gpu) {
  static std::array<LLVMDisasmContextRef, kMaxGpus> contexts;
  LLVMDisasmContextRef& context = contexts[gpu.index];
  if (context == nullptr) {
    llvm<void()>("LLVMInitializeAMDGPUTargetInfo")();
    llvm<void()>("LLVMInitializeAMDGPUTargetMC")();
    llvm<void()>("LLVMInitializeAMDGPUDisassembler")();
    context = llvm<decltype(LLVMCreateDisasmCPU)>("LLVMCreateDisasmCPU")("amdgcn-amd-amdhsa", gpu.model.name, nullptr,
                                                                         0, nullptr, nullptr);
  }
  return context;
}

}  // namespace

Disassembly disassemble(const Gpu& gpu, std::span<u8> code) {
  static auto* const decode = llvm<decltype(LLVMDisasmInstruction)>("LLVMDisasmInstruction");
  char text[256] = "";
  const u32 bytes = decode(contextFor(gpu), code.data(), code.size(), 0, text, sizeof text);
  return {text + std::strspn(text, " \t"), bytes};
}

}  // namespace pka::amd_simulator
