#include "compiler/frontend/parse.h"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/frontend/asm_percent_signs.h"
#include "compiler/frontend/extensions.h"
#include "compiler/frontend/hooks.h"
#include "compiler/frontend/missing_cccl.h"
#include "compiler/frontend/prelude.h"
#include "compiler/frontend/source_text.h"
#include "compiler/frontend/watched_files.h"
#include "compiler/ir/bitcode.h"
#include "compiler/ir/functions.h"

namespace pka::compiler {
namespace {

class AllFilesRead : public clang::DependencyCollector {
  bool needSystemDependencies() override { return true; }
};

// Whether the source has named any of the PKA_TARGET_ macros, in code that was not skipped.
bool testsFamily(clang::Preprocessor& preprocessor) {
  return std::ranges::any_of(std::array{Family::Nvidia, Family::Amd, Family::Spirv, Family::Host}, [&](Family family) {
    const clang::IdentifierTable& seen = preprocessor.getIdentifierTable();
    const auto name = seen.find(familyMacro(family));
    if (name == seen.end()) return false;
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(name->second);
    return macro == nullptr || macro->isUsed();
  });
}

bool hasDeviceCode(llvm::Module& module) {
  return !kernelsOf(module).empty() || llvm::any_of(module.globals(), [](const llvm::GlobalVariable& variable) {
    return variable.isExternallyInitialized() && !variable.hasLocalLinkage();
  });
}

class ParseAction : public clang::EmitLLVMOnlyAction {
 public:
  ParseAction(llvm::LLVMContext& context, Reply& reply) : EmitLLVMOnlyAction(&context), reply_(reply) {}

  std::unique_ptr<llvm::Module> module;
  std::optional<std::string> preludeOptions;  // set if the prelude is being precompiled
  std::optional<std::string> afterPrelude;    // set if the precompiled prelude is used
  bool hasLaxComparisons = false;

 private:
  clang::TranslationUnitKind getTranslationUnitKind() override {
    return preludeOptions ? clang::TU_Prefix : clang::TU_Complete;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& instance,
                                                        llvm::StringRef file) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    if (preludeOptions) consumers.push_back(makePreludeWriter(instance, *preludeOptions));
    consumers.push_back(EmitLLVMOnlyAction::CreateASTConsumer(instance, file));
    if (instance.getLangOpts().CUDAIsDevice) consumers.push_back(makeHostCodeSkipper());
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    clang::CompilerInstance& instance = getCompilerInstance();
    if (afterPrelude) resumeAfterPrelude(instance, *afterPrelude);
    // Like nvcc, this allows a cast from a pointer to a narrow integer. Set this late, it adds no keywords or builtins.
    instance.getLangOpts().MicrosoftExt = 1;
    shieldHeadersFromMacros(instance.getPreprocessor(), compilerFile("include"));
    refuseToolkitHeaders(instance.getPreprocessor());
    allowPragmasInMacros(instance.getPreprocessor());
    explainMissingCccl(instance.getPreprocessor());
    instance.getLangOpts().DebuggerSupport = hasLaxComparisons;
    instance.createSema(getTranslationUnitKind(), nullptr);
    provideFallbackNames(instance.getSema());
    endDeclarationHookWithSource(instance.getSema());
    const std::array watchers{makeBraceMatcher(instance.getDiagnostics()),
                              makeTemplateKeywordSupplier(instance.getSema()),
                              makeGlobalNameSupplier(instance.getSema()), makeFloatPromoter(instance.getSema()),
                              makePercentSignDoubler(instance.getPreprocessor())};
    instance.getPreprocessor().setTokenWatcher([watchers](const clang::Token& token) {
      for (const TokenWatcher& watch : watchers) watch(token);
    });
    EmitLLVMOnlyAction::ExecuteAction();
    reply_.dependsOnFamily = testsFamily(instance.getPreprocessor());
  }

