// Math comes from ROCm's ocml, and printf from its ockl. Both read their settings from constants named __oclc_*, as
// pka's own library does, and this defines those for the processor.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/amd/passes.h"
#include "compiler/driver/files_seen.h"
#include "compiler/driver/system.h"
#include "compiler/ir/bitcode.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

// The first function with this prefix that the module calls and does not define, or else nothing.
llvm::StringRef firstNeeded(const llvm::Module& module, llvm::StringRef prefix) {
  for (const llvm::Function& function : module) {
    if (function.isDeclaration() && !function.use_empty() && function.getName().starts_with(prefix))
      return function.getName();
  }
  return "";
}

void defineIfUsed(llvm::Module& module, llvm::StringRef name, unsigned value) {
  llvm::GlobalVariable* setting = module.getNamedGlobal(name);
  if (setting == nullptr || !setting->isDeclaration()) return;
  setting->setInitializer(llvm::ConstantInt::get(setting->getValueType(), value));
  setting->setLinkage(llvm::GlobalValue::InternalLinkage);
  setting->setConstant(true);
  setting->setExternallyInitialized(false);
}

// "gfx942" is 9402, and "gfx10-3-generic" is 10300, as for its oldest member.
unsigned isaVersionOf(llvm::StringRef processor) {
  processor.consume_front("gfx");
  const bool isGeneric = processor.consume_back("-generic");
  const auto [major, rest] =
      isGeneric ? processor.split('-') : std::pair(processor.drop_back(2), processor.take_back(2));
  const auto digit = [text = rest](std::size_t i) { return i < text.size() ? llvm::hexDigitValue(text[i]) : 0; };
  return static_cast<unsigned>(parseWholeNumber(major).value_or(0)) * 1000 + digit(0) * 100 + digit(1);
}

}  // namespace

void linkRocmLibraries(Compilation& compilation) {
  llvm::Module& module = compilation.module;
  const llvm::StringRef processor = compilation.machine->getTargetCPU();
  const Arguments& folders = compilation.request.settings.ocmlFolders;
  // An installation that does not know the processor may use instructions that it lacks.
  const auto folder = llvm::find_if(folders, [&](const std::string& one) {
    const std::string sign = concat(one, "/oclc_isa_version_", processor.drop_front(3).str(), ".bc");
    filesSeenByThisProcess().addPresence(sign);
    return fileExists(sign);
  });
  const bool isInstalled = folder != folders.end();

  // A failed assert still ends the launch where there is no library to print its message with.
  defineIfUsed(module, "__pka_can_print", isInstalled ? 1 : 0);
  if (!isInstalled) runLlvmPasses(compilation, "function(instsimplify,simplifycfg),globaldce");
  // The libraries are read with the module's data layout, which says in which address space their local variables are.
  module.setDataLayout(compilation.machine->createDataLayout());
  for (const std::string library : {"ocml", "ockl"}) {
    const llvm::StringRef needed = firstNeeded(module, concat("__", library, '_'));
    if (needed.empty()) continue;
    if (!isInstalled) {
      throw MissingTool(concat(library == "ocml" ? needed.drop_front(7).rsplit('_').first.str() : "printf",
                               " needs AMD's ", library, " for ", processor.str(),
                               "; install ROCm or conda-forge's rocm-device-libs, or pass --ocml"));
    }
    linkWhatIsNeeded(module, concat(*folder, '/', library, ".bc"));
  }

  const bool isWave64 = isaVersionOf(processor) < 10000;
  defineIfUsed(module, "__oclc_ISA_version", isaVersionOf(processor));
  defineIfUsed(module, "__oclc_ABI_version", 100 * codeObjectVersionFor(processor));
  defineIfUsed(module, "__oclc_wavefrontsize64", isWave64 ? 1 : 0);
  defineIfUsed(module, "__oclc_wavefrontsize_log2", isWave64 ? 6 : 5);
  defineIfUsed(module, "__oclc_correctly_rounded_sqrt32", 1);
  for (const char* shortcut : {"__oclc_daz_opt", "__oclc_finite_only_opt", "__oclc_unsafe_math_opt"}) {
    defineIfUsed(module, shortcut, 0);
  }
}

}  // namespace pka::compiler
