// pka's own short, blocking work, on a queue that each device keeps for it.
#pragma once

#include <functional>

#include "core/queue/command_target.h"

namespace pka {

// Returns only when all that `enqueue` submitted has finished, even if it throws.
void runNow(Device& device, const std::function<void(CommandTarget&)>& enqueue);
// For a reset. The next call of `runNow` makes a new queue.
void closeServiceQueue(Device& device) noexcept;

}  // namespace pka
