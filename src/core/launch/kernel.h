// One kernel on one device: its signature in the form that a launch checks quickly, and its limits.
#pragma once

#include <string>
#include <vector>

#include "core/device/device.h"
#include "core/launch/argument_rule.h"
#include "core/queue/launch_copy.h"

namespace pka {

// A shape within these bounds needs no other check. They are all zero if the image requires a certain shape or amount
// of shared memory, so that every launch of it is checked in full.
struct QuickBounds {
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  std::uint32_t threads = 0;
  std::uint32_t sharedBytes = 0;
};

// Immutable. It lives as long as its Program.
class Kernel {
 public:
  Kernel(Device& device, pkaPluginModule_t module, const image::Kernel& description, const std::string& displayName,
         bool sharedMemoryIsAParameter);
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  ~Kernel();

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] pkaPluginKernel_t native() const { return native_; }
  [[nodiscard]] const image::Kernel& description() const { return description_; }
  [[nodiscard]] const char* name() const { return name_; }  // lasts as long as the process
  [[nodiscard]] const std::string& signature() const { return signature_; }

  [[nodiscard]] std::span<const ArgumentRule> rules() const { return rules_; }
  // Whether the image's parameters match the caller's arguments one to one, and none of them is local memory.
  [[nodiscard]] bool takesArgumentsDirectly() const { return direct_; }
  [[nodiscard]] const KernelLayout& layout() const { return layout_; }
  [[nodiscard]] bool endsWithLocal() const;
  // True for SPIR-V, whose kernels can receive dynamic shared memory only through a parameter.
  [[nodiscard]] bool sharedMemoryIsAParameter() const { return sharedMemoryIsAParameter_; }
  // Where the value is for a parameter that takes the ring for printf and assert.
  [[nodiscard]] void* reportsArgument() const { return static_cast<void*>(reportsArgument_.get()); }

  [[nodiscard]] std::uint32_t maxThreads() const { return limits_.maxThreadsPerBlock; }
  [[nodiscard]] std::uint32_t maxDynamicSharedBytes() const { return maxDynamicSharedBytes_; }
  [[nodiscard]] const pkaPluginKernelInfo_t& limits() const { return limits_; }
  [[nodiscard]] const QuickBounds& quickBounds() const { return quickBounds_; }

  [[nodiscard]] std::int64_t attribute(std::uint32_t key) const;
  [[nodiscard]] const char* string(std::uint32_t key) const;
  [[nodiscard]] pkaParamInfo_t param(std::uint32_t index) const;

 private:
  void createNative(pkaPluginModule_t module);
  void settleLimits();

  Device& device_;
  pkaPluginKernel_t native_ = nullptr;
  const char* name_;
  std::vector<ArgumentRule> rules_;
  QuickBounds quickBounds_;
  bool direct_ = true;
  bool sharedMemoryIsAParameter_;
  pkaPluginKernelInfo_t limits_{sizeof limits_};
  std::uint32_t maxDynamicSharedBytes_ = 0;
  const image::Kernel& description_;
  std::string signature_;
  KernelLayout layout_;
  std::shared_ptr<void*> reportsArgument_;
};

}  // namespace pka
