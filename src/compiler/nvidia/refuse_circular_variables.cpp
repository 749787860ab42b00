// PTX must define a variable before another one's initial value names it, so a cycle cannot be written. nvcc refuses
// one too, and LLVM would stop with no word of where it is.
#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/errors.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {
namespace {

// `isOpen` holds the constants seen so far, and is true for those on the path to this one.
void visit(const llvm::Constant& constant, llvm::DenseMap<const llvm::Constant*, bool>& isOpen) {
  if (llvm::isa<llvm::Function, llvm::ConstantData>(constant)) return;
  const auto [known, isNew] = isOpen.try_emplace(&constant, true);
  if (!isNew && !known->second) return;
  if (!isNew && llvm::isa<llvm::GlobalVariable>(constant)) {
    refuse(constant, "the initial value of " + sourceName(constant) +
                         " leads back to its own address, which NVIDIA's PTX cannot express; set it in a kernel");
  }
  for (const llvm::Value* part : constant.operand_values()) visit(*llvm::cast<llvm::Constant>(part), isOpen);
  isOpen[&constant] = false;
}

}  // namespace

void refuseCircularVariables(Compilation& compilation) {
  llvm::DenseMap<const llvm::Constant*, bool> isOpen;
  for (const llvm::GlobalVariable& variable : compilation.module.globals()) visit(variable, isOpen);
}

}  // namespace pka::compiler
