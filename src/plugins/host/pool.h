// Spreads a loop over the machine's cores.
#pragma once

#include <cstdint>
#include <functional>

namespace pka::host {

using RangeFunction = std::function<void(std::uint64_t begin, std::uint64_t end)>;

// Calls `body` on ranges that together cover [0, count). The calling thread works too, so the loop advances even while
// other loops occupy all of the pool's threads. If `body` throws, the remaining ranges are dropped, and the exception
// is thrown again here.
void parallelFor(std::uint64_t count, const RangeFunction& body);

}  // namespace pka::host
