#include "compiler/host/debug_variables.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/host/thread_state.h"

namespace pka::compiler::host {
namespace {

using llvm::DIExpression;
using llvm::DIGlobalVariableExpression;

// clang's expressions name a GPU's address spaces, and a unit's own list of variables holds them too.
void forgetAddressSpaces(llvm::Module& module) {
  DIExpression* plain = DIExpression::get(module.getContext(), {});
  for (llvm::DICompileUnit* unit : module.debug_compile_units()) {
    for (DIGlobalVariableExpression* variable : unit->getGlobalVariables()) {
      if (llvm::is_contained(variable->getExpression()->getElements(), llvm::dwarf::DW_OP_xderef)) {
        variable->replaceOperandWith(1, plain);
      }
    }
  }
}

llvm::DIType* tripleType(llvm::DIBuilder& builder, llvm::DICompileUnit& unit) {
  llvm::DIType* number = builder.createBasicType("unsigned int", 32, llvm::dwarf::DW_ATE_unsigned);
  llvm::SmallVector<llvm::Metadata*> members;
  for (const char* axis : {"x", "y", "z"}) {
    members.push_back(builder.createMemberType(&unit, axis, unit.getFile(), 0, 32, 0, 32 * members.size(),
                                               llvm::DINode::FlagZero, number));
  }
  return builder.createStructType(&unit, "", unit.getFile(), 0, 96, 0, llvm::DINode::FlagZero, nullptr,
                                  builder.getOrCreateArray(members));
}

}  // namespace

void describeSharedVariable(llvm::GlobalVariable& variable, std::int64_t offset) {
  llvm::SmallVector<DIGlobalVariableExpression*> descriptions;
  variable.getDebugInfo(descriptions);
  for (DIGlobalVariableExpression* description : descriptions) {
    llvm::SmallVector<std::uint64_t> path{llvm::dwarf::DW_OP_deref, llvm::dwarf::DW_OP_plus_uconst,
                                          offsetof(ThreadState, shared), llvm::dwarf::DW_OP_deref};
    DIExpression::appendOffset(path, offset);
    description->replaceOperandWith(1, DIExpression::get(variable.getContext(), path));
    currentThread(*variable.getParent()).addDebugInfo(description);
  }
}

void describeThreadToDebugger(llvm::Module& module) {
  if (module.debug_compile_units().empty()) return;
  forgetAddressSpaces(module);
  // NVPTX's version 2 cannot say that a variable is thread-local.
  module.setModuleFlag(llvm::Module::Max, "Dwarf Version", 4U);

  llvm::DICompileUnit& unit = **module.debug_compile_units_begin();
  llvm::DIBuilder builder(module, true, &unit);
  llvm::DIType* type = tripleType(builder, unit);
  for (const auto& [name, offset] : {std::pair{"threadIdx", offsetof(ThreadState, threadIdx)},
                                     {"blockIdx", offsetof(ThreadState, blockIdx)},
                                     {"blockDim", offsetof(ThreadState, blockDim)},
                                     {"gridDim", offsetof(ThreadState, gridDim)}}) {
    DIExpression* path = builder.createExpression({llvm::dwarf::DW_OP_deref, llvm::dwarf::DW_OP_plus_uconst, offset});
    currentThread(module).addDebugInfo(
        builder.createGlobalVariableExpression(&unit, name, "", unit.getFile(), 0, type, false, true, path));
  }
  builder.finalize();
}

}  // namespace pka::compiler::host
