#include "compiler/spirv/helpers.h"

#include <llvm/Analysis/ConstantFolding.h>

#include "compiler/ir/compilation.h"
#include "compiler/ir/errors.h"

namespace pka::compiler::spirv {

using namespace llvm;

Value* callOpenCl(IRBuilderBase& builder, StringRef name, ArrayRef<Value*> arguments, Type* result) {
  const Type* type = arguments[0]->getType();
  return callByName(
      builder, Twine(kOpenClPrefix) + name + (type->isIntegerTy() ? "_i" : "_f") + Twine(type->getScalarSizeInBits()),
      result != nullptr ? result : arguments[0]->getType(), arguments);
}

Value* makePair(IRBuilderBase& builder, Value* first, Value* second) {
  Value* empty = PoisonValue::get(StructType::get(first->getType(), second->getType()));
  return builder.CreateInsertValue(builder.CreateInsertValue(empty, first, 0), second, 1);
}

StringRef calleeName(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && isa<Function>(call->getCalledOperand()) ? call->getCalledOperand()->getName() : "";
}

std::vector<CallInst*> callsIn(Function& kernel, function_ref<bool(const Instruction&)> matches) {
  std::vector<CallInst*> calls = instructionsOf<CallInst>(kernel);
  std::erase_if(calls, [&](const CallInst* call) { return !matches(*call); });
  return calls;
}

std::vector<Function*> definedFunctions(Module& module) {
  std::vector<Function*> functions;
  for (Function& function : module) {
    if (!function.isDeclaration()) functions.push_back(&function);
  }
  return functions;
}

SetVector<GlobalVariable*> sharedVariablesOf(Function& function) {
  SetVector<GlobalVariable*> variables;
  SmallVector<User*> pending(make_pointer_range(instructions(function)));
  while (!pending.empty()) {
    for (Value* operand : pending.pop_back_val()->operands()) {
      auto* variable = dyn_cast<GlobalVariable>(operand);
      if (variable != nullptr && variable->getAddressSpace() == kShared) variables.insert(variable);
      if (isa<ConstantExpr, ConstantAggregate>(operand)) pending.push_back(cast<User>(operand));
    }
  }
  return variables;
}

Instruction* addHiddenKernel(Module& module, const Twine& name, ArrayRef<Type*> parameters) {
  LLVMContext& context = module.getContext();
  Function* kernel = Function::Create(FunctionType::get(Type::getVoidTy(context), parameters, false),
                                      GlobalValue::ExternalLinkage, name, module);
  kernel->setCallingConv(CallingConv::PTX_Kernel);
  return ReturnInst::Create(context, BasicBlock::Create(context, "", kernel));
}

// An atomic operation on a byte works on the word around it.
Align alignmentOf(const GlobalVariable& variable) {
  return std::max(variable.getPointerAlignment(variable.getDataLayout()), Align(4));
}

unsigned wordBytesOf(const GlobalVariable& variable) { return wordBytes(sizeOf(variable), alignmentOf(variable)); }

bool startsAsZeros(const GlobalVariable& variable) {
  return !variable.hasInitializer() || variable.getInitializer()->isNullValue() ||
         isa<UndefValue>(variable.getInitializer());
}

std::vector<Constant*> initialWordsOf(GlobalVariable& variable) {
  const unsigned bytes = wordBytesOf(variable);
  Type* type = IntegerType::get(variable.getContext(), bytes * 8);
  std::vector<Constant*> words;
  for (std::uint64_t offset = 0; offset < sizeOf(variable); offset += bytes) {
    Constant* word =
        ConstantFoldLoadFromConst(variable.getInitializer(), type, APInt(64, offset), variable.getDataLayout());
    if (word == nullptr) {
      refuse(variable,
             "the initial value of " + sourceName(variable) + " holds an unaligned address; store it in a kernel");
    }
    words.push_back(isa<UndefValue>(word) ? Constant::getNullValue(type) : word);
  }
  return words;
}

bool isExported(const GlobalVariable& variable) {
  return !variable.hasLocalLinkage() && !variable.isDeclaration() && variable.getAddressSpace() != kShared &&
         !variable.getName().starts_with("llvm.");
}

std::uint64_t sizeOf(const GlobalVariable& variable) {
  return variable.getDataLayout().getTypeAllocSize(variable.getValueType());
}

std::uint64_t sizeOf(const AllocaInst& variable) {
  const std::optional<TypeSize> size = variable.getAllocationSize(variable.getDataLayout());
  if (!size) refuse(variable, "SPIR-V has no local arrays whose size is known only at run time; give it a fixed size");
  return *size;
}

llvm::Argument* addPointerParameter(llvm::Function& kernel, const char* attribute) {
  std::vector<llvm::Type*> types = kernel.getFunctionType()->params();
  types.push_back(llvm::PointerType::get(kernel.getContext(), kGeneric));
  llvm::Function* longer = changeParameters(kernel, types, {});
  longer->addFnAttr(attribute);
  return std::prev(longer->arg_end());
}

}  // namespace pka::compiler::spirv
