// A module, built from SPIR-V or loaded from a zebin.
#pragma once

#include <span>

#include "plugins/level_zero/device.h"

namespace pka::level_zero {

class Module {
 public:
  Module(Device& device, const pkaPluginImage_t& image);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] bool callsPrintf() const { return callsPrintf_; }
  [[nodiscard]] ze_module_handle_t handle() const { return module_.get(); }
  [[nodiscard]] std::span<std::byte> variable(const char* symbol) const;

 private:
  void build(const pkaPluginImage_t& image, std::span<const std::byte> code, const std::string& flags);

  Device& device_;
  bool callsPrintf_ = false;
  Owned<ze_module_handle_t> module_;
};

}  // namespace pka::level_zero
