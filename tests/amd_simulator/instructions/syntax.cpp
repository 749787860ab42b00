#include "amd_simulator/instructions/syntax.h"

namespace pka::amd_simulator {

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char letter : text) {
    if (letter == '(' || letter == '[') ++depth;
    if (letter == ')' || letter == ']') --depth;
    if (letter != separator || depth != 0) {
      parts.back() += letter;
    } else if (!parts.back().empty()) {
      parts.emplace_back();
    }
  }
  if (parts.back().empty()) parts.pop_back();
  return parts;
}

bool isAmong(std::string_view word, std::string_view words) {
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
  }
  return false;
}

bool replace(std::string& text, std::string_view from, std::string_view to) {
  const size_t at = text.find(from);
  if (at != std::string::npos) text.replace(at, from.size(), to);
  return at != std::string::npos;
}

Syntax::Syntax(std::string_view text, u32 firstWord, u32 gpuGeneration)
    : lowBitsOfCode(firstWord), generation(gpuGeneration) {
  constexpr std::string_view kBetweenPartners = " :: ";
  const size_t end = text.find(kBetweenPartners);
  if (end != std::string_view::npos) partner = text.substr(end + kBetweenPartners.size());
  bool operandFollows = true;
  for (std::string& word : split(text.substr(0, end))) {
    if (name.empty()) {
      name = std::move(word);
    } else if (operandFollows) {
      operandFollows = word.ends_with(',');
      if (operandFollows) word.pop_back();
      operands_.push_back(std::move(word));
    } else {
      modifiers_.push_back(std::move(word));
    }
  }
  for (const std::string_view encoding : {"_dpp", "_sdwa", "_e32", "_e64"}) replace(name, encoding);
  replace(name, "v_dual_", "v_");
}

Operand Syntax::operand(size_t index, Type type) const {
  if (index >= operands_.size()) throw KernelError("it has too few operands");
  return Operand::parse(operands_[index], type);
}

std::optional<std::string> Syntax::take(std::string_view modifier) {
  for (auto word = modifiers_.begin(); word != modifiers_.end(); ++word) {
    if (std::string_view(*word).substr(0, word->find(':')) != modifier) continue;
    std::string value = word->substr(std::min(word->size(), modifier.size() + 1));
    modifiers_.erase(word);
    return value;
  }
  return std::nullopt;
}

u64 Syntax::takeInteger(std::string_view modifier, u64 otherwise) {
  const auto value = take(modifier);
  return value ? parseInteger(*value) : otherwise;
}

std::vector<u32> Syntax::takeList(std::string_view modifier) {
  std::vector<u32> numbers;
  if (const auto list = take(modifier)) {
    for (const std::string& item : split(list->substr(1, list->size() - 2), ',')) numbers.push_back(parseInteger(item));
  }
  return numbers;
}

u32 Syntax::takeBits(std::string_view modifier, u32 otherwise) {
  const std::vector<u32> numbers = takeList(modifier);
  u32 bits = 0;
  for (size_t i = 0; i < numbers.size(); ++i) bits |= numbers[i] << i;
  return numbers.empty() ? otherwise : bits;
}

void Syntax::ignore(std::string_view modifiers) {
  std::erase_if(modifiers_,
                [&](const std::string& word) { return isAmong(word.substr(0, word.find(':')), modifiers); });
}

void Syntax::requireModifiersUsed() const {
  if (!modifiers_.empty()) throw KernelError("'" + modifiers_.front() + "' is not modelled");
}

}  // namespace pka::amd_simulator
