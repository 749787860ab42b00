// The reclaimer frees native resources once the queued work that may use them has finished, so that Destroy need not
// wait for the device.
//
// An owner that is done with a Resource "retires" it, which passes ownership to the reclaimer. pka does not track which
// commands use which resource, so the reclaimer waits for all work submitted so far to the queues that could use it. A
// background thread, started on first need, polls that work and then deletes the resource. Retiring cannot fail: if the
// host is out of memory, the resource is only deleted later. Once the process is exiting, the thread deletes nothing.
#pragma once

#include <memory>
#include <optional>

#include "core/queue/timeline_registry.h"

namespace pka {

// The base class of objects whose destructor frees something that queued work may still use.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;

  [[nodiscard]] virtual Device& device() const = 0;

  PendingWork users;
  // Set while `users` has yet to be filled in, which can fail if the host is out of memory.
  std::optional<timelines::QueueScope> deferredSnapshot;
  std::unique_ptr<Resource> nextRetired;  // links the reclaimer's list, so that adding to it allocates nothing
};

namespace reclaimer {

// Deletes the resource once the work submitted so far to the given queues has finished, which may be at once.
void retire(std::unique_ptr<Resource> resource,
            timelines::QueueScope scope = timelines::QueueScope::OwnDevice) noexcept;

// Deletes every retired resource whose work has finished, before it returns.
void collect() noexcept;
// Waits for the work that may use the device's retired resources, and then calls `collect`.
void drain(const Device& device);

// Makes the background thread look for things to delete. No other function here is safe inside a host function.
void wake() noexcept;
// Called at exit. Waits briefly for the background thread to end its current pass, after which it calls no driver.
void stop() noexcept;

// A deleter for smart pointers, which retires a Resource instead of deleting it.
struct Retire {
  timelines::QueueScope scope = timelines::QueueScope::OwnDevice;
  void operator()(Resource* resource) const noexcept { retire(std::unique_ptr<Resource>(resource), scope); }
};

}  // namespace reclaimer
}  // namespace pka
