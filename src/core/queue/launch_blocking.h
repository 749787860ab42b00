// PKA_LAUNCH_BLOCKING, with which pka waits after every launch.
#pragma once

#include "support/environment.h"

namespace pka {

inline bool launchesBlock() {
  static const bool blocks = environment::kLaunchBlocking.number().value_or(0) != 0;
  return blocks;
}

}  // namespace pka
