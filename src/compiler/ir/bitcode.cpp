#include "compiler/ir/bitcode.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/driver/files_seen.h"
#include "compiler/driver/system.h"
#include "compiler/ir/errors.h"
#include "support/text.h"

namespace pka::compiler {

std::unique_ptr<llvm::Module> readBitcode(const std::string& path, llvm::LLVMContext& context) {
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> module = llvm::getLazyIRFileModule(path, problem, context);
  if (!module) throw Refusal(concat("cannot read ", path, ": ", problem.getMessage().str()));
  return module;
}

void writeBitcode(const llvm::Module& module, const std::string& path) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  llvm::WriteBitcodeToFile(module, stream);
  writeText(path, bytes);
}

void linkWhatIsNeeded(llvm::Module& module, const std::string& library) {
  filesSeenByThisProcess().addTool(library);
  linkWhatIsNeeded(module, readBitcode(library, module.getContext()));
}

void linkWhatIsNeeded(llvm::Module& module, std::unique_ptr<llvm::Module> library) {
  const std::string path = library->getModuleIdentifier();
  library->setTargetTriple(module.getTargetTriple());
  library->setDataLayout(module.getDataLayout());
  // A library's flags describe how it was built, and must not decide how the kernels are.
  while (!library->named_metadata_empty()) library->eraseNamedMetadata(&*library->named_metadata_begin());
  // libdevice lists functions that would otherwise end up in every image.
  for (const char* name : {"llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* list = library->getNamedGlobal(name)) list->eraseFromParent();
  }
  const auto makeInternal = [](llvm::Module& linked, const llvm::StringSet<>& names) {
    for (const auto& name : names) {
      llvm::GlobalValue* symbol = linked.getNamedValue(name.getKey());
      if (symbol == nullptr || symbol->isDeclaration() || symbol->hasAppendingLinkage()) continue;
      symbol->setLinkage(llvm::GlobalValue::InternalLinkage);
      if (auto* object = llvm::dyn_cast<llvm::GlobalObject>(symbol)) object->setComdat(nullptr);
    }
  };
  if (llvm::Linker::linkModules(module, std::move(library), llvm::Linker::LinkOnlyNeeded, makeInternal)) {
    throw Refusal("cannot link " + path);
  }
}

std::string compilerFile(const std::string& name) { return concat(realFolderOf("/proc/self/exe"), '/', name); }

}  // namespace pka::compiler
