#pragma once

#include <chrono>

namespace pka::plugin {

// Some drivers cannot say whether a queue is idle. To query a queue that other libraries also use, the plugin then
// enqueues a marker and waits this long for it to finish. On an idle queue that takes microseconds.
inline constexpr std::chrono::milliseconds kMarkerTimeout{20};

}  // namespace pka::plugin
