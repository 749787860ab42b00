#include "image/name_keys.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "support/text.h"

namespace pka::image {
namespace {

// Splits a name into words, numbers, character literals, "::" and single characters. Anonymous namespaces are skipped.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text) {}

  // Empty at the end.
  std::string_view take() {
    skipBlanks();
    const std::string_view token = rest_.substr(0, tokenLength());
    rest_.remove_prefix(token.size());
    return token;
  }
  [[nodiscard]] std::string_view peek() const { return Tokens(*this).take(); }
  bool accept(std::string_view token) {
    Tokens after = *this;
    if (after.take() != token) return false;
    *this = after;
    return true;
  }

 private:
  // An anonymous namespace, as c++filt, GCC and nvcc print it.
  static constexpr std::array<std::string_view, 3> kAnonymous{
      "(anonymous namespace)::", "{anonymous}::", "<unnamed>::"};

  void skipBlanks() {
    while (true) {
      while (!rest_.empty() && (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r'))) rest_.remove_prefix(1);
      const auto* const found =
          std::ranges::find_if(kAnonymous, [&](std::string_view mark) { return rest_.starts_with(mark); });
      if (found == kAnonymous.end()) return;
      rest_.remove_prefix(found->size());
    }
  }

  [[nodiscard]] std::size_t tokenLength() const {
    constexpr std::size_t kLongestCharacter = 6;  // '\x7f'
    if (rest_.empty()) return 0;
    if (rest_.starts_with("::")) return 2;
    if (rest_[0] == '\'') {
      const std::size_t end = rest_.substr(0, kLongestCharacter).find('\'', rest_.starts_with("'\\") ? 3 : 2);
      return end == std::string_view::npos ? 1 : end + 1;
    }
    std::size_t length = 0;
    while (length < rest_.size() && (isWordCharacter(rest_[length]) || (isDigit(rest_[0]) && rest_[length] == '\''))) {
      ++length;
    }
    return std::max<std::size_t>(length, 1);
  }

  std::string_view rest_;
};

// What the usual typedefs stand for on 64-bit Linux. Empty for any other word.
std::string_view meaningOfTypedef(std::string_view word) {
  static const std::unordered_map<std::string_view, std::string_view> kTypedefs{{"int8_t", "signed char"},
                                                                                {"uint8_t", "unsigned char"},
                                                                                {"int16_t", "short"},
                                                                                {"uint16_t", "unsigned short"},
                                                                                {"int32_t", "int"},
                                                                                {"uint32_t", "unsigned int"},
                                                                                {"int64_t", "long"},
                                                                                {"uint64_t", "unsigned long"},
                                                                                {"intptr_t", "long"},
                                                                                {"uintptr_t", "unsigned long"},
                                                                                {"intmax_t", "long"},
                                                                                {"uintmax_t", "unsigned long"},
                                                                                {"ptrdiff_t", "long"},
                                                                                {"size_t", "unsigned long"},
                                                                                {"ssize_t", "long"},
                                                                                {"ulong", "unsigned long"},
                                                                                {"uint", "unsigned int"},
                                                                                {"ushort", "unsigned short"},
                                                                                {"uchar", "unsigned char"},
                                                                                {"__int128_t", "__int128"},
                                                                                {"half", "__half"},
                                                                                {"__uint128_t", "unsigned __int128"},
                                                                                {"half2", "__half2"},
                                                                                {"nv_bfloat16", "__nv_bfloat16"},
                                                                                {"cuComplex", "float2"},
                                                                                {"nv_bfloat162", "__nv_bfloat162"},
                                                                                {"cuFloatComplex", "float2"},
                                                                                {"cuDoubleComplex", "double2"},
                                                                                {"nullptr_t", "decltype(nullptr)"}};
  const auto found = kTypedefs.find(word);
  return found != kTypedefs.end() ? found->second : "";
}

// If the next tokens are a known typedef, perhaps after "std::" or "cuda::std::", consumes them and returns the type.
std::string_view takeTypedef(Tokens& tokens) {
  Tokens after = tokens;
  std::string_view word = after.take();
  for (const std::string_view scope : {"cuda", "std"}) {
    if (word == scope && after.accept("::")) word = after.take();
  }
  const std::string_view meaning = meaningOfTypedef(word);
  if (!meaning.empty()) tokens = after;
  return meaning;
}

// Collects the words of a built-in type, which C++ accepts in any order: "long unsigned int".
class TypeWords {
 public:
  bool add(std::string_view word) {
    if (word == "signed" || word == "unsigned") {
      sign_ = word;
    } else if (word == "short" || word == "long") {
      width_ += concat(word, ' ');
    } else if (word == "int" || word == "char" || word == "double" || word == "__int128" || word == "bool") {
      base_ = word;
    } else {
      return false;
    }
    return true;
  }

  // Returns the type in its standard spelling, or an empty string if there are no words, and resets the collector.
  std::string take() {
    if (sign_.empty() && width_.empty() && base_.empty()) return {};
    const bool showsSign = sign_ == "unsigned" || (sign_ == "signed" && base_ == "char");
    std::string type = concat(showsSign ? sign_ : "", showsSign ? " " : "", width_, base_ == "int" ? "" : base_);
    if (width_.empty() && (base_.empty() || base_ == "int")) type += "int";
    if (type.ends_with(' ')) type.pop_back();
    *this = {};
    return type;
  }

 private:
  std::string_view sign_;
  std::string width_;
  std::string_view base_;
};

struct Number {
  std::string value;  // in decimal
  std::string type;
};

std::optional<Number> readInteger(std::string_view token) {
  std::string digits(token);
  std::erase(digits, '\'');
  TypeWords type;
  type.add("int");
  for (; !digits.empty() && std::string_view("uUlL").find(digits.back()) != std::string_view::npos; digits.pop_back()) {
    type.add((digits.back() | 0x20) == 'u' ? "unsigned" : "long");
  }
  const char letter = digits.size() > 2 && digits[0] == '0' ? static_cast<char>(digits[1] | 0x20) : '\0';
  const int base = letter == 'x' ? 16 : letter == 'b' ? 2 : digits.starts_with('0') ? 8 : 10;
  const char* const end = digits.data() + digits.size();
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(digits.data() + (base == 16 || base == 2 ? 2 : 0), end, value, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return Number{concat(value), type.take()};
}

// `inside` is what stands between the quotes.
std::optional<Number> readCharacter(std::string_view inside) {
  constexpr std::string_view kEscapes = "abtnvfr";  // the escapes for the codes 7 to 13
  unsigned code = static_cast<unsigned char>(inside.back());
  if (inside.size() > 1) {
    if (inside[0] != '\\') return std::nullopt;
    const bool isHex = inside[1] == 'x';
    if (isHex || isDigit(inside[1])) {
      const char* const end = inside.data() + inside.size();
      if (std::from_chars(inside.data() + (isHex ? 2 : 1), end, code, isHex ? 16 : 8).ptr != end) return std::nullopt;
    } else if (const std::size_t escape = kEscapes.find(inside[1]); escape != std::string_view::npos) {
      code = '\a' + static_cast<unsigned>(escape);
    }
  }
  return Number{concat(int{static_cast<std::int8_t>(code)}), "char"};
}

std::optional<Number> readNumber(std::string_view token) {
  if (token == "true" || token == "false") return Number{token == "true" ? "1" : "0", "bool"};
  if (token.size() > 2 && token[0] == '\'') return readCharacter(token.substr(1, token.size() - 2));
  return !token.empty() && isDigit(token[0]) ? readInteger(token) : std::nullopt;
}

// Reads a number that is cast to a built-in type, as in "(unsigned char)7". The "(" has been consumed.
std::optional<Number> takeCastNumber(Tokens& tokens) {
  Tokens after = tokens;
  std::string type(takeTypedef(after));
  if (type.empty()) {
    TypeWords words;
    while (words.add(after.peek())) after.take();
    type = words.take();
  }
  if (type.empty() || !after.accept(")")) return std::nullopt;
  const char* const sign = after.accept("-") ? "-" : "";
  const std::optional<Number> number = readNumber(after.take());
  if (!number) return std::nullopt;
  tokens = after;
  return Number{sign + number->value, type};
}

bool isIgnoredKeyword(std::string_view word) {
  constexpr std::array<std::string_view, 9> kWords{"struct",   "class",    "union",      "enum",        "typename",
                                                   "template", "restrict", "__restrict", "__restrict__"};
  return std::ranges::find(kWords, word) != kWords.end();
}

class KeyWriter {
 public:
  explicit KeyWriter(std::string_view name) : tokens_(name) {}

  NameKeys write() && {
    skipStart();
    while (writeNext()) {
    }
    write(typeWords_.take());
    writeQualifiers();
    shorten(keys_.typed);
    shorten(keys_.untyped);
    return std::move(keys_);
  }

 private:
  // The state inside one open bracket. A "const" is held back until the end of its type, where c++filt prints it.
  struct Bracket {
    bool holdsParams = false;
    bool isConst = false;
    bool isVolatile = false;
  };

  // "&k" and "__global__ void k" both mean k.
  void skipStart() {
    tokens_.accept("&");
    tokens_.accept("__global__");
    if (Tokens after = tokens_; after.accept("void")) {
      const std::string_view next = after.peek();
      if (next == "::" || (!next.empty() && isWordCharacter(next[0]))) tokens_ = after;
    }
    keys_.isRooted = tokens_.accept("::");
  }

  bool writeNext() {
    if (const std::string_view meaning = keys_.typed.ends_with("::") ? "" : takeTypedef(tokens_); !meaning.empty()) {
      write(meaning);
      return true;
    }
    const std::string_view token = tokens_.take();
    if (token.empty()) return false;
    if (token == "const") {
      brackets_.back().isConst = true;
    } else if (token == "volatile") {
      brackets_.back().isVolatile = true;
    } else if (!isIgnoredKeyword(token) && !typeWords_.add(token)) {
      write(typeWords_.take());
      writeToken(token);
    }
    return true;
  }

  void writeToken(std::string_view token) {
    if (const std::optional<Number> number = token == "(" ? takeCastNumber(tokens_) : readNumber(token)) {
      write(number->value);
      keys_.typed += concat('`', number->type, '`');
      return;
    }
    const bool startsType = keys_.typed.ends_with('<') || keys_.typed.ends_with(',') || keys_.typed.ends_with('(');
    if (token == "::" && startsType) return;
    if (token == "void" && keys_.typed.ends_with('(') && tokens_.peek() == ")") return;
    // A top-level const on a parameter is not part of the function's type.
    if (brackets_.back().holdsParams && (token == "," || token == ")")) brackets_.back() = {.holdsParams = true};
    if (token.find_first_of("*&,>)(") == 0 || (token == "[" && tokens_.peek() != "abi")) writeQualifiers();
    write(token);
    if (token == "<" || token == "(") brackets_.push_back({.holdsParams = token == "("});
    if ((token == ">" || token == ")") && brackets_.size() > 1) brackets_.pop_back();
  }

  void writeQualifiers() {
    if (std::exchange(brackets_.back().isConst, false)) write("const");
    if (std::exchange(brackets_.back().isVolatile, false)) write("volatile");
  }

  void write(std::string_view text) {
    if (text.empty()) return;
    const bool needsSpace = !keys_.untyped.empty() && isWordCharacter(keys_.untyped.back()) && isWordCharacter(text[0]);
    for (std::string* key : {&keys_.typed, &keys_.untyped}) key->append(needsSpace ? 1 : 0, ' ').append(text);
  }

  static void shorten(std::string& key) {
    constexpr std::size_t kLongestKey = 128;
    if (key.size() <= kLongestKey) return;
    key = concat(key.substr(0, kLongestKey), key.size(), ' ', std::hash<std::string>()(key));
  }

  Tokens tokens_;
  NameKeys keys_;
  TypeWords typeWords_;
  std::vector<Bracket> brackets_{Bracket{}};
};

}  // namespace

NameKeys keysOf(std::string_view name) { return KeyWriter(name).write(); }

}  // namespace pka::image
