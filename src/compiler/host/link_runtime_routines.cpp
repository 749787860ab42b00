// A CPU has no instruction for some operations, such as dividing an __int128, and LLVM's code generator then calls the
// compiler's runtime library. A host object needs only the C library, so it brings its own routines, from
// library/target_host.h.
#include "compiler/host/passes.h"
#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler::host {
namespace {

std::vector<const char*> routinesFor(llvm::Module& module) {
  bool hasWideIntegers = false;
  bool hasNarrowFloats = false;
  bool hasPowers = false;
  const auto note = [&](const llvm::Value* value) {
    const llvm::Type* type = value->getType()->getScalarType();
    hasWideIntegers |= type->isIntegerTy(128);
    hasNarrowFloats |= type->is16bitFPTy();
    hasPowers |= llvm::isa<llvm::Function>(value) && value->getName().starts_with("llvm.powi");
  };
  for (const llvm::Instruction* instruction : instructionsOf(module)) {
    note(instruction);
    llvm::for_each(instruction->operand_values(), note);
  }
  std::vector<const char*> names;
  if (hasWideIntegers) {
    names = {"__udivti3",     "__umodti3",     "__divti3",  "__modti3",  "__floattisf",  "__floattidf",
             "__floatuntisf", "__floatuntidf", "__fixsfti", "__fixdfti", "__fixunssfti", "__fixunsdfti"};
  }
  if (hasNarrowFloats)
    names.insert(names.end(), {"__extendhfsf2", "__truncsfhf2", "__truncdfhf2", "__truncsfbf2", "__truncdfbf2"});
  if (hasPowers) names.insert(names.end(), {"__powisf2", "__powidf2"});
  return names;
}

}  // namespace

void linkRuntimeRoutines(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  const std::vector<const char*> names = routinesFor(module);
  if (names.empty()) return;
  for (const char* name : names) module.getOrInsertFunction(name, llvm::Type::getVoidTy(module.getContext()));
  linkDeviceLibrary(compilation);
  for (const char* name : names) {
    llvm::Function& routine = *module.getFunction(name);
    routine.setLinkage(llvm::GlobalValue::ExternalLinkage);
    routine.setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
}

}  // namespace pka::compiler::host
