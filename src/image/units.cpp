#include "image/units.h"

#include <algorithm>
#include <unordered_map>

#include "image/demangle.h"
#include "image/spellings.h"

namespace pka::image {

// Only C++ symbols count: hand-written PTX often leaves out .visible without meaning a kernel to be static.
bool belongsToOneUnit(const Kernel& kernel) {
  const std::string_view symbol = symbolAsDeclared(splitOffUnit(kernel.sourceSymbol).first);
  return symbol.starts_with("_Z") && (kernel.isLocal || demangle(symbol).isStatic);
}

bool isSharedInstance(const Kernel& kernel) {
  const Demangled function = demangle(splitOffUnit(kernel.sourceSymbol).first);
  const bool isInstance = !function.returnType.empty() || function.name.ends_with('>');
  return isInstance && !kernel.isLocal && !function.isStatic;
}

void addUnitSuffixes(std::span<Image> images, const std::function<bool(const Kernel&)>& mayDiffer) {
  if (std::ranges::all_of(images, [&](const Image& image) { return image.unit == images[0].unit; })) return;
  struct Holder {
    Kernel* kernel;
    std::uint32_t unit;
  };
  std::unordered_map<std::string, std::vector<Holder>> holders;
  for (Image& image : images) {
    for (Kernel& kernel : image.description.kernels) {
      holders[std::string(splitOffUnit(kernel.sourceSymbol).first)].push_back({&kernel, image.unit});
    }
  }
  const auto differs = [&](const Holder& one) {
    return mayDiffer ? mayDiffer(*one.kernel) : !isSharedInstance(*one.kernel);
  };
  for (const auto& [symbol, all] : holders) {
    const auto isElsewhere = [first = all[0].unit](const Holder& one) { return one.unit != first; };
    if (std::ranges::none_of(all, isElsewhere) || std::ranges::none_of(all, differs)) continue;
    for (const Holder& one : all) one.kernel->sourceSymbol = concat(symbol, '@', one.unit);
  }
}

std::vector<std::span<const Entry>> splitIntoUnits(std::span<const Entry> entries) {
  std::vector<std::span<const Entry>> units;
  while (!entries.empty()) {
    const auto end = std::ranges::find_if(entries, [&](const Entry& entry) { return entry.unit != entries[0].unit; });
    units.emplace_back(entries.begin(), end);
    entries = {end, entries.end()};
  }
  return units;
}

}  // namespace pka::image
