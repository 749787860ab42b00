// The passes that more than one target uses. Each has a file of its own, which starts with the problem that it solves.
#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler {

// What every target runs first. It leaves unoptimised IR with NVPTX's triple and data layout, in which
//   - only the kernels, and the variables that the host may look up, are external; nothing unreachable is left;
//   - the device library has been linked in, and what nvcc gives a meaning to is no longer undefined;
//   - for targets other than NVIDIA, no inline PTX and no NVVM intrinsic is left. The IR calls LLVM's portable
//     intrinsics, printf, and those primitives of library/primitives.h that the target's library does not define.
// A __shared__ array that is only declared is dynamic shared memory, aligned to at least 16 bytes. Instructions have
// their source lines until `dropLineNumbers`, even without -g.
void runCommonPasses(Compilation& compilation);

// What the device library goes through, once, when pka is built.
void prepareDeviceLibrary(Compilation& compilation);

// The steps of those two.
void keepWhatKernelsUse(Compilation& compilation);
void alignDynamicSharedMemory(Compilation& compilation);
void defineUnsetValues(Compilation& compilation);
void zeroUndefinedValues(Compilation& compilation);  // the second half of that
void scopeAtomics(Compilation& compilation);
void defineArithmetic(Compilation& compilation);
void limitRestrict(Compilation& compilation);
void callMathLibrary(Compilation& compilation);
void useFastMath(Compilation& compilation);
void lowerNvvmIntrinsics(Compilation& compilation);
// Links whatever the module calls and the target's device library defines. A later pass that adds calls may repeat it,
// and gets new copies of any of the library's variables that those calls use.
void linkDeviceLibrary(Compilation& compilation);

// Makes offsets and sizes explicit wherever another data layout would change them. It goes before adoptMachine.
void fixLayout(Compilation& compilation);
// Puts local variables, and the copies of structs passed by value to functions other than kernels, in kPrivate. Puts
// variables that have no address space, such as strings, in kGlobal. Their users get a cast to kGeneric.
void assignAddressSpaces(Compilation& compilation);

// For NVIDIA and SPIR-V, after optimising.
void expandMemoryFunctions(Compilation& compilation);

// For a target that runs a warp's lanes one after another. Inlines the functions that may wait for other threads,
// turns __pka_active_mask into __pka_meet, and adds the calls of __pka_meet that keep lanes in step where the source
// counts on it: around volatile accesses, at fences, and in loops that wait for another thread.
void placeMeetingPoints(Compilation& compilation);

// Refuses, at the user's line, any use of a function or variable that is only declared and that `isProvided` rejects.
// LLVM's intrinsics and dynamic shared memory always count as provided. Run it after optimising.
void refuseUndefinedSymbols(Compilation& compilation, bool (*isProvided)(std::string_view name));
// Removes all debug information, unless the user asked for it.
void dropLineNumbers(Compilation& compilation);

}  // namespace pka::compiler
