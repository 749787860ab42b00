// The list of all timelines in the process. Destroy uses it to find the work that may still use an object.
//
// The registry keeps a timeline alive after its queue is destroyed, until its work has finished. A queue that has been
// idle for a while is "parked": snapshots skip it, so that idle queues do not slow down Destroy. The queue's next
// submission makes it active again, before that submission looks at any handle.
#pragma once

#include "core/queue/timeline.h"

namespace pka::timelines {

std::shared_ptr<Timeline> create(Device& device, std::int32_t priority, bool batched = false);
std::shared_ptr<Timeline> import(Device& device, void* nativeQueue);

// Call before enqueuing on a queue that may be parked, and after exporting one.
void activate(Timeline& timeline) noexcept;

// Call when the queue's owner is done with it. The native queue is destroyed once its work has finished. An imported
// queue is released at once.
void abandon(const std::shared_ptr<Timeline>& timeline) noexcept;
// Removes the abandoned queues whose work has finished.
void prune() noexcept;

// Which queues may be using an object.
enum class QueueScope : std::uint8_t { OwnDevice, AllDevices };

// Sets `work` to all work submitted so far to the queues that may use an object of `device`.
void snapshot(PendingWork& work, const Device& device, QueueScope scope);

// A point in logical time. It separates the work that other queues had by then from the work that they got later.
using Moment = std::uint64_t;
Moment now(const Timeline& queue);
// Like `snapshot`, for an object made on `queue`. It leaves out the other queues that have got no work since `made`.
void snapshotSince(PendingWork& work, const std::shared_ptr<Timeline>& queue, Moment made, QueueScope scope);

// Whether all other queues of the device have finished their work. Never blocks.
bool othersAreIdle(const Timeline& queue);

void synchronize(Device& device);
// Reports one error that a queue of the device has kept for its next wait, or forgets all of them.
void rethrowDeferredError(const Device& device);
void discardDeferredErrors(const Device& device) noexcept;

// Gives the driver all work that the backend's queues hold back, in the order of the calls, and without waiting for
// host functions. Call it before another library may see that work, and before making the driver wait for the host.
void flushBacklogs(const Backend& backend);

// Returns a sentence that names the kernels which may have been running, for the error message of a lost device.
std::string kernelsInFlight(const Device& device);

}  // namespace pka::timelines