  void EndSourceFileAction() override {
    EmitLLVMOnlyAction::EndSourceFileAction();
    module = takeModule();
    if (!module) return;
    if (!getCompilerInstance().getLangOpts().CUDAIsDevice) return markLibraryFunctions(*module, *getCodeGenerator());
    recordParameters(*module, *getCodeGenerator(), getCompilerInstance());
    placeVariables(*module, *getCodeGenerator());
    reply_.hasDeviceCode = hasDeviceCode(*module);
    for (llvm::Function& function : *module) {  // the target is chosen later
      function.removeFnAttr("target-cpu");
      function.removeFnAttr("target-features");
    }
  }

  Reply& reply_;
};

llvm::codegenoptions::DebugInfoKind debugInformationFor(const Request& request) {
  if (!request.settings.debug || request.target.family == Family::Spirv) return llvm::codegenoptions::LocTrackingOnly;
  if (request.target.family == Family::Host) return llvm::codegenoptions::FullDebugInfo;
  // ptxas takes optimised code with `.loc` directives, but not with DWARF.
  return request.target.family == Family::Nvidia ? llvm::codegenoptions::DebugDirectivesOnly
                                                 : llvm::codegenoptions::DebugLineTablesOnly;
}

void adjust(clang::CompilerInvocation& invocation, const Request& request) {
  clang::CodeGenOptions& code = invocation.getCodeGenOpts();
  clang::LangOptions& language = invocation.getLangOpts();
  if (language.CUDAIsDevice) {
    code.setDebugInfo(debugInformationFor(request));
    code.DwarfVersion = request.settings.debug ? 4 : 0;
    invocation.getFrontendOpts().SkipFunctionBodies = true;  // those that host_code.cpp chooses
  } else {
    code.CudaGpuBinaryFileName = "/dev/null";  // without one, clang lists no kernels and variables for the runtime
  }
  language.GPURelocatableDeviceCode = !request.settings.unitId.empty();
  language.CUID = request.settings.unitId;
  language.OffloadingNewDriver = 0;
  code.ClearASTBeforeBackend = false;
  code.VerifyModule = false;
  // clang's own wrappers of standard headers count on overloading by execution space, which declarations.cpp undoes.
  std::erase_if(invocation.getHeaderSearchOpts().UserEntries,
                [](const auto& entry) { return entry.Path.ends_with("/cuda_wrappers"); });
}

std::unique_ptr<llvm::Module> attempt(const Request& request, llvm::LLVMContext& context, Reply& reply, bool isLax) {
  const Arguments arguments = clangArguments(request);
  const bool writesPrelude = request.step == Request::Step::Precompile;
  clang::CreateInvocationOptions options;
  // The prelude depends on what clang's driver chooses, and not on how it does so.
  if (!writesPrelude) options.VFS = watchedFiles();
  std::shared_ptr<clang::CompilerInvocation> invocation = clang::createInvocation(
      llvm::map_to_vector(arguments, [](const std::string& text) { return text.c_str(); }), options);
  if (!invocation) return nullptr;
  adjust(*invocation, request);

  // The process is about to end, so clang's memory is left to the system.
  invocation->getFrontendOpts().DisableFree = true;
  clang::CompilerInstance& instance = *std::make_unique<clang::CompilerInstance>(std::move(invocation)).release();
  instance.createVirtualFileSystem(withSourceText(hideReplacedHeaders(filesWithLaunchesClosedUp()), request));
  instance.createDiagnostics(makeForgivingPrinter(instance).release());
  instance.setVerboseOutputStream(llvm::nulls());
  const auto files = std::make_shared<AllFilesRead>();
  instance.addDependencyCollector(files);

  ParseAction action(context, reply);
  if (writesPrelude) {
    action.preludeOptions = askForPrelude(instance.getInvocation());
  } else {
    action.afterPrelude = usePrelude(instance);
  }
  action.hasLaxComparisons = isLax;
  if (!instance.ExecuteAction(action)) {
    return !isLax && needsLaxComparisons(instance) ? attempt(request, context, reply, /*isLax=*/true) : nullptr;
  }
  reply.filesRead = files->getDependencies();
  return std::move(action.module);
}

}  // namespace

std::unique_ptr<llvm::Module> parse(const Request& request, llvm::LLVMContext& context, Reply& reply) {
  return attempt(request, context, reply, /*isLax=*/false);
}

}  // namespace pka::compiler
