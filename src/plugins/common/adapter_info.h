// The base for the device descriptions of the OpenCL and Level Zero plugins. An *adapter* is a device that the driver
// offers, described before any context exists for it.
#pragma once

#include <pka/plugin.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <forward_list>
#include <string>

namespace pka::plugin {

// A pkaPluginDeviceInfo_t with the strings that it points to.
class AdapterInfo {
 public:
  AdapterInfo() = default;
  AdapterInfo(const AdapterInfo&) = delete;
  AdapterInfo& operator=(const AdapterInfo&) = delete;

  [[nodiscard]] bool has(std::uint64_t feature) const { return (info.features & feature) != 0; }

  pkaPluginDeviceInfo_t info{};

 protected:
  const char* keep(std::string text) { return strings_.emplace_front(std::move(text)).c_str(); }

  void setPciAddress(unsigned domain, unsigned bus, unsigned device, unsigned function) {
    std::array<char, 40> text{};
    std::snprintf(text.data(), text.size(), "%04x:%02x:%02x.%x", domain, bus, device, function);
    info.pciAddress = keep(text.data());
  }

  void offer(std::uint64_t feature, bool available) { info.features |= available ? feature : 0; }

  // Drivers write "no limit" as all ones; pka's attributes must also fit a signed 32-bit number.
  static std::uint32_t saturate(std::uint64_t value) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(value, INT32_MAX));
  }

 private:
  std::forward_list<std::string> strings_;
};

}  // namespace pka::plugin
