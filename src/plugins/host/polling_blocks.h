// Runs the blocks of a kernel that may spin until another block has written to memory.
#pragma once

#include "plugins/host/pool.h"

namespace pka::host {

// As shareWork, but the blocks start one by one, in order, so each may wait for an earlier one. If the grid is small
// enough for a GPU to hold all of it, a block may wait for a later one too: when `work` has been calling
// Ranges::keepWaiting for a while, further blocks start on threads of their own.
void sharePollingBlocks(std::uint64_t blocks, std::uint32_t threadsPerBlock, const std::function<void(Ranges&)>& work);

}  // namespace pka::host
