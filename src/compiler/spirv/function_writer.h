// Writes one function, which returns nothing, in SPIR-V. Every pointer is a pointer to bytes, and is cast at each
// access.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

#include "compiler/spirv/variables.h"

namespace pka::compiler::spirv {

inline constexpr std::uint32_t kAllMemory =
    std::uint32_t{spv::MemorySemanticsWorkgroupMemoryMask} | spv::MemorySemanticsCrossWorkgroupMemoryMask;

class FunctionWriter {
 public:
  FunctionWriter(Binary& binary, Variables& variables, llvm::Function& function)
      : binary_(binary), variables_(variables), function_(function) {}

  void write();

 private:
  // function_writer.cpp: the function and its values
  Id writeParameter(llvm::Argument& parameter, Words& parameters);
  void writeEntryPoint(Id function);
  Id typeOf(const llvm::Type* type);
  Id idOf(llvm::Value* value);
  Id writeConstant(llvm::Constant& constant);
  Id writeLocalVariable(const llvm::AllocaInst& variable);
  Id emit(spv::Op op, Id type, llvm::ArrayRef<std::uint32_t> operands);
  Id emit(spv::Op op, const llvm::Instruction& instruction);  // with the instruction's own type and operands
  Id word(std::uint32_t value) { return binary_.integer(32, value); }

  // write_instructions.cpp. Each returns the result, or 0 if there is none.
  Id writeInstruction(llvm::Instruction& instruction);
  Id writeArithmetic(const llvm::BinaryOperator& operation);
  Id writeComparison(const llvm::CmpInst& comparison);
  Id writeCast(const llvm::CastInst& cast);
  Id writeAddress(const llvm::GetElementPtrInst& address);
  Id writeAccess(llvm::Instruction& access);
  Id writeAtomic(llvm::Instruction& atomic);
  Id writePhi(const llvm::PHINode& phi);
  Id pointerTo(const llvm::Type* type, llvm::Value* pointer);

  // write_calls.cpp
  Id writeCall(const llvm::CallInst& call);
  Id writeOpenClCall(const llvm::CallInst& call, llvm::StringRef name);
  Id readBuiltIn(spv::BuiltIn which, const llvm::CallInst& call);

  Binary& binary_;
  Variables& variables_;
  llvm::Function& function_;
  const llvm::Value* place_ = &function_;  // what an error points to

  Words locals_;
  Words prologue_;  // computes the constant addresses, and casts the parameters
  Words body_;
  Words* code_ = &prologue_;
  llvm::DenseMap<const llvm::Value*, Id> ids_;
  std::vector<std::pair<std::size_t, llvm::Value*>> phiOperands_;  // places in `body_` that are filled in last
  llvm::SetVector<Id> builtIns_;
};

}  // namespace pka::compiler::spirv
