#include "image/packing/assign_units.h"

#include <algorithm>
#include <unordered_map>

#include "image/selection.h"
#include "image/spellings.h"
#include "image/units.h"

namespace pka::image {
namespace {

// Collects the bundle's units. Two units of the same input file are never merged.
class Units {
 public:
  void startFile() { firstFree_ = 0; }

  std::uint32_t place(std::span<const PackInput> images) {
    std::optional<std::uint32_t> unit = findUnitSharingAKernel(images);
    // Without a kernel in common, join a unit that has no image for the same vendor. No device then has to choose
    // between them, and a bundle with a single unit stays readable by every version of pka.
    for (; !unit && firstFree_ < units_.size(); ++firstFree_) {
      if (mayJoin(firstFree_, images) && !anyPair(firstFree_, images, compete)) unit = firstFree_;
    }
    if (!unit) {
      unit = static_cast<std::uint32_t>(units_.size());
      units_.emplace_back();
    }
    for (const PackInput& input : images) {
      units_[*unit].push_back(&input);
      for (const Kernel& kernel : input.image.description.kernels) {
        unitOfName_.emplace(kernel.sourceSymbol, *unit);
        for (const std::string& alias : kernel.aliases) unitOfName_.emplace(alias, *unit);
      }
    }
    return *unit;
  }

 private:
  static bool compete(const Description& first, const Description& second) {
    return areForOneVendor(first.format, second.format);
  }
  static bool haveOneTarget(const Description& first, const Description& second) {
    return first.format == second.format && first.target == second.target;
  }

  [[nodiscard]] bool mayJoin(std::size_t unit, std::span<const PackInput> images) const {
    return units_[unit].back()->origin != images[0].origin;
  }

  bool anyPair(std::size_t unit, std::span<const PackInput> images,
               bool (*holds)(const Description&, const Description&)) const {
    return std::ranges::any_of(units_[unit], [&](const PackInput* old) {
      return std::ranges::any_of(
          images, [&](const PackInput& added) { return holds(old->image.description, added.image.description); });
    });
  }

  // Finds a unit that has one of these images' kernels. A template instance or a static name is weak evidence, since
  // different source files may share it. It counts only if the unit has no image for the same target yet.
  [[nodiscard]] std::optional<std::uint32_t> findUnitSharingAKernel(std::span<const PackInput> images) const {
    std::optional<std::uint32_t> likely;
    for (const PackInput& input : images) {
      for (const Kernel& kernel : input.image.description.kernels) {
        auto home = unitOfName_.find(kernel.sourceSymbol);
        for (const std::string& alias : kernel.aliases)
          home = home != unitOfName_.end() ? home : unitOfName_.find(alias);
        if (home == unitOfName_.end() || !mayJoin(home->second, images)) continue;
        if (!isSharedInstance(kernel) && !belongsToOneUnit(kernel)) return home->second;
        if (!likely) likely = home->second;
      }
    }
    return likely && !anyPair(*likely, images, haveOneTarget) ? likely : std::nullopt;
  }

  std::vector<std::vector<const PackInput*>> units_;
  std::unordered_map<std::string_view, std::uint32_t> unitOfName_;  // the first unit that has each name
  std::uint32_t firstFree_ = 0;
};

}  // namespace

void assignUnits(std::span<PackInput> inputs) {
  Units units;
  for (std::span<PackInput> rest = inputs; !rest.empty();) {
    const auto end = std::ranges::find_if(rest, [&](const PackInput& input) {
      return input.origin != rest[0].origin || input.image.unit != rest[0].image.unit;
    });
    const std::span images(rest.begin(), end);
    const std::uint32_t unit = units.place(images);
    for (PackInput& input : images) input.image.unit = unit;
    rest = {end, rest.end()};
    if (!rest.empty() && rest[0].origin != images[0].origin) units.startFile();
  }
  std::vector<Image> images;
  for (PackInput& input : inputs) images.push_back(std::move(input.image));
  addUnitSuffixes(images, [](const Kernel& kernel) {
    return !splitOffUnit(kernel.sourceSymbol).second.empty() || belongsToOneUnit(kernel);
  });
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].image = std::move(images[i]);
}

}  // namespace pka::image
