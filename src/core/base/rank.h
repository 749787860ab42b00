// What the launcher says of this process, before MPI_Init. Both are empty without a launcher, and throw
// PKA_ERROR_INVALID_VALUE if the variable that decides holds anything but a rank.
#pragma once

#include <cstdint>
#include <optional>

namespace pka {

// Among the processes of this node.
std::optional<std::uint32_t> localRank();
// Among all processes of the job.
std::optional<std::uint32_t> worldRank();

}  // namespace pka
