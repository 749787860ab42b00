#include "core/launch/catalog.h"

#include <algorithm>
#include <unordered_set>

#include "core/base/log.h"
#include "image/formats/bundle.h"
#include "image/spellings.h"
#include "image/units.h"

namespace pka {
namespace {

// Copies only the parts of a description that looking up a name needs.
image::Image namesIn(const image::Description& description, std::uint32_t unit) {
  image::Image names{
      {description.format, description.target, {}, {}, description.variables, description.specConstants}, {}, unit};
  names.description.kernels.reserve(description.kernels.size());
  for (const image::Kernel& kernel : description.kernels) {
    names.description.kernels.push_back({.symbol = kernel.symbol,
                                         .sourceSymbol = kernel.sourceSymbol,
                                         .aliases = kernel.aliases,
                                         .isLocal = kernel.isLocal});
  }
  return names;
}

// Reads the names in an image. If the image is unusable, adds the reason to `skipped` and returns nothing.
std::optional<image::Image> skim(const image::Entry& entry, std::vector<std::string>& skipped) {
  try {
    const image::Description description = (entry.skim ? entry.skim : entry.unpack)().description;
    return namesIn(description, entry.unit);
  } catch (const image::UnusableImage& error) {
    skipped.push_back(concat("the ", entry.title(), " in unit ", entry.unit, ": ", error.what()));
    log(PKA_LOG_INFO, "skipping ", skipped.back());
    return std::nullopt;
  }
}

// Reads the names in each unit, from the unit's best image for the device. Units with no image for the device are
// listed too, so that a name means the same kernel on every device.
struct Survey {
  Survey(const Device& device, std::span<const image::Entry> entries) {
    for (const std::span<const image::Entry> unit : image::splitIntoUnits(entries)) {
      std::vector<std::size_t> order;
      try {
        order = rankFor(device, unit);
      } catch (const Error& error) {
        log(PKA_LOG_INFO, "unit ", unit[0].unit, ": ", error.what());
      }
      const std::size_t fitting = order.size();
      for (std::size_t i = 0; i < unit.size(); ++i) {
        if (std::ranges::count(order, i) == 0) order.push_back(i);
      }
      std::optional<image::Image> names;
      std::size_t tried = 0;
      while (!names && tried < order.size()) names = skim(unit[order[tried++]], unusable);
      // nvcc adds an empty unit when it links.
      if (names && names->description.kernels.empty() && names->description.variables.empty()) continue;
      if (names) (tried <= fitting ? fit : unfit).push_back(std::move(*names));
      if (!firstUnfit && (!names || tried > fitting)) firstUnfit = unit;
    }
  }

