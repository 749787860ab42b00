#include "cli/stubs/identifiers.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "image/byte_reader.h"
#include "image/compression.h"
#include "image/demangle.h"
#include "image/spellings.h"
#include "support/text.h"

namespace pka::cli::stubs {
namespace {

constexpr std::size_t kMaxParamIdentifier = 28;

std::string folded(std::string name) {
  for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return name;
}

std::string cut(std::string words, std::size_t length) {
  if (words.size() > length) words.resize(length);
  if (words.ends_with('_')) words.pop_back();
  return words;
}

// Turns -, * and & in template arguments into words. Otherwise shift<-1> and shift<1>, or sum<int*> and sum<int>, would
// get the same identifier.
std::string spellOutSigns(std::string_view name) {
  const std::size_t open = std::min(name.find('<'), name.size());
  std::string out(name.substr(0, open));
  for (const char c : name.substr(open)) {
    switch (c) {
      case '-':
        out += " minus ";
        break;
      case '*':
        out += " ptr ";
        break;
      case '&':
        out += " ref ";
        break;
      default:
        out += c;
    }
  }
  return out;
}

std::string withChecksum(const std::string& words, std::string_view text) {
  constexpr std::size_t kDigits = 8;
  const std::string digits = hex(image::checksum(image::asBytes(text))).substr(2);
  return concat(cut(words, kMaxIdentifier - kDigits - 1), '_', std::string(kDigits - digits.size(), '0'), digits);
}

// The candidates for a kernel's identifier, best first.
std::vector<std::string> possibleIdentifiers(const KernelName& kernel, std::string_view prefix) {
  const std::string words = toWords(concat(prefix, ' ', spellOutSigns(kernel.name)));
  const std::string overload =
      toWords(concat(words, ' ', kernel.withParams.substr(std::min(kernel.name.size(), kernel.withParams.size()))));
  // toWords drops non-ASCII letters, and what remains could be another kernel's name. Such a name needs a checksum.
  const bool hasAllLetters =
      words.size() > prefix.size() && std::ranges::none_of(kernel.name, [](char c) { return (c & 0x80) != 0; });

  std::vector<std::string> possible;
  const auto add = [&](std::string identifier) {
    if (identifier.size() <= kMaxIdentifier && std::ranges::count(possible, identifier) == 0) {
      possible.push_back(std::move(identifier));
    }
  };
  if (hasAllLetters) {
    add(words);
    add(overload);
  }
  add(withChecksum(words, kernel.withParams));
  add(withChecksum(words, concat(kernel.exact, ' ', kernel.exact.size())));
  return possible;
}

}  // namespace

bool isAlphanumeric(char c) { return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string toWords(std::string_view text) {
  std::string words;
  bool gap = false;
  for (const char c : text) {
    if (isAlphanumeric(c)) {
      if (gap && !words.empty()) words += '_';
      words += c;
    }
    gap = !isAlphanumeric(c);
  }
  return words;
}

KernelName nameOf(const image::Kernel& kernel) {
  if (!kernel.aliases.empty()) return {kernel.aliases.front(), kernel.aliases.front(), kernel.aliases.front()};
  const std::string& symbol = kernel.sourceSymbol;
  const std::string declared(image::symbolAsDeclared(symbol));
  const std::vector<std::string> names = image::spell(declared, 0).qualified;
  if (names.empty()) return {declared, declared, symbol};
  return {names.front(), names[names.size() > 1 ? 1 : 0], symbol};
}

std::vector<std::string> identifyStubs(std::span<const KernelName> kernels, std::string_view prefix,
                                       std::string_view taken) {
  std::vector<std::vector<std::string>> possible;
  possible.reserve(kernels.size());
  std::unordered_map<std::string, std::size_t> claims{{folded(std::string(taken)), 1}};
  for (const KernelName& kernel : kernels) {
    possible.push_back(possibleIdentifiers(kernel, prefix));
    for (const std::string& identifier : possible.back()) ++claims[folded(identifier)];
  }

  std::vector<std::string> identifiers;
  identifiers.reserve(kernels.size());
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    const auto own = std::ranges::find(possible[k], 1, [&](const std::string& name) { return claims[folded(name)]; });
    if (own == possible[k].end()) {
      throw std::runtime_error(concat("every name for the stub of '", abbreviate(kernels[k].name),
                                      "' fits another kernel too; give it an alias with pka pack --name"));
    }
    identifiers.push_back(std::move(*own));
  }
  return identifiers;
}

std::vector<std::string> identifyParams(std::span<const image::Param> params) {
  std::vector<std::string> identifiers;
  identifiers.reserve(params.size());
  std::unordered_set<std::string> used;
  for (const image::Param& param : params) {
    // The prefix keeps a parameter's name apart from keywords, macros and the stub's own variables.
    std::string named = cut(toWords(concat("arg ", param.name)), kMaxParamIdentifier);
    const bool isUsable = named != "arg" && used.insert(folded(named)).second;
    identifiers.push_back(isUsable ? std::move(named) : concat("arg", identifiers.size()));
  }
  return identifiers;
}

}  // namespace pka::cli::stubs
