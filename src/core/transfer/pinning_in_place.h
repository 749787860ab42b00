// Speeds up a very large transfer in a process that has one core, by pinning the caller's own memory for the call. One
// core pins pages faster than it copies them.
#pragma once

#include "core/queue/submission.h"

namespace pka {

// One side is pageable, and the other is device memory. Returns false, having enqueued nothing, if the plain copy is
// better. Otherwise the queue's work has finished, even if it throws.
bool tryPinningInPlace(Submission& submission, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                       std::size_t bytes);

}  // namespace pka
