#include "core/transfer/transfer_kernels.h"

#include <bit>
#include <cstring>

#include "core/base/log.h"
#include "core/device/discovery.h"
#include "core/launch/arguments.h"
#include "core/launch/program.h"
#include "kernels/transfer_job.h"

namespace pka {
namespace {

constexpr std::uint64_t kMaxItems = INT32_MAX;

Divisor divisorFor(std::uint64_t value) {
  const auto shift = static_cast<unsigned>(std::bit_width(value - 1));
  const std::uint64_t multiplier = (((std::uint64_t{1} << shift) - value) << 32) / value + 1;
  return {static_cast<unsigned>(value), static_cast<unsigned>(multiplier), shift};
}

// A row that starts in the middle of a word may touch one more word.
std::uint64_t wordsPerRow(const pkaPluginRegion_t& dst, std::uint64_t width) {
  const std::uint64_t alignment = std::uint64_t{1} << std::countr_zero(addressBits(dst) | kTransferWord);
  return (width + (kTransferWord - alignment) + kTransferWord - 1) / kTransferWord;
}

bool tryLaunch(CommandTarget& target, const Kernel& kernel, TransferJob job, const pkaPluginRegion_t& dst,
               const pkaPluginRegion_t& src, const Extent& extent, std::uint64_t itemsPerRow) {
  const std::uint64_t items = itemsPerRow * extent[1] * extent[2];
  if (items > kMaxItems) return false;
  job.dstRowPitch = dst.rowPitch;
  job.dstSlicePitch = dst.slicePitch;
  job.srcRowPitch = src.rowPitch;
  job.srcSlicePitch = src.slicePitch;
  job.width = extent[0];
  job.items = static_cast<unsigned>(items);
  job.itemsPerRow = divisorFor(itemsPerRow);
  job.rows = divisorFor(extent[1]);

  constexpr unsigned kItemsPerBlock = kTransferThreads * kWordsPerThread;
  const std::array args{pkaArgPointer(dst.pointer), pkaArgPointer(src.pointer), pkaArgBytes(&job, sizeof job)};
  pkaPluginLaunch_t launch{sizeof launch,
                           0,
                           kernel.native(),
                           {(job.items + kItemsPerBlock - 1) / kItemsPerBlock, 1, 1},
                           {kTransferThreads, 1, 1}};
  BoundArguments bound;
  bound.bind(launch, kernel, args);
  target.launch(launch);
  return true;
}

}  // namespace

struct TransferKernels::Loaded {
  std::shared_ptr<Program> program;
  [[nodiscard]] std::size_t find(const char* name) const { return program->indexOfKernel(name); }
  std::array<std::size_t, 3> copyAligned{find("pka_copy_box_4"), find("pka_copy_box_8"), find("pka_copy_box_16")};
  std::size_t copyUnaligned = find("pka_copy_box_unaligned");
  std::size_t fill = find("pka_fill_box");
};

std::shared_ptr<const TransferKernels::Loaded> TransferKernels::load() {
  if (device_.info().type != PKA_DEVICE_TYPE_GPU) return nullptr;
  const std::lock_guard lock(mutex_);
  if (tried_) return loaded_;
  try {
    const auto file = image::readFile(ownPluginFolder() + "/transfer.pka");
    loaded_ = std::make_shared<const Loaded>(Loaded{Program::load(device_, image::openContainer(file), {})});
    tried_ = true;
  } catch (const Error& error) {
    if (error.code() == PKA_ERROR_DRIVER || error.code() == PKA_ERROR_DEVICE_LOST) throw;
    log(PKA_LOG_WARNING, "doing without pka's copy and fill kernels: ", error.what());
    tried_ = error.code() != PKA_ERROR_OUT_OF_MEMORY;
  }
  return loaded_;
}

void TransferKernels::unload() {
  std::shared_ptr<const Loaded> loaded;
  const std::lock_guard lock(mutex_);
  loaded.swap(loaded_);
  tried_ = false;
}

bool TransferKernels::tryCopy(CommandTarget& target, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                              const Extent& extent) {
  const std::shared_ptr<const Loaded> loaded = load();
  if (!loaded) return false;
  const int alignmentBits = std::countr_zero(addressBits(dst) | addressBits(src) | extent[0] | kTransferWord);
  if (alignmentBits < 2) {
    return tryLaunch(target, loaded->program->kernel(loaded->copyUnaligned), {}, dst, src, extent,
                     wordsPerRow(dst, extent[0]));
  }
  return tryLaunch(target, loaded->program->kernel(loaded->copyAligned[alignmentBits - 2]), {}, dst, src, extent,
                   extent[0] >> alignmentBits);
}

bool TransferKernels::tryFill(CommandTarget& target, const pkaPluginRegion_t& dst, const Extent& extent,
                              const Pattern& pattern) {
  const std::shared_ptr<const Loaded> loaded = load();
  if (!loaded) return false;
  TransferJob job{};
  job.patternSize = divisorFor(pattern.size);
  std::array<std::uint8_t, sizeof job.pattern> repeated{};
  for (std::size_t i = 0; i < repeated.size(); ++i) repeated[i] = pattern.bytes[i % pattern.size];
  std::memcpy(job.pattern, repeated.data(), repeated.size());
  return tryLaunch(target, loaded->program->kernel(loaded->fill), job, dst, {}, extent, wordsPerRow(dst, extent[0]));
}

}  // namespace pka
