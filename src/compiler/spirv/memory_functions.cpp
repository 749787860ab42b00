// SPIR-V has no memset or memmove, and drivers copy byte by byte. These become loads and stores of whole words.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

constexpr std::uint64_t kMostUnrolledWords = 32;

class Expansion {
 public:
  explicit Expansion(MemIntrinsic& call) : call_(call), transfer_(dyn_cast<MemTransferInst>(&call)), builder_(&call) {
    Align alignment = call.getDestAlign().valueOrOne();
    if (transfer_ != nullptr) alignment = std::min(alignment, transfer_->getSourceAlign().valueOrOne());
    const auto* length = dyn_cast<ConstantInt>(call.getLength());
    bytes_ = length != nullptr ? wordBytes(length->getZExtValue(), alignment) : 1;
    word_ = builder_.getIntNTy(bytes_ * 8);
  }

  void run() {
    Value* count = builder_.CreateLShr(builder_.CreateZExt(call_.getLength(), builder_.getInt64Ty()), Log2_32(bytes_));
    const auto* known = dyn_cast<ConstantInt>(count);
    if (known != nullptr && known->getZExtValue() <= kMostUnrolledWords) {
      // Reading everything first makes it right for memory that overlaps.
      SmallVector<Value*> words;
      for (std::uint64_t i = 0; i < known->getZExtValue(); ++i) words.push_back(read(builder_.getInt64(i)));
      for (const auto [i, word] : enumerate(words)) write(builder_.getInt64(i), word);
    } else {
      loop(count);
    }
    call_.eraseFromParent();
  }

 private:
  void loop(Value* count) {
    Instruction* body = SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(count), call_.getIterator(), false);
    auto [place, index] = SplitBlockAndInsertSimpleForLoop(count, body->getIterator());
    builder_.SetInsertPoint(place);
    if (isa<MemMoveInst>(call_)) {
      const auto generic = [&](Value* pointer) { return builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy()); };
      Value* goesUp = builder_.CreateICmpUGT(generic(call_.getRawDest()), generic(transfer_->getRawSource()));
      index = builder_.CreateSelect(goesUp, builder_.CreateAdd(count, builder_.CreateNot(index)), index);
    }
    write(index, read(index));
  }

  Value* read(Value* index) {
    if (transfer_ != nullptr) {
      return builder_.CreateAlignedLoad(word_, builder_.CreateInBoundsGEP(word_, transfer_->getRawSource(), index),
                                        Align(bytes_), call_.isVolatile());
    }
    return builder_.CreateMul(builder_.CreateZExt(cast<MemSetInst>(call_).getValue(), word_),
                              builder_.getInt(APInt::getSplat(bytes_ * 8, APInt(8, 1))));
  }

  void write(Value* index, Value* word) {
    builder_.CreateAlignedStore(word, builder_.CreateInBoundsGEP(word_, call_.getRawDest(), index), Align(bytes_),
                                call_.isVolatile());
  }

  MemIntrinsic& call_;
  MemTransferInst* transfer_;  // null for memset
  IRBuilder<> builder_;
  unsigned bytes_ = 1;
  Type* word_ = nullptr;
};

}  // namespace

void expandMemoryFunctions(Compilation& compilation) {
  for (MemIntrinsic* call : instructionsOf<MemIntrinsic>(compilation.module)) Expansion(*call).run();
}

}  // namespace pka::compiler::spirv
