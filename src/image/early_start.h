// From sm_90 on, a kernel in a graph can start while the GPU is still finishing the one before it, which saves about
// half a microsecond. NVIDIA calls this programmatic dependent launch. It is safe only if the kernel waits for the
// earlier one's results before it touches memory. So pka adds that wait to PTX, where it does nothing in an ordinary
// launch.
//
// No kernel is made to release the next one before its own blocks exit. That was measured to be slower for small
// kernels and up to twice as slow for large grids, and waiting blocks would take room from other queues.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pka::image {

inline constexpr int kFirstSmWithEarlyStart = 90;

// A kernel that begins with the wait has a variable with this name before its symbol. So a cubin can tell, too.
inline constexpr std::string_view kEarlyStartMark = "__pka_waits_";

// Returns PTX for sm_90 or later, with the same line numbers, in which each kernel that may start early has the wait
// and the mark. Returns nothing if there is no such kernel.
std::optional<std::string> allowEarlyStart(std::string_view ptx);

}  // namespace pka::image
