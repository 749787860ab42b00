// A program, built from SPIR-V or PTX.
#pragma once

#include <span>

#include "plugins/opencl/device.h"

namespace pka::opencl {

class Module {
 public:
  Module(Device& device, const pkaPluginImage_t& image);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] cl_program handle() const { return program_.get(); }
  [[nodiscard]] bool isPtx() const { return isPtx_; }
  // Whether each kernel ends in an extra local parameter that libpka does not know of; see withSharedParameter.
  [[nodiscard]] bool hasSharedParameter() const { return hasSharedParameter_; }

  [[nodiscard]] std::span<std::byte> variable(const char* symbol) const;

 private:
  void createFromSpirv(const pkaPluginImage_t& image);
  void createFromPtx(const pkaPluginImage_t& image);
  void build(const pkaPluginImage_t& image);
  [[nodiscard]] std::string versionAdvice(const pkaPluginImage_t& image) const;

  Device& device_;
  Owned<cl_program> program_;
  bool isPtx_;
  bool hasSharedParameter_ = false;
};

}  // namespace pka::opencl
