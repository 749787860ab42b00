// clang turns calls such as sinf(x) into LLVM's intrinsics, which a GPU's code generator either cannot compile or
// compiles to a rough instruction. This turns them back into calls, which the device library then provides.
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler {
namespace {

// C's name for an intrinsic that is not one instruction, or else nothing.
llvm::StringRef libraryName(const llvm::IntrinsicInst& call) {
  static const llvm::StringSet<> kNames{"sin",   "cos",    "tan",     "asin",   "acos",  "atan",  "atan2",
                                        "sinh",  "cosh",   "tanh",    "exp",    "exp2",  "exp10", "log",
                                        "log2",  "log10",  "pow",     "round",  "ldexp", "modf",  "frexp",
                                        "lrint", "llrint", "llround", "lround", "sincos"};
  llvm::StringRef name = llvm::Intrinsic::getBaseName(call.getIntrinsicID());
  return name.consume_front("llvm.") && kNames.contains(name) ? name : "";
}

llvm::CallInst* callLibrary(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> arguments) {
  llvm::CallInst* call =
      callByName(builder, name + (arguments[0]->getType()->isFloatTy() ? "f" : ""), result, arguments);
  llvm::Function& callee = *call->getCalledFunction();
  if (callee.isDeclaration()) {
    callee.setNotConvergent();
    callee.setWillReturn();
    callee.setMemoryEffects(arguments.back()->getType()->isPointerTy() ? llvm::MemoryEffects::argMemOnly()
                                                                       : llvm::MemoryEffects::none());
  }
  return call;
}

// For modf, frexp and sincos, the intrinsic returns a pair where C stores through pointers.
llvm::Value* callForPair(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::IntrinsicInst& call) {
  llvm::Type* pair = call.getType();
  llvm::Value* results = llvm::IRBuilder<>(&call.getFunction()->getEntryBlock().front()).CreateAlloca(pair);
  llvm::Value* second = builder.CreateStructGEP(pair, results, 1);
  if (name == "sincos") {
    callLibrary(builder, name, builder.getVoidTy(), {call.getArgOperand(0), results, second});
  } else {
    builder.CreateStore(callLibrary(builder, name, pair->getStructElementType(0), {call.getArgOperand(0), second}),
                        results);
  }
  return builder.CreateLoad(pair, results);
}

bool isFloatOrDouble(const llvm::Value* value) {
  return value->getType()->isFloatTy() || value->getType()->isDoubleTy();
}

}  // namespace

void callMathLibrary(Compilation& compilation) {
  for (llvm::Instruction* instruction : instructionsOf(compilation.module)) {
    auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
    const bool isRemainder = instruction->getOpcode() == llvm::Instruction::FRem;
    const llvm::StringRef name = isRemainder ? "fmod" : call != nullptr ? libraryName(*call) : "";
    if (name.empty() || !isFloatOrDouble(instruction->getOperand(0))) continue;
    llvm::IRBuilder<> builder(instruction);
    const llvm::SmallVector<llvm::Value*> arguments(isRemainder ? instruction->operands() : call->args());
    llvm::Type* type = instruction->getType();
    replaceInstruction(*instruction, type->isStructTy() ? callForPair(builder, name, *call)
                                                        : callLibrary(builder, name, type, arguments));
  }
}

}  // namespace pka::compiler
