// docs/cli.md lists these keys. New keys may be added, but existing ones must never change.
#include <nlohmann/json.hpp>

#include "cli/devices/machine.h"
#include "support/environment.h"

namespace pka::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr DeviceField kTextFields[] = {
    {"selector", PKA_DEVICE_SELECTOR},
    {"backend", PKA_DEVICE_BACKEND},
    {"name", PKA_DEVICE_NAME},
    {"vendor", PKA_DEVICE_VENDOR},
    {"architecture", PKA_DEVICE_ARCHITECTURE},
    {"driver_version", PKA_DEVICE_DRIVER_VERSION},
    {"uuid", PKA_DEVICE_UUID},
    {"pci_address", PKA_DEVICE_PCI_ADDRESS},
    {"nearest_cpus", PKA_DEVICE_NEAREST_CPUS},
    {"unusable_reason", PKA_DEVICE_UNUSABLE_REASON},
};

constexpr DeviceField kNumberFields[] = {
    {"ordinal", PKA_DEVICE_ORDINAL},
    {"numa_node", PKA_DEVICE_NUMA_NODE},
    {"memory_bytes", PKA_DEVICE_MEMORY_BYTES},
    {"max_buffer_bytes", PKA_DEVICE_MAX_BUFFER_BYTES},
    {"cache_bytes", PKA_DEVICE_CACHE_BYTES},
    {"compute_units", PKA_DEVICE_COMPUTE_UNITS},
    {"clock_khz", PKA_DEVICE_CLOCK_KHZ},
    {"max_threads_per_block", PKA_DEVICE_MAX_THREADS_PER_BLOCK},
    {"max_threads_per_unit", PKA_DEVICE_MAX_THREADS_PER_UNIT},
    {"max_shared_bytes", PKA_DEVICE_MAX_SHARED_BYTES},
    {"max_sub_group_size", PKA_DEVICE_MAX_SUB_GROUP_SIZE},
};

Json axes(Device device, std::uint32_t firstKey) {
  return {device.attribute(firstKey), device.attribute(firstKey + 1), device.attribute(firstKey + 2)};
}

Json toJson(Device device) {
  Json json;
  for (const DeviceField& field : kTextFields) json[field.jsonName] = device.string(field.key);
  json["usable"] = device.usable();
  json["type"] = typeName(device);
  json["formats"] = formatNames(device);
  for (const DeviceField& field : kNumberFields) json[field.jsonName] = device.attribute(field.key);
  json["max_block"] = axes(device, PKA_DEVICE_MAX_BLOCK_X);
  json["max_grid"] = axes(device, PKA_DEVICE_MAX_GRID_X);
  for (const DeviceField& field : kFeatureFields) {
    json["features"][field.jsonName] = supportName(device.attribute(field.key));
  }
  return json;
}

}  // namespace

std::string machineAsJson() {
  Json json{{"version", libraryVersion()}, {"devices", Json::array()}};
  for (const Device device : Device::all()) json["devices"].push_back(toJson(device));
  for (const pkaPluginInfo_t& plugin : plugins()) {
    json["plugins"].push_back({{"backend", plugin.backend},
                               {"loaded", plugin.loaded != 0},
                               {"reason", plugin.reason},
                               {"path", plugin.path}});
  }
  for (const environment::Variable& variable : environment::kAll) {
    json["environment"].push_back(
        {{"name", variable.name}, {"value", variable.value()}, {"meaning", variable.meaning}});
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace pka::cli
