// Where the plugin is asked to put a launch, a copy or a fill: a queue, or a native graph that is being built.
#pragma once

#include "core/device/device.h"

namespace pka {

struct CommandTarget {
  Device& device;
  pkaPluginQueue_t queue;
  std::uint32_t launches = 0;

  void launch(const pkaPluginLaunch_t& launch) {
    device.check(device.api().launch(queue, &launch));
    ++launches;
  }
  // Launches inside a profiler's range, unless its label is null.
  void launch(const pkaPluginLaunch_t& launch, const char* range) const {
    if (range != nullptr) device.api().rangePush(range);
    const pkaResult_t result = device.api().launch(queue, &launch);
    if (range != nullptr) device.api().rangePop();
    device.check(result);
  }
};

}  // namespace pka
