// What several of the SPIR-V passes need.
#pragma once

#include <llvm/ADT/SetVector.h>

#include "compiler/ir/functions.h"

namespace pka::compiler::spirv {

// The writer turns a call of __pka_ocl_<name>_<type> into the instruction of that name from the set OpenCL.std.
inline constexpr llvm::StringLiteral kOpenClPrefix = "__pka_ocl_";
// Calls such a function. The result has the type of the first argument, unless `result` is given.
llvm::Value* callOpenCl(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::ArrayRef<llvm::Value*> arguments,
                        llvm::Type* result = nullptr);

llvm::Value* makePair(llvm::IRBuilderBase& builder, llvm::Value* first, llvm::Value* second);

// Empty unless the instruction is a direct call.
llvm::StringRef calleeName(const llvm::Instruction& instruction);
inline bool isBarrier(const llvm::Instruction& instruction) { return calleeName(instruction) == "__pka_barrier"; }
std::vector<llvm::CallInst*> callsIn(llvm::Function& kernel,
                                     llvm::function_ref<bool(const llvm::Instruction&)> matches);
std::vector<llvm::Function*> definedFunctions(llvm::Module& module);

// The variables in shared memory that the function's code names. One that is only declared is the dynamic part.
llvm::SetVector<llvm::GlobalVariable*> sharedVariablesOf(llvm::Function& function);
// Adds a kernel that does nothing yet, and returns its last instruction.
llvm::Instruction* addHiddenKernel(llvm::Module& module, const llvm::Twine& name,
                                   llvm::ArrayRef<llvm::Type*> parameters);

// A variable is written as an array of integers, whatever its type in the source.
llvm::Align alignmentOf(const llvm::GlobalVariable& variable);
unsigned wordBytesOf(const llvm::GlobalVariable& variable);
bool startsAsZeros(const llvm::GlobalVariable& variable);
// Each is a ConstantInt, or an expression that gives an address.
std::vector<llvm::Constant*> initialWordsOf(llvm::GlobalVariable& variable);
// Whether the host may look the variable up.
bool isExported(const llvm::GlobalVariable& variable);
std::uint64_t sizeOf(const llvm::GlobalVariable& variable);
std::uint64_t sizeOf(const llvm::AllocaInst& variable);

inline unsigned bitsOf(const llvm::Value* value) { return value->getType()->getIntegerBitWidth(); }
// Whether SPIR-V has integers of this width. It has booleans too, but no arithmetic on them.
inline bool isNativeWidth(unsigned bits) { return bits == 8 || bits == 16 || bits == 32 || bits == 64; }

// The widest integer, in bytes, of which memory of this size and alignment is an array.
inline unsigned wordBytes(std::uint64_t size, llvm::Align alignment) {
  return static_cast<unsigned>(std::min<std::uint64_t>(llvm::commonAlignment(alignment, size).value(), 8));
}

// Replaces each instruction of one class by what `expand` builds before it, unless that is null.
template <typename Kind, typename Expand>
void expandEach(llvm::Module& module, const Expand& expand) {
  for (Kind* instruction : instructionsOf<Kind>(module)) {
    llvm::IRBuilder<> builder(instruction);
    if (llvm::Value* value = expand(builder, *instruction)) replaceInstruction(*instruction, value);
  }
}

// Replaces the kernel by one with one more parameter and with this attribute, and returns the new parameter.
llvm::Argument* addPointerParameter(llvm::Function& kernel, const char* attribute);

}  // namespace pka::compiler::spirv
