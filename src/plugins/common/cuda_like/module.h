// A module: an image that the CUDA or HIP driver has loaded.
#pragma once

#include <string>

#include "plugins/common/cuda_like/device.h"

namespace pka::cuda_like {

class Module : Immovable {
 public:
  using Handle = pkaPluginModule_t;

  Module(Device& device, pkaPluginImage_t image);
  ~Module();

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] vendor::Module native() const { return native_; }

 private:
  Device& device_;
  std::string image_;  // kept only for a driver that goes on reading it
  vendor::Module native_{};
};

}  // namespace pka::cuda_like
