// A driver would refuse an undefined symbol only when the program runs, and would not say where it is used.
#include <llvm/IR/Module.h>

#include "compiler/ir/errors.h"
#include "compiler/passes/passes.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

std::string reasonFor(const llvm::GlobalValue& symbol) {
  // A declaration may give the reason itself, in the attribute `error`.
  const auto* function = llvm::dyn_cast<llvm::Function>(&symbol);
  if (function != nullptr && function->hasFnAttribute("dontcall-error")) {
    return function->getFnAttribute("dontcall-error").getValueAsString().str();
  }
  llvm::StringRef name = symbol.getName();
  if (name.consume_front("__pka_nvvm_") || name.consume_front("__nv_")) {
    return concat("the intrinsic ", name.str(), " works only on NVIDIA's GPUs; put it under #if PKA_TARGET_NVIDIA");
  }
  if (name == "malloc" || name == "free") {
    return "malloc, free, new and delete work only for NVIDIA and the host; put them under #if PKA_TARGET_NVIDIA || "
           "PKA_TARGET_HOST";
  }
  return concat("a kernel uses ", sourceName(symbol), ", which neither the sources nor this target define");
}

}  // namespace

void refuseUndefinedSymbols(Compilation& compilation, bool (*isProvided)(std::string_view name)) {
  for (llvm::GlobalValue& symbol : compilation.module.global_values()) {
    if (!symbol.isDeclaration() || symbol.getName().starts_with("llvm.") || symbol.getAddressSpace() == kShared)
      continue;
    symbol.removeDeadConstantUsers();
    if (!symbol.use_empty() && !isProvided(symbol.getName())) refuse(symbol, reasonFor(symbol));
  }
}

}  // namespace pka::compiler
