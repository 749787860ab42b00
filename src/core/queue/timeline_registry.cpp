#include "core/queue/timeline_registry.h"

#include <bit>
#include <map>

#include "core/base/log.h"
#include "core/base/process.h"
#include "core/queue/launch_blocking.h"

namespace pka::timelines {
namespace {

// A queue is parked after this many scans have found no new work on it, so a queue in regular use is never parked.
constexpr Moment kScansBeforeParking = 16;
constexpr std::size_t kParked = SIZE_MAX;

struct Entry {
  std::shared_ptr<Timeline> timeline;
  bool abandoned = false;
  std::size_t position = kParked;  // the index in Registry::active
  std::uint64_t ticketAtLastScan = 0;
  Moment lastChange = 0;
};

struct Registry {
  CountingLock lock;  // taken after a queue's lock, and never held while a driver is called
  std::map<const Timeline*, Entry> entries;
  std::vector<Entry*> active;  // has capacity for all entries, so that `activate` cannot fail
  Moment scans = 0;
  std::size_t abandoned = 0;
  std::size_t abandonedBeforePruning = 0;
};

// The active queue if there is exactly one, and otherwise null. Written under the registry's lock, and read without it.
std::atomic<const Timeline*> onlyActive{nullptr};

void publishOnlyActive(const Registry& registry) {
  onlyActive = registry.active.size() == 1 ? registry.active.front()->timeline.get() : nullptr;
}

void removeFromActive(Registry& registry, Entry& entry) {
  if (entry.position == kParked) return;
  registry.active.back()->position = entry.position;
  registry.active[std::exchange(entry.position, kParked)] = registry.active.back();
  registry.active.pop_back();
  entry.timeline->setParked(true);
  publishOnlyActive(registry);
}

std::shared_ptr<Timeline> addToRegistry(std::shared_ptr<Timeline> timeline) {
  auto& registry = neverDestroyed<Registry>();
  const std::lock_guard lock(registry.lock);
  registry.active.reserve(std::bit_ceil(registry.entries.size() + 1));
  registry.entries.emplace(timeline.get(), Entry{timeline});
  timeline->setParked(true);
  return timeline;
}

// Takes the queue's own lock, because a submission in progress that found the queue active will not activate it again.
void parkIfIdle(Timeline& timeline) noexcept {
  if (!timeline.poll(timeline.latestTicket())) return;
  const std::unique_lock queueLock(timeline.submissions(), std::try_to_lock);
  if (!queueLock || !timeline.reached(timeline.submissions().issued() - 1)) return;
  timeline.markAllFinished();
  auto& registry = neverDestroyed<Registry>();
  const std::lock_guard lock(registry.lock);
  const auto found = registry.entries.find(&timeline);
  if (found != registry.entries.end() && !timeline.mayGetExternalWork()) removeFromActive(registry, found->second);
}

// Visits the active entries under the lock, with `lastChange` up to date, and returns the moment just after.
template <typename Visit>
Moment scan(const Visit& visit) {
  auto& registry = neverDestroyed<Registry>();
  std::vector<std::shared_ptr<Timeline>> unchanged;
  std::unique_lock lock(registry.lock);
  const Moment moment = registry.scans++;
  for (Entry* entry : registry.active) {
    const Timeline& timeline = *entry->timeline;
    if (timeline.submissions().issued() != entry->ticketAtLastScan || timeline.mayGetExternalWork()) {
      entry->ticketAtLastScan = timeline.submissions().returned();
      entry->lastChange = moment;
    }
    visit(*entry);
    // If a queue gets no new work but stays busy, the driver is asked about it at doubling intervals.
    const Moment age = moment - entry->lastChange;
    if (age >= kScansBeforeParking && (std::has_single_bit(age) || timeline.reached(entry->ticketAtLastScan))) {
      unchanged.push_back(entry->timeline);
    }
  }
  lock.unlock();
  for (const auto& timeline : unchanged) parkIfIdle(*timeline);
  return moment + 1;
}

// Visits all entries one by one, outside the lock, and allocates nothing.
template <typename Visit>
void forEach(const Visit& visit) {
  auto& registry = neverDestroyed<Registry>();
  for (const Timeline* visited = nullptr;;) {
    Entry entry{};
    {
      const std::lock_guard lock(registry.lock);
      const auto next = registry.entries.upper_bound(visited);
      if (next == registry.entries.end()) return;
      entry = next->second;
    }
    visited = entry.timeline.get();
    visit(entry);
  }
}

// A CPU's memory is host memory, which any device can be given by address.
bool isInScope(const Timeline& timeline, const Device& device, QueueScope scope) {
  return &timeline.device() == &device || scope == QueueScope::AllDevices || device.shared() ||
         device.has(PKA_FEATURE_HOST_ADDRESSES);
}

void forgetIfFinished(const std::shared_ptr<Timeline>& timeline) noexcept {
  // A destroyed queue stays until its error has been reported, which a wait for the device does.
  if (!timeline->poll(UINT64_MAX) || (timeline->deferredError()->isSet() && !timeline->device().lost())) return;
  auto& registry = neverDestroyed<Registry>();
  {
    const std::lock_guard lock(registry.lock);
    const auto found = registry.entries.find(timeline.get());
    if (found == registry.entries.end()) return;
    removeFromActive(registry, found->second);
    registry.entries.erase(found);
    --registry.abandoned;
  }
  timeline->releaseNative();
}

}  // namespace

std::shared_ptr<Timeline> create(Device& device, std::int32_t priority, bool batched) {
  auto timeline = std::make_shared<Timeline>(device, priority);
  if (batched) timeline->startBatching();
  return addToRegistry(std::move(timeline));
}

std::shared_ptr<Timeline> import(Device& device, void* nativeQueue) {
  std::shared_ptr<Timeline> timeline = addToRegistry(std::make_shared<Timeline>(device, nativeQueue));
  activate(*timeline);
  return timeline;
}

void activate(Timeline& timeline) noexcept {
  auto& registry = neverDestroyed<Registry>();
  const std::lock_guard lock(registry.lock);
  Entry& entry = registry.entries.find(&timeline)->second;
  if (entry.position != kParked) return;
  entry.position = registry.active.size();
  entry.lastChange = registry.scans;
  registry.active.push_back(&entry);
  timeline.setParked(false);
  publishOnlyActive(registry);
}

void abandon(const std::shared_ptr<Timeline>& timeline) noexcept {
  timeline->close();
  if (timeline->imported()) timeline->releaseNative();
  auto& registry = neverDestroyed<Registry>();
  bool crowded = false;
  {
    const std::lock_guard lock(registry.lock);
    registry.entries.find(timeline.get())->second.abandoned = true;
    crowded = ++registry.abandoned > registry.abandonedBeforePruning;
  }
  if (crowded) {
    prune();
  } else if (timeline->reached(UINT64_MAX) || timeline->device().lost()) {
    forgetIfFinished(timeline);
  }
}

void prune() noexcept {
  forEach([](const Entry& entry) {
    if (entry.abandoned) forgetIfFinished(entry.timeline);
  });
  // Doubling the threshold keeps the amortized cost of Destroy constant, however many queues are still busy.
  auto& registry = neverDestroyed<Registry>();
  const std::lock_guard lock(registry.lock);
  registry.abandonedBeforePruning = 2 * registry.abandoned + 4;
}

void snapshot(PendingWork& work, const Device& device, QueueScope scope) {
  work.clear();
  scan([&](const Entry& entry) {
    if (isInScope(*entry.timeline, device, scope)) work.append(entry.timeline);
  });
}

// If no other queue is active, there is no work to leave out later. Moment 0 is then as good, and needs no scan.
Moment now(const Timeline& queue) {
  return onlyActive == &queue ? 0 : scan([](const Entry&) {});
}

void snapshotSince(PendingWork& work, const std::shared_ptr<Timeline>& queue, Moment made, QueueScope scope) {
  if (onlyActive == queue.get()) return work.replaceWith(queue);
  work.clear();
  scan([&](const Entry& entry) {
    if (entry.timeline == queue || (entry.lastChange >= made && isInScope(*entry.timeline, queue->device(), scope))) {
      work.append(entry.timeline);
    }
  });
}

bool othersAreIdle(const Timeline& queue) {
  PendingWork work;
  scan([&](const Entry& entry) {
    if (entry.timeline.get() != &queue && &entry.timeline->device() == &queue.device()) work.append(entry.timeline);
  });
  return work.poll();
}

void synchronize(Device& device) {
  std::vector<std::pair<std::shared_ptr<Timeline>, std::uint64_t>> latestTickets;
  forEach([&](const Entry& entry) {
    if (&entry.timeline->device() == &device)
      latestTickets.emplace_back(entry.timeline, entry.timeline->latestTicket());
  });
  for (const auto& [timeline, ticket] : latestTickets) {
    if (!timeline->wait(ticket) && timeline->hasUnfinishedOwnWork()) {
      fail(PKA_ERROR_INVALID_STATE, "another library is capturing one of the queues of ", device.selector(),
           ", and waiting for it would break that capture");
    }
  }
  prune();
}

void rethrowDeferredError(const Device& device) {
  forEach([&](const Entry& entry) {
    if (&entry.timeline->device() == &device) entry.timeline->deferredError()->rethrowOnce();
  });
}

void discardDeferredErrors(const Device& device) noexcept {
  forEach([&](const Entry& entry) {
    if (&entry.timeline->device() == &device) entry.timeline->deferredError()->discard();
  });
}

void flushBacklogs(const Backend& backend) {
  const Backlog::Position end = Backlog::endOfAll();
  if (end == 0) return;
  std::map<Backlog::Position, std::shared_ptr<Backlog>> inOrder;
  forEach([&](const Entry& entry) {
    if (&entry.timeline->device().backend() != &backend) return;
    std::vector<Backlog::Position> positions;
    entry.timeline->backlog()->listPositions(positions);
    for (const Backlog::Position position : positions) {
      if (position <= end) inOrder.emplace(position, entry.timeline->backlog());
    }
  });
  for (const auto& [position, backlog] : inOrder) backlog->force(position);
}

std::string kernelsInFlight(const Device& device) {
  std::vector<std::string> names;
  forEach([&](const Entry& entry) {
    if (&entry.timeline->device() == &device) entry.timeline->listUnfinishedLaunches(names);
  });
  if (names.empty()) return "";
  const bool certain = launchesBlock() && names.size() == 1;
  return concat(certain ? "The kernel in flight was " : "The latest kernels in flight were ",
                abbreviate(join(names, ", "), 1024),
                certain ? ". " : "; set PKA_LAUNCH_BLOCKING=1 to find the guilty launch. ");
}

}  // namespace pka::timelines
