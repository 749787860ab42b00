#include "cli/images/inspect.h"

#include <algorithm>
#include <iostream>
#include <memory>
#include <optional>
#include <unordered_map>
#include <utility>

#include "cli/command.h"
#include "image/container.h"
#include "image/demangle.h"
#include "image/host_object.h"
#include "image/names.h"
#include "image/spellings.h"
#include "support/text.h"

namespace pka::cli {
namespace {

using image::Kernel;
using image::ParamSource;

// Names come from the file, so control characters are replaced before they can reach the terminal.
void printLine(std::string line) {
  std::ranges::replace_if(line, image::isControl, '?');
  std::cout << line << '\n';
}

std::string namedSignature(const std::string& name, const std::vector<image::Param>& params) {
  std::vector<std::string> parts;
  parts.reserve(params.size());
  for (const image::Param& param : params) {
    parts.push_back(concat(image::typeName(param), param.name.empty() ? "" : " ", abbreviate(param.name, 40)));
  }
  return concat(name, '(', join(parts, ", "), ')');
}

// The parameter types as the source spells them. Empty unless they say more than pka's own type names, as they do for a
// pointer, a bool or a struct.
std::string sourceSignature(const std::vector<image::Param>& params) {
  const auto saysMore = [](const image::Param& param) {
    const bool isNumber = param.kind == image::ParamKind::Int || param.kind == image::ParamKind::Float;
    return !param.type.empty() && (!isNumber || param.type == "bool");
  };
  if (std::ranges::none_of(params, saysMore)) return "";
  std::vector<std::string> parts;
  parts.reserve(params.size());
  for (const image::Param& param : params) parts.push_back(param.type.empty() ? "?" : abbreviate(param.type, 80));
  return concat('(', join(parts, ", "), ')');
}

std::vector<std::string> requirementsOf(const image::LaunchRequirements& needs) {
  std::vector<std::string> parts;
  if (needs.block[0] != 0) parts.push_back("blocks of " + join(needs.block, "x"));
  if (needs.cluster[0] != 0) parts.push_back("clusters of " + join(needs.cluster, "x"));
  if (needs.maxThreads != 0) parts.push_back(concat("at most ", needs.maxThreads, " threads"));
  if (needs.subGroupSize != 0) parts.push_back(concat("sub-groups of ", needs.subGroupSize));
  if (needs.staticSharedBytes != 0) parts.push_back(concat(needs.staticSharedBytes, " bytes of static shared memory"));
  if (needs.minDynamicSharedBytes != 0)
    parts.push_back(concat(needs.minDynamicSharedBytes, " bytes of dynamic shared memory"));
  return parts;
}

std::vector<std::string> argumentMapOf(const Kernel& kernel) {
  std::vector<bool> survives(kernel.signature.size());
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < kernel.sources.size(); ++i) {
    const ParamSource& source = kernel.sources[i];
    if (source.from == ParamSource::From::Argument) survives[source.index] = true;
    if (source.from == ParamSource::From::Zero) parts.push_back(concat("its parameter ", i, " gets zero"));
    if (source.from == ParamSource::From::Reports)
      parts.push_back(concat("its parameter ", i, " serves printf and assert"));
    if (source.from == ParamSource::From::GridCounter)
      parts.push_back(concat("its parameter ", i, " serves grid.sync()"));
    if (source.from == ParamSource::From::SharedMemory)
      parts.push_back(concat("its parameter ", i, " gets the shared memory"));
  }
  for (std::size_t i = 0; i < survives.size(); ++i) {
    if (!survives[i]) parts.push_back(concat("argument ", i, " is dropped"));
  }
  return parts;
}

void printKernel(const Kernel& kernel, const std::string& name, const std::string& engine) {
  const auto printDetail = [](std::string_view label, const std::string& text) {
    if (!text.empty()) printLine(concat("    ", label, ": ", text));
  };
  printLine("  " + namedSignature(name, kernel.signature));
  if (kernel.symbol != name) printDetail("symbol", abbreviate(kernel.symbol));
  if (image::splitOffUnit(kernel.sourceSymbol).first != kernel.symbol)
    printDetail("source symbol", abbreviate(kernel.sourceSymbol));
  std::vector<std::string> aliases;
  for (const std::string& alias : kernel.aliases) {
    if (alias != name) aliases.push_back(abbreviate(alias));
  }
  printDetail("also named", join(aliases, ", "));
  printDetail("launch", join(requirementsOf(kernel.requirements), ", "));
  printDetail("types", sourceSignature(kernel.signature));
  printDetail("in this image", join(argumentMapOf(kernel), ", "));
  printDetail("engine", engine);
}

void printImage(const InspectedImage& inspected) {
  const image::Description& description = inspected.description;
  const std::size_t count = description.kernels.size();
  printLine(concat(image::formatName(description.format), description.version.empty() ? "" : " ", description.version,
                   " for ", description.target, ": ", count, count == 1 ? " kernel, " : " kernels, ", inspected.bytes,
                   " bytes"));
  for (std::size_t i = 0; i < count; ++i) {
    printKernel(description.kernels[i], inspected.names[i], inspected.engines.empty() ? "" : inspected.engines[i]);
  }
  for (const image::Variable& variable : description.variables) {
    printLine(concat("  variable ", abbreviate(image::demangle(variable.symbol).name), ": ", variable.size, " bytes"));
  }
  for (const image::SpecConstant& constant : description.specConstants) {
    printLine(concat("  specialization constant ", constant.id, ": ", constant.size, " bytes"));
  }
}

void printInspection(const Inspection& inspection) {
  const bool hasUnits = inspection.images.front().unit != inspection.images.back().unit;
  std::optional<std::uint32_t> unit;
  for (const InspectedImage& image : inspection.images) {
    if (hasUnits && std::exchange(unit, image.unit) != image.unit) {
      printLine(concat("== unit ", image.unit, image.member.empty() ? "" : ", from ", image.member, " =="));
    }
    printImage(image);
  }
  for (const std::string& part : inspection.skipped) printLine("skipped " + part);
}

// A module has one image of each unit, so a name must be unique among all the units' kernels.
void addDisplayNames(std::vector<InspectedImage>& images) {
  const bool hasUnits = images.front().unit != images.back().unit;
  for (std::size_t first = 0; first < images.size(); first += hasUnits ? images.size() : 1) {
    const std::span together = std::span(images).subspan(first, hasUnits ? images.size() : 1);
    std::vector<Kernel> kernels;
    std::unordered_map<std::string_view, std::size_t> indices;
    for (const InspectedImage& image : together) {
      for (const Kernel& kernel : image.description.kernels) {
        if (!indices.emplace(kernel.sourceSymbol, kernels.size()).second) continue;
        kernels.push_back({kernel.symbol, kernel.sourceSymbol, kernel.aliases});
      }
    }
    const image::KernelNames names(kernels);
    for (InspectedImage& image : together) {
      for (const Kernel& kernel : image.description.kernels) {
        image.names.push_back(names.displayName(indices[kernel.sourceSymbol]));
      }
    }
  }
}

std::vector<std::string> enginesOf(const image::Image& image) {
  std::vector<std::string> engines;
  if (image.description.format != image::Format::Host) return engines;
  for (image::HostRecord& record : image::readHostObject(image.code).records) {
    engines.push_back(std::move(record.engineNote));
  }
  return engines;
}

Inspection inspect(image::Bytes file) {
  Inspection inspection;
  std::vector<image::Image> images = image::unpackAll(
      file, [&](const std::string& part) { inspection.skipped.push_back(part); },
      [&](const image::Entry& entry, image::Image& image) {
        inspection.images.push_back({{}, image.code.size(), entry.unit, entry.member, {}, enginesOf(image)});
        image.code = std::vector<std::byte>();
      });
  for (std::size_t i = 0; i < images.size(); ++i) inspection.images[i].description = std::move(images[i].description);
  addDisplayNames(inspection.images);
  return inspection;
}

struct Inspect {
  std::string path;
  bool json = false;

  [[nodiscard]] int run() const {
    const std::vector<std::byte> file = image::readImageFile(path);
    const Inspection inspection = at(path, [&] { return inspect(file); });
    if (json) {
      std::cout << inspectionAsJson(inspection) << '\n';
    } else {
      printInspection(inspection);
    }
    return 0;
  }
};

const Registration kInspectCommand([]() -> Command {
  const auto state = std::make_shared<Inspect>();
  return {"inspect",
          "List a file's images, kernels and signatures, without running any of it",
          {{"FILE", "an image, a bundle, or a library or program that holds some", &state->path, true},
           {"--json", "print JSON", &state->json}},
          [state] { return state->run(); }};
});

}  // namespace
}  // namespace pka::cli
