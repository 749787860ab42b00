// Gives kernels and variables the form that AMD's code generator and loader expect. A kernel's pointers point to global
// memory, and a struct that is passed by value stays in the read-only block of arguments until the kernel copies it.
#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/amd/passes.h"
#include "compiler/ir/functions.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

constexpr std::uint32_t kLargestBlock = 1024;

llvm::Function* changeAddressSpaces(llvm::Function& kernel) {
  llvm::LLVMContext& context = kernel.getContext();
  const llvm::AttributeList old = kernel.getAttributes();
  const auto types = llvm::map_to_vector(kernel.args(), [&](const llvm::Argument& parameter) -> llvm::Type* {
    if (!parameter.getType()->isPointerTy()) return parameter.getType();
    return llvm::PointerType::get(context, parameter.hasByValAttr() ? kConstant : kGlobal);
  });
  return changeParameters(kernel, types, [&](llvm::IRBuilderBase& builder, llvm::Argument& parameter) -> llvm::Value* {
    const llvm::AttributeSet had = old.getParamAttrs(parameter.getArgNo());
    llvm::Type* byValue = had.getByValType();
    if (byValue == nullptr) {
      if (had.hasAttribute(llvm::Attribute::NoAlias)) parameter.addAttr(llvm::Attribute::NoAlias);
      return builder.CreateAddrSpaceCast(&parameter, builder.getPtrTy());
    }
    const llvm::Align alignment = had.getAlignment().valueOrOne();
    parameter.addAttr(llvm::Attribute::getWithByRefType(context, byValue));
    parameter.addAttr(llvm::Attribute::getWithAlignment(context, alignment));
    llvm::AllocaInst* copy = llvm::IRBuilder<>(&builder.GetInsertBlock()->front()).CreateAlloca(byValue);
    copy->setAlignment(std::max(alignment, copy->getAlign()));
    builder.CreateMemCpy(copy, alignment, &parameter, alignment,
                         parameter.getParent()->getDataLayout().getTypeAllocSize(byValue));
    return copy;
  });
}

}  // namespace

void makeAmdKernels(Compilation& compilation) {
  for (const auto& [original, declared] : llvm::zip_equal(kernelsOf(compilation.module), compilation.kernels)) {
    llvm::Function& kernel = *changeAddressSpaces(*original);
    const std::uint32_t bound = declared.requirements.maxThreads;
    kernel.setCallingConv(llvm::CallingConv::AMDGPU_KERNEL);
    kernel.addFnAttr("amdgpu-flat-work-group-size",
                     concat("1,", bound == 0 ? kLargestBlock : std::min(bound, kLargestBlock)));
    kernel.addFnAttr("uniform-work-group-size", "true");
  }
  for (llvm::GlobalValue& symbol : compilation.module.global_values()) {
    if (symbol.hasExternalLinkage() && !symbol.isDeclaration())
      symbol.setVisibility(llvm::GlobalValue::ProtectedVisibility);
  }
}

}  // namespace pka::compiler
