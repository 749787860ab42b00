// Demangles the names in a C++ symbol. demangle_types.cpp handles the types and expressions.
#include <algorithm>
#include <utility>

#include "image/demangle_parser.h"
#include "image/limits.h"

namespace pka::image {

std::string_view symbolAsDeclared(std::string_view symbol) {
  // nvcc: __nv_static_<length>_<the file's id, of that length>_<symbol>
  constexpr std::string_view kPrefix = "__nv_static_";
  if (symbol.starts_with(kPrefix)) {
    const std::string_view digits = symbol.substr(kPrefix.size(), symbol.find('_', kPrefix.size()) - kPrefix.size());
    const std::uint64_t length = std::min<std::uint64_t>(parseWholeNumber(digits).value_or(UINT32_MAX), UINT32_MAX);
    const std::uint64_t start = kPrefix.size() + digits.size() + length + 2;
    return start < symbol.size() && symbol[start - 1] == '_' ? symbol.substr(start) : symbol;
  }
  // clang: <symbol><mark><the compilation's id, in hexadecimal>
  const std::string_view start = symbol.substr(0, symbol.find_last_not_of("0123456789abcdef") + 1);
  for (const std::string_view mark : {".intern.", ".static.", "__intern__", "__static__"}) {
    if (symbol.starts_with("_Z") && start.ends_with(mark)) return start.substr(0, start.size() - mark.size());
  }
  return symbol;
}

Demangled demangle(std::string_view symbol) {
  symbol = symbolAsDeclared(symbol);
  if (!symbol.starts_with("_Z")) return {std::string(symbol)};
  Demangled demangled = SymbolParser(symbol.substr(2)).parse();
  if (demangled.name.empty()) demangled.name = symbol;
  return demangled;
}

SymbolParser::SymbolParser(std::string_view symbol)
    : rest_(symbol), budget_(std::min<std::size_t>(8192 + 256 * symbol.size(), 32 << 20)) {}

Demangled SymbolParser::parse() && {
  Demangled result;
  try {
    if (accept("TS")) {
      result.name = type().text();
    } else {
      encoding(result);
    }
    // DPC++ names a kernel's variants by appending to its symbol, as in _with_offset. Keep that suffix in the name.
    if (!result.params) result.name += rest_;
    result.paramsAreCertain = result.params && rest_.empty() && !sawInnerScope_;
  } catch (const Unreadable&) {
    if (result.name.empty() && !firstTemplate_.empty()) result.name = firstTemplate_ + "<...>";
  }
  result.isStatic = sawStaticName_;
  return result;
}

SymbolParser::Level::Level(SymbolParser& parser) : parser_(parser) {
  if (++parser_.depth_ > kNesting.most) throw Unreadable();
}

bool SymbolParser::accept(std::string_view text) {
  if (!rest_.starts_with(text)) return false;
  rest_.remove_prefix(text.size());
  return true;
}

void SymbolParser::expect(std::string_view text) {
  if (!accept(text)) throw Unreadable();
}

std::string_view SymbolParser::take(std::size_t count) {
  if (count > rest_.size()) throw Unreadable();
  return std::exchange(rest_, rest_.substr(count)).substr(0, count);
}

std::size_t SymbolParser::number() {
  if (!atDigit()) throw Unreadable();
  std::size_t value = 0;
  while (atDigit()) {
    value = value * 10 + static_cast<std::size_t>(take(1)[0] - '0');
    if (value > UINT32_MAX) throw Unreadable();
  }
  return value;
}

std::size_t SymbolParser::sequenceId(std::size_t base) {
  if (accept("_")) return 0;
  std::size_t value = 0;
  while (!accept("_")) {
    const std::size_t digit = std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ").find(take(1));
    if (digit >= base || value > UINT32_MAX) throw Unreadable();
    value = value * base + digit;
  }
  return value + 1;
}

void SymbolParser::charge(std::size_t bytes) {
  if (bytes > budget_) throw Unreadable();
  budget_ -= bytes;
}

SymbolParser::Type SymbolParser::remember(Type type) {
  charge(type.weight());
  substitutions_.push_back(type);
  return type;
}

void SymbolParser::encoding(Demangled& function) {
  Name parsed = name();
  function.name = std::move(parsed.text);
  if (rest_.empty() || peek() == 'E' || peek() == '.') return;
  if (parsed.args) templateArgs_ = std::move(*parsed.args);
  if (parsed.args && !parsed.isStructor) function.returnType = type().text();
  function.params = paramList();
  memberQualifiers_ = parsed.qualifiers;
}

// Reads a function that is named inside the symbol: the one that encloses a lambda, or a template argument.
std::string SymbolParser::innerEncoding(bool withParams) {
  const Level level(*this);
  sawInnerScope_ = true;
  std::vector<Type> outerArgs = std::exchange(templateArgs_, {});
  const bool outerInClosure = std::exchange(inClosure_, false);
  Demangled function;
  encoding(function);
  templateArgs_ = std::move(outerArgs);
  inClosure_ = outerInClosure;
  if (withParams && function.params) function.name += concat('(', join(*function.params, ", "), ')', memberQualifiers_);
  charge(function.name.size());
  return function.name;
}

std::vector<std::string> SymbolParser::paramList() {
  std::vector<std::string> params;
  const auto atEnd = [&] {
    return rest_.empty() || peek() == 'E' || peek() == '.' || peek() == 'Q' || rest_.starts_with("RE") ||
           rest_.starts_with("OE");
  };
  while (!atEnd()) {
    const Type param = type();
    if (!param.pack) params.push_back(param.text());
    if (param.pack) std::ranges::transform(*param.pack, std::back_inserter(params), &Type::text);
  }
  if (params.size() == 1 && params[0] == "void") params.clear();
  if (accept("Q")) expression();  // a requires clause
  return params;
}

SymbolParser::Name SymbolParser::name() {
  const Level level(*this);
  if (accept("N")) return nestedName();
  if (accept("Z")) return localName();
  Name result;
  const bool isSubstitution = peek() == 'S' && peek(1) != 't';
  if (isSubstitution) {
    result.text = substitution().text();
  } else {
    if (accept("St")) result.text = "std::";
    result.text += unqualifiedName();
  }
  if (peek() != 'I') return result;
  if (!isSubstitution) remember({result.text});
  addTemplateArgs(result);
  return result;
}

SymbolParser::Name SymbolParser::nestedName() {
  Name result{.qualifiers = qualifiers()};
  if (accept("R")) result.qualifiers += " &";
  if (accept("O")) result.qualifiers += " &&";
  std::string lastName;
  while (!accept("E")) {
    if (accept("M")) continue;  // marks a variable whose initializer holds a lambda
    if (peek() == 'S') {
      result.text = accept("St") ? "std" : substitution().text();
      continue;
    }
    if (peek() == 'I') {
      addTemplateArgs(result);
    } else if (peek() == 'T') {
      result.text = templateParam().text();
    } else {
      result.isStructor = (peek() == 'C' || peek() == 'D') && peek(1) >= '0' && peek(1) <= '5';
      if (!result.text.empty()) result.text += "::";
      if (result.isStructor && take(2)[0] == 'D') result.text += '~';
      if (!result.isStructor) lastName = unqualifiedName();
      result.text += lastName;
      result.args.reset();
    }
    if (peek() != 'E') remember({result.text});
  }
  return result;
}

SymbolParser::Name SymbolParser::localName() {
  const std::string home = innerEncoding(true);
  expect("E");
  if (accept("d")) sequenceId(10);  // in a default argument
  Name result = name();
  result.text = concat(home, "::", result.text);
  charge(result.text.size());
  // Skip a discriminator, which tells equal names in one function apart.
  if (peek() == '_' && peek(1) >= '0' && peek(1) <= '9')
    take(2);
  else if (accept("__"))
    sequenceId(10);
  return result;
}

std::string SymbolParser::unqualifiedName() {
  sawStaticName_ |= accept("L");
  std::string text;
  if (accept("cl"))
    text = "operator()";
  else if (accept("ix"))
    text = "operator[]";
  else if (accept("aS"))
    text = "operator=";
  else if (accept("Ut"))
    text = concat("{unnamed type#", sequenceId(10) + 1, '}');
  else if (accept("Ul"))
    text = closureName();
  else
    text = sourceName();
  while (accept("B")) text += concat("[abi:", sourceName(), ']');
  return text;
}

std::string SymbolParser::sourceName() {
  const std::string_view text = take(number());
  // nvcc puts static names in a namespace that starts with _INTERNAL_.
  const bool isAnonymous = text.starts_with("_GLOBAL__N") || text.starts_with("_INTERNAL_");
  sawStaticName_ |= isAnonymous;
  return std::string(isAnonymous ? "(anonymous namespace)" : text);
}

std::string SymbolParser::closureName() {
  sawInnerScope_ = true;
  const bool outerInClosure = std::exchange(inClosure_, true);
  while (accept("Ty")) {
  }
  const std::string params = join(paramList(), ", ");
  inClosure_ = outerInClosure;
  expect("E");
  return concat("{lambda(", params, ")#", sequenceId(10) + 1, '}');
}

void SymbolParser::addTemplateArgs(Name& name) {
  if (firstTemplate_.empty()) firstTemplate_ = name.text;
  expect("I");
  Type list{.pack = std::vector<Type>()};
  while (!accept("E")) {
    if (accept("Q"))
      expression();  // a requires clause
    else
      list.pack->push_back(templateArg());
  }
  const std::string args = list.text();
  charge(args.size());
  name.text += concat('<', args, args.ends_with('>') ? " >" : ">");
  name.args = std::move(list.pack);
}

SymbolParser::Type SymbolParser::substitution() {
  if (accept("Sa")) return {"std::allocator"};
  if (accept("Sb")) return {"std::basic_string"};
  if (accept("Ss")) return {"std::string"};
  if (accept("Si")) return {"std::istream"};
  if (accept("So")) return {"std::ostream"};
  if (accept("Sd")) return {"std::iostream"};
  expect("S");
  const std::size_t index = sequenceId(36);
  if (index >= substitutions_.size()) throw Unreadable();
  const Type& found = substitutions_[index];
  if (found.templateParam) return resolveParam(*found.templateParam);
  charge(found.weight());
  return found;
}

SymbolParser::Type SymbolParser::templateParam() {
  expect("T");
  if (accept("L")) sequenceId(10);  // skip the nesting level, which appears only in constraints
  return resolveParam(sequenceId(10));
}

SymbolParser::Type SymbolParser::resolveParam(std::size_t index) {
  const bool isKnown = !inClosure_ && index < templateArgs_.size();
  sawInnerScope_ |= !isKnown;
  Type param = isKnown ? templateArgs_[index] : Type{concat("auto:", index + 1)};
  charge(param.weight());
  param.templateParam = index;
  return param;
}

}  // namespace pka::image
