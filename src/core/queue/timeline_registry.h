// Every queue in the process that has, or may yet get, work.
//
// A queue that has been idle for a while is parked: snapshots pass it over, so that it costs Destroy nothing. Its next
// submission makes it active again, before that submission looks at any handle.
#pragma once

#include "core/queue/timeline.h"

namespace pka::timelines {

std::shared_ptr<Timeline> create(Device& device, std::int32_t priority);
std::shared_ptr<Timeline> import(Device& device, void* nativeQueue);

// Call before enqueuing on a queue that may be parked, and after exporting one.
void activate(Timeline& timeline) noexcept;

// Its user is done with it. The native queue goes once its work has finished; a borrowed one is let go at once.
void abandon(const std::shared_ptr<Timeline>& timeline) noexcept;
// Forgets the abandoned queues that have finished.
void prune() noexcept;

// Which queues can reach an object.
enum class Reach : std::uint8_t { OwnDevice, AllDevices };

// Sets `work` to the work so far on each of them.
void snapshot(PendingWork& work, const Device& device, Reach reach);

// A point in time, which tells the work that other queues had by then from what they got later.
using Moment = std::uint64_t;
Moment now(const Timeline& queue);
// Like `snapshot`, for an object made on `queue`. It leaves out the other queues that have got no work since `made`.
void snapshotSince(PendingWork& work, const std::shared_ptr<Timeline>& queue, Moment made, Reach reach);

void synchronize(Device& device);

// A sentence for the message of a lost device.
std::string kernelsInFlight(const Device& device);

}  // namespace pka::timelines
