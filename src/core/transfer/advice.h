// Advice about where the pages of managed memory should lie.
#pragma once

#include "core/queue/queue.h"

namespace pka {

void advise(const pkaRegion_t& range, std::size_t bytes, std::uint32_t advice, Queue& queue);

}  // namespace pka
