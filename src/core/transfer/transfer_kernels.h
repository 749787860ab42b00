// pka's own copy and fill kernels, which are faster on boxes than a GPU's copy engine. They are loaded on first need
// from transfer.pka, in the plugins' folder. If that file is missing or has no image for the device, callers use the
// driver's copies and fills instead.
#pragma once

#include "core/transfer/fill.h"

namespace pka {

class Kernel;
class Program;

class TransferKernels final : public DevicePart {
 public:
  static constexpr Slot kSlot = Slot::TransferKernels;

  explicit TransferKernels(Device& device) : device_(device) {}

  // These return false, without enqueuing anything, if the device is no GPU, the kernels are not available, or the box
  // is too large for one launch.
  bool tryCopy(CommandTarget& target, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src, const Extent& extent);
  bool tryFill(CommandTarget& target, const pkaPluginRegion_t& dst, const Extent& extent, const Pattern& pattern);

  void unload();

 private:
  struct Loaded;
  std::shared_ptr<const Loaded> load();

  Device& device_;
  std::mutex mutex_;
  bool tried_ = false;
  std::shared_ptr<const Loaded> loaded_;
};

}  // namespace pka
