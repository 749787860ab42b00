// The stand-in's events: two states, and no change but by a signal or a reset.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <vector>

#include "drivers/level_zero/driver.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
struct _ze_event_pool_handle_t {
  ze_context_handle_t context;
  bool hostVisible;
  std::vector<bool> taken;
  std::atomic<bool> busy = false;
};

struct _ze_event_handle_t {
  ze_event_pool_handle_t pool;
  std::uint32_t index;
  bool flushesToHost;
  bool signalled = false;
  bool followsCounter = false;        // an in-order list has signalled it, which no reset undoes
  std::weak_ptr<std::string> output;  // what the kernel that signals it has passed to printf
  std::uint32_t pendingSignals = 0;
  std::uint32_t pendingWaits = 0;
};
// NOLINTEND(bugprone-reserved-identifier)

namespace pka::ze_stand_in {

// Notified whenever an event is signalled, or a command is appended or finishes.
std::condition_variable& progress();

// Prints and clears the text. Needs the mutex.
void print(std::string& output);

// Waits as the API's host-side waits do. The caller holds no lock.
ze_result_t waitOnHost(std::uint64_t timeoutNanoseconds, const std::function<bool()>& finished);

}  // namespace pka::ze_stand_in
