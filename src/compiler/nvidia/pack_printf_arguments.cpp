// NVIDIA's driver has no printf, only vprintf, which takes the arguments in a struct.
#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {

void packPrintfArguments(Compilation& compilation) {
  for (llvm::CallInst* call : callsOf(compilation.module, "printf")) {
    llvm::IRBuilder<> builder(call);
    const llvm::SmallVector<llvm::Value*> values(llvm::drop_begin(call->args()));
    llvm::Value* packed = llvm::ConstantPointerNull::get(builder.getPtrTy());
    if (!values.empty()) {
      auto* type = llvm::StructType::get(
          call->getContext(), llvm::map_to_vector(values, [](llvm::Value* value) { return value->getType(); }));
      packed = llvm::IRBuilder<>(&call->getFunction()->getEntryBlock().front()).CreateAlloca(type);
      for (const auto& [index, value] : llvm::enumerate(values)) {
        builder.CreateStore(value, builder.CreateStructGEP(type, packed, index));
      }
    }
    replaceInstruction(*call, callByName(builder, "vprintf", call->getType(), {call->getArgOperand(0), packed}));
  }
}

}  // namespace pka::compiler
