// Where the CUDA toolkit is installed, a header that pka lacks, such as <mma.h>, may be found in the toolkit. It would
// bring NVIDIA's definitions of what pka's headers define, and pages of errors. One error that names it is more use.
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

class ToolkitGuard : public clang::PPCallbacks {
 public:
  explicit ToolkitGuard(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void InclusionDirective(clang::SourceLocation place, const clang::Token& /*directive*/, llvm::StringRef spelled,
                          bool /*isAngled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*searchPath*/, llvm::StringRef /*relativePath*/,
                          const clang::Module* /*module*/, bool /*isImport*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (!file) return;
    const llvm::StringRef folder = llvm::sys::path::parent_path(preprocessor_.getFileManager().getCanonicalName(*file));
    const auto [known, isNew] = isToolkit_.try_emplace(folder);
    if (isNew) known->second = isToolkitFolder(folder.str());
    if (!known->second) return;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.Report(place, diagnostics.getCustomDiagID(clang::DiagnosticsEngine::Fatal,
                                                          "pka does not support the CUDA toolkit's header <%0>; for "
                                                          "NVIDIA targets, build with --compiler nvcc"))
        << spelled;
  }

 private:
  clang::Preprocessor& preprocessor_;
  llvm::StringMap<bool> isToolkit_;
};

}  // namespace

bool isToolkitFolder(const std::string& folder) { return llvm::sys::fs::exists(folder + "/crt/host_config.h"); }

void refuseToolkitHeaders(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<ToolkitGuard>(preprocessor));
}

}  // namespace pka::compiler
