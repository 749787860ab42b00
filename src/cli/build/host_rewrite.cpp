#include "cli/build/host_rewrite.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>

#include "cli/build/cpp_tokens.h"
#include "cli/build/host_index_hint.h"
#include "support/text.h"

namespace pka::cli::build {
namespace {

bool isQualifier(std::string_view token) {
  return isOneOf(token, {"const", "volatile", "struct", "class", "enum", "typename", "__restrict__", "__restrict"});
}

bool isTypeKeyword(std::string_view token) {
  return isOneOf(token, {"void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"});
}

// Words that take parentheses and do not name the function.
bool isSpecifier(std::string_view token) {
  return isOneOf(token, {"__attribute__", "__launch_bounds__", "decltype", "alignas", "__declspec"});
}

class Rewriter {
 public:
  Rewriter(std::string_view text, bool optimise) : text_(text), tokens_(tokenize(text)), optimise_(optimise) {}

  std::string run() {
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i] == "__global__") rewriteKernel(i);
      if (tokens_[i] == "__launch_bounds__") {
        for (std::size_t part = i, end = closing(i + 1); part <= end; ++part) replacements_[part] = "";
      }
      // CUDA's keyword cannot be a macro, because the standard library uses the same word inside attributes.
      if (tokens_[i] == "__noinline__" && (i == 0 || !isOneOf(tokens_[i - 1], {"(", ",", ":", "["}))) {
        replacements_[i] = "__attribute__((noinline))";
      }
    }
    std::string result;
    std::size_t copied = 0;
    for (const auto& [index, replacement] : replacements_) {
      const std::size_t start = tokens_[index].data() - text_.data();
      result.append(text_, copied, start - copied).append(replacement);
      copied = start + tokens_[index].size();
    }
    return result.append(text_, copied);
  }

 private:
  // Where the parts of a kernel's declaration are, as indices of tokens.
  struct Declaration {
    std::size_t name = 0;
    std::size_t params = 0;  // the opening parenthesis
    std::size_t end = 0;     // the semicolon, or the brace that opens the body
  };

  [[nodiscard]] std::string_view at(std::size_t index) const {
    if (index >= tokens_.size()) throw std::runtime_error("the source ends in the middle of a kernel");
    return tokens_[index];
  }

  [[nodiscard]] std::size_t closing(std::size_t open) const {
    for (int depth = 0;; ++open) {
      depth +=
          static_cast<int>(isOneOf(at(open), {"(", "[", "{"})) - static_cast<int>(isOneOf(at(open), {")", "]", "}"}));
      if (depth <= 0) return open;
    }
  }

  [[nodiscard]] std::span<const std::string_view> inside(std::size_t open) const {
    return std::span(tokens_).subspan(open + 1, closing(open) - open - 1);
  }

  // A return type may hold parentheses inside its angle brackets, and the parameters are the first group outside them.
  // If a less-than sign upsets the count, they are the last group.
  [[nodiscard]] Declaration parseDeclaration(std::size_t marker) const {
    Declaration found;
    bool settled = false;
    int angles = 0;
    std::size_t name = 0;
    for (found.end = marker + 1; !isOneOf(at(found.end), {"{", ";"}); ++found.end) {
      const std::size_t i = found.end;
      angles += static_cast<int>(at(i) == "<") - static_cast<int>(at(i) == ">");
      if (isIdentifier(at(i)) && (angles == 0 || at(i + 1) == "(")) name = i;
      if (at(i) == "(" && !settled && !isSpecifier(at(i - 1))) {
        found.name = name;
        found.params = i;
        settled = angles == 0;
      }
      if (isOneOf(at(i), {"(", "["})) found.end = closing(i);
    }
    return found;
  }

  // Empty for a parameter without one.
  [[nodiscard]] std::vector<std::string_view> paramNames(std::size_t open) const {
    std::vector<std::string_view> names;
    std::string_view name;
    bool hasType = false;
    bool inDefault = false;
    int angles = 0;
    for (std::size_t i = open + 1, end = closing(open); i < end; ++i) {
      const std::string_view token = at(i);
      angles += static_cast<int>(token == "<") - static_cast<int>(token == ">");
      inDefault = inDefault || token == "=";
      if (isOneOf(token, {"(", "[", "{"})) {
        i = closing(i);
      } else if (angles == 0 && token == ",") {
        names.push_back(std::exchange(name, {}));
        hasType = inDefault = false;
      } else if (angles == 0 && !inDefault && isIdentifier(token) && !isQualifier(token) && !isSpecifier(token)) {
        name = hasType && !isTypeKeyword(token) && at(i - 1) != ":" ? token : "";
        hasType = true;
      }
    }
    names.push_back(name);
    return names;
  }

  [[nodiscard]] std::string launchBounds(const Declaration& declaration) const {
    for (std::size_t i = declaration.end; i > 0 && !isOneOf(tokens_[i - 1], {";", "{", "}"}); --i) {
      if (tokens_[i - 1] == "__launch_bounds__") return onOneLine(inside(i));
    }
    return "0";
  }

  void rewriteKernel(std::size_t marker) {
    const Declaration kernel = parseDeclaration(marker);
    if (at(kernel.end) == ";" || kernel.params == 0) {
      replacements_[marker] = "";
      return;
    }
    const std::vector<std::string_view> names = paramNames(kernel.params);
    std::string params = onOneLine(inside(kernel.params));
    // After a pack, or a comma in a default argument, a name's position is not its parameter's.
    const bool mayHint = optimise_ && params.find_first_of(".=") == std::string::npos && !isOneOf(params, {"", "void"});
    const std::optional<IndexHint> hint = mayHint ? findIndexHint(inside(kernel.end), names) : std::nullopt;
    if (hint) {
      params = concat("::pka::dialect::IndexHint<", hint->boundParam, "> pkaIndexHint, ", params);
      for (const auto& [offset, text] : hint->replacements) replacements_[kernel.end + 1 + offset] = text;
    }

    const std::string body = concat("PkaThread::", at(kernel.name));
    replacements_[marker] = "__attribute__((used))";
    replacements_[kernel.end] = concat("{ struct PkaThread { ", optimise_ ? "__attribute__((always_inline)) " : "",
                                       "static void ", at(kernel.name), '(', params, ") {");
    replacements_[closing(kernel.end)] =
        concat("} }; __attribute__((used)) static constexpr auto pkaKernel = ::pka::dialect::describe",
               hint ? "WithIndexHint" : "", "<PkaThread>([](const auto&... pkaArgs) __attribute__((always_inline)) { ",
               body, "(pkaArgs...); }, &", body, ", \"", join(names, ","), "\", ::pka::dialect::firstOf(",
               launchBounds(kernel), ")); }");
  }

  std::string_view text_;
  std::vector<std::string_view> tokens_;
  bool optimise_;
  std::map<std::size_t, std::string> replacements_;
};

}  // namespace

std::string rewriteForHost(std::string_view preprocessed, bool optimise) {
  return Rewriter(preprocessed, optimise).run();
}

}  // namespace pka::cli::build
