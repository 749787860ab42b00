// Writes every instruction other than a call.
#include <llvm/IR/Operator.h>

#include "compiler/ir/errors.h"
#include "compiler/spirv/function_writer.h"
#include "compiler/spirv/helpers.h"

namespace pka::compiler::spirv {

using namespace llvm;

namespace {

template <typename Key>
using Table = std::map<Key, spv::Op>;

const Table<unsigned>& plainOperations() {
  using I = Instruction;
  static const Table<unsigned> table{{I::Add, spv::OpIAdd},
                                     {I::Sub, spv::OpISub},
                                     {I::Mul, spv::OpIMul},
                                     {I::UDiv, spv::OpUDiv},
                                     {I::SDiv, spv::OpSDiv},
                                     {I::URem, spv::OpUMod},
                                     {I::SRem, spv::OpSRem},
                                     {I::Shl, spv::OpShiftLeftLogical},
                                     {I::LShr, spv::OpShiftRightLogical},
                                     {I::AShr, spv::OpShiftRightArithmetic},
                                     {I::And, spv::OpBitwiseAnd},
                                     {I::Or, spv::OpBitwiseOr},
                                     {I::Xor, spv::OpBitwiseXor},
                                     {I::FAdd, spv::OpFAdd},
                                     {I::FSub, spv::OpFSub},
                                     {I::FMul, spv::OpFMul},
                                     {I::FDiv, spv::OpFDiv},
                                     {I::FNeg, spv::OpFNegate},
                                     {I::Trunc, spv::OpUConvert},
                                     {I::ZExt, spv::OpUConvert},
                                     {I::SExt, spv::OpSConvert},
                                     {I::FPTrunc, spv::OpFConvert},
                                     {I::FPExt, spv::OpFConvert},
                                     {I::FPToUI, spv::OpConvertFToU},
                                     {I::FPToSI, spv::OpConvertFToS},
                                     {I::UIToFP, spv::OpConvertUToF},
                                     {I::SIToFP, spv::OpConvertSToF},
                                     {I::PtrToInt, spv::OpConvertPtrToU},
                                     {I::PtrToAddr, spv::OpConvertPtrToU},
                                     {I::IntToPtr, spv::OpConvertUToPtr},
                                     {I::BitCast, spv::OpBitcast},
                                     {I::Select, spv::OpSelect}};
  return table;
}

const Table<CmpInst::Predicate>& comparisons() {
  using C = CmpInst;
  static const Table<C::Predicate> table{{C::ICMP_EQ, spv::OpIEqual},
                                         {C::ICMP_NE, spv::OpINotEqual},
                                         {C::ICMP_UGT, spv::OpUGreaterThan},
                                         {C::ICMP_UGE, spv::OpUGreaterThanEqual},
                                         {C::ICMP_ULT, spv::OpULessThan},
                                         {C::ICMP_ULE, spv::OpULessThanEqual},
                                         {C::ICMP_SGT, spv::OpSGreaterThan},
                                         {C::ICMP_SGE, spv::OpSGreaterThanEqual},
                                         {C::ICMP_SLT, spv::OpSLessThan},
                                         {C::ICMP_SLE, spv::OpSLessThanEqual},
                                         {C::FCMP_OEQ, spv::OpFOrdEqual},
                                         {C::FCMP_ONE, spv::OpFOrdNotEqual},
                                         {C::FCMP_OGT, spv::OpFOrdGreaterThan},
                                         {C::FCMP_OGE, spv::OpFOrdGreaterThanEqual},
                                         {C::FCMP_OLT, spv::OpFOrdLessThan},
                                         {C::FCMP_OLE, spv::OpFOrdLessThanEqual},
                                         {C::FCMP_UEQ, spv::OpFUnordEqual},
                                         {C::FCMP_UNE, spv::OpFUnordNotEqual},
                                         {C::FCMP_UGT, spv::OpFUnordGreaterThan},
                                         {C::FCMP_UGE, spv::OpFUnordGreaterThanEqual},
                                         {C::FCMP_ULT, spv::OpFUnordLessThan},
                                         {C::FCMP_ULE, spv::OpFUnordLessThanEqual},
                                         {C::FCMP_ORD, spv::OpOrdered},
                                         {C::FCMP_UNO, spv::OpUnordered}};
  return table;
}

const Table<AtomicRMWInst::BinOp>& atomicUpdates() {
  using A = AtomicRMWInst;
  static const Table<A::BinOp> table{{A::Xchg, spv::OpAtomicExchange}, {A::Add, spv::OpAtomicIAdd},
                                     {A::Sub, spv::OpAtomicISub},      {A::And, spv::OpAtomicAnd},
                                     {A::Or, spv::OpAtomicOr},         {A::Xor, spv::OpAtomicXor},
                                     {A::Max, spv::OpAtomicSMax},      {A::Min, spv::OpAtomicSMin},
                                     {A::UMax, spv::OpAtomicUMax},     {A::UMin, spv::OpAtomicUMin}};
  return table;
}

spv::Scope scopeOf(const Instruction& atomic) {
  const SyncScope::ID scope = getAtomicSyncScopeID(&atomic).value_or(SyncScope::System);
  if (scope == SyncScope::System) return spv::ScopeCrossDevice;
  const bool isNarrow = scope == SyncScope::SingleThread || atomic.getContext().getSyncScopeName(scope) == "block";
  return isNarrow ? spv::ScopeWorkgroup : spv::ScopeDevice;
}

std::uint32_t semanticsOf(AtomicOrdering ordering) {
  switch (ordering) {
    case AtomicOrdering::Acquire:
      return kAllMemory | spv::MemorySemanticsAcquireMask;
    case AtomicOrdering::Release:
      return kAllMemory | spv::MemorySemanticsReleaseMask;
    case AtomicOrdering::AcquireRelease:
      return kAllMemory | spv::MemorySemanticsAcquireReleaseMask;
    case AtomicOrdering::SequentiallyConsistent:
      return kAllMemory | spv::MemorySemanticsSequentiallyConsistentMask;
    default:
      return spv::MemorySemanticsMaskNone;
  }
}

}  // namespace

Id FunctionWriter::writeInstruction(Instruction& instruction) {
  if (const auto* operation = dyn_cast<BinaryOperator>(&instruction)) return writeArithmetic(*operation);
  if (const auto* comparison = dyn_cast<CmpInst>(&instruction)) return writeComparison(*comparison);
  if (const auto* conversion = dyn_cast<CastInst>(&instruction)) return writeCast(*conversion);
  switch (instruction.getOpcode()) {
    case Instruction::FNeg:
    case Instruction::Select:
      return emit(plainOperations().at(instruction.getOpcode()), instruction);
    case Instruction::Freeze:
      return idOf(instruction.getOperand(0));
    case Instruction::Alloca:
      return writeLocalVariable(cast<AllocaInst>(instruction));
    case Instruction::GetElementPtr:
      return writeAddress(cast<GetElementPtrInst>(instruction));
    case Instruction::Load:
    case Instruction::Store:
      return writeAccess(instruction);
    case Instruction::AtomicRMW:
    case Instruction::AtomicCmpXchg:
      return writeAtomic(instruction);
    case Instruction::ExtractValue: {
      auto* exchange = cast<AtomicCmpXchgInst>(instruction.getOperand(0));
      if (!instruction.getType()->isIntegerTy(1)) return idOf(exchange);
      return emit(spv::OpIEqual, typeOf(instruction.getType()), {idOf(exchange), idOf(exchange->getCompareOperand())});
    }
    case Instruction::ExtractElement:  // of a volatile access, which splitAggregates has left whole
      return emit(spv::OpVectorExtractDynamic, instruction);
    case Instruction::InsertElement:
      return emit(spv::OpVectorInsertDynamic, instruction);
    case Instruction::Fence:
      append(body_, spv::OpMemoryBarrier,
             {word(scopeOf(instruction)), word(semanticsOf(cast<FenceInst>(instruction).getOrdering()))});
      return 0;
    case Instruction::PHI:
      return writePhi(cast<PHINode>(instruction));
    case Instruction::Call:
      return writeCall(cast<CallInst>(instruction));
    case Instruction::Br:
      if (instruction.getParent()->getUniqueSuccessor() != nullptr) {
        append(body_, spv::OpBranch, {idOf(instruction.getSuccessor(0))});
      } else {
        append(body_, spv::OpBranchConditional,
               {idOf(cast<BranchInst>(instruction).getCondition()), idOf(instruction.getSuccessor(0)),
                idOf(instruction.getSuccessor(1))});
      }
      return 0;
    case Instruction::Ret:
    case Instruction::Unreachable:
      append(body_, spv::OpReturn, {});
      return 0;
    default:
      refuse(*place_, std::string("SPIR-V lacks the operation '") + instruction.getOpcodeName() + "'");
  }
}

Id FunctionWriter::writeArithmetic(const BinaryOperator& operation) {
  const unsigned opcode = operation.getOpcode();
  if (operation.getType()->isIntegerTy(1)) {
    if (opcode == Instruction::Xor) return emit(spv::OpLogicalNotEqual, operation);
    return emit(opcode == Instruction::And ? spv::OpLogicalAnd : spv::OpLogicalOr, operation);
  }
  const Id result = emit(plainOperations().at(opcode), operation);
  // A driver needs this to see that neighbouring threads access neighbouring addresses.
  if (isa<OverflowingBinaryOperator>(operation) && operation.hasNoSignedWrap())
    binary_.decorate(result, spv::DecorationNoSignedWrap);
  return result;
}

Id FunctionWriter::writeComparison(const CmpInst& comparison) {
  const CmpInst::Predicate predicate = comparison.getPredicate();
  if (predicate == CmpInst::FCMP_TRUE || predicate == CmpInst::FCMP_FALSE) {
    return idOf(ConstantInt::getBool(comparison.getType(), predicate == CmpInst::FCMP_TRUE));
  }
  const auto number = [this](Value* value) {
    return value->getType()->isPointerTy() ? emit(spv::OpConvertPtrToU, binary_.integerType(64), {idOf(value)})
                                           : idOf(value);
  };
  const Words operands{number(comparison.getOperand(0)), number(comparison.getOperand(1))};
  return emit(comparisons().at(predicate), typeOf(comparison.getType()), operands);
}

Id FunctionWriter::writeCast(const CastInst& cast) {
  Type* from = cast.getSrcTy();
  Type* to = cast.getDestTy();
  const Id value = idOf(cast.getOperand(0));
  const Id type = typeOf(to);
  if (typeOf(from) == type) return value;
  if (from->isIntegerTy(1))
    return emit(spv::OpSelect, type, {value, idOf(ConstantInt::get(to, 1)), idOf(ConstantInt::get(to, 0))});
  if (to->isIntegerTy(1)) {
    const Id one = idOf(ConstantInt::get(from, 1));
    return emit(spv::OpIEqual, type, {emit(spv::OpBitwiseAnd, typeOf(from), {value, one}), one});
  }
  if (!isa<AddrSpaceCastInst>(cast)) return emit(plainOperations().at(cast.getOpcode()), cast);
  const auto isGeneric = [](const Type* pointer) {
    return storageOf(pointer->getPointerAddressSpace()) == spv::StorageClassGeneric;
  };
  const Id generic = isGeneric(from)
                         ? value
                         : emit(spv::OpPtrCastToGeneric, binary_.bytePointerType(spv::StorageClassGeneric), {value});
  return isGeneric(to) ? generic : emit(spv::OpGenericCastToPtr, type, {generic});
}

Id FunctionWriter::writeAddress(const GetElementPtrInst& address) {
  SmallMapVector<Value*, APInt, 4> strides;
  APInt offset(64, 0);
  address.collectOffset(function_.getDataLayout(), 64, strides, offset);
  const Id wide = binary_.integerType(64);
  Id total = offset.isZero() ? 0 : binary_.integer(64, offset.getZExtValue());
  for (const auto& [index, stride] : strides) {
    Id term = index->getType()->isIntegerTy(64) ? idOf(index) : emit(spv::OpSConvert, wide, {idOf(index)});
    if (!stride.isOne()) term = emit(spv::OpIMul, wide, {term, binary_.integer(64, stride.getZExtValue())});
    total = total == 0 ? term : emit(spv::OpIAdd, wide, {term, total});
  }
  const Id base = idOf(address.getOperand(0));
  if (total == 0) return base;
  return emit(address.isInBounds() ? spv::OpInBoundsPtrAccessChain : spv::OpPtrAccessChain, typeOf(address.getType()),
              {base, total});
}

Id FunctionWriter::pointerTo(const Type* type, Value* pointer) {
  if (type->isIntegerTy(8)) return idOf(pointer);
  const Id typed = binary_.pointerType(storageOf(pointer->getType()->getPointerAddressSpace()), typeOf(type));
  return emit(spv::OpBitcast, typed, {idOf(pointer)});
}

Id FunctionWriter::writeAccess(Instruction& access) {
  const Id pointer = pointerTo(getLoadStoreType(&access), getLoadStorePointerOperand(&access));
  const std::uint32_t flags =
      spv::MemoryAccessAlignedMask | (access.isVolatile() ? spv::MemoryAccessVolatileMask : spv::MemoryAccessMaskNone);
  const auto alignment =
      static_cast<std::uint32_t>(std::min<std::uint64_t>(getLoadStoreAlignment(&access).value(), 16));
  if (isa<LoadInst>(access)) return emit(spv::OpLoad, typeOf(access.getType()), {pointer, flags, alignment});
  append(body_, spv::OpStore, {pointer, idOf(access.getOperand(0)), flags, alignment});
  return 0;
}

// The result of a compare-and-exchange is the value that it found.
Id FunctionWriter::writeAtomic(Instruction& atomic) {
  Value* operand = atomic.getOperand(1);
  if (operand->getType()->isIntegerTy(64)) binary_.require(spv::CapabilityInt64Atomics);
  const Id type = typeOf(operand->getType());
  const Id pointer = pointerTo(operand->getType(), atomic.getOperand(0));
  const Id scope = word(scopeOf(atomic));
  if (const auto* update = dyn_cast<AtomicRMWInst>(&atomic)) {
    return emit(atomicUpdates().at(update->getOperation()), type,
                {pointer, scope, word(semanticsOf(update->getOrdering())), idOf(operand)});
  }
  auto& exchange = cast<AtomicCmpXchgInst>(atomic);
  return emit(spv::OpAtomicCompareExchange, type,
              {pointer, scope, word(semanticsOf(exchange.getMergedOrdering())),
               word(semanticsOf(exchange.getFailureOrdering())), idOf(exchange.getNewValOperand()), idOf(operand)});
}

Id FunctionWriter::writePhi(const PHINode& phi) {
  constexpr std::size_t kWordsBeforeOperands = 3;
  Words operands;
  SmallPtrSet<const BasicBlock*, 8> seen;
  for (const auto [value, block] : zip(phi.incoming_values(), phi.blocks())) {
    if (!seen.insert(block).second) continue;
    phiOperands_.emplace_back(body_.size() + kWordsBeforeOperands + operands.size(), value);
    operands.insert(operands.end(), {0, idOf(block)});
  }
  return emit(spv::OpPhi, typeOf(phi.getType()), operands);
}

}  // namespace pka::compiler::spirv
