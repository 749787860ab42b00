// Keeps other threads of pka from seeing the caller's memory while a transfer has pinned it for a moment.
#pragma once

#include <shared_mutex>

#include "core/base/process.h"

namespace pka {

// Such a transfer holds this lock exclusively, and never waits to get it. Hold it shared around a driver call that
// registers or copies memory that may be pageable: the driver refuses a range of which only a part is pinned.
inline std::shared_mutex& pinningLock() {
  struct Lock {
    std::shared_mutex mutex;
  };
  return neverDestroyed<Lock>().mutex;
}

}  // namespace pka
