// With `int i = blockIdx.x * blockDim.x + threadIdx.x`, all lanes of a warp have the same `i / 32`, unless `i` has
// overflowed and is negative. The plugin can rule that out for a whole launch, so here the division becomes unsigned.
#include <llvm/IR/PatternMatch.h>

#include "compiler/host/call_block.h"
#include "compiler/host/vector/prepare.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

bool isAlongX(const llvm::Value* value, llvm::StringRef primitive) {
  using namespace llvm::PatternMatch;
  return calleeName(*value) == primitive && match(llvm::cast<llvm::CallInst>(value)->getArgOperand(0), m_Zero());
}

// Whether `value` is this operation on two values, in either order.
template <typename First, typename Second>
bool combines(const llvm::Value* value, unsigned opcode, const First& isFirst, const Second& isSecond) {
  const auto* operation = llvm::dyn_cast<llvm::BinaryOperator>(value);
  if (operation == nullptr || operation->getOpcode() != opcode) return false;
  const llvm::Value* left = operation->getOperand(0);
  const llvm::Value* right = operation->getOperand(1);
  return (isFirst(left) && isSecond(right)) || (isFirst(right) && isSecond(left));
}

bool isIndexInGrid(const llvm::Value* value) {
  const auto is = [](const char* primitive) {
    return [primitive](const llvm::Value* part) { return isAlongX(part, primitive); };
  };
  const auto isBlockStart = [&](const llvm::Value* part) {
    return combines(part, llvm::Instruction::Mul, is("__pka_block_index"), is("__pka_block_size"));
  };
  return combines(value, llvm::Instruction::Add, isBlockStart, is("__pka_thread_index"));
}

}  // namespace

bool assumeSmallGrid(llvm::Function& kernel) {
  bool hasAssumed = false;
  for (llvm::BinaryOperator* division : instructionsOf<llvm::BinaryOperator>(kernel)) {
    const bool isQuotient = division->getOpcode() == llvm::Instruction::SDiv;
    if (!isQuotient && division->getOpcode() != llvm::Instruction::SRem) continue;
    llvm::Value* index = division->getOperand(0);
    auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(division->getOperand(1));
    if (divisor == nullptr || !divisor->getValue().isStrictlyPositive() || !isIndexInGrid(index)) continue;
    llvm::IRBuilder<> builder(division);
    replaceInstruction(*division, isQuotient ? builder.CreateUDiv(index, divisor) : builder.CreateURem(index, divisor));
    hasAssumed = true;
  }
  return hasAssumed;
}

}  // namespace pka::compiler::host
