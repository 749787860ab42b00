// Chooses the grid and the block for `pka run`.
#pragma once

#include "cli/devices/machine.h"
#include "cli/devices/run_arguments.h"
#include "image/description.h"

namespace pka::cli {

// The options as they were typed on the command line. The first three may be empty.
struct ShapeOptions {
  std::string grid;
  std::string block;
  std::string items;
  std::string sharedBytes = "0";
};

struct RunShape {
  LaunchConfig config;
  std::uint64_t items = 0;         // 0 for a grid that the user chose
  std::uint64_t spareThreads = 0;  // the threads beyond `items` that fill up the last block
};

// `indices` are those that the kernel reads, if known. Throws UsageError if they and the options leave the shape open.
RunShape chooseShape(const ShapeOptions& options, const Kernel& kernel, const std::optional<image::IndexUse>& indices,
                     const std::vector<RunArgument>& arguments);

}  // namespace pka::cli
