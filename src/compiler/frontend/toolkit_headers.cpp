// Where the CUDA toolkit is installed, a header that pka lacks, such as <mma.h>, may be found in the toolkit. It would
// bring NVIDIA's definitions of what pka's headers define, and pages of errors. One error that names it is more use.
// The headers of the toolkit's libraries, such as <cublas_v2.h>, do work, once they find pka's headers and not those
// beside them.
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/driver/toolchain.h"
#include "compiler/frontend/hooks.h"
#include "compiler/ir/bitcode.h"

namespace pka::compiler {
namespace {

bool isForHostLibrary(llvm::StringRef header) {
  constexpr std::array kPrefixes{"cublas", "cuda_stdint", "cudalibxt", "cudnn",     "cufft", "cupti",
                                 "curand", "cusolver",    "cusparse",  "nccl",      "npp",   "nvblas",
                                 "nvjpeg", "nvml",        "nvrtc",     "nvToolsExt"};
  return llvm::any_of(kPrefixes, [&](const char* prefix) { return header.starts_with(prefix); });
}

class FilesWithoutReplacedHeaders : public llvm::vfs::ProxyFileSystem {
 public:
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    if (isReplaced(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (isReplaced(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  [[nodiscard]] bool isReplaced(llvm::StringRef path) const {
    llvm::SmallString<128> real;
    return llvm::sys::fs::is_regular_file(ownHeaders_ + llvm::sys::path::filename(path)) &&
           !llvm::sys::fs::real_path(path, real) && isToolkitFolder(llvm::sys::path::parent_path(real).str());
  }

  std::string ownHeaders_ = compilerFile("include/");
};

class ToolkitGuard : public clang::PPCallbacks {
 public:
  explicit ToolkitGuard(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void InclusionDirective(clang::SourceLocation place, const clang::Token& /*directive*/, llvm::StringRef spelled,
                          bool /*isAngled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef /*searchPath*/, llvm::StringRef /*relativePath*/,
                          const clang::Module* /*module*/, bool /*isImport*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    if (!file || isForHostLibrary(llvm::sys::path::filename(spelled))) return;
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

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> hideReplacedHeaders(
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files) {
  return llvm::makeIntrusiveRefCnt<FilesWithoutReplacedHeaders>(std::move(files));
}

void refuseToolkitHeaders(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<ToolkitGuard>(preprocessor));
}

}  // namespace pka::compiler
