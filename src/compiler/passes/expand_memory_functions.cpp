// Turns memcpy, memmove and memset, which is how clang copies and clears structs and arrays, into loads and stores of
// the widest words that their alignment allows. SPIR-V has no memset or memmove, and its drivers copy byte by byte.
// LLVM's code generator for NVIDIA does so from 128 bytes on, and otherwise never uses 16 bytes at once, nor
// ld.global.nc.
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

constexpr std::uint64_t kMostUnrolledWords = 32;

class Expansion {
 public:
  Expansion(llvm::MemIntrinsic& call, std::uint64_t widestWord)
      : call_(call), transfer_(llvm::dyn_cast<llvm::MemTransferInst>(&call)), builder_(&call) {
    llvm::Align alignment = call.getDestAlign().valueOrOne();
    if (transfer_ != nullptr) alignment = std::min(alignment, transfer_->getSourceAlign().valueOrOne());
    if (const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength())) {
      bytes_ = std::min(llvm::commonAlignment(alignment, length->getZExtValue()).value(), widestWord);
    }
    word_ = builder_.getIntNTy(bytes_ * 8);
    if (bytes_ > sizeof(std::uint64_t)) word_ = llvm::FixedVectorType::get(builder_.getInt32Ty(), bytes_ / 4);
  }

  void run() {
    llvm::Value* count =
        builder_.CreateLShr(builder_.CreateZExt(call_.getLength(), builder_.getInt64Ty()), llvm::Log2_32(bytes_));
    const auto* known = llvm::dyn_cast<llvm::ConstantInt>(count);
    if (known != nullptr && known->getZExtValue() <= kMostUnrolledWords) {
      // Reading everything first makes it right for memory that overlaps.
      llvm::SmallVector<llvm::Value*> words;
      for (std::uint64_t i = 0; i < known->getZExtValue(); ++i) words.push_back(read(builder_.getInt64(i)));
      for (const auto [i, word] : llvm::enumerate(words)) write(builder_.getInt64(i), word);
    } else {
      loop(count);
    }
    call_.eraseFromParent();
  }

 private:
  void loop(llvm::Value* count) {
    llvm::Instruction* body =
        llvm::SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(count), call_.getIterator(), false);
    auto [place, index] = llvm::SplitBlockAndInsertSimpleForLoop(count, body->getIterator());
    builder_.SetInsertPoint(place);
    if (llvm::isa<llvm::MemMoveInst>(call_)) {
      const auto generic = [&](llvm::Value* pointer) {
        return builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy());
      };
      llvm::Value* goesUp = builder_.CreateICmpUGT(generic(call_.getRawDest()), generic(transfer_->getRawSource()));
      index = builder_.CreateSelect(goesUp, builder_.CreateAdd(count, builder_.CreateNot(index)), index);
    }
    write(index, read(index));
  }

  llvm::Value* read(llvm::Value* index) {
    if (transfer_ != nullptr) {
      return builder_.CreateAlignedLoad(word_, builder_.CreateInBoundsGEP(word_, transfer_->getRawSource(), index),
                                        llvm::Align(bytes_), call_.isVolatile());
    }
    llvm::Type* part = word_->getScalarType();
    llvm::Value* bytes =
        builder_.CreateMul(builder_.CreateZExt(llvm::cast<llvm::MemSetInst>(call_).getValue(), part),
                           builder_.getInt(llvm::APInt::getSplat(part->getIntegerBitWidth(), llvm::APInt(8, 1))));
    return part == word_ ? bytes : builder_.CreateVectorSplat(bytes_ / 4, bytes);
  }

  void write(llvm::Value* index, llvm::Value* word) {
    builder_.CreateAlignedStore(word, builder_.CreateInBoundsGEP(word_, call_.getRawDest(), index), llvm::Align(bytes_),
                                call_.isVolatile());
  }

  llvm::MemIntrinsic& call_;
  llvm::MemTransferInst* transfer_;  // null for memset
  llvm::IRBuilder<> builder_;
  unsigned bytes_ = 1;
  llvm::Type* word_ = nullptr;
};

}  // namespace

void expandMemoryFunctions(Compilation& compilation) {
  const std::uint64_t widestWord = compilation.request.target.family == Family::Nvidia ? 16 : 8;
  for (auto* call : instructionsOf<llvm::MemIntrinsic>(compilation.module)) Expansion(*call, widestWord).run();
}

}  // namespace pka::compiler
