#include "cli/devices/machine.h"

#include <algorithm>
#include <iomanip>
#include <ostream>

#include "image/description.h"
#include "support/text.h"

namespace pka::cli {
namespace {

// Empty for 0, which means unknown.
std::string amount(std::int64_t value, std::string_view what) { return value == 0 ? "" : concat(value, what); }

std::string size(std::int64_t bytes, std::string_view what) {
  if (bytes >= std::int64_t{4} << 20) return concat(bytes >> 20, " MiB", what);
  return amount(bytes >> 10, concat(" KiB", what));
}

std::string labelled(std::string_view label, const std::string& value) {
  return value.empty() ? "" : concat(label, value);
}

std::string axes(Device device, std::uint32_t firstKey) {
  return concat(device.attribute(firstKey), " x ", device.attribute(firstKey + 1), " x ",
                device.attribute(firstKey + 2));
}

// Leaves out the parts that are empty, and the line if all are.
void printLine(std::ostream& out, std::string_view label, std::vector<std::string> parts) {
  std::erase(parts, "");
  if (!parts.empty()) out << "  " << std::left << std::setw(10) << label << join(parts, ", ") << '\n';
}

std::vector<std::string> featuresWith(Device device, std::int64_t support) {
  std::vector<std::string> names;
  for (const DeviceField& feature : kFeatureFields) {
    if (device.attribute(feature.key) != support) continue;
    std::ranges::replace(names.emplace_back(feature.jsonName), '_', ' ');
  }
  return names;
}

}  // namespace

std::string libraryVersion() {
  const std::uint32_t number = version();
  return concat(number / 1000000, '.', number / 1000 % 1000, '.', number % 1000);
}

const char* typeName(Device device) {
  const std::int64_t type = device.attribute(PKA_DEVICE_TYPE);
  if (type == PKA_DEVICE_TYPE_GPU) return "gpu";
  return type == PKA_DEVICE_TYPE_CPU ? "cpu" : "other";
}

const char* supportName(std::int64_t support) {
  if (support == PKA_SUPPORT_NATIVE) return "native";
  return support == PKA_SUPPORT_EMULATED ? "emulated" : "none";
}

std::vector<std::string> formatNames(Device device) {
  const std::int64_t formats = device.attribute(PKA_DEVICE_IMAGE_FORMATS);
  std::vector<std::string> names;
  for (const image::Format format : image::kFormats) {
    if ((formats & static_cast<std::uint32_t>(format)) != 0) names.emplace_back(image::formatName(format));
  }
  return names;
}

std::string title(Device device) { return concat(device.selector(), " (", device.name(), ')'); }

void printDevice(std::ostream& out, Device device) {
  const auto number = [&](std::uint32_t key) { return device.attribute(key); };
  const auto text = [&](std::uint32_t key) { return device.string(key); };
  out << device.selector() << "  " << device.name() << '\n';
  printLine(out, "Kind",
            {typeName(device), text(PKA_DEVICE_VENDOR), text(PKA_DEVICE_ARCHITECTURE),
             labelled("driver ", text(PKA_DEVICE_DRIVER_VERSION))});
  if (!device.usable()) return printLine(out, "Unusable", {text(PKA_DEVICE_UNUSABLE_REASON)});

  const std::int64_t node = number(PKA_DEVICE_NUMA_NODE);
  printLine(out, "Place",
            {labelled("PCI ", text(PKA_DEVICE_PCI_ADDRESS)), node < 0 ? "" : concat("NUMA node ", node),
             labelled("CPUs ", text(PKA_DEVICE_NEAREST_CPUS)), labelled("UUID ", text(PKA_DEVICE_UUID))});
  printLine(out, "Images", formatNames(device));
  printLine(out, "Memory",
            {size(number(PKA_DEVICE_MEMORY_BYTES), ""), size(number(PKA_DEVICE_MAX_BUFFER_BYTES), " in one buffer"),
             size(number(PKA_DEVICE_CACHE_BYTES), " of cache")});
  printLine(out, "Compute",
            {amount(number(PKA_DEVICE_COMPUTE_UNITS), " units"), amount(number(PKA_DEVICE_CLOCK_KHZ) / 1000, " MHz"),
             labelled("sub-groups of up to ", amount(number(PKA_DEVICE_MAX_SUB_GROUP_SIZE), ""))});
  printLine(out, "Block",
            {amount(number(PKA_DEVICE_MAX_THREADS_PER_BLOCK), " threads"), axes(device, PKA_DEVICE_MAX_BLOCK_X),
             size(number(PKA_DEVICE_MAX_SHARED_BYTES), " of shared memory")});
  printLine(out, "Grid", {axes(device, PKA_DEVICE_MAX_GRID_X)});
  printLine(out, "Native", featuresWith(device, PKA_SUPPORT_NATIVE));
  printLine(out, "Emulated", featuresWith(device, PKA_SUPPORT_EMULATED));
  printLine(out, "Absent", featuresWith(device, PKA_SUPPORT_NONE));
}

void printPlugins(std::ostream& out) {
  out << "Plugins\n";
  for (const pkaPluginInfo_t& plugin : plugins()) {
    out << "  " << std::left << std::setw(11) << plugin.backend << (plugin.loaded != 0 ? " loaded: " : " not loaded: ")
        << plugin.reason << '\n';
    if (*plugin.path != '\0') out << std::string(14, ' ') << plugin.path << '\n';
  }
}

}  // namespace pka::cli
