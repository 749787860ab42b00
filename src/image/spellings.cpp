#include "image/spellings.h"

#include <algorithm>
#include <utility>

#include "image/demangle.h"
#include "image/name_keys.h"
#include "support/text.h"

namespace pka::image {
namespace {

constexpr std::string_view kAnonymous = "(anonymous namespace)::";

bool opens(char c) { return c == '<' || c == '('; }
bool closes(char c) { return c == '>' || c == ')'; }

std::string withoutAnonymous(std::string_view name) {
  std::string out;
  for (std::size_t found = 0; (found = name.find(kAnonymous)) != std::string_view::npos;) {
    out += name.substr(0, found);
    name.remove_prefix(found + kAnonymous.size());
  }
  return out.append(name);
}

// "f[abi:v1]" becomes "f".
std::string withoutTags(std::string_view name) {
  std::string out;
  for (std::size_t found = 0; (found = name.find("[abi:")) != std::string_view::npos;) {
    out += name.substr(0, found);
    name.remove_prefix(std::min(name.find(']', found), name.size() - 1) + 1);
  }
  return out.append(name);
}

// A symbol does not say which namespaces are inline. Libraries use inline namespaces for versions, so this recognizes
// them by their names: v2, _V1, abi_3, __1, __cxx11, CUB_200700_NS.
bool isVersion(std::string_view scope) {
  if (std::ranges::none_of(scope, isDigit)) return false;
  if (scope.starts_with("__") || scope.ends_with("_NS")) return true;
  scope = trim(scope, "_");
  const std::string_view stem = trim(scope.substr(0, scope.find_first_of("0123456789")), "_");
  constexpr std::array<std::string_view, 7> kStems{"v", "V", "ver", "version", "abi", "abi_v", "ABI"};
  return std::ranges::find(kStems, stem) != kStems.end();
}

// "lib::v2::f<std::__1::byte>" becomes "lib::f<std::byte>".
std::string withoutVersions(std::string_view name) {
  std::string out;
  for (std::size_t found = 0; (found = name.find("::")) != std::string_view::npos; name.remove_prefix(found + 2)) {
    std::size_t start = found;
    while (start > 0 && isWordCharacter(name[start - 1])) --start;
    out += name.substr(0, isVersion(name.substr(start, found - start)) ? start : found + 2);
  }
  return out.append(name);
}

// Splits at each "::" outside brackets.
std::vector<std::string_view> scopesOf(std::string_view name) {
  std::vector<std::string_view> scopes;
  std::size_t start = 0;
  std::ptrdiff_t depth = 0;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (opens(name[i])) ++depth;
    if (closes(name[i])) --depth;
    if (depth != 0 || name[i] != ':' || name.substr(i, 2) != "::") continue;
    scopes.push_back(name.substr(start, i - start));
    start = ++i + 1;
  }
  scopes.push_back(name.substr(start));
  return scopes;
}

// Keeps `levels` levels of brackets. Deeper ones become "<...>", or are removed if `leaveMark` is false.
std::string elide(std::string_view name, std::ptrdiff_t levels, bool leaveMark = true) {
  std::string out;
  std::ptrdiff_t depth = 0;
  char previous = 0;
  for (const char c : name) {
    if (opens(c)) ++depth;
    const bool isEdge = depth == levels + 1 && (opens(c) || closes(c));
    if (isEdge && leaveMark && closes(c) && !opens(previous)) out += "...";
    if (depth <= levels || (isEdge && leaveMark)) out += c;
    if (closes(c)) --depth;
    previous = c;
  }
  return out;
}

// Drops every namespace, also inside template arguments: "a::f<b::T>" becomes "f<T>".
std::string withoutNamespaces(std::string_view name) {
  std::string out;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name[i] == ':' && name.substr(i, 2) == "::" && !out.empty() && isWordCharacter(out.back())) {
      while (!out.empty() && isWordCharacter(out.back())) out.pop_back();
      ++i;
    } else {
      out += name[i];
    }
  }
  return out;
}

// Drops the types of enumerators, and the & before a function: "f<(Mode)-2, &g>" becomes "f<-2, g>".
std::string withoutCasts(std::string_view name) {
  std::string out;
  std::size_t open = std::string::npos;
  for (const char c : name) {
    if (c == '&' && (out.ends_with('<') || out.ends_with(", "))) continue;
    if ((isDigit(c) || c == '-') && out.ends_with(')') && open != std::string::npos)
      out.resize(std::exchange(open, std::string::npos));
    if (c == '(') open = out.size();
    out += c;
  }
  return out;
}

