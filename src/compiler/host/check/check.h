// Adds the checks of `pka build --check` to the code of one thread. docs/checking.md has the rules, and the host
// plugin's `check` folder applies them.
//
// Each check is a *marker*: a call of the primitive kCheck beside the instruction that it is about. Markers are placed
// before any optimisation, so they follow the source. Both engines turn them into calls of dialect::HostChecker::check.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/compilation.h"

namespace pka::compiler::host {

// Takes the number of a site, and then the operands of dialect::CheckOperand. Those that the site lacks are poison.
inline constexpr const char* kCheck = "__pka_check";

void addChecks(Compilation& compilation);
// Goes right after placeMeetingPoints.
void checkAfterMeeting(Compilation& compilation);

// Emits the call that a marker stands for. `lower` gives an operand's value, which is a vector if the lanes differ.
llvm::Value* callChecker(llvm::IRBuilderBase& builder, llvm::CallInst& marker, llvm::Value* hostCall,
                         llvm::Value* firstThread, llvm::Value* lanes,
                         llvm::function_ref<llvm::Value*(llvm::Value*)> lower);

}  // namespace pka::compiler::host
