#include "compiler/host/check/check.h"

#include "compiler/host/call_block.h"
#include "compiler/host/check/markers.h"
#include "compiler/host/passes.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {

// Inlining comes first, so that a pointer can be followed back to its array, and a wait to the branches around it.
void addChecks(Compilation& compilation) {
  Markers markers(compilation.module);
  tagBarriersThatMayDiffer(compilation.module);
  inlineCalls(compilation);
  runLlvmPasses(compilation, "function(mem2reg,dce)");
  markAccesses(compilation, markers);
  findOrigins(compilation.module, markers);
  markWaits(compilation.module, markers);
  markers.addTables();
}

// A volatile or atomic access happens once the warp's lanes have met, and that is when the others' earlier writes are
// done.
void checkAfterMeeting(Compilation& compilation) {
  for (llvm::CallInst* marker : callsOf(compilation.module, kCheck)) {
    llvm::Instruction* next = marker->getNextNode();
    if (calleeName(*next) != "__pka_meet") continue;
    if (next->getNextNode()->isVolatile() || next->getNextNode()->isAtomic()) marker->moveAfter(next);
  }
}

llvm::Value* callChecker(llvm::IRBuilderBase& builder, llvm::CallInst& marker, llvm::Value* hostCall,
                         llvm::Value* firstThread, llvm::Value* lanes,
                         llvm::function_ref<llvm::Value*(llvm::Value*)> lower) {
  using dialect::HostChecker;
  llvm::Value* checker = loadPointer(builder, hostCall, offsetof(dialect::HostCall, checker));
  std::uint32_t varying = 0;
  for (std::uint32_t index = 0; index < dialect::kCheckOperandCount; ++index) {
    llvm::Value* operand = operandOf(marker, static_cast<dialect::CheckOperand>(index));
    if (llvm::isa<llvm::PoisonValue>(operand)) continue;
    llvm::Value* value = lower(operand);
    varying |= static_cast<std::uint32_t>(value->getType()->isVectorTy()) << index;
    const std::size_t offset = offsetof(HostChecker, operands) + index * sizeof(HostChecker::operands[0]);
    builder.CreateAlignedStore(value, fieldAddress(builder, checker, offset), llvm::Align(64));
  }
  llvm::Type* number = builder.getInt32Ty();
  auto* type =
      llvm::FunctionType::get(builder.getVoidTy(), {hostCall->getType(), number, number, number, number}, false);
  return builder.CreateCall(type, loadPointer(builder, checker, offsetof(HostChecker, check)),
                            {hostCall, marker.getArgOperand(0), firstThread, lanes, builder.getInt32(varying)});
}

}  // namespace pka::compiler::host
