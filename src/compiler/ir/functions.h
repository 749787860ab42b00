// Helpers for finding and rewriting functions.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace pka::compiler {

using FunctionSet = llvm::SmallPtrSet<const llvm::Function*, 16>;

// Whether the function has a kernel's calling convention, be it NVIDIA's, AMD's or SPIR-V's.
bool isKernel(const llvm::Function& function);
std::vector<llvm::Function*> kernelsOf(llvm::Module& module);

// The instructions of one class, listed first so that the caller may erase them.
template <typename Kind = llvm::Instruction>
std::vector<Kind*> instructionsOf(llvm::Function& function) {
  std::vector<Kind*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  }
  return found;
}

template <typename Kind = llvm::Instruction>
std::vector<Kind*> instructionsOf(llvm::Module& module) {
  std::vector<Kind*> found;
  for (llvm::Function& function : module) llvm::append_range(found, instructionsOf<Kind>(function));
  return found;
}

// The direct calls of the function with this name, if the module has one.
std::vector<llvm::CallInst*> callsOf(llvm::Module& module, llvm::StringRef name);

// The functions that hold an instruction for which `matches` is true, and all that may call one of those. A call
// through a pointer may call any function whose address is taken.
FunctionSet functionsThatReach(llvm::Module& module, llvm::function_ref<bool(const llvm::Instruction&)> matches);

// Whether this is a fence or an atomic with release order, or a stronger one.
bool releasesWrites(const llvm::Instruction& instruction);

// Calls a function of the device library or a primitive by name, and declares it if the module has not yet.
llvm::CallInst* callByName(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments);

// Puts `value` in the instruction's place, and erases the instruction.
void replaceInstruction(llvm::Instruction& instruction, llvm::Value* value);

// Makes all users of the instruction, which must not be a phi, take a freeze of it instead, and returns that.
llvm::Instruction* freezeResult(llvm::Instruction& instruction);

// Gives a kernel other parameter types, and returns the new function, which has the old one's name, body and
// attributes. `types` may be longer than the old list. For each parameter whose type changes, `convert` gets a builder
// at the start of the body and the new parameter, and returns the value that the old one had; such a parameter has no
// attributes.
llvm::Function* changeParameters(llvm::Function& kernel, llvm::ArrayRef<llvm::Type*> types,
                                 llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, llvm::Argument&)> convert);

}  // namespace pka::compiler
