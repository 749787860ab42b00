#include "image/selection.h"

#include <algorithm>
#include <optional>
#include <unordered_set>

#include "image/amd_targets.h"
#include "image/host_object.h"
#include "image/sm_target.h"
#include "support/error.h"

namespace pka::image {
namespace {

// A lower tier is better. Within a tier, a greater Fit::nearness is better.
enum class Tier { Native, NativeFamily, Portable, LastResort };
struct Fit {
  Tier tier;
  std::int64_t nearness = 0;
};

std::pair<std::uint32_t, std::uint32_t> parseVersion(std::string_view text) {
  const auto major = takeLeadingNumber<std::uint32_t>(text);
  if (!text.empty()) text.remove_prefix(1);
  return {major, takeLeadingNumber<std::uint32_t>(text)};
}

// A target with the suffix "a" runs on that one architecture. A cubin, or a target with the suffix "f", also runs on
// later members of the same family. Plain PTX runs on all later architectures.
std::optional<Fit> fitNvidia(const Entry& entry, const DeviceTarget& device) {
  const SmTarget built(entry.target);
  const SmTarget actual(device.architecture);
  const bool isText = entry.format == Format::Ptx;
  const std::int64_t specificity = built.suffix == "a" ? 2 : built.suffix == "f" ? 1 : 0;
  const Fit fit{isText ? Tier::Portable : Tier::Native, std::int64_t{built.number} * 3 + specificity};
  if (actual.number == 0) return fit;
  if (built.number > actual.number || (built.suffix == "a" && built.number != actual.number)) return std::nullopt;
  if ((!isText || built.suffix == "f") && built.number / 10 != actual.number / 10) return std::nullopt;
  return fit;
}

bool isTooNew(const Entry& entry, const DeviceTarget& device) {
  return entry.format == Format::Ptx && !device.ptxVersion.empty() &&
         parseVersion(entry.version) > parseVersion(device.ptxVersion);
}

bool genericCovers(std::string_view generic, std::string_view architecture) {
  const AmdProcessor* processor = findAmdProcessor(architecture);
  return processor != nullptr && !generic.empty() && processor->generic == generic;
}

// An image that does not mention a feature fits any device. If it states a setting, the device must not have the
// opposite.
std::optional<Fit> fitAmd(std::string_view target, std::string_view architecture) {
  const bool exact = processorOf(target) == processorOf(architecture);
  if (!exact && !architecture.empty() && !genericCovers(processorOf(target), architecture)) return std::nullopt;
  Fit fit{exact ? Tier::Native : Tier::NativeFamily};
  for (const std::string_view feature : {":sramecc", ":xnack"}) {
    const auto setting = [&](std::string_view id) {
      const std::size_t start = id.find(feature);
      return start == std::string_view::npos ? "" : id.substr(start + feature.size(), 1);
    };
    if (setting(target).empty()) continue;
    if (!setting(architecture).empty() && setting(architecture) != setting(target)) return std::nullopt;
    fit.nearness += setting(architecture).empty() ? -1 : 1;
  }
  return fit;
}

std::optional<Fit> fitTarget(const Entry& entry, const DeviceTarget& device) {
  if ((device.formats & static_cast<std::uint32_t>(entry.format)) == 0) return std::nullopt;
  const bool matches = device.architecture.empty() || entry.target == device.architecture;
  switch (entry.format) {
    case Format::Ptx:
    case Format::Cubin:
      return fitNvidia(entry, device);
    case Format::Hsaco:
      return fitAmd(entry.target, device.architecture);
    case Format::Spirv:
      return Fit{Tier::Portable};
    // A zebin for another target is still worth a try: Intel's names for one GPU vary, and the driver can rebuild a
    // zebin from the SPIR-V inside.
    case Format::Zebin:
      return Fit{entry.target == device.architecture ? Tier::Native : Tier::LastResort};
    case Format::Host:
      break;
  }
  return matches ? std::optional(Fit{Tier::Native}) : std::nullopt;
}

std::string listTargets(std::span<const Entry> entries) {
  std::vector<std::string> targets;
  std::unordered_set<std::string> seen;
  for (const Entry& entry : entries) {
    if (seen.insert(entry.title()).second) targets.push_back(entry.title());
  }
  return targets.empty() ? "no image that this version of pka knows" : abbreviate(join(targets, ", "), 600);
}

[[noreturn]] void failNoImageFits(std::span<const Entry> entries, const DeviceTarget& device) {
  if (const std::string tooNew = explainTooNewPtx(entries, device); !tooNew.empty()) {
    fail(PKA_ERROR_NO_IMAGE_FOR_DEVICE, tooNew);
  }
  std::vector<std::string_view> formats;
  for (const Format format : kFormats) {
    if ((device.formats & static_cast<std::uint32_t>(format)) != 0) formats.push_back(formatName(format));
  }
  const auto takes = [&](std::uint32_t bits) { return (device.formats & bits) != 0; };
  std::string target(takes(PKA_FORMAT_HOST)    ? "host"
                     : takes(PKA_FORMAT_SPIRV) ? "spirv64"
                                               : processorOf(device.architecture));
  if (device.architecture.ends_with(kCheckedSuffix)) target += " --check";
  fail(PKA_ERROR_NO_IMAGE_FOR_DEVICE, "no image fits the device: the file has ", listTargets(entries),
       ", but the device ", device.architecture.empty() ? "" : concat("is ", device.architecture, " and "), "takes ",
       formats.empty() ? "no format that pka reads" : join(formats, " or "),
       "; choose another device, or build the kernels for this one",
       target.empty() ? "" : concat(", as with 'pka build --target ", target, '\''));
}

}  // namespace

bool areForOneVendor(Format first, Format second) {
  const auto portable = [](Format format) {
    return format == Format::Cubin ? Format::Ptx : format == Format::Zebin ? Format::Spirv : format;
  };
  return portable(first) == portable(second);
}

std::string explainTooNewPtx(std::span<const Entry> entries, const DeviceTarget& device) {
  for (const Entry& entry : entries) {
    if (!isTooNew(entry, device) || !fitTarget(entry, device)) continue;
    return concat("the PTX for ", abbreviate(entry.target), " is version ", abbreviate(entry.version),
                  ", newer than the driver, which compiles up to ", device.ptxVersion,
                  "; update the driver, use an older CUDA toolkit, or add a cubin for ",
                  device.architecture.empty() ? "the device" : device.architecture);
  }
  return "";
}

std::vector<std::size_t> rankEntries(std::span<const Entry> entries, const DeviceTarget& device) {
  std::vector<std::tuple<Tier, std::int64_t, std::size_t>> fitting;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const std::optional<Fit> fit = fitTarget(entries[i], device);
    if (fit && !isTooNew(entries[i], device)) fitting.emplace_back(fit->tier, -fit->nearness, i);
  }
  if (fitting.empty()) failNoImageFits(entries, device);
  std::ranges::sort(fitting);
  std::vector<std::size_t> order;
  order.reserve(fitting.size());
  for (const auto& candidate : fitting) order.push_back(std::get<std::size_t>(candidate));
  return order;
}

}  // namespace pka::image
