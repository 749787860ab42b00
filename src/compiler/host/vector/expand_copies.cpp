// Assigning a struct is a memcpy, which a warp could only call lane by lane. As loads and stores it becomes vectors.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/host/vector/prepare.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

using llvm::Value;

constexpr std::uint64_t kMostUnrolledUnits = 16;
// For anything longer, the C library is faster.
constexpr std::uint64_t kLongestPlainCopy = 64;

std::uint64_t lengthOf(const llvm::MemIntrinsic& call) {
  const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
  return length != nullptr ? length->getZExtValue() : 0;
}

// All are read before any is written, as memmove needs.
void moveUnits(llvm::IRBuilder<>& builder, llvm::MemIntrinsic& call, std::uint64_t unit,
               llvm::ArrayRef<Value*> indices) {
  llvm::IntegerType* type = builder.getIntNTy(8 * unit);
  const auto alignment = [&](llvm::MaybeAlign whole) { return llvm::commonAlignment(whole.valueOrOne(), unit); };
  llvm::SmallVector<Value*> values;
  for (Value* index : indices) {
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
      values.push_back(builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, copy->getRawSource(), index),
                                                 alignment(copy->getSourceAlign()), call.isVolatile()));
    } else {
      Value* byte = builder.CreateZExt(llvm::cast<llvm::MemSetInst>(call).getValue(), type);
      values.push_back(builder.CreateMul(byte, builder.getInt(llvm::APInt::getSplat(8 * unit, llvm::APInt(8, 1)))));
    }
  }
  for (const auto [value, index] : llvm::zip_equal(values, indices)) {
    builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, call.getRawDest(), index),
                               alignment(call.getDestAlign()), call.isVolatile());
  }
}

}  // namespace

bool canExpand(const llvm::MemIntrinsic& call, std::uint64_t unit) {
  const std::uint64_t length = lengthOf(call);
  return length != 0 && length % unit == 0 &&
         (length / unit <= kMostUnrolledUnits || !llvm::isa<llvm::MemMoveInst>(call));
}

void expand(llvm::MemIntrinsic& call, std::uint64_t unit) {
  const std::uint64_t count = lengthOf(call) / unit;
  llvm::IRBuilder<> builder(&call);
  llvm::SmallVector<Value*> indices;
  if (count <= kMostUnrolledUnits) {
    for (std::uint64_t index = 0; index < count; ++index) indices.push_back(builder.getInt64(index));
  } else {
    const auto [body, index] = llvm::SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), call.getIterator());
    builder.SetInsertPoint(body);
    indices.push_back(index);
  }
  moveUnits(builder, call, unit, indices);
  call.eraseFromParent();
}

void expandCopies(llvm::Function& kernel) {
  for (llvm::MemIntrinsic* call : instructionsOf<llvm::MemIntrinsic>(kernel)) {
    const std::uint64_t unit = llvm::MinAlign(lengthOf(*call), 4);
    if (canExpand(*call, unit) && lengthOf(*call) <= kLongestPlainCopy) expand(*call, unit);
  }
}

}  // namespace pka::compiler::host
