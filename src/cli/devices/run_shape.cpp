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

// How a kernel tells its threads apart.
enum class Indexing {
  Unknown,
  None,
  ThreadOnly,
  BlockOnly,
  Global,        // as in blockIdx.x * blockDim.x + threadIdx.x
  AssumedBlock,  // as in blockIdx.x * 256 + threadIdx.x
  SeveralAxes,
};

Indexing indexingOf(const std::optional<image::IndexUse>& indices) {
  if (!indices) return Indexing::Unknown;
  if ((indices->thread | indices->block) > image::IndexUse::kX) return Indexing::SeveralAxes;
  if (indices->block == 0) return indices->thread == 0 ? Indexing::None : Indexing::ThreadOnly;
  if (indices->thread == 0) return Indexing::BlockOnly;
  return (indices->blockSize & image::IndexUse::kX) != 0 ? Indexing::Global : Indexing::AssumedBlock;
}

template <typename... Parts>
[[noreturn]] void askForShape(const Parts&... reason) {
  throw UsageError(concat("give --grid and --block: ", reason...));
}

std::uint64_t defaultItems(Indexing indexing, const std::vector<RunArgument>& arguments) {
  if (indexing == Indexing::None) return 1;
  const std::uint64_t items = itemsOfFirstOutput(arguments);
  const auto isLonger = [](const RunArgument& one) { return one.array && one.array->data.size() > one.itemBytes; };
  if (items == 1 && std::ranges::any_of(arguments, isLonger)) {
    throw UsageError(
        "give --items, or --grid and --block: the first output has one element, as a sum does, and one thread may not "
        "cover the other arrays");
  }
  return items;
}

std::uint64_t largestBlock(const Kernel& kernel) {
  return std::min(kernel.attribute(PKA_KERNEL_MAX_THREADS_PER_BLOCK),
                  kernel.device().attribute(PKA_DEVICE_MAX_BLOCK_X));
}

// Chooses a block that gives exactly one thread for each item, because the kernel may have no bounds test. That is one
// block if the items fit, and otherwise a size that divides them evenly. A kernel with shared memory has sized it for a
// usual block, so it keeps the suggested block unless there are fewer items than that.
std::uint32_t exactBlock(const Kernel& kernel, std::uint64_t items, const LaunchConfig& suggested) {
  const std::uint32_t usual = suggested.block.x;
  const bool hasSharedMemory = kernel.attribute(PKA_KERNEL_STATIC_SHARED_BYTES) != 0 || suggested.sharedBytes != 0;
  if (items <= (hasSharedMemory ? usual : largestBlock(kernel))) return static_cast<std::uint32_t>(items);
  std::uint32_t block = usual;
  while (!hasSharedMemory && items % block != 0) --block;
  const bool fitsGrid = std::cmp_less_equal(items / block, kernel.device().attribute(PKA_DEVICE_MAX_GRID_X));
  return fitsGrid ? block : usual;
}

LaunchConfig configFor(std::uint64_t items, Indexing indexing, const ShapeOptions& options, const Kernel& kernel,
                       std::uint32_t sharedBytes) {
  const auto inBlocksOf = [&](std::uint64_t block) {
    return LaunchConfig((items + block - 1) / block, block, sharedBytes);
  };
  if (!options.block.empty()) {
    const Dim3 block = shapeOption("--block", options.block);
    if (block.y != 1 || block.z != 1) throw UsageError("a --block of several dimensions needs --grid");
    return inBlocksOf(block.x);
  }
  const LaunchConfig suggested = kernel.suggestLaunch(items, sharedBytes);
  const bool isFixed = kernel.attribute(PKA_KERNEL_REQUIRED_BLOCK_X) != 0 || kernel.suggestLaunch(1).grid.x != 1;
  if (items == 0 || isFixed || (indexing == Indexing::Global && !options.items.empty())) return suggested;
  if (indexing == Indexing::BlockOnly) return inBlocksOf(1);
  if (indexing == Indexing::ThreadOnly) return inBlocksOf(std::min(items, largestBlock(kernel)));
  return inBlocksOf(exactBlock(kernel, items, suggested));
}

// Refuses a shape in which two threads could take the same item, or no thread some item.
void checkCoverage(const LaunchConfig& config, std::uint64_t items, Indexing indexing, const ShapeOptions& options,
                   const Kernel& kernel) {
  if (items <= 1) return;
  // A block that the kernel requires does not tell how many elements it handles, so the number of threads is open.
  const bool isStated =
      !options.block.empty() || (kernel.attribute(PKA_KERNEL_REQUIRED_BLOCK_X) != 0 && !options.items.empty());
  if (indexing == Indexing::SeveralAxes) askForShape("the kernel reads an index along y or z");
  if (indexing == Indexing::Unknown && !isStated) askForShape("the file does not say which indices the kernel reads");
  if (indexing == Indexing::AssumedBlock && !isStated) {
    askForShape("the kernel reads blockIdx and threadIdx but not blockDim, so it assumes a size for each block's work");
  }
  if (indexing == Indexing::ThreadOnly && config.grid.x > 1) {
    askForShape("the kernel does not read blockIdx, so all ", items,
                " threads must be in one block, which has room for ", config.block.x);
  }
  if (indexing == Indexing::BlockOnly && config.block.x > 1) {
    askForShape("the kernel does not read threadIdx, so the ", config.block.x,
                " threads of a block would all do the same");
  }
}

}  // namespace

RunShape chooseShape(const ShapeOptions& options, const Kernel& kernel, const std::optional<image::IndexUse>& indices,
                     const std::vector<RunArgument>& arguments) {
  const auto sharedBytes = static_cast<std::uint32_t>(countOption("--shared", options.sharedBytes, UINT32_MAX));
  if (!options.grid.empty()) {
    if (!options.items.empty()) throw UsageError("give --items or --grid, not both");
    if (options.block.empty() && kernel.attribute(PKA_KERNEL_REQUIRED_BLOCK_X) == 0) {
      throw UsageError("--grid needs --block, since the kernel does not fix its own");
    }
    const Dim3 block = options.block.empty() ? kernel.suggestLaunch(1).block : shapeOption("--block", options.block);
    return {{shapeOption("--grid", options.grid), block, sharedBytes}};
  }
  const Indexing indexing = indexingOf(indices);
  const std::uint64_t items =
      options.items.empty() ? defaultItems(indexing, arguments) : countOption("--items", options.items, INT64_MAX);
  const LaunchConfig config = configFor(items, indexing, options, kernel, sharedBytes);
  checkCoverage(config, items, indexing, options, kernel);
  const auto [grid, block] = std::pair(config.grid, config.block);
  return {config, items, totalOf({grid.x, grid.y, grid.z, block.x, block.y, block.z}) - items};
}

}  // namespace pka::cli
