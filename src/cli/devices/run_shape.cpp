#include "cli/devices/run_shape.h"

#include <algorithm>
#include <utility>

#include "cli/command.h"
#include "cli/devices/scalars.h"
#include "support/text.h"

namespace pka::cli {
namespace {

std::uint64_t countOption(const char* option, const std::string& text, std::uint64_t most) {
  return at(option, [&] { return parseCount(text, most); });
}

Dim3 shapeOption(const char* option, const std::string& text) {
  return at(option, [&] {
    std::vector<std::uint64_t> sizes = parseExtents(text);
    if (sizes.size() > 3 || std::ranges::min(sizes) == 0 || std::ranges::max(sizes) > UINT32_MAX) {
      throw UsageError(concat("expected one to three sizes from 1 to ", UINT32_MAX, ", as in 16x16"));
    }
    sizes.resize(3, 1);
    return Dim3(sizes[0], sizes[1], sizes[2]);
  });
}

std::uint64_t itemsOfFirstOutput(const std::vector<RunArgument>& arguments) {
  const auto output = std::ranges::find_if(arguments, [](const RunArgument& one) { return !one.outputPath.empty(); });
  if (output == arguments.end() || output->array->isRaw) {
    throw UsageError("give --items or --grid: there is no typed output to take the number of threads from");
  }
  if (output->holdsStructs && output->array->data.size() > output->itemBytes) {
    throw UsageError(
        "give --items or --grid: the kernel takes structs, and the image does not say how many of them the first "
        "output holds");
  }
  return output->array->data.size() / output->itemBytes;
}

// Chooses a block that gives exactly one thread for each item, because the kernel may have no bounds test. If the items
// fit in one block, that block is used, which a kernel that reads only threadIdx needs. Otherwise the block size is one
// that divides the items evenly. A kernel with shared memory has sized it for a usual block, so it keeps the suggested
// block unless there are fewer items than that.
std::uint32_t exactBlock(const Kernel& kernel, std::uint64_t items, const LaunchConfig& suggested) {
  const std::uint32_t usual = suggested.block.x;
  const auto most = static_cast<std::uint64_t>(
      std::min(kernel.attribute(PKA_KERNEL_MAX_THREADS_PER_BLOCK), kernel.device().attribute(PKA_DEVICE_MAX_BLOCK_X)));
  const bool hasSharedMemory = kernel.attribute(PKA_KERNEL_STATIC_SHARED_BYTES) != 0 || suggested.sharedBytes != 0;
  if (items <= (hasSharedMemory ? usual : most)) return static_cast<std::uint32_t>(items);
  std::uint32_t block = usual;
  while (!hasSharedMemory && items % block != 0) --block;
  const bool fitsGrid = std::cmp_less_equal(items / block, kernel.device().attribute(PKA_DEVICE_MAX_GRID_X));
  return fitsGrid ? block : usual;
}

LaunchConfig configFor(std::uint64_t items, const ShapeOptions& options, const Kernel& kernel,
                       std::uint32_t sharedBytes) {
  if (!options.block.empty()) {
    const Dim3 block = shapeOption("--block", options.block);
    if (block.y != 1 || block.z != 1) throw UsageError("a --block of several dimensions needs --grid");
    return {(items + block.x - 1) / block.x, block, sharedBytes};
  }
  const LaunchConfig suggested = kernel.suggestLaunch(items, sharedBytes);
  const bool isFixed = kernel.attribute(PKA_KERNEL_REQUIRED_BLOCK_X) != 0 || kernel.suggestLaunch(1).grid.x != 1;
  if (items == 0 || isFixed || !options.items.empty()) return suggested;
  const std::uint32_t block = exactBlock(kernel, items, suggested);
  return {(items + block - 1) / block, block, sharedBytes};
}

}  // namespace

RunShape chooseShape(const ShapeOptions& options, const Kernel& kernel, const std::vector<RunArgument>& arguments) {
  const auto sharedBytes = static_cast<std::uint32_t>(countOption("--shared", options.sharedBytes, UINT32_MAX));
  if (!options.grid.empty()) {
    if (!options.items.empty()) throw UsageError("give --items or --grid, not both");
    if (options.block.empty() && kernel.attribute(PKA_KERNEL_REQUIRED_BLOCK_X) == 0) {
      throw UsageError("--grid needs --block, since the kernel does not fix its own");
    }
    const Dim3 block = options.block.empty() ? kernel.suggestLaunch(1).block : shapeOption("--block", options.block);
    return {{shapeOption("--grid", options.grid), block, sharedBytes}};
  }
  const std::uint64_t items =
      options.items.empty() ? itemsOfFirstOutput(arguments) : countOption("--items", options.items, INT64_MAX);
  const LaunchConfig config = configFor(items, options, kernel, sharedBytes);
  const auto [grid, block] = std::pair(config.grid, config.block);
  return {config, items, totalOf({grid.x, grid.y, grid.z, block.x, block.y, block.z}) - items};
}

}  // namespace pka::cli
