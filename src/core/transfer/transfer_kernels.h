// pka's own copy and fill kernels, which beat a GPU's copy engine on boxes. They load on first need, from
// transfer.pka beside the plugins; without that file, or an image for the device, the caller takes its simple path.
#pragma once

#include "core/transfer/fill.h"

namespace pka {

class Kernel;
class Program;

class TransferKernels final : public DevicePart {
 public:
  static constexpr Slot kSlot = Slot::TransferKernels;

  explicit TransferKernels(Device& device) : device_(device) {}

  // These return false, having enqueued nothing, if the driver's own way is as good or the only one.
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