// The last part of a name, without namespaces. A lambda has no name of its own, so its enclosing function is kept.
std::string briefName(const std::vector<std::string_view>& scopes) {
  std::string last = withoutCasts(withoutNamespaces(scopes.back()));
  if (!last.starts_with('{') && !last.starts_with('$')) return last;
  std::string_view home;
  for (const std::string_view scope : scopes) {
    if (scope.starts_with('{') || scope.starts_with('$')) break;
    home = scope;
  }
  return home.empty() ? last : concat(withoutNamespaces(home), "::", last);
}

// A function's name, and its parameters in brackets if they are known.
struct Declaration {
  std::string name;
  std::string params;

  bool operator==(const Declaration&) const = default;
  [[nodiscard]] Declaration changedBy(std::string (*change)(std::string_view)) const {
    return {change(name), change(params)};
  }
  void addTo(std::vector<std::string>& spellings) const {
    spellings.push_back(name);
    if (!params.empty()) spellings.push_back(name + params);
  }
};

void addShortNames(Spellings& spellings, const Declaration& function) {
  constexpr std::size_t kMostScopes = 8;
  const std::vector<std::string_view> scopes = scopesOf(function.name);
  spellings.rooted.push_back(elide(function.name, 0, false));
  for (std::size_t i = scopes.size() - std::min(scopes.size() - 1, kMostScopes); i < scopes.size(); ++i) {
    const std::string tail = function.name.substr(static_cast<std::size_t>(scopes[i].data() - function.name.data()));
    Declaration{tail, function.params}.addTo(spellings.shortened);
    if (std::string bare = elide(tail, 0, false); bare != tail) spellings.shortened.push_back(std::move(bare));
  }
}

void addDisplayNames(Spellings& spellings, const Declaration& function, std::size_t width) {
  const std::string brief = briefName(scopesOf(function.name));
  const std::string briefParams = withoutNamespaces(function.params);
  Declaration{brief, briefParams}.addTo(spellings.abridged);
  for (std::string candidate : {function.name, function.name + function.params, brief, brief + briefParams,
                                elide(brief, 3), elide(brief, 2), elide(brief, 1), elide(brief, 0)}) {
    if (candidate.size() > width || std::ranges::count(spellings.forDisplay, candidate) != 0) continue;
    spellings.forDisplay.push_back(std::move(candidate));
  }
  if (spellings.start.empty()) spellings.start = brief.substr(0, width);
}

}  // namespace

Spellings spell(std::string_view symbol, std::size_t displayWidth) {
  Spellings spellings;
  const std::string_view declared = symbolAsDeclared(splitOffUnit(symbol).first);
  if (!declared.starts_with("_Z")) {
    if (declared != symbol) spellings.qualified.emplace_back(declared);
    spellings.start = declared.substr(0, displayWidth);
    if (declared.size() <= displayWidth) spellings.forDisplay.push_back(spellings.start);
    return spellings;
  }
  const Demangled demangled = demangle(declared);
  const Declaration whole{withoutAnonymous(demangled.name),
                          demangled.params ? withoutAnonymous(concat('(', join(*demangled.params, ", "), ')')) : ""};
  whole.addTo(spellings.qualified);
  if (!demangled.returnType.empty() && demangled.returnType != "void") {
    spellings.qualified.push_back(concat(demangled.returnType, ' ', whole.name, whole.params));
  }
  if (declared != symbol) spellings.qualified.emplace_back(declared);
  addShortNames(spellings, whole);

  const Declaration untagged = whole.changedBy(withoutTags);
  if (untagged != whole) {
    untagged.addTo(spellings.untagged);
    addShortNames(spellings, untagged);
    addDisplayNames(spellings, untagged, displayWidth);
  }
  addDisplayNames(spellings, whole, displayWidth);
  if (const Declaration unversioned = untagged.changedBy(withoutVersions); unversioned != untagged) {
    unversioned.addTo(spellings.rooted);
    addShortNames(spellings, unversioned);
  }
  if (const Declaration bare = untagged.changedBy(withoutCasts); bare != untagged) bare.addTo(spellings.rooted);
  return spellings;
}

std::pair<std::string_view, std::string_view> splitOffUnit(std::string_view name) {
  const std::size_t mark = name.find_last_not_of("0123456789");
  const bool hasUnit = mark != std::string_view::npos && mark > 0 && mark + 1 < name.size() && name[mark] == '@';
  return {name.substr(0, hasUnit ? mark : name.size()), name.substr(hasUnit ? mark : name.size())};
}

std::string baseName(std::string_view name) {
  const std::string plain = elide(withoutTags(splitOffUnit(name).first), 0, false);
  const std::string_view last = scopesOf(plain).back();
  return std::string(last.substr(0, last.find('#')));
}

}  // namespace pka::image
