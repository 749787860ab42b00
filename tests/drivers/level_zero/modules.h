// The stand-in's modules and kernels.
#pragma once

#include <map>

#include "drivers/level_zero/lists.h"
#include "drivers/level_zero/pocl.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
struct _ze_module_handle_t {
  ze_context_handle_t context;
  ze_device_handle_t device;
  pka::image::Description description;
  std::unique_ptr<pka::ze_stand_in::PoclProgram> program;
  bool keepsVariables;
  bool hasWideOffsets;
  std::uint64_t kernels = 0;
  std::map<std::string, void*> variables;
};

struct _ze_kernel_handle_t {
  // Takes a snapshot of the kernel's state. Needs the mutex.
  void describeLaunch(pka::ze_stand_in::Command& command, ze_context_handle_t context, ze_device_handle_t device,
                      const ze_group_count_t& grid) const;

  ze_module_handle_t module;
  const pka::image::Kernel& description;
  std::vector<pka::ze_stand_in::Argument> arguments;
  std::array<std::size_t, 3> block{};
  bool indirect = false;
  std::shared_ptr<void> launches = std::make_shared<int>();  // shared with each pending launch
  // What it has passed to printf. The text appears when the kernel is destroyed, or, except on the old driver, when
  // the host waits for the launch's own event.
  std::shared_ptr<std::string> output = std::make_shared<std::string>();
  std::atomic<bool> busy = false;
};
// NOLINTEND(bugprone-reserved-identifier)
