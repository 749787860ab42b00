// nvcc preprocesses a source, and then reads the result again. So `#define UNROLL #pragma unroll` works there, and real
// libraries use it. This defines such a macro anew, with the operator _Pragma.
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/frontend/hooks.h"

namespace pka::compiler {
namespace {

class PragmaMacroRewriter : public clang::PPCallbacks {
 public:
  explicit PragmaMacroRewriter(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void MacroDefined(const clang::Token& name, const clang::MacroDirective* directive) override {
    const clang::MacroInfo& macro = *directive->getMacroInfo();
    const llvm::ArrayRef<clang::Token> body = macro.tokens();
    if (macro.isFunctionLike() || body.size() < 3 || body[0].isNot(clang::tok::hash) ||
        preprocessor_.getSpelling(body[1]) != "pragma") {
      return;
    }
    std::string text;
    for (const clang::Token& token : body.drop_front(2)) text += ' ' + preprocessor_.getSpelling(token);
    std::array tokens{make(clang::tok::identifier, "_Pragma"), make(clang::tok::l_paren, "("),
                      make(clang::tok::string_literal, '"' + clang::Lexer::Stringify(text) + '"'),
                      make(clang::tok::r_paren, ")")};
    tokens[0].setIdentifierInfo(preprocessor_.getIdentifierInfo("_Pragma"));

    clang::MacroInfo* rewritten = preprocessor_.AllocateMacroInfo(macro.getDefinitionLoc());
    rewritten->setTokens(tokens, preprocessor_.getPreprocessorAllocator());
    rewritten->setDefinitionEndLoc(tokens.back().getLocation());
    rewritten->setIsAllowRedefinitionsWithoutWarning(true);
    preprocessor_.appendDefMacroDirective(name.getIdentifierInfo(), rewritten);
  }

 private:
  [[nodiscard]] clang::Token make(clang::tok::TokenKind kind, llvm::StringRef spelling) const {
    clang::Token token;
    token.startToken();
    token.setKind(kind);
    preprocessor_.CreateString(spelling, token);
    return token;
  }

  clang::Preprocessor& preprocessor_;
};

}  // namespace

void allowPragmasInMacros(clang::Preprocessor& preprocessor) {
  preprocessor.addPPCallbacks(std::make_unique<PragmaMacroRewriter>(preprocessor));
}

}  // namespace pka::compiler
