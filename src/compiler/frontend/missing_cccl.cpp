// Thrust, CUB and libcu++ are NVIDIA's own headers, which are packaged together as CCCL and are no part of pka.
#include "compiler/frontend/missing_cccl.h"

#include <clang/Lex/Preprocessor.h>

namespace pka::compiler {
namespace {

// A file that the header's library always has, or nothing if the header is not CCCL's.
llvm::StringRef signOfLibrary(llvm::StringRef header) {
  if (header.starts_with("thrust/")) return "thrust/version.h";
  if (header.starts_with("cub/")) return "cub/version.cuh";
  return header.starts_with("cuda/") && !header.contains('.') ? "cuda/std/version" : "";
}

class MissingCcclReporter : public clang::PPCallbacks {
 public:
  explicit MissingCcclReporter(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  bool FileNotFound(llvm::StringRef header) override {
    const llvm::StringRef sign = signOfLibrary(header);
    if (sign.empty() || exists(sign)) return false;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    const unsigned message = diagnostics.getCustomDiagID(
        clang::DiagnosticsEngine::Fatal,
        "<%0> is a part of NVIDIA's CCCL, which is not installed; install conda-forge's cccl=3.0.1, or "
        "give -I the folder that holds thrust/, cub/ and cuda/");
    // The lexer has passed the end of the line.
    auto& lexer = static_cast<clang::Lexer&>(*preprocessor_.getCurrentFileLexer());
    diagnostics.Report(lexer.getSourceLocation().getLocWithOffset(-1), message) << header;
    return true;
  }

  void InclusionDirective(clang::SourceLocation place, const clang::Token& /*directive*/, llvm::StringRef spelled,
                          bool /*isAngled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef /*file*/,
                          llvm::StringRef /*searchPath*/, llvm::StringRef /*relativePath*/,
                          const clang::Module* /*module*/, bool /*isImport*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (spelled != "cuda/__driver/driver_api.h") return;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.Report(place, diagnostics.getCustomDiagID(
                                  clang::DiagnosticsEngine::Fatal,
                                  "this release of CCCL calls NVIDIA's driver itself, so it cannot run on pka; install "
                                  "conda-forge's cccl=3.0.1, or give -I the folder of a release from 2.8 to 3.0"));
  }

 private:
  [[nodiscard]] bool exists(llvm::StringRef header) const {
    return preprocessor_
        .LookupFile({}, header, /*isAngled=*/true, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
                    nullptr)
        .has_value();
  }

  clang::Preprocessor& preprocessor_;
};

}  // namespace

void explainMissingCccl(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<MissingCcclReporter>(preprocessor));
}

}  // namespace pka::compiler
