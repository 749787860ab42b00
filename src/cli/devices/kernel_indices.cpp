#include "cli/devices/kernel_indices.h"

#include <algorithm>

#include "image/formats/bundle.h"
#include "image/units.h"

namespace pka::cli {
namespace {

using image::Kernel;

// The unit's builds of the kernel, with those in the loaded format first.
std::vector<Kernel> buildsIn(std::span<const image::Entry> unit, std::string_view symbol, std::string_view format,
                             bool isBundle) {
  std::vector<const image::Entry*> entries;
  for (const image::Entry& entry : unit) entries.push_back(&entry);
  std::ranges::partition(entries, [&](const image::Entry* entry) { return formatName(entry->format) == format; });
  std::vector<Kernel> builds;
  for (const image::Entry* entry : entries) {
    std::vector<Kernel> kernels;
    try {
      kernels = (entry->skim ? entry->skim : entry->unpack)().description.kernels;
    } catch (const Error&) {
      continue;  // the device has loaded another image
    }
    const auto found = builds.empty() ? std::ranges::find(kernels, symbol, &Kernel::symbol)
                                      : std::ranges::find(kernels, builds[0].sourceSymbol, &Kernel::sourceSymbol);
    if (found != kernels.end()) builds.push_back(std::move(*found));
    // A library may have thousands of units, and the images of one have the same kernels.
    if (builds.empty() ? !isBundle : builds.back().indices.has_value()) break;
  }
  return builds;
}

}  // namespace

std::optional<image::IndexUse> findIndices(image::Bytes file, std::string_view symbol, std::string_view format) {
  const std::vector<image::Entry> entries = image::openContainer(file);
  std::optional<image::IndexUse> indices;
  for (const std::span<const image::Entry> unit : image::splitIntoUnits(entries)) {
    const std::vector<Kernel> builds = buildsIn(unit, symbol, format, image::isBundle(file));
    if (builds.empty()) continue;
    // Different kernels may share the symbol, so all must agree.
    if (!builds.back().indices || (indices && indices != builds.back().indices)) return std::nullopt;
    indices = builds.back().indices;
  }
  return indices;
}

}  // namespace pka::cli
