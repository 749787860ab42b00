// Every driver has atomic operations on integers of 32 and 64 bits. All others become a loop that compares and
// exchanges the word that holds the value. A thread's own memory needs no atomics.
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/errors.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

bool isWord(const Type* type) { return type->isIntegerTy(32) || type->isIntegerTy(64); }

bool isNative(const AtomicRMWInst& update) {
  using enum AtomicRMWInst::BinOp;
  return isWord(update.getType()) &&
         is_contained({Xchg, Add, Sub, And, Or, Xor, Max, Min, UMax, UMin}, update.getOperation());
}

IntegerType* integerFor(const Instruction& access, Type* type) {
  const auto bits = static_cast<unsigned>(access.getDataLayout().getTypeStoreSizeInBits(type));
  if (bits > 64) refuse(access, "SPIR-V has no atomic operations on more than 64 bits");
  return IntegerType::get(access.getContext(), bits);
}

// Replaces the value at `pointer` by what `change` makes of it, and returns the old value.
template <typename Atomic>
Value* updateInLoop(IRBuilderBase& builder, Atomic& atomic, Type* type, AtomicOrdering ordering,
                    function_ref<Value*(Value*)> change) {
  IntegerType* bits = integerFor(atomic, type);
  IntegerType* word = isWord(bits) ? bits : builder.getInt32Ty();
  Value* pointer = atomic.getPointerOperand();
  Value* shift = ConstantInt::get(word, 0);
  if (word != bits) {
    Value* offset = builder.CreateAnd(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), 3);
    pointer = builder.CreatePtrAdd(pointer, builder.CreateNeg(offset));
    shift = builder.CreateShl(builder.CreateTrunc(offset, word), 3);
  }
  Value* guess = builder.CreateLoad(word, pointer, true);

  BasicBlock* before = atomic.getParent();
  BasicBlock* after = before->splitBasicBlock(&atomic);
  BasicBlock* loop = BasicBlock::Create(atomic.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, loop);
  builder.SetInsertPoint(loop);
  PHINode* expected = builder.CreatePHI(word, 2);
  Value* oldBits = builder.CreateTrunc(builder.CreateLShr(expected, shift), bits);
  Value* old = builder.CreateBitOrPointerCast(oldBits, type);
  Value* flipped = builder.CreateXor(builder.CreateBitOrPointerCast(change(old), bits), oldBits);
  Value* desired = builder.CreateXor(expected, builder.CreateShl(builder.CreateZExt(flipped, word), shift));
  Value* outcome =
      builder.CreateAtomicCmpXchg(pointer, expected, desired, {}, ordering,
                                  AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), atomic.getSyncScopeID());
  expected->addIncoming(guess, before);
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), loop);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, loop);
  builder.SetInsertPoint(&atomic);
  return old;
}

Value* expandUpdate(IRBuilderBase& builder, AtomicRMWInst& update) {
  if (update.getPointerAddressSpace() == kPrivate) {
    lowerAtomicRMWInst(&update);
    return nullptr;
  }
  if (isNative(update)) return nullptr;
  return updateInLoop(builder, update, update.getType(), update.getOrdering(), [&](Value* old) {
    return buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  });
}

Value* expandExchange(IRBuilderBase& builder, AtomicCmpXchgInst& exchange) {
  if (exchange.getPointerAddressSpace() == kPrivate) {
    lowerAtomicCmpXchgInst(&exchange);
    return nullptr;
  }
  Value* expected = exchange.getCompareOperand();
  if (isWord(expected->getType())) return nullptr;
  Value* found = updateInLoop(builder, exchange, expected->getType(), exchange.getMergedOrdering(), [&](Value* old) {
    return builder.CreateSelect(builder.CreateICmpEQ(old, expected), exchange.getNewValOperand(), old);
  });
  return makePair(builder, found, builder.CreateICmpEQ(found, expected));
}

// An aligned load or store is indivisible on every device, so it needs only to be volatile, and fences for its order.
template <typename Access>
void expandAccesses(Module& module) {
  for (Access* access : instructionsOf<Access>(module)) {
    if (!access->isAtomic()) continue;
    integerFor(*access, getLoadStoreType(access));
    const AtomicOrdering ordering = access->getOrdering();
    if (isReleaseOrStronger(ordering)) IRBuilder<>(access).CreateFence(ordering, access->getSyncScopeID());
    if (isAcquireOrStronger(ordering))
      IRBuilder<>(access->getNextNode()).CreateFence(ordering, access->getSyncScopeID());
    access->setAtomic(AtomicOrdering::NotAtomic);
    access->setVolatile(true);
  }
}

}  // namespace

void expandAtomics(Compilation& compilation) {
  expandEach<AtomicRMWInst>(compilation.module, expandUpdate);
  expandEach<AtomicCmpXchgInst>(compilation.module, expandExchange);
  expandAccesses<LoadInst>(compilation.module);
  expandAccesses<StoreInst>(compilation.module);
}

}  // namespace pka::compiler::spirv
