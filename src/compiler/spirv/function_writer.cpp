#include "compiler/spirv/function_writer.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Support/SaveAndRestore.h>

#include "compiler/ir/errors.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {

using namespace llvm;

void FunctionWriter::write() {
  const Id nothing = binary_.type(spv::OpTypeVoid);
  Words signature{nothing};
  Words parameters;
  for (Argument& parameter : function_.args()) signature.push_back(writeParameter(parameter, parameters));

  code_ = &body_;
  const ReversePostOrderTraversal<Function*> blocks(&function_);  // a block must follow those that dominate it
  for (const BasicBlock* block : blocks) ids_[block] = binary_.newId();
  for (BasicBlock* block : blocks) {
    if (!block->isEntryBlock()) append(body_, spv::OpLabel, {idOf(block)});
    for (Instruction& instruction : *block) {
      place_ = &instruction;
      const Id result = writeInstruction(instruction);
      ids_[&instruction] = result;
    }
  }
  for (const auto& [position, value] : phiOperands_) body_[position] = idOf(value);

  const Id function = variables_.idOf(function_);
  Words& code = binary_.section(Binary::kCode);
  append(code, spv::OpFunction,
         {nothing, function, spv::FunctionControlMaskNone, binary_.type(spv::OpTypeFunction, signature)});
  append_range(code, parameters);
  append(code, spv::OpLabel, {idOf(&function_.getEntryBlock())});
  for (const Words* part : {&locals_, &prologue_, &body_}) append_range(code, *part);
  append(code, spv::OpFunctionEnd, {});
  if (isKernel(function_)) writeEntryPoint(function);
}

// Returns the parameter's type.
Id FunctionWriter::writeParameter(Argument& parameter, Words& parameters) {
  const Id id = binary_.newId();
  const Id plainType = typeOf(parameter.getType());
  Id type = plainType;
  if (Type* contents = parameter.getParamByValType()) {
    const std::uint64_t size = function_.getDataLayout().getTypeAllocSize(contents);
    const unsigned bytes = wordBytes(size, parameter.getParamAlign().valueOrOne());
    type = binary_.pointerType(spv::StorageClassFunction,
                               binary_.type(spv::OpTypeStruct, {binary_.arrayType(bytes, size / bytes)}));
    binary_.decorate(id, spv::DecorationFuncParamAttr, {spv::FunctionParameterAttributeByVal});
  } else if (parameter.getType() == PointerType::get(function_.getContext(), kShared)) {
    // Drivers align dynamic shared memory for what the parameter points to.
    type =
        binary_.pointerType(spv::StorageClassWorkgroup, binary_.type(spv::OpTypeVector, {binary_.integerType(32), 4}));
  }
  append(parameters, spv::OpFunctionParameter, {type, id});
  ids_[&parameter] = type == plainType ? id : emit(spv::OpBitcast, plainType, {id});
  return type;
}

void FunctionWriter::writeEntryPoint(Id function) {
  append(binary_.section(Binary::kEntryPoints), spv::OpEntryPoint,
         withText({spv::ExecutionModelKernel, function}, function_.getName(), builtIns_.getArrayRef()));
  Words& modes = binary_.section(Binary::kModes);
  append(modes, spv::OpExecutionMode, {function, spv::ExecutionModeContractionOff});
  if (!function_.hasFnAttribute(kUsesSubGroups)) return;
  binary_.require(spv::CapabilitySubgroupDispatch);
  append(modes, spv::OpExecutionMode, {function, spv::ExecutionModeSubgroupSize, kWarpSize});
}

Id FunctionWriter::typeOf(const Type* type) {
  if (type->isPointerTy()) return binary_.bytePointerType(storageOf(type->getPointerAddressSpace()));
  if (const auto* vector = dyn_cast<FixedVectorType>(type))
    return binary_.type(spv::OpTypeVector, {typeOf(vector->getElementType()), vector->getNumElements()});
  if (type->isIntegerTy(1)) return binary_.type(spv::OpTypeBool);
  if (type->isIntegerTy()) return binary_.integerType(type->getIntegerBitWidth());
  if (type->isDoubleTy()) binary_.require(spv::CapabilityFloat64);
  if (type->isFloatTy() || type->isDoubleTy()) return binary_.type(spv::OpTypeFloat, {type->getScalarSizeInBits()});
  refuse(*place_, "SPIR-V has no built-in floats other than float and double; use __half or __nv_bfloat16");
}

Id FunctionWriter::idOf(Value* value) {
  if (const Id known = ids_.lookup(value)) return known;
  const SaveAndRestore inPrologue(code_, &prologue_);
  const Id id = writeConstant(*cast<Constant>(value));
  return ids_[value] = id;
}

Id FunctionWriter::writeConstant(Constant& constant) {
  const Id type = typeOf(constant.getType());
  if (auto* variable = dyn_cast<GlobalVariable>(&constant)) {
    if (variable->isDeclaration()) {  // dynamic shared memory
      const Type* shared = variable->getType();
      return idOf(
          &*find_if(function_.args(), [&](const Argument& parameter) { return parameter.getType() == shared; }));
    }
    return emit(spv::OpBitcast, type, {variables_.idOf(*variable)});
  }
  if (const auto* expression = dyn_cast<ConstantExpr>(&constant)) {
    const unique_value instruction(expression->getAsInstruction());
    return writeInstruction(cast<Instruction>(*instruction));
  }
  if (const auto* vector = dyn_cast<FixedVectorType>(constant.getType())) {
    Words elements;
    for (unsigned i = 0; i < vector->getNumElements(); ++i) elements.push_back(idOf(constant.getAggregateElement(i)));
    return emit(spv::OpCompositeConstruct, type, elements);
  }
  const unsigned bits = constant.getType()->getScalarSizeInBits();
  if (bits == 1) return binary_.constant(constant.isOneValue() ? spv::OpConstantTrue : spv::OpConstantFalse, type);
  if (const auto* number = dyn_cast<ConstantInt>(&constant)) return binary_.number(type, bits, number->getZExtValue());
  if (const auto* number = dyn_cast<ConstantFP>(&constant)) {
    return binary_.number(type, bits, number->getValue().bitcastToAPInt().getZExtValue());
  }
  if (!isa<UndefValue, ConstantPointerNull>(constant))
    refuse(*place_, "SPIR-V cannot take the address of " + sourceName(constant));
  return binary_.constant(spv::OpConstantNull, type);
}

Id FunctionWriter::writeLocalVariable(const AllocaInst& variable) {
  const unsigned bytes = wordBytes(sizeOf(variable), variable.getAlign());
  const Id type = binary_.pointerType(spv::StorageClassFunction, binary_.arrayType(bytes, sizeOf(variable) / bytes));
  const Id id = binary_.newId();
  append(locals_, spv::OpVariable, {type, id, spv::StorageClassFunction});
  binary_.decorate(id, spv::DecorationAlignment, {static_cast<std::uint32_t>(variable.getAlign().value())});
  return emit(spv::OpBitcast, typeOf(variable.getType()), {id});
}

Id FunctionWriter::emit(spv::Op op, Id type, ArrayRef<std::uint32_t> operands) {
  SmallVector<std::uint32_t> words{type, binary_.newId()};
  append_range(words, operands);
  append(*code_, op, words);
  return words[1];
}

Id FunctionWriter::emit(spv::Op op, const Instruction& instruction) {
  Words operands;
  for (Value* operand : instruction.operands()) operands.push_back(idOf(operand));
  return emit(op, typeOf(instruction.getType()), operands);
}

}  // namespace pka::compiler::spirv
