// The rank that a launcher such as mpirun gave this process, which is known even before MPI_Init. Both functions return
// nothing without a launcher, and throw PKA_ERROR_INVALID_VALUE if the launcher's variable does not hold a rank.
#pragma once

#include <cstdint>
#include <optional>

namespace pka {

// Among the processes of this node.
std::optional<std::uint32_t> localRank();
// Among all processes of the job.
std::optional<std::uint32_t> worldRank();

}  // namespace pka
