// A macro such as -DT=float would rewrite any header that uses the name T. The standard library avoids that by using
// only reserved names. pka's headers keep readable names, and the user's macros are undefined while one is read.
#include "compiler/frontend/macro_shield.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetVector.h>

#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

class MacroShield : public clang::PPCallbacks {
 public:
  MacroShield(clang::Preprocessor& preprocessor, const std::string& ownHeaders)
      : preprocessor_(preprocessor), ownHeaders_(ownHeaders + '/') {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* /*definition*/) override {
    if (!preprocessor_.getSourceManager().isInSystemHeader(name.getLocation()) &&
        !configuresHeaders(name.getIdentifierInfo()->getName())) {
      usersMacros_.insert(name.getIdentifierInfo());
    }
  }

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind /*kind*/,
                        clang::FileID previous, clang::SourceLocation place) override {
    if (reason == LexedFileChangeReason::ExitFile && previous == shielded_) {
      restore(place);
    } else if (reason == LexedFileChangeReason::EnterFile && shielded_.isInvalid()) {
      const clang::OptionalFileEntryRef entry = preprocessor_.getSourceManager().getFileEntryRefForID(file);
      if (entry && entry->getName().starts_with(ownHeaders_)) hide(file);
    }
  }

 private:
  void hide(clang::FileID file) {
    shielded_ = file;
    const clang::SourceLocation start = preprocessor_.getSourceManager().getLocForStartOfFile(file);
    for (clang::IdentifierInfo* name : usersMacros_) {
      if (clang::MacroInfo* macro = preprocessor_.getMacroInfo(name)) {
        hidden_.emplace_back(name, macro);
        auto* undefine = preprocessor_.getPreprocessorAllocator().Allocate<clang::UndefMacroDirective>();
        preprocessor_.appendMacroDirective(name, std::construct_at(undefine, start));
      }
    }
  }

  void restore(clang::SourceLocation place) {
    for (const auto& [name, macro] : hidden_) preprocessor_.appendDefMacroDirective(name, macro, place);
    hidden_.clear();
    shielded_ = {};
  }

  clang::Preprocessor& preprocessor_;
  std::string ownHeaders_;
  llvm::SetVector<clang::IdentifierInfo*> usersMacros_;
  clang::FileID shielded_;  // the outermost of pka's headers that is being read
  std::vector<std::pair<clang::IdentifierInfo*, clang::MacroInfo*>> hidden_;
};

}  // namespace

bool configuresHeaders(std::string_view macro) {
  return macro.starts_with("_") || macro.starts_with("PKA_") || macro.starts_with("CUDA_") || macro == "NDEBUG";
}

void shieldHeadersFromMacros(clang::Preprocessor& preprocessor, const std::string& ownHeaders) {
  preprocessor.addPPCallbacks(std::make_unique<MacroShield>(preprocessor, ownHeaders));
}

}  // namespace pka::compiler
