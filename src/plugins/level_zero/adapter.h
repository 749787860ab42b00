// The GPUs of all Level Zero drivers, described without making a context.
#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string_view>

#include "plugins/common/adapter_info.h"
#include "plugins/common/intel_gpu.h"
#include "plugins/level_zero/api.h"

namespace pka::level_zero {

class Driver {
 public:
  explicit Driver(ze_driver_handle_t driver);

  [[nodiscard]] bool hasExtension(std::string_view name) const;
  // Made on first need, and shared by the driver's devices so that they can reach each other's memory.
  ze_context_handle_t defaultContext();

  ze_driver_handle_t handle;
  std::uint32_t apiVersion = 0;
  std::uint32_t version = 0;  // the driver's own
  std::string versionText;

 private:
  std::vector<ze_driver_extension_properties_t> extensions_;
  std::mutex mutex_;
  Owned<ze_context_handle_t> context_;
};

class Adapter : public plugin::AdapterInfo {
 public:
  Adapter(std::shared_ptr<Driver> owner, ze_device_handle_t handle);

  [[nodiscard]] bool hasInOrderLists() const;

  std::shared_ptr<Driver> driver;
  std::optional<plugin::IntelGpu> intelGpu;
  ze_device_handle_t device;
  std::uint32_t computeGroup = 0;      // the ordinal of the queue group that runs kernels
  std::uint64_t plainBufferLimit = 0;  // a larger allocation must ask for relaxed limits
  double nanosecondsPerTick = 0;
  std::uint32_t timestampBits = 64;
  std::uint32_t spirvVersion = 0;  // the newest that the driver takes, as ZE_MAKE_VERSION gives it

 private:
  void readIdentity();
  void readComputeLimits();
  void readMemory();
  void chooseQueueGroup();
};

// The first call opens the Level Zero loader. The list lasts as long as the process.
const std::deque<Adapter>& adapters();

}  // namespace pka::level_zero