  std::vector<image::Image> fit;
  std::vector<image::Image> unfit;
  std::optional<std::span<const image::Entry>> firstUnfit;
  std::vector<std::string> unusable;
};

}  // namespace

Catalog::Catalog(Device& device, image::Bytes file, std::vector<std::byte> storage, const pkaModuleOptions_t& options,
                 std::string origin)
    : device_(device), origin_(std::move(origin)), file_(std::move(storage)) {
  if (options.specConstantCount != 0 && options.specConstants == nullptr) {
    fail(PKA_ERROR_INVALID_VALUE, "specConstantCount is ", options.specConstantCount, ", but specConstants is null");
  }
  entries_ = image::openContainer(file, [&](const std::string& part) {
    log(PKA_LOG_WARNING, origin_, "skipping ", part);
    skipped_.push_back(part);
  });
  try {
    if (entries_.front().unit == entries_.back().unit) {
      openOneUnit(entries_, options);
    } else {
      if (file_.empty()) {
        file_.assign(file.begin(), file.end());
        entries_ = image::openContainer(file_);
      }
      openUnits(!image::isBundle(file), options);
    }
  } catch (const Error& error) {
    fail(error.code(), error.what(), error.code() == PKA_ERROR_NO_IMAGE_FOR_DEVICE ? noteOnSkipped() : "");
  }
  names_.emplace(kernels_);
}

void Catalog::openOneUnit(std::span<const image::Entry> entries, const pkaModuleOptions_t& options) {
  const std::uint32_t unit = entries[0].unit;
  const std::shared_ptr<Program> program = Program::load(*device_, entries, options);
  std::vector<image::Image> images;
  images.push_back(namesIn(program->description(), unit));
  listKernels(images, 1, false);
  listVariables(images);
  units_[unit].program = program;
  releaseFile();
}

void Catalog::openUnits(bool addsUnitSuffixes, const pkaModuleOptions_t& options) {
  device_->native();
  const std::vector<std::span<const image::Entry>> units = image::splitIntoUnits(entries_);
  Survey survey(*device_, entries_);
  // If no unit suits the device, trying to load one throws the error that says why.
  if (survey.fit.empty()) return openOneUnit(survey.firstUnfit.value_or(units[0]), options);
  if (survey.fit.size() == 1 && !survey.firstUnfit) {
    const auto holdsIt = [&](std::span<const image::Entry> unit) { return unit[0].unit == survey.fit[0].unit; };
    return openOneUnit(*std::ranges::find_if(units, holdsIt), options);
  }
  if (survey.firstUnfit) std::ranges::move(survey.unusable, std::back_inserter(skipped_));
  for (const std::span<const image::Entry> unit : units) units_[unit[0].unit].entries = unit;

  image::Description all{survey.fit[0].description.format};
  for (const image::Image& image : survey.fit) {
    std::ranges::copy(image.description.specConstants, std::back_inserter(all.specConstants));
  }
  specConstants_.assign(options.specConstants, options.specConstants + options.specConstantCount);
  checkSpecConstants(all, specConstants_);
  buildOptions_ = options.buildOptions != nullptr ? options.buildOptions : "";

  listVariables(survey.fit);
  const std::size_t fitting = survey.fit.size();
  std::ranges::move(survey.unfit, std::back_inserter(survey.fit));
  listKernels(survey.fit, fitting, addsUnitSuffixes);
}

// The first `fitting` images are those that the device takes.
void Catalog::listKernels(std::vector<image::Image>& images, std::size_t fitting, bool addsUnitSuffixes) {
  format_ = images[0].description.format;
  target_ = images[0].description.target;
  // A library may build one kernel for different GPUs in different units. Drop the copies that this device cannot run.
  std::unordered_set<std::string> runnable;
  for (std::size_t i = 0; fitting < images.size() && i < images.size(); ++i) {
    std::erase_if(images[i].description.kernels, [&](const image::Kernel& kernel) {
      if (i < fitting) runnable.insert(kernel.sourceSymbol);
      return i >= fitting && runnable.contains(kernel.sourceSymbol) && !image::belongsToOneUnit(kernel);
    });
  }
  if (addsUnitSuffixes) image::addUnitSuffixes(images);

  std::unordered_set<std::string> listed;
  for (std::size_t i = 0; i < images.size(); ++i) {
    std::vector<image::Kernel>& kernels = images[i].description.kernels;
    for (std::size_t k = 0; k < kernels.size(); ++k) {
      if (images.size() > 1 && !listed.insert(kernels[k].sourceSymbol).second) continue;
      kernelPlaces_.push_back({images[i].unit, k, addsUnitSuffixes ? kernels[k].symbol : kernels[k].sourceSymbol});
      kernels_.push_back(std::move(kernels[k]));
    }
    if (i < fitting) kernelCount_ = kernels_.size();
  }
}

// Each unit has its own memory for a variable, even if they come from one declaration.
void Catalog::listVariables(std::span<const image::Image> images) {
  std::unordered_map<std::string_view, std::size_t> holders;
  for (const image::Image& image : images) {
    for (const image::Variable& variable : image.description.variables) ++holders[variable.symbol];
  }
  for (const image::Image& image : images) {
    for (std::size_t index = 0; const image::Variable& variable : image.description.variables) {
      variables_.push_back({holders[variable.symbol] > 1 ? concat(variable.symbol, '@', image.unit) : variable.symbol});
      variablePlaces_.push_back({image.unit, index++, variable.symbol});
    }
  }
}

std::string Catalog::noteOnSkipped() const {
  return skipped_.empty() ? "" : ". In this file pka skipped " + image::summarizeSkipped(skipped_);
}

void Catalog::releaseFile() {
  entries_ = decltype(entries_)();
  file_ = decltype(file_)();
}

std::shared_ptr<Program> Catalog::load(std::uint32_t unit) {
  const std::lock_guard lock(mutex_);
  Unit& wanted = units_.at(unit);
  if (wanted.program) return wanted.program;
  device_->throwIfLost();
  const pkaModuleOptions_t options{sizeof options, static_cast<std::uint32_t>(specConstants_.size()),
                                   specConstants_.data(), buildOptions_.c_str()};
  try {
    wanted.program = Program::load(*device_, wanted.entries, options, Program::Constants::ThoseItHas);
  } catch (const Error& error) {
    const std::string& member = wanted.entries[0].member;
    fail(error.code(), origin_, "unit ", unit, member.empty() ? "" : concat(" (", member, ')'), ": ", error.what());
  }
  return wanted.program;
}

// Also accepts a name with its unit, such as "scale@2", where it is listed without one. That happens if the device has
// no image for the other units that define the name.
template <typename Find>
std::size_t Catalog::find(std::string_view name, const std::vector<Place>& places, const Find& findIndex) const {
  try {
    return findIndex(name);
  } catch (const Error& error) {
    if (error.code() != PKA_ERROR_NOT_FOUND) throw;
    if (const auto [plain, unit] = image::splitOffUnit(name); !unit.empty()) {
      const std::size_t index = findIndex(plain);
      if (unit == concat('@', places[index].unit)) return index;
    }
    fail(error.code(), error.what(), noteOnSkipped());
  }
}

std::size_t Catalog::findKernel(std::string_view name) {
  const std::size_t index = find(name, kernelPlaces_, [&](std::string_view text) { return names_->find(text); });
  if (index < kernelCount_) return index;
  try {
    load(kernelPlaces_[index].unit);
  } catch (const Error& error) {
    fail(error.code(), "cannot load ", names_->displayName(index), ": ", error.what());
  }
  fail(PKA_ERROR_INTERNAL, "unit ", kernelPlaces_[index].unit, " loaded, though no image of it fits");
}

Catalog::Loaded<const Kernel&> Catalog::kernel(std::size_t index) {
  const Place& place = kernelPlaces_[index];
  const std::shared_ptr<Program> program = load(place.unit);
  return {program, program->kernel(program->indexOfKernel(place.symbol, place.index), names_->displayName(index))};
}

Catalog::Loaded<const image::Variable&> Catalog::variable(std::string_view name) {
  const auto findIndex = [&](std::string_view text) { return image::findVariable(variables_, text); };
  const Place& place = variablePlaces_[find(name, variablePlaces_, findIndex)];
  const std::shared_ptr<Program> program = load(place.unit);
  return {program, program->variable(place.symbol)};
}

}  // namespace pka
