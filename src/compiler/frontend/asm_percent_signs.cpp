// In an asm statement nvcc takes "%laneid" for the register, where clang insists on "%%laneid". So this doubles such a
// sign in the statement's strings before the parser sees them. A statement without operands is not unescaped, so it
// gets an empty list of them.
#include "compiler/frontend/asm_percent_signs.h"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Preprocessor.h>

namespace pka::compiler {
namespace {

namespace tok = clang::tok;

// A letter before a digit or a bracket, as in %n1 or %c[name], is an operand's modifier.
std::string doubleSigns(llvm::StringRef text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    result += text[i];
    // A string's closing quote comes after these two.
    if (text[i] != '%' || i + 2 >= text.size()) continue;
    const char first = text[i + 1], second = text[i + 2];
    if (first == '%') {
      result += text[++i];
    } else if (clang::isAsciiIdentifierStart(first) && !clang::isDigit(second) && second != '[') {
      result += '%';
    }
  }
  return result;
}

class AsmWatcher {
 public:
  explicit AsmWatcher(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  // This is the very token that the parser is about to get, so changing it here is enough.
  void operator()(const clang::Token& next) {
    auto& token = const_cast<clang::Token&>(next);
    if (token.is(tok::kw_asm)) {
      isInText_ = true;
      hasChanged_ = false;
    } else if (isInText_ && token.is(tok::string_literal)) {
      rewrite(token);
    } else if (isInText_ && !token.isOneOf(tok::kw_volatile, tok::kw_inline, tok::l_paren)) {
      isInText_ = false;
      if (!hasChanged_ || token.isNot(tok::r_paren)) return;
      preprocessor_.EnterToken(token, true);
      token.setKind(tok::colon);
    }
  }

 private:
  void rewrite(clang::Token& string) {
    const std::string spelling = preprocessor_.getSpelling(string), changed = doubleSigns(spelling);
    if (changed == spelling) return;
    string.clearFlag(clang::Token::NeedsCleaning);
    preprocessor_.CreateString(changed, string, string.getLocation(), string.getLocation());
    hasChanged_ = true;
  }

  clang::Preprocessor& preprocessor_;
  bool isInText_ = false, hasChanged_ = false;
};

}  // namespace

TokenWatcher makePercentSignDoubler(clang::Preprocessor& preprocessor) { return AsmWatcher(preprocessor); }

}  // namespace pka::compiler
