// SPIR-V has integers of 8, 16, 32 and 64 bits. Bit-fields, __int128 and the optimiser make others. Each of those
// becomes a list of 64-bit words, lowest first, whose unused bits are zero. Arithmetic on booleans goes the same way.
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"
#include "compiler/spirv/splitter.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

constexpr unsigned kWordBits = 64;

unsigned wordsFor(unsigned bits) { return divideCeil(bits, kWordBits); }

class IntegerSplitter : public Splitter {
 public:
  using Splitter::Splitter;

 private:
  [[nodiscard]] bool isSplit(const Type& type) const override {
    return type.isIntegerTy() && !type.isIntegerTy(1) && !isNativeWidth(type.getIntegerBitWidth());
  }

  [[nodiscard]] bool needsRewriting(const Instruction& instruction) const override {
    if (Splitter::needsRewriting(instruction)) return true;
    if (isa<LoadInst, FPToSIInst, FPToUIInst, PtrToIntInst>(instruction)) return instruction.getType()->isIntegerTy(1);
    const bool computes = isa<StoreInst, ICmpInst, SExtInst, SIToFPInst, UIToFPInst, IntToPtrInst>(instruction) ||
                          (instruction.isBinaryOp() && !instruction.isBitwiseLogicOp());
    return computes && instruction.getOperand(0)->getType()->isIntegerTy(1);
  }

  Parts partsOfWhole(Value& value) override {
    if (!isSplit(*value.getType())) return {builder().CreateZExt(&value, word())};
    const APInt number = isa<UndefValue>(value) ? APInt::getZero(bitsOf(&value)) : cast<ConstantInt>(value).getValue();
    Parts words;
    for (const std::uint64_t bits : ArrayRef(number.getRawData(), number.getNumWords()))
      words.push_back(builder().getInt64(bits));
    return words;
  }

  Parts rewrite(Instruction& instruction) override {
    if (any_of(instruction.operands(),
               [this](Value* value) { return isa<ConstantExpr>(value) && isSplit(*value->getType()); })) {
      refuseOperation(instruction);
    }
    Parts words = compute(instruction);
    Type* type = instruction.getType();
    if (!type->isIntegerTy()) return words;
    if (!isSplit(*type)) return {builder().CreateTrunc(words[0], type)};
    const unsigned bits = type->getIntegerBitWidth();
    words.resize(wordsFor(bits), zero());
    if (bits % kWordBits != 0)
      words.back() = builder().CreateAnd(words.back(), maskTrailingOnes<std::uint64_t>(bits % kWordBits));
    return words;
  }

  // The result may have too many words or too few, and anything in its unused bits.
  Parts compute(Instruction& instruction) {
    const auto plain = [&](unsigned index) { return partsOf(instruction.getOperand(index)); };
    const auto withSign = [&](unsigned index) { return signExtended(instruction.getOperand(index), 0); };
    const auto convert = [&](Value* value, Type* type) {
      return Parts{builder().CreateCast(cast<CastInst>(instruction).getOpcode(), value, type)};
    };
    switch (instruction.getOpcode()) {
      case Instruction::Trunc:
      case Instruction::ZExt:
      case Instruction::Freeze:
        return plain(0);
      case Instruction::SExt:
        return signExtended(instruction.getOperand(0), wordsFor(bitsOf(&instruction)));
      case Instruction::Select:
        return select(instruction.getOperand(0), plain(1), plain(2));
      case Instruction::Add:
        return add(plain(0), plain(1), zero());
      case Instruction::Sub:
        return add(plain(0), wordByWord(Instruction::Xor, plain(1), Parts(plain(1).size(), builder().getInt64(~0ULL))),
                   builder().getInt64(1));
      case Instruction::Mul:
        return multiply(plain(0), plain(1));
      case Instruction::And:
      case Instruction::Or:
      case Instruction::Xor:
      case Instruction::UDiv:  // expandWideArithmetic has left only divisions and conversions of one word
      case Instruction::URem:
        return wordByWord(cast<BinaryOperator>(instruction).getOpcode(), plain(0), plain(1));
      case Instruction::SDiv:
      case Instruction::SRem:
        return wordByWord(cast<BinaryOperator>(instruction).getOpcode(), withSign(0), withSign(1));
      case Instruction::Shl:
      case Instruction::LShr:
        return shift(plain(0), plain(1)[0], instruction.getOpcode() == Instruction::Shl, zero());
      case Instruction::AShr: {
        const Parts words = withSign(0);
        return shift(words, plain(1)[0], false, builder().CreateAShr(words.back(), kWordBits - 1));
      }
      case Instruction::ICmp: {
        const auto& test = cast<ICmpInst>(instruction);
        return {test.isSigned() ? compare(test, withSign(0), withSign(1)) : compare(test, plain(0), plain(1))};
      }
      case Instruction::UIToFP:
      case Instruction::IntToPtr:
        return convert(plain(0)[0], instruction.getType());
      case Instruction::SIToFP:
        return convert(withSign(0)[0], instruction.getType());
      case Instruction::FPToUI:
      case Instruction::FPToSI:
      case Instruction::PtrToInt:
        return convert(instruction.getOperand(0), word());
      case Instruction::Load:
      case Instruction::Store:
        return access(instruction);
      default:
        refuseOperation(instruction);
    }
  }

