// What the OpenCL and Level Zero plugins both know of Intel's GPU driver, which has one compiler behind the two APIs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "plugins/common/spirv_module.h"

namespace pka::plugin {

struct IntelGpu {
  // The first builds of the driver that have a feature. Release 23.43.27642 is build 27642.
  static constexpr std::uint32_t kPrintsAtEventWaits = 25812;
  static constexpr std::uint32_t kHasInOrderLists = 27642;
  static constexpr std::uint32_t kWalksXFirst = 28717;

  // Build options without which a module that uses double anywhere does not load. `prefix` is "-cl" or "-ze".
  [[nodiscard]] std::string optionsForDoubles(std::string_view prefix) const;
  // Makes a sub-group hold consecutive threads of the block, whatever the block's shape.
  void keepThreadsInOrder(SpirvModule& module) const;
  // Throws if the kernel's attributes say that the compiler has dropped its code.
  static void requireCompiled(std::string_view symbol, std::string_view attributes);

  std::uint32_t build = 0;
  bool hasDoubles = false;
};

}  // namespace pka::plugin
