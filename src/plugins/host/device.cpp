#include "plugins/host/device.h"

#include <cstdio>

#include "support/error.h"

namespace pka::host {

void Device::markLost(const char* reason) noexcept {
  if (hasReason_.test_and_set()) {
    lost_.wait(false);
    return;
  }
  std::snprintf(reason_.data(), reason_.size(), "%s", reason);
  lost_ = true;
  lost_.notify_all();
}

void Device::throwIfLost() const {
  if (isLost()) fail(PKA_ERROR_DEVICE_LOST, reason_.data());
}

}  // namespace pka::host