  Type* word() { return builder().getInt64Ty(); }
  Value* zero() { return builder().getInt64(0); }

  Parts signExtended(Value* value, unsigned leastWords) {
    Parts words = partsOf(value);
    const std::uint64_t unused = words.size() * kWordBits - bitsOf(value);
    words.back() = builder().CreateAShr(builder().CreateShl(words.back(), unused), unused);
    if (words.size() < leastWords) words.resize(leastWords, builder().CreateAShr(words.back(), kWordBits - 1));
    return words;
  }

  Parts wordByWord(Instruction::BinaryOps operation, Parts left, const Parts& right) {
    for (auto [first, second] : zip(left, right)) first = builder().CreateBinOp(operation, first, second);
    return left;
  }

  Parts add(Parts left, const Parts& right, Value* carry) {
    for (auto [first, second] : zip(left, right)) {
      Value* partial = builder().CreateAdd(first, second);
      first = builder().CreateAdd(partial, carry);
      carry = builder().CreateZExt(
          builder().CreateOr(builder().CreateICmpULT(partial, second), builder().CreateICmpULT(first, partial)),
          word());
    }
    return left;
  }

  Parts multiply(const Parts& left, const Parts& right) {
    const std::size_t count = left.size();
    Parts product(count, zero());
    for (std::size_t i = 0; i < count; ++i) {
      Parts low(count, zero());
      Parts high(count, zero());
      for (std::size_t j = 0; i + j < count; ++j) {
        low[i + j] = builder().CreateMul(left[i], right[j]);
        if (i + j + 1 < count) high[i + j + 1] = callOpenCl(builder(), "u_mul_hi", {left[i], right[j]});
      }
      product = add(add(product, low, zero()), high, zero());
    }
    return product;
  }

  // A shift to the left is one to the right in a mirror. `fill` is the word that comes in.
  Parts shift(Parts words, Value* count, bool left, Value* fill) {
    const auto away = left ? Instruction::Shl : Instruction::LShr;
    const auto back = left ? Instruction::LShr : Instruction::Shl;
    if (left) std::ranges::reverse(words);
    for (std::size_t step = 1; step < words.size(); step *= 2) {
      Parts moved(drop_begin(words, step));
      moved.resize(words.size(), fill);
      words = select(builder().CreateIsNotNull(builder().CreateAnd(count, step * kWordBits)), moved, words);
    }
    Value* bits = builder().CreateAnd(count, kWordBits - 1);
    Value* otherBits = builder().CreateXor(bits, kWordBits - 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
      Value* neighbour = builder().CreateBinOp(back, i + 1 < words.size() ? words[i + 1] : fill, builder().getInt64(1));
      words[i] = builder().CreateOr(builder().CreateBinOp(away, words[i], bits),
                                    builder().CreateBinOp(back, neighbour, otherBits));
    }
    if (left) std::ranges::reverse(words);
    return words;
  }

  // The highest words that differ decide. Only the very highest has a sign.
  Value* compare(const ICmpInst& test, const Parts& left, const Parts& right) {
    Value* result = nullptr;
    for (std::size_t i = 0; i < left.size(); ++i) {
      Value* here = builder().CreateICmp(i + 1 == left.size() ? test.getPredicate() : test.getUnsignedPredicate(),
                                         left[i], right[i]);
      result = i == 0 ? here : builder().CreateSelect(builder().CreateICmpEQ(left[i], right[i]), result, here);
    }
    return result;
  }

  // Touches exactly the value's bytes, in pieces that get no larger, so that none spans two words.
  Parts access(Instruction& instruction) {
    const bool isLoad = isa<LoadInst>(instruction);
    const unsigned bits = getLoadStoreType(&instruction)->getIntegerBitWidth();
    const unsigned bytes = divideCeil(bits, 8U);
    Parts words = isLoad ? Parts(wordsFor(bits), zero()) : partsOf(instruction.getOperand(0));
    for (unsigned offset = 0, size = 0; offset < bytes; offset += size) {
      size = std::min(std::bit_floor(bytes - offset), 8U);
      Type* type = builder().getIntNTy(size * 8);
      Value* pointer =
          builder().CreateInBoundsPtrAdd(getLoadStorePointerOperand(&instruction), builder().getInt64(offset));
      const Align alignment = commonAlignment(getLoadStoreAlignment(&instruction), offset);
      Value*& whole = words[offset / 8];
      const unsigned position = offset % 8 * 8;
      if (isLoad) {
        Value* piece = builder().CreateAlignedLoad(type, pointer, alignment, instruction.isVolatile());
        whole = builder().CreateOr(builder().CreateShl(builder().CreateZExt(piece, word()), position), whole);
      } else {
        builder().CreateAlignedStore(builder().CreateTrunc(builder().CreateLShr(whole, position), type), pointer,
                                     alignment, instruction.isVolatile());
      }
    }
    return words;
  }
};

}  // namespace

void splitIntegers(Compilation& compilation) {
  for (Function* function : definedFunctions(compilation.module)) IntegerSplitter(*function).run();
}

}  // namespace pka::compiler::spirv
