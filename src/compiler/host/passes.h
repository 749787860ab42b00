// The host target's passes, and what they tell each other. Each has a file of its own.
#pragma once

#include <pka/kernel/host_abi.h>

#include "compiler/host/processor.h"
#include "compiler/ir/compilation.h"

namespace llvm {
class Function;
}

namespace pka::compiler::host {

// A primitive of this target alone. It returns the address at which static shared memory ends and dynamic begins.
inline constexpr const char* kSharedMemory = "__pka_shared_memory";

// An entry in one of the other object files.
struct VectorCode {
  std::string symbol;
  dialect::HostInstructionSet instructionSet;
  dialect::HostBlockShape shape;
  std::uint64_t frameBytes;
};

// What goes into a kernel's record.
struct KernelCode {
  llvm::Function* scalarEntry = nullptr;
  std::uint32_t flags = 0;  // dialect::HostKernelFlags
  std::uint32_t staticSharedBytes = 0;
  std::vector<VectorCode> vectorCodes;
  std::string whyScalar;  // why the kernel has no vector code, or none for some blocks
};

struct HostCompilation : Compilation {
  Processor processor;
  std::vector<KernelCode> code;  // in the order of `kernels`
};

template <void (*Run)(HostCompilation&)>
void runOnHost(Compilation& compilation) {
  Run(static_cast<HostCompilation&>(compilation));
}
#define PKA_HOST_PASS(function) {#function, runOnHost<function>}

// These work on the code of one thread, which both engines start from.
void linkRuntimeRoutines(Compilation& compilation);
void adaptToCLibrary(Compilation& compilation);
void adaptToCpu(HostCompilation& compilation);
void copyStructArguments(Compilation& compilation);
void limitStackFrames(Compilation& compilation);
void findPollingKernels(HostCompilation& compilation);
void inlineCalls(Compilation& compilation);
void optimiseThreads(Compilation& compilation);
void refuseWhatCLibraryLacks(HostCompilation& compilation);
void placeSharedMemory(HostCompilation& compilation);

// Each engine runs this after its last optimisation.
void keepRoundedProductsApart(Compilation& compilation);

// The scalar engine, and the end.
void addScalarEntries(HostCompilation& compilation);
void addRecords(HostCompilation& compilation);
// Returns the path of the host object.
std::string linkHostObject(const HostCompilation& compilation, const Arguments& objects);

}  // namespace pka::compiler::host
