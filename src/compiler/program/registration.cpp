// clang writes a function that registers each kernel and variable, and a constructor that calls it. That constructor
// knows only NVIDIA's fatbins, and runs after the source's own, which may already launch kernels. So it is replaced.
#include "compiler/program/registration.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/ir/functions.h"
#include "image/formats/bundle.h"

namespace pka::compiler {
namespace {

constexpr int kFirstPriority = 101;  // lower ones are the C++ library's

llvm::Function* startFunction(llvm::IRBuilderBase& builder, llvm::Module& module, const char* name) {
  llvm::Function* function = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                                    llvm::GlobalValue::InternalLinkage, name, module);
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", function));
  return function;
}

void removeClangsConstructor(llvm::Module& module) {
  llvm::transformGlobalCtors(module, [](llvm::Constant* entry) {
    return entry->getOperand(1)->getName() == "__cuda_module_ctor" ? nullptr : entry;
  });
  for (llvm::GlobalAlias& alias : llvm::make_early_inc_range(module.aliases())) {
    if (alias.getName().starts_with("__fatbinwrap")) alias.eraseFromParent();
  }
}

// A C++ file takes a kernel for a plain function, so it knows the kernel's symbol and not that of clang's stub.
void nameStubsAsTheirKernels(llvm::Module& module) {
  for (llvm::CallInst* call : callsOf(module, "__cudaRegisterFunction")) {
    auto* stub = llvm::cast<llvm::Function>(call->getArgOperand(1));
    llvm::StringRef symbol;
    llvm::getConstantStringInfo(call->getArgOperand(2), symbol);
    if (!stub->hasLocalLinkage() && module.getNamedValue(symbol) == nullptr) {
      llvm::GlobalAlias::create(symbol, stub)->setVisibility(stub->getVisibility());
    }
  }
}

}  // namespace

llvm::GlobalVariable* embedBundle(llvm::Module& module, llvm::StringRef bundle) {
  constexpr unsigned kMagic = 0x466243b1;  // that of NVIDIA's record, which has the same fields but for the size
  llvm::IRBuilder<> builder(module.getContext());
  const auto define = [&](llvm::Constant* value, const char* name) {
    auto* variable =
        new llvm::GlobalVariable(module, value->getType(), true, llvm::GlobalValue::InternalLinkage, value, name);
    variable->setAlignment(llvm::Align(8));
    return variable;
  };
  llvm::GlobalVariable* bytes =
      define(llvm::ConstantDataArray::getString(module.getContext(), bundle, false), "pka.bundle");
  bytes->setSection(image::kBundleSection);
  return define(llvm::ConstantStruct::getAnon(
                    {builder.getInt32(kMagic), builder.getInt32(1), bytes, builder.getInt64(bundle.size())}),
                "pka.bundle.record");
}

void registerDeviceCode(llvm::Module& module, llvm::Constant& record) {
  removeClangsConstructor(module);
  llvm::Function* registerEach = module.getFunction("__cuda_register_globals");
  if (registerEach == nullptr) return;
  nameStubsAsTheirKernels(module);

  llvm::IRBuilder<> builder(module.getContext());
  llvm::PointerType* pointer = builder.getPtrTy();
  auto* saved = new llvm::GlobalVariable(module, pointer, false, llvm::GlobalValue::InternalLinkage,
                                         llvm::ConstantPointerNull::get(pointer), "pka.registration");
  llvm::Function* unregister = startFunction(builder, module, "pka.unregister");
  callByName(builder, "__cudaUnregisterFatBinary", builder.getVoidTy(), {builder.CreateLoad(pointer, saved)});
  builder.CreateRetVoid();

  llvm::appendToGlobalCtors(module, startFunction(builder, module, "pka.register"), kFirstPriority);
  llvm::Value* handle = callByName(builder, "__cudaRegisterFatBinary", pointer, {&record});
  builder.CreateStore(handle, saved);
  builder.CreateCall(registerEach, {handle});
  callByName(builder, "__cudaRegisterFatBinaryEnd", builder.getVoidTy(), {handle});
  callByName(builder, "atexit", builder.getInt32Ty(), {unregister});
  builder.CreateRetVoid();
}

}  // namespace pka::compiler
