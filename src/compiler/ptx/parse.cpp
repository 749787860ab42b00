// A recursive-descent parser that reads straight from the text.
#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>

#include "compiler/ptx/syntax.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

using Kind = Operand::Kind;

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isWordPart(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' || c == '%'; }

struct BinaryOperator {
  std::string_view symbol;
  int precedence;
  std::uint64_t (*apply)(std::uint64_t, std::uint64_t);
};

std::uint64_t divideConstants(std::uint64_t a, std::uint64_t b) {
  if (b == 0) throw Error("a constant is divided by zero");
  return b == ~0ULL ? -a : static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b);
}

constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {"|", 1, [](auto a, auto b) { return a | b; }},
    {"^", 2, [](auto a, auto b) { return a ^ b; }},
    {"&", 3, [](auto a, auto b) { return a & b; }},
    {"<<", 4, [](auto a, auto b) { return a << (b & 63); }},
    {">>", 4, [](auto a, auto b) -> std::uint64_t { return static_cast<std::int64_t>(a) >> (b & 63); }},
    {"+", 5, [](auto a, auto b) { return a + b; }},
    {"-", 5, [](auto a, auto b) { return a - b; }},
    {"*", 6, [](auto a, auto b) { return a * b; }},
    {"/", 6, divideConstants},
});

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::vector<Statement> statements() {
    std::vector<Statement> found;
    while (skipSpace(), !rest_.empty()) {
      if (take(";")) continue;
      const std::string_view start = rest_;
      found.push_back(statement());
      found.back().text = start.substr(0, start.size() - rest_.size());
    }
    return found;
  }

 private:
  static constexpr int kDeepestNesting = 64;

  [[noreturn]] void fail(std::string_view expected) const {
    if (rest_.empty()) throw Error(concat("expected ", expected, " at the end"));
    throw Error(
        concat("expected ", expected, " at \"", abbreviate(rest_.substr(0, rest_.find_first_of(";\n", 1))), '"'));
  }

  void skipSpace() {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n\f\v"), rest_.size()));
      if (rest_.starts_with("//")) {
        rest_.remove_prefix(std::min(rest_.find('\n'), rest_.size()));
      } else if (rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) throw Error("a comment is not closed");
        rest_.remove_prefix(end + 2);
      } else {
        return;
      }
    }
  }

  char peek() {
    skipSpace();
    return rest_.empty() ? '\0' : rest_.front();
  }

  bool take(std::string_view symbol) {
    skipSpace();
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) fail(concat('\'', symbol, '\''));
  }

  // A word may hold "::", as in L2::128B.
  std::string word(std::string_view what) {
    skipSpace();
    // An asm statement without operands keeps both signs of "%%".
    if (rest_.starts_with("%%")) rest_.remove_prefix(1);
    std::size_t size = 0;
    while (size < rest_.size() && isWordPart(rest_[size])) size += rest_.substr(size + 1).starts_with("::") ? 3 : 1;
    if (size == 0) fail(what);
    std::string found(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return found;
  }

  Statement statement() {
    if (take("{")) return {.kind = Statement::Kind::Open};
    if (take("}")) return {.kind = Statement::Kind::Close};
    if (take(".")) return declaration();
    Statement found;
    if (take("@")) found.guard = namedRegister();
    found.name = word("an instruction");
    if (found.guard.kind == Kind::Sink && take(":")) return {.kind = Statement::Kind::Label, .name = found.name};
    while (take(".")) found.modifiers.push_back(word("a modifier"));
    if (peek() != ';' && !rest_.empty()) {
      do found.operands.push_back(operand());
      while (take(","));
    }
    expect(";");
    return found;
  }

  Statement declaration() {
    const std::string directive = word("a directive");
    if (directive != "reg") throw Error(concat("the directive .", abbreviate(directive), " is not supported"));
    Statement found{.kind = Statement::Kind::Declaration, .name = ".reg"};
    while (take(".")) found.modifiers.push_back(word("a type"));
    do {
      found.operands.push_back({.kind = Kind::Register, .name = word("a register's name")});
      if (take("<")) {
        found.operands.back().bits = integer(0, 6);
        expect(">");
      }
    } while (take(","));
    expect(";");
    return found;
  }

  Operand operand() {
    if (take("{")) {
      Operand vector{.kind = Kind::Vector};
      do vector.parts.push_back(scalar());
      while (take(","));
      expect("}");
      return vector;
    }
    if (take("[")) {
      Operand address{.kind = Kind::Address, .parts = {scalar()}};
      if (peek() == '+' || peek() == '-') address.bits = integer();
      expect("]");
      return address;
    }
    const Operand first = scalar();
    return take("|") ? Operand{.kind = Kind::Pair, .parts = {first, scalar()}} : first;
  }

  Operand scalar() {
    const char next = peek();
    if (next != '!' && (!isWordPart(next) || isDigit(next) || rest_.starts_with("WARP_SZ"))) return constant(0, 0);
    return namedRegister();
  }

  Operand namedRegister() {
    Operand found{.kind = Kind::Register, .isNegated = take("!")};
    found.name = word("a register");
    if (found.name == "_") return {};
    if (rest_.starts_with('.') && take(".")) found.suffix = word("a part of the register");
    return found;
  }

  std::uint64_t integer(int depth = 0, int precedence = 0) { return integerIn(constant(depth, precedence)); }

  static std::uint64_t integerIn(const Operand& value) {
    if (value.kind != Kind::Integer) throw Error("a float constant stands where an integer is needed");
    return value.bits;
  }

  // An expression of the operators that bind more tightly than `precedence`.
  Operand constant(int depth, int precedence) {
    Operand value = factor(depth);
    for (;;) {
      const auto* next = std::ranges::find_if(kBinaryOperators, [&](const BinaryOperator& each) {
        return each.precedence > precedence && take(each.symbol);
      });
      if (next == kBinaryOperators.end()) return value;
      value.bits = next->apply(integerIn(value), integer(depth + 1, next->precedence));
    }
  }

  Operand factor(int depth) {
    if (depth > kDeepestNesting) throw Error(concat("a constant is nested more than ", kDeepestNesting, " deep"));
    if (take("+")) return factor(depth + 1);
    if (take("~")) return {.kind = Kind::Integer, .bits = ~integerIn(factor(depth + 1))};
    if (take("WARP_SZ")) return {.kind = Kind::Integer, .bits = 32};
    if (take("-")) {
      Operand value = factor(depth + 1);
      value.bits =
          value.kind == Kind::Integer ? -value.bits : value.bits ^ 1ULL << (value.kind == Kind::Float ? 31 : 63);
      return value;
    }
    if (take("(")) {
      Operand value = constant(depth + 1, 0);
      expect(")");
      return value;
    }
    return number();
  }

  template <typename Number, typename... Base>
  Number digits(std::size_t prefix, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(rest_.data() + prefix, rest_.data() + rest_.size(), value, base...);
    if (error != std::errc()) fail("a number of at most 64 bits");
    rest_.remove_prefix(end - rest_.data());
    return value;
  }

  Operand number() {
    if (!isDigit(peek())) fail("an operand");
    const int form = rest_.size() > 1 && rest_[0] == '0' ? std::tolower(static_cast<unsigned char>(rest_[1])) : 0;
    if (form == 'f') return {.kind = Kind::Float, .bits = digits<std::uint32_t>(2, 16)};
    if (form == 'd') return {.kind = Kind::Double, .bits = digits<std::uint64_t>(2, 16)};
    if (const std::size_t end = rest_.find_first_not_of("0123456789");
        end < rest_.size() && std::string_view(".eE").find(rest_[end]) != std::string_view::npos) {
      return {.kind = Kind::Double, .bits = std::bit_cast<std::uint64_t>(digits<double>(0))};
    }
    const int base = form == 'x' ? 16 : form == 'b' ? 2 : rest_[0] == '0' ? 8 : 10;
    const Operand value{.kind = Kind::Integer, .bits = digits<std::uint64_t>(base == 16 || base == 2 ? 2 : 0, base)};
    if (rest_.starts_with('U')) rest_.remove_prefix(1);
    return value;
  }

  std::string_view rest_;
};

}  // namespace

std::vector<Statement> parse(std::string_view text) { return Parser(text).statements(); }

}  // namespace pka::compiler::ptx
