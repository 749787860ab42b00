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
};

}  // namespace pka
