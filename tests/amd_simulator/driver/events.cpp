#include "amd_simulator/driver/events.h"

#include <algorithm>
#include <cerrno>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <span>

namespace pka::amd_simulator {
namespace {

struct Event {
  u32 type;
  bool resetsItself;
  bool isSet = false;
};

struct Waiter {
  std::span<kfd_event_data> events;
  std::vector<bool> seen;
  std::condition_variable wake;
};

struct Events {
  std::mutex mutex;
  std::map<u32, Event> byId;
  std::list<Waiter*> waiters;
  kfd_hsa_memory_exception_data fault{};
};

Events& events() {
  static auto& state = *new Events;
  return state;
}

// Every thread that waits for the event sees it, even if it resets itself.
void set(u32 id, Event& event) {
  event.isSet = true;
  for (Waiter* waiter : events().waiters) {
    for (size_t i = 0; i < waiter->events.size(); ++i) {
      if (waiter->events[i].event_id != id || waiter->seen[i]) continue;
      if (event.type == KFD_IOC_EVENT_MEMORY) waiter->events[i].memory_exception_data = events().fault;
      event.isSet = !event.resetsItself;
      waiter->seen[i] = true;
      waiter->wake.notify_one();
    }
  }
}

template <typename Change>
int changeEvent(u32 id, Change change) {
  const std::lock_guard lock(events().mutex);
  const auto found = events().byId.find(id);
  if (found == events().byId.end()) return EINVAL;
  change(found->second);
  return 0;
}

}  // namespace

int createEvent(kfd_ioctl_create_event_args& call) {
  const std::lock_guard lock(events().mutex);
  u32 id = 1;
  for (auto taken = events().byId.begin(); taken != events().byId.end() && taken->first == id; ++taken) ++id;
  if (id >= KFD_SIGNAL_EVENT_LIMIT) return ENOMEM;
  events().byId[id] = {call.event_type, call.auto_reset != 0};
  call.event_id = call.event_slot_index = call.event_trigger_data = id;
  call.event_page_offset = 1;
  return 0;
}

int destroyEvent(kfd_ioctl_destroy_event_args& call) {
  return changeEvent(call.event_id, [&](Event& event) {
    if (event.type == KFD_IOC_EVENT_SIGNAL) set(call.event_id, event);
    events().byId.erase(call.event_id);
  });
}

int setEvent(kfd_ioctl_set_event_args& call) {
  return changeEvent(call.event_id, [&](Event& event) { set(call.event_id, event); });
}

int resetEvent(kfd_ioctl_reset_event_args& call) {
  return changeEvent(call.event_id, [](Event& event) { event.isSet = false; });
}

int waitForEvents(kfd_ioctl_wait_events_args& call) {
  Waiter waiter{{reinterpret_cast<kfd_event_data*>(call.events_ptr), call.num_events},
                std::vector<bool>(call.num_events)};
  std::unique_lock lock(events().mutex);
  const auto place = events().waiters.insert(events().waiters.end(), &waiter);
  for (const kfd_event_data& wanted : waiter.events) {
    const auto found = events().byId.find(wanted.event_id);
    if (found != events().byId.end() && found->second.isSet) set(found->first, found->second);
  }
  // "For ever" is the largest timeout, of seven weeks.
  const bool complete = waiter.wake.wait_for(lock, std::chrono::milliseconds(call.timeout), [&] {
    return std::count(waiter.seen.begin(), waiter.seen.end(), true) >= (call.wait_for_all != 0 ? call.num_events : 1);
  });
  events().waiters.erase(place);
  call.wait_result = complete ? KFD_IOC_WAIT_RESULT_COMPLETE : KFD_IOC_WAIT_RESULT_TIMEOUT;
  return 0;
}

void interrupt(u32 eventId, u32 validBits) {
  for (u64 id = eventId & lowBits(validBits); id < KFD_SIGNAL_EVENT_LIMIT; id += u64{1} << validBits) {
    changeEvent(id, [&](Event& event) {
      if (event.type == KFD_IOC_EVENT_SIGNAL) set(id, event);
    });
  }
}

void reportMemoryFault(const Gpu& gpu, u64 address) {
  const std::lock_guard lock(events().mutex);
  events().fault = {.failure = {.NotPresent = 1}, .va = address & ~lowBits(12), .gpu_id = gpu.driverId()};
  for (auto& [id, event] : events().byId) {
    if (event.type == KFD_IOC_EVENT_MEMORY) set(id, event);
  }
}

}  // namespace pka::amd_simulator
