#include "image/names.h"

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "image/byte_reader.h"
#include "image/compression.h"
#include "image/name_keys.h"
#include "image/spellings.h"

namespace pka::image {
namespace {

constexpr std::size_t kMostListed = 8;

// Not case-sensitive, and counts a swap of neighbours as one edit.
std::size_t editDistance(std::string_view first, std::string_view second) {
  const auto same = [](char a, char b) { return a == b || (a >= 'A' && b >= 'A' && (a | 0x20) == (b | 0x20)); };
  using Row = std::array<std::size_t, kMaxDisplayName + 1>;
  first = first.substr(0, kMaxDisplayName);
  second = second.substr(0, kMaxDisplayName);
  std::array<Row, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= first.size(); ++i) {
    Row& row = rows[i % 3];
    const Row& above = rows[(i + 2) % 3];
    row[0] = i;
    for (std::size_t j = 1; j <= second.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(first[i - 1], second[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && same(first[i - 1], second[j - 2]) && same(first[i - 2], second[j - 1])) {
        row[j] = std::min(row[j], rows[(i + 1) % 3][j - 2] + 1);
      }
    }
  }
  return rows[first.size() % 3][second.size()];
}

std::string lowerCase(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
  return text;
}

// Ranks a suggestion; lower is nearer. 0: `name` starts with `wanted`. 1: it contains `wanted`. 2: `wanted` starts with
// `name`. 3: anything else.
std::size_t overlapOf(std::string_view wanted, std::string_view name) {
  constexpr std::size_t kShortestStem = 3;
  if (name.starts_with(wanted)) return 0;
  if (name.find(wanted) != std::string_view::npos) return 1;
  return name.size() >= kShortestStem && wanted.starts_with(name) ? 2 : 3;
}

bool isShowable(std::string_view name) {
  return !name.empty() && name.size() <= kMaxDisplayName && std::ranges::none_of(name, isControl);
}

// What is known of one kernel or variable. The strings must outlive the table.
struct Named {
  std::string_view symbol;
  std::string_view sourceSymbol;
  std::span<const std::string> aliases;
};

class NameTable {
 public:
  NameTable(std::string_view noun, const std::vector<Named>& items) : noun_(noun), displayNames_(items.size()) {
    std::vector<std::vector<std::string>> candidates(items.size());
    std::vector<std::string> starts(items.size());
    for (std::size_t i = 0; i < items.size(); ++i) {
      const Named& item = items[i];
      const auto [symbol, unit] = splitOffUnit(item.sourceSymbol);
      exact_[item.sourceSymbol].add(i, kWhole);
      for (const std::string& alias : item.aliases) exact_[alias].add(i, kWhole);
      for (const std::string_view name : {item.symbol, symbol}) exact_[name].add(i, kUntagged);
      Spellings spellings = spell(symbol, kMaxDisplayName);
      starts[i] = std::move(spellings.start);
      candidates[i] = spellings.forDisplay;
      addSpellings(i, spellings, "");
      if (!unit.empty()) {
        addSpellings(i, spellings, unit);
        for (const std::string& name : spellings.forDisplay) candidates[i].push_back(concat(name, unit));
      }
      if (!item.aliases.empty()) {
        candidates[i].insert(candidates[i].begin(), item.aliases.front());
        add(keysOf(item.aliases.front()), i, kAbridged);
      }
    }
    for (std::size_t i = 0; i < items.size(); ++i) {
      const auto own = std::ranges::find_if(candidates[i], [&](const std::string& name) {
        const Matches* matches = lookUp(name);
        return isShowable(name) && matches != nullptr && matches->count == 1 && matches->items[0] == i;
      });
      displayNames_[i] = own != candidates[i].end() ? *own : tagged(starts[i], items[i].sourceSymbol);
      exact_[displayNames_[i]].add(i, kAbridged);
    }
  }

  [[nodiscard]] std::size_t find(std::string_view name) const {
    const Matches* matches = lookUp(name);
    if (matches == nullptr) failUnknown(name);
    if (matches->count > 1) {
      fail(PKA_ERROR_INVALID_VALUE, "the name '", abbreviate(name), "' is ambiguous: it fits ", matches->count, ' ',
           noun_, "s. Use one of ", list(matches->items, matches->count));
    }
    return matches->items[0];
  }

  [[nodiscard]] const std::string& displayName(std::size_t item) const { return displayNames_[item]; }

 private:
  // How much of a kernel's full name a spelling keeps, from the most to the least.
  enum Rank { kWhole, kUntagged, kShortened, kAbridged };

  // The items that a name matches best. A match with a lower rank replaces all those with a higher one.
  struct Matches {
    int rank = INT32_MAX;
    std::size_t count = 0;
    std::size_t last = 0;
    std::vector<std::size_t> items;  // the first few

    void add(std::size_t item, int itemRank) {
      if (itemRank < rank) *this = {itemRank};
      if (itemRank > rank || (count > 0 && last == item)) return;
      last = item;
      if (++count <= kMostListed) items.push_back(item);
    }
  };

  using Table = std::unordered_map<std::string, Matches>;

  void add(const NameKeys& keys, std::size_t item, Rank rank, std::string_view prefix = "") {
    untyped_[concat(prefix, keys.untyped)].add(item, rank);
    if (keys.typed != keys.untyped) typed_[concat(prefix, keys.typed)].add(item, rank);
  }

