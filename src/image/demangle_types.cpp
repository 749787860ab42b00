// The types and expressions in a C++ symbol.
#include <algorithm>
#include <array>

#include "image/demangle_parser.h"
#include "support/text.h"

namespace pka::image {
namespace {

struct Code {
  std::string_view mangled;
  std::string_view text;
};

constexpr auto kBuiltinTypes = std::to_array<Code>({{"i", "int"},
                                                    {"f", "float"},
                                                    {"d", "double"},
                                                    {"v", "void"},
                                                    {"b", "bool"},
                                                    {"c", "char"},
                                                    {"a", "signed char"},
                                                    {"h", "unsigned char"},
                                                    {"s", "short"},
                                                    {"t", "unsigned short"},
                                                    {"j", "unsigned int"},
                                                    {"l", "long"},
                                                    {"m", "unsigned long"},
                                                    {"x", "long long"},
                                                    {"y", "unsigned long long"},
                                                    {"n", "__int128"},
                                                    {"o", "unsigned __int128"},
                                                    {"e", "long double"},
                                                    {"g", "__float128"},
                                                    {"w", "wchar_t"},
                                                    {"z", "..."},
                                                    {"Dh", "half"},
                                                    {"DF16_", "_Float16"},
                                                    {"DF16b", "std::bfloat16_t"},
                                                    {"DF32_", "_Float32"},
                                                    {"DF64_", "_Float64"},
                                                    {"Di", "char32_t"},
                                                    {"Ds", "char16_t"},
                                                    {"Du", "char8_t"},
                                                    {"Da", "auto"},
                                                    {"Dc", "decltype(auto)"},
                                                    {"Dn", "decltype(nullptr)"}});

constexpr auto kLiteralSuffixes =
    std::to_array<Code>({{"i", ""}, {"j", "u"}, {"l", "l"}, {"m", "ul"}, {"x", "ll"}, {"y", "ull"}});

constexpr auto kUnaryOperators = std::to_array<Code>({{"ad", "&"},
                                                      {"de", "*"},
                                                      {"ng", "-"},
                                                      {"ps", "+"},
                                                      {"nt", "!"},
                                                      {"co", "~"},
                                                      {"sz", "sizeof "},
                                                      {"sZ", "sizeof..."},
                                                      {"sp", ""}});

constexpr auto kBinaryOperators = std::to_array<Code>(
    {{"pl", "+"},  {"mi", "-"},  {"ml", "*"},  {"dv", "/"},  {"rm", "%"},  {"an", "&"}, {"or", "|"},
     {"eo", "^"},  {"ls", "<<"}, {"rs", ">>"}, {"eq", "=="}, {"ne", "!="}, {"lt", "<"}, {"gt", ">"},
     {"le", "<="}, {"ge", ">="}, {"aa", "&&"}, {"oo", "||"}, {"cm", ","},  {"dt", "."}, {"pt", "->"}});

}  // namespace

std::string SymbolParser::Type::text() const {
  if (!pack) return left + right;
  std::string list;
  for (const Type& element : *pack) {
    const std::string part = element.text();
    if (!list.empty() && !part.empty()) list += ", ";
    list += part;
  }
  return list;
}

std::size_t SymbolParser::Type::weight() const {
  std::size_t bytes = sizeof(Type) + left.size() + right.size();
  if (pack) {
    for (const Type& element : *pack) bytes += element.weight();
  }
  return bytes;
}

std::optional<std::string_view> SymbolParser::builtinType() {
  for (const Code& code : kBuiltinTypes) {
    if (peek() == code.mangled[0] && accept(code.mangled)) return code.text;
  }
  return std::nullopt;
}

std::string SymbolParser::qualifiers() {
  const bool isRestrict = accept("r");
  const bool isVolatile = accept("V");
  return concat(accept("K") ? " const" : "", isVolatile ? " volatile" : "", isRestrict ? " restrict" : "");
}

SymbolParser::Type SymbolParser::type() {
  const Level level(*this);
  if (const std::optional<std::string_view> builtin = builtinType()) return {std::string(*builtin)};
  if (peek() == 'T' || (peek() == 'S' && peek(1) != 't')) {
    Type known = peek() == 'T' ? remember(templateParam()) : substitution();
    if (peek() != 'I') return known;
    Name instance{known.text()};
    addTemplateArgs(instance);
    return remember({std::move(instance.text)});
  }
  if (atDigit() || peek() == 'N' || peek() == 'Z' || peek() == 'S') return remember({name().text});
  Type compound = compoundType();
  compound.templateParam.reset();
  return remember(std::move(compound));
}

// Reads the next type and appends a modifier such as "*" or " const" to it, or to each element if it is a pack.
SymbolParser::Type SymbolParser::modifiedType(const std::string& modifier) {
  const auto modify = [&](Type& target) {
    charge(modifier.size());
    const bool isQualifier = modifier.starts_with(' ');
    if (isQualifier && target.left.ends_with(modifier)) return;
    if (target.left.ends_with('&') && !modifier.ends_with('*')) {
      if (modifier == "&" && target.left.ends_with("&&")) target.left.pop_back();  // references collapse
    } else if (isQualifier && target.right.starts_with('(')) {
      target.right += modifier;
    } else if (isQualifier || target.right.empty() || target.right.starts_with(')')) {
      target.left += concat(isQualifier || modifier.size() <= 2 ? "" : " ", modifier);
    } else {
      target.left += concat(target.left.ends_with(' ') ? "(" : " (", modifier);
      target.right.insert(0, ")");
    }
  };
  // A member function's qualifiers are part of its type, so the unqualified type is not a substitution of its own.
  Type inner = modifier.starts_with(' ') && peek() == 'F' ? compoundType() : type();
  if (inner.pack)
    std::ranges::for_each(*inner.pack, modify);
  else
    modify(inner);
  return inner;
}

SymbolParser::Type SymbolParser::compoundType() {
  if (accept("P")) return modifiedType("*");
  if (accept("R")) return modifiedType("&");
  if (accept("O")) return modifiedType("&&");
  if (accept("C")) return modifiedType(" _Complex");
  if (accept("U")) return modifiedType(' ' + sourceName());  // an address space
  if (accept("M")) return modifiedType(type().text() + "::*");
  if (peek() == 'r' || peek() == 'V' || peek() == 'K') return modifiedType(qualifiers());
  if (accept("Dp")) return type();
  if (accept("u")) return {sourceName()};
  if (accept("DoF")) return functionType(" noexcept");
  if (accept("F")) return functionType("");
  if (accept("Dv")) {
    const std::size_t lanes = number();
    expect("_");
    return {concat(type().text(), " __vector(", lanes, ')')};
  }
  if (accept("A")) {
    const std::string extent = atDigit() ? std::to_string(number()) : peek() == '_' ? "" : expression();
    expect("_");
    const Type element = type();
    return {element.left, concat(" [", extent, ']', element.right.substr(element.right.starts_with(' ') ? 1 : 0))};
  }
  if (!accept("DT")) expect("Dt");
  Type deduced{concat("decltype (", expression(), ')')};
  expect("E");
  return deduced;
}

SymbolParser::Type SymbolParser::functionType(std::string_view specifier) {
  accept("Y");  // extern "C"
  const std::string returned = type().text();
  const std::string params = join(paramList(), ", ");
  const char* const reference = accept("R") ? " &" : accept("O") ? " &&" : "";
  expect("E");
  return {returned + ' ', concat('(', params, ')', reference, specifier)};
}

SymbolParser::Type SymbolParser::templateArg() {
  const Level level(*this);
  // Clang puts the template parameter's declaration before the argument if overloads could differ in it. Skip that.
  if (accept("Tn"))
    type();
  else if (accept("Tk"))
    name();
  if (accept("L")) return {literal()};
  if (accept("X")) {
    Type value = peek() == 'T' ? templateParam() : Type{expression()};
    expect("E");
    return value;
  }
  if (!accept("J") && !accept("I")) return type();
  Type list{.pack = std::vector<Type>()};
  while (!accept("E")) {
    Type element = templateArg();
    charge(element.weight());
    if (element.pack)
      list.pack->insert(list.pack->end(), element.pack->begin(), element.pack->end());
    else
      list.pack->push_back(std::move(element));
  }
  return list;
}

// Reads a literal whose leading "L" has been consumed.
std::string SymbolParser::literal(bool withParams) {
  if (accept("b0E")) return "false";
  if (accept("b1E")) return "true";
  if (accept("DnE")) return "nullptr";
  std::string text;
  if (accept("_Z")) {
    text = innerEncoding(withParams);
  } else {
    const auto* const suffix = std::ranges::find(kLiteralSuffixes, rest_.substr(0, 1), &Code::mangled);
    const std::string cast = concat('(', type().text(), ')');
    const char* const sign = accept("n") ? "-" : "";
    const std::string_view digits = take(rest_.find('E'));
    text = suffix != kLiteralSuffixes.end() ? concat(sign, digits, suffix->text) : concat(cast, sign, digits);
  }
  expect("E");
  return text;
}

// Reads expressions up to and including "E".
std::string SymbolParser::expressionList() {
  std::vector<std::string> values;
  while (!accept("E")) values.push_back(expression());
  return join(values, ", ");
}

std::string SymbolParser::expression() {
  const Level level(*this);
  std::string text = operation();
  charge(text.size());
  return text;
}

// Operands are read in separate statements, because C++ evaluates a call's arguments in no fixed order.
std::string SymbolParser::operation() {
  if (accept("adL")) return '&' + literal(false);
  if (accept("L")) return literal();
  if (peek() == 'T') return templateParam().text();
  if (atDigit()) return simpleId();
  if (accept("sr")) return scopedName();
  if (accept("st")) return concat("sizeof (", type().text(), ')');
  if (accept("fp")) {
    qualifiers();
    return concat("{parm#", sequenceId(10) + 1, '}');
  }
  if (accept("cl")) {
    const std::string callee = expression();
    return concat(callee, '(', expressionList(), ')');
  }
  if (accept("tl")) {
    const std::string built = type().text();
    return concat(built, '{', expressionList(), '}');
  }
  if (accept("cv") || accept("sc")) {
    const std::string cast = type().text();
    return concat('(', cast, ")(", accept("_") ? expressionList() : expression(), ')');
  }
  for (const Code& code : kUnaryOperators) {
    if (accept(code.mangled)) return concat(code.text, '(', expression(), ')');
  }
  for (const Code& code : kBinaryOperators) {
    if (!accept(code.mangled)) continue;
    const std::string first = expression();
    return concat('(', first, ')', code.text, '(', expression(), ')');
  }
  throw Unreadable();
}

// After "sr": a member of a type that depends on a template's parameters.
std::string SymbolParser::scopedName() {
  std::string scope;
  if (atDigit()) {
    while (!accept("E")) scope += simpleId() + "::";
  } else {
    scope = type().text() + "::";
  }
  return scope + simpleId();
}

std::string SymbolParser::simpleId() {
  Name id{sourceName()};
  if (peek() == 'I') addTemplateArgs(id);
  return id.text;
}

}  // namespace pka::image
