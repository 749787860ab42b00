// The operations that involve everything on a device: its queues, its memory and its modules.
#pragma once

#include "core/device/device.h"

namespace pka {

void synchronizeDevice(Device& device);
void trimDevice(Device& device);
void resetDevice(Device& device);
// Resets an imported device, and drops everything that still refers to it, so that it can be deleted.
void releaseImportedDevice(Device& device);

}  // namespace pka
