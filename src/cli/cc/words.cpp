#include "cli/cc/words.h"

#include <iomanip>
#include <sstream>
#include <utility>

#include "cli/command.h"
#include "support/text.h"

namespace pka::cli::cc {

compiler::Arguments splitList(std::string_view text) {
  compiler::Arguments items(1);
  bool isQuoted = false;
  int depth = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) == "\\,") {
      items.back() += text[++i];
    } else if (text[i] == ',' && !isQuoted && depth <= 0) {
      items.emplace_back();
    } else {
      isQuoted ^= text[i] == '"';
      depth += static_cast<int>(text[i] == '(') - static_cast<int>(text[i] == ')');
      items.back() += text[i];
    }
  }
  std::erase(items, "");
  return items;
}

compiler::Arguments splitWords(std::string_view text) {
  compiler::Arguments words;
  bool isInWord = false;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote == 0 && kWhiteSpace.find(c) != std::string_view::npos) {
      isInWord = false;
      continue;
    }
    if (!std::exchange(isInWord, true)) words.emplace_back();
    const bool escapes =
        c == '\\' && i + 1 < text.size() &&
        (quote == 0 || (quote == '"' && std::string_view("\"\\$`").find(text[i + 1]) != std::string_view::npos));
    if (escapes) {
      words.back() += text[++i];
    } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
      quote = quote == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != 0) throw UsageError(concat("a quote is never closed in: ", abbreviate(text)));
  return words;
}

std::string quoteWords(const compiler::Arguments& words) {
  compiler::Arguments quoted;
  for (const std::string& word : words) {
    const bool isPlain = word.find_first_of(" \t\"'\\") == std::string::npos;
    quoted.push_back(isPlain ? word : (std::ostringstream() << std::quoted(word)).str());
  }
  return join(quoted, " ");
}

}  // namespace pka::cli::cc
