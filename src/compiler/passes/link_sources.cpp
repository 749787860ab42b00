// nvcc compiles each source's device code on its own unless it is given -rdc. So real programs come in two kinds: those
// whose sources call each other's functions, and those where two sources each have their own `helper` or `table`. Both
// link here. A source always uses its own definition, and one that has none gets the only definition that there is.
#include "compiler/passes/link_sources.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/Error.h>

#include "compiler/ir/bitcode.h"
#include "compiler/ir/compilation.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "image/demangle.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

struct Symbol {
  std::vector<llvm::GlobalValue*> definitions;
  const llvm::GlobalValue* undefinedUse = nullptr;
};

void makePrivateToItsSource(llvm::GlobalValue& definition) {
  definition.setLinkage(llvm::GlobalValue::InternalLinkage);
  if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(&definition)) object->setComdat(nullptr);
}

// Kernels and variables stay visible to the host, so all but the first get a suffix that pka's name lookup knows.
void keepApart(const Symbol& symbol) {
  const std::string name = symbol.definitions.front()->getName().str();
  for (std::size_t i = 1; i < symbol.definitions.size(); ++i) {
    symbol.definitions[i]->setName(concat(name, "__intern__", i + 1));
    llvm::cast<llvm::GlobalObject>(symbol.definitions[i])->setComdat(nullptr);
  }
}

void resolveDuplicates(const Symbol& symbol) {
  const llvm::GlobalValue& first = *symbol.definitions.front();
  const auto* function = llvm::dyn_cast<llvm::Function>(&first);
  const image::Demangled name = image::demangle(first.getName());
  if (function != nullptr && !isKernel(*function) && symbol.undefinedUse == nullptr) {
    for (llvm::GlobalValue* each : symbol.definitions) makePrivateToItsSource(*each);
    return;
  }
  // clang gives a kernel template's instances the linkage of plain functions. Only their symbols have a return type.
  if ((first.isWeakForLinker() || !name.returnType.empty()) && !name.isStatic) {
    for (llvm::GlobalValue* each : symbol.definitions) each->setLinkage(llvm::GlobalValue::WeakODRLinkage);
    return;
  }
  const std::string sources =
      concat(first.getParent()->getSourceFileName(), " and ", symbol.definitions[1]->getParent()->getSourceFileName());
  if (symbol.undefinedUse != nullptr) {
    refuse(*symbol.undefinedUse,
           concat(sourceName(first), " is defined in both ", sources, ", so this use is ambiguous"));
  }
  if (function != nullptr && !name.isStatic) {
    refuse(*symbol.definitions[1], concat("the kernel ", sourceName(first), " is defined in both ", sources,
                                          "; rename one, or make both static"));
  }
  keepApart(symbol);
}

}  // namespace

std::unique_ptr<llvm::Module> linkSources(const Arguments& files, llvm::LLVMContext& context) {
  std::vector<std::unique_ptr<llvm::Module>> modules;
  llvm::StringMap<Symbol> symbols;
  for (const std::string& file : files) {
    llvm::Module& module = *modules.emplace_back(readBitcode(file, context));
    llvm::cantFail(module.materializeAll());
    for (llvm::GlobalValue& value : module.global_values()) {
      if (value.hasLocalLinkage() || value.hasAppendingLinkage()) continue;
      if (value.getAddressSpace() == kShared && !value.isDeclaration() && !value.isWeakForLinker()) {
        makePrivateToItsSource(value);
      } else if (!value.isDeclarationForLinker()) {
        symbols[value.getName()].definitions.push_back(&value);
      } else if (!value.use_empty()) {
        symbols[value.getName()].undefinedUse = &value;
      }
    }
  }
  for (const auto& symbol : symbols) {
    if (symbol.second.definitions.size() > 1) resolveDuplicates(symbol.second);
  }
  llvm::Linker linker(*modules.front());
  for (std::unique_ptr<llvm::Module>& module : llvm::drop_begin(modules)) {
    if (linker.linkInModule(std::move(module))) throw Refusal("the sources cannot be linked");
  }
  return std::move(modules.front());
}

}  // namespace pka::compiler
