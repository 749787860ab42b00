// Inside a template, C++ reads `object.get<N>(i)` as two comparisons unless `template` comes before `get`. nvcc reads
// the tokens again for each instance, so it finds the member template, and real sources leave the keyword out. This
// hands clang the keyword wherever the name is that of a member in a template, and what follows looks like such a call.
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

class KeywordSupplier {
 public:
  explicit KeywordSupplier(clang::Sema& sema) : sema_(sema) { previous_.startToken(); }

  void operator()(const clang::Token& token) {
    const clang::Token previous = std::exchange(previous_, token);
    if (token.is(clang::tok::l_paren) && previous.is(clang::tok::identifier)) {
      if (isInUsersTemplate(previous) && sema_.CurContext->isRecord()) members_.insert(previous.getIdentifierInfo());
    } else if (token.is(clang::tok::identifier) && members_.contains(token.getIdentifierInfo()) &&
               previous.isOneOf(clang::tok::period, clang::tok::arrow, clang::tok::coloncolon) &&
               isInUsersTemplate(token) && precedesArguments(token)) {
      // The token is the parser's own, which it has not looked at yet.
      putKeywordBefore(const_cast<clang::Token&>(token));
    }
  }

 private:
  [[nodiscard]] bool isInUsersTemplate(const clang::Token& token) const {
    return sema_.getCurScope() != nullptr && sema_.getCurScope()->getTemplateParamParent() != nullptr &&
           !sema_.CurContext->isFileContext() && !sema_.getSourceManager().isInSystemHeader(token.getLocation());
  }

  [[nodiscard]] bool precedesArguments(const clang::Token& name) const {
    static const llvm::Regex kArguments("^ *<([[:alnum:]_, +*/-]|::|sizeof\\([[:alnum:]_]+\\))+> *\\(");
    const char* rest = sema_.getSourceManager().getCharacterData(name.getLocation()) + name.getLength();
    return kArguments.match(llvm::StringRef(rest, std::strcspn(rest, ";\n")));
  }

  void putKeywordBefore(clang::Token& token) const {
    clang::Preprocessor& preprocessor = sema_.getPreprocessor();
    // A parser that may go back has kept a copy.
    const bool isKept = preprocessor.isBacktrackEnabled() && preprocessor.IsPreviousCachedToken(token);
    auto name = std::make_unique<clang::Token[]>(1);
    name[0] = token;
    token.setKind(clang::tok::kw_template);
    token.setIdentifierInfo(preprocessor.getIdentifierInfo("template"));
    if (isKept) preprocessor.ReplacePreviousCachedToken(token);
    preprocessor.EnterTokenStream(std::move(name), 1, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  }

  clang::Sema& sema_;
  clang::Token previous_;
  llvm::DenseSet<const clang::IdentifierInfo*> members_;
};

}  // namespace

TokenWatcher makeTemplateKeywordSupplier(clang::Sema& sema) { return KeywordSupplier(sema); }

}  // namespace pka::compiler
