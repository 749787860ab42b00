// The passes that only SPIR-V needs, in the order in which they run.
#pragma once

#include "compiler/ir/compilation.h"

namespace pka::compiler::spirv {

// After these, kernels are the only functions with a body.
void resolveFunctionPointers(Compilation& compilation);
void inlineEverything(Compilation& compilation);
void optimise(Compilation& compilation);

void addGridCounter(Compilation& compilation);
void addReports(Compilation& compilation);
void answerPointerQueries(Compilation& compilation);
void adaptParameters(Compilation& compilation);
void adaptCooperation(Compilation& compilation);
void deferInitialValues(Compilation& compilation);

// These leave only what the writer knows: single numbers and pointers, and operations that SPIR-V has.
void dropHints(Compilation& compilation);
void expandAtomics(Compilation& compilation);
void expandOverflowChecks(Compilation& compilation);
void expandFloatPairs(Compilation& compilation);
void splitAggregates(Compilation& compilation);
void fuseMultiplyAdd(Compilation& compilation);
void expandFloatIntrinsics(Compilation& compilation);
void expandWideArithmetic(Compilation& compilation);
void expandIntegerIntrinsics(Compilation& compilation);
void splitIntegers(Compilation& compilation);

void guardLoops(Compilation& compilation);
void separateSharedVariables(Compilation& compilation);
void addLocators(Compilation& compilation);

// Links what a late pass has called in the device library, and inlines it.
void inlineLibraryCalls(Compilation& compilation);

// The address space of SPIR-V's constant memory. NVPTX does not use this number.
inline constexpr unsigned kReadOnly = 9;
// The function of the device library that addReports calls. It alone is not inlined, and so it may use no variables.
inline constexpr const char* kReportFunction = "__pka_report";
// The attributes of kernels that take the grid's counter and the ring of reports, in this order, after their own
// parameters.
inline constexpr const char* kGridCounter = "pka-grid-counter";
inline constexpr const char* kReports = "pka-reports";
// The attribute of a kernel whose warps are sub-groups.
inline constexpr const char* kUsesSubGroups = "pka-sub-groups";
// The largest block of such a kernel. Its twin has a slot of shared memory for each thread.
inline constexpr unsigned kMostThreadsWithWarps = 1024;

}  // namespace pka::compiler::spirv
