// The service queue: a private queue on each device, for short work that pka itself needs and waits for.
#pragma once

#include <functional>

#include "core/queue/command_target.h"

namespace pka {

// Returns only when all that `enqueue` submitted has finished, even if it throws.
void runNow(Device& device, const std::function<void(CommandTarget&)>& enqueue);
// Called when the device is reset. The next call of `runNow` creates a new queue.
void closeServiceQueue(Device& device) noexcept;

}  // namespace pka