  void addSpellings(std::size_t item, const Spellings& spellings, std::string_view unit) {
    std::unordered_set<std::string_view> seen;
    const auto addAll = [&](const std::vector<std::string>& names, Rank rank, bool isRooted = false) {
      for (const std::string& name : names) {
        if (!seen.insert(name).second) continue;
        const NameKeys keys = keysOf(concat(name, unit));
        add(keys, item, rank);
        if (isRooted) add(keys, item, rank, "::");
      }
    };
    addAll(spellings.qualified, kWhole);
    addAll(spellings.untagged, kUntagged);
    addAll(spellings.rooted, kShortened, true);
    addAll(spellings.shortened, kShortened);
    addAll(spellings.abridged, kAbridged);
    // Enter the candidates for display too. A name that fits several items then becomes the display name of none, so no
    // display name depends on the order of the items.
    addAll(spellings.forDisplay, kAbridged);
  }

  template <typename Map, typename Key>
  static const Matches* entryOf(const Map& map, const Key& key) {
    const auto found = map.find(key);
    return found != map.end() ? &found->second : nullptr;
  }

  // At equal rank, the match with the same number types wins: "k<3u>" finds k<3u> and not k<3>.
  [[nodiscard]] const Matches* lookUp(const NameKeys& keys, std::string_view prefix) const {
    const Matches* typed = entryOf(typed_, concat(prefix, keys.typed));
    const Matches* untyped = entryOf(untyped_, concat(prefix, keys.untyped));
    return typed != nullptr && (untyped == nullptr || typed->rank <= untyped->rank) ? typed : untyped;
  }

  [[nodiscard]] const Matches* lookUp(std::string_view name) const {
    if (const Matches* exact = entryOf(exact_, name)) return exact;
    const NameKeys keys = keysOf(name);
    const Matches* symbol = entryOf(exact_, std::string_view(keys.typed));  // as in "&saxpy"
    if (symbol != nullptr && symbol->rank <= kUntagged) return symbol;
    const Matches* matches = lookUp(keys, "");
    return keys.isRooted && matches != nullptr && matches->rank > kUntagged ? lookUp(keys, "::") : matches;
  }

  // Makes a unique name such as "name#1a2b3c4d". The tag is the symbol's checksum, so it is the same in every image.
  [[nodiscard]] std::string tagged(std::string_view name, std::string_view symbol) const {
    constexpr std::size_t kRoom = kMaxDisplayName - std::string_view("#12345678").size();
    std::string stem(name.substr(0, name.size() <= kRoom ? kRoom : kRoom - 3));
    std::ranges::replace_if(stem, [](char c) { return isControl(c) || (c & 0x80) != 0; }, '?');
    if (name.size() > kRoom) stem += "...";
    // After a collision, step by an amount that depends on the symbol. A step of 1 would make many collisions take
    // quadratic time.
    const auto step = static_cast<std::uint32_t>(std::hash<std::string_view>()(symbol)) | 1U;
    for (std::uint32_t tag = checksum(asBytes(symbol));; tag += step) {
      std::string candidate = concat(stem, '#', hex(tag).substr(2));
      if (lookUp(candidate) == nullptr) return candidate;
    }
  }

  [[nodiscard]] std::string list(const std::vector<std::size_t>& items, std::size_t total) const {
    std::vector<std::string> names;
    names.reserve(items.size() + 1);
    for (const std::size_t item : items) names.push_back(concat('\'', displayNames_[item], '\''));
    if (total > items.size()) names.push_back(concat("and ", total - items.size(), " more"));
    return join(names, ", ");
  }

  [[noreturn]] void failUnknown(std::string_view name) const {
    constexpr std::size_t kMostSuggested = 5;
    const std::string missing = concat("no ", noun_, " is named '", abbreviate(name), "'; ");
    if (displayNames_.empty()) fail(PKA_ERROR_NOT_FOUND, missing, "the image has no ", noun_, 's');
    const std::string wanted = lowerCase(baseName(spell(name, kMaxDisplayName).start));
    std::vector<std::array<std::size_t, 4>> ranked;
    ranked.reserve(displayNames_.size());
    for (const std::string& shown : displayNames_) {
      const std::string base = lowerCase(baseName(shown));
      ranked.push_back({overlapOf(wanted, base), editDistance(wanted, base), editDistance(name, shown), ranked.size()});
    }
    std::ranges::sort(ranked);
    std::vector<std::size_t> nearest(std::min(ranked.size(), kMostSuggested));
    for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = ranked[i].back();
    fail(PKA_ERROR_NOT_FOUND, missing, ranked.size() == 1 ? "the only one is " : "the nearest are ",
         list(nearest, nearest.size()));
  }

  std::string_view noun_;
  std::vector<std::string> displayNames_;
  std::unordered_map<std::string_view, Matches> exact_;
  Table typed_;  // only the names that hold a number
  Table untyped_;
};

}  // namespace

struct KernelNames::Index {
  NameTable table;
};

KernelNames::KernelNames(std::span<const Kernel> kernels) {
  std::vector<Named> items;
  items.reserve(kernels.size());
  for (const Kernel& kernel : kernels) {
    items.push_back({kernel.symbol, kernel.sourceSymbol.empty() ? kernel.symbol : kernel.sourceSymbol, kernel.aliases});
  }
  index_ = std::make_unique<Index>(Index{NameTable("kernel", items)});
}

KernelNames::~KernelNames() = default;

std::size_t KernelNames::find(std::string_view name) const { return index_->table.find(name); }

const std::string& KernelNames::displayName(std::size_t kernel) const { return index_->table.displayName(kernel); }

std::size_t findVariable(std::span<const Variable> variables, std::string_view name) {
  const auto exact = std::ranges::find(variables, name, &Variable::symbol);
  if (exact != variables.end()) return static_cast<std::size_t>(exact - variables.begin());
  std::vector<Named> items;
  items.reserve(variables.size());
  for (const Variable& variable : variables) items.push_back({variable.symbol, variable.symbol});
  return NameTable("variable", items).find(name);
}

}  // namespace pka::image
