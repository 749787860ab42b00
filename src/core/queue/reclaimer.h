// Releases native resources once the work that may use them has finished, on a thread that starts on first need.
#pragma once

#include <memory>
#include <optional>

#include "core/queue/timeline_registry.h"

namespace pka {

// Its destructor releases something that queued work may still use.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;

  [[nodiscard]] virtual Device& device() const = 0;

  PendingWork users;
  std::optional<timelines::Reach> unnotedUsers;  // set until the host has the memory to note them
  std::unique_ptr<Resource> nextRetired;         // the reclaimer's list, so that retiring allocates nothing
};

namespace reclaimer {

// Deletes the resource after the work so far on the queues in reach: at once if there is none, else later.
void retire(std::unique_ptr<Resource> resource, timelines::Reach reach = timelines::Reach::OwnDevice) noexcept;

// Deletes all that is ready, and returns only when it is gone.
void collect() noexcept;
// Waits for the work that the device's resources await, and collects.
void drain(const Device& device);

// Makes the thread look for work; the one call here that is safe inside a host function.
void wake() noexcept;
// At exit: keeps the thread away from the drivers from now on.
void stop() noexcept;

// A deleter for owners of a Resource.
struct Retire {
  timelines::Reach reach = timelines::Reach::OwnDevice;
  void operator()(Resource* resource) const noexcept { retire(std::unique_ptr<Resource>(resource), reach); }
};

}  // namespace reclaimer
}  // namespace pka
