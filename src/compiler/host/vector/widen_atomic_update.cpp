// A locked instruction takes some 20 cycles, and far more if another core wants the same line. But a block runs on one
// core, so shared memory needs none. And when all lanes update one address, one is enough for the warp.
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/host/passes.h"
#include "compiler/host/vector/warp_builder.h"

namespace pka::compiler::host {
namespace {

using llvm::AtomicRMWInst;
using llvm::Value;

llvm::Type* resultType(WarpBuilder& builder, const AtomicRMWInst& update) {
  return update.use_empty() ? builder.getVoidTy() : update.getType();
}

// Returns the old value.
Value* updateWithoutLock(WarpBuilder& builder, const AtomicRMWInst& update, Value* address, Value* operand) {
  Value* old = builder.CreateLoad(update.getType(), address);
  builder.CreateStore(llvm::buildAtomicRMWValue(update.getOperation(), builder, old, operand), address);
  return old;
}

Value* updateOnce(WarpBuilder& builder, AtomicRMWInst& update, Value* operand) {
  Value* address = builder.scalarOf(update.getPointerOperand());
  if (pointsInto(update.getPointerOperand(), kSharedMemory))
    return updateWithoutLock(builder, update, address, operand);
  return builder.insertCopy(update, {address, operand});
}

// Each lane gets the old value plus what the lanes before it add.
Value* addOnce(WarpBuilder& builder, AtomicRMWInst& update) {
  Value* zero = llvm::Constant::getNullValue(WarpBuilder::widen(update.getType()));
  Value* steps = builder.blend(builder.mask, builder.vectorOf(update.getValOperand()), zero);
  Value* old = updateOnce(builder, update, builder.CreateAddReduce(steps));
  Value* sums = steps;
  for (unsigned distance = 1; distance < kWarpSize; distance *= 2) {
    llvm::SmallVector<int, kWarpSize> earlier;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
      earlier.push_back(static_cast<int>(lane >= distance ? lane - distance : kWarpSize));
    sums = builder.CreateAdd(sums, builder.CreateShuffleVector(sums, zero, earlier));
  }
  Value* before = builder.CreateSub(sums, steps);
  return builder.CreateBinOp(
      update.getOperation() == AtomicRMWInst::Add ? llvm::Instruction::Add : llvm::Instruction::Sub, builder.splat(old),
      before);
}

// The lanes update a copy in turn, and the result replaces the value if no other core has changed that meanwhile.
Value* updateCopy(WarpBuilder& builder, AtomicRMWInst& update) {
  llvm::Type* type = update.getType();
  llvm::Type* bits = builder.getIntNTy(update.getDataLayout().getTypeSizeInBits(type));
  Value* address = builder.scalarOf(update.getPointerOperand());
  Value* operands = builder.vectorOf(update.getValOperand());
  Value* copy = builder.newVariable(type);
  llvm::BasicBlock* attempt = builder.newBlock();
  builder.CreateBr(attempt);
  builder.SetInsertPoint(attempt);

  llvm::LoadInst* seen = builder.CreateAlignedLoad(bits, address, update.getAlign());
  seen->setAtomic(llvm::AtomicOrdering::Monotonic);
  builder.CreateStore(builder.CreateBitOrPointerCast(seen, type), copy);
  Value* olds = builder.forEachLane(operands, resultType(builder, update), [&](Value*, llvm::ArrayRef<Value*> operand) {
    return updateWithoutLock(builder, update, copy, operand[0]);
  });
  Value* changed = builder.CreateBitOrPointerCast(builder.CreateLoad(type, copy), bits);
  Value* swap = builder.CreateAtomicCmpXchg(address, seen, changed, update.getAlign(), update.getOrdering(),
                                            llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(update.getOrdering()));
  llvm::BasicBlock* done = builder.newBlock();
  builder.CreateCondBr(builder.CreateExtractValue(swap, 1), done, attempt);
  builder.SetInsertPoint(done);
  return olds;
}

}  // namespace

void widenAtomicUpdate(WarpBuilder& builder, AtomicRMWInst& update) {
  Value* address = update.getPointerOperand();
  const bool isSum = update.getOperation() == AtomicRMWInst::Add || update.getOperation() == AtomicRMWInst::Sub;
  if (builder.isUniform(address) && isSum) return builder.setVector(&update, addOnce(builder, update));
  if (pointsInto(address, kSharedMemory)) {
    const Values operands{builder.vectorOf(address), builder.vectorOf(update.getValOperand())};
    return builder.setVector(
        &update, builder.forEachLane(operands, resultType(builder, update), [&](Value*, llvm::ArrayRef<Value*> lane) {
          return updateWithoutLock(builder, update, lane[0], lane[1]);
        }));
  }
  if (builder.isUniform(address)) return builder.setVector(&update, updateCopy(builder, update));
  runLaneByLane(builder, update);
}

}  // namespace pka::compiler::host
