#include "drivers/level_zero/events.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <utility>

namespace pka::ze_stand_in {

std::condition_variable& progress() {
  static auto* const instance = new std::condition_variable;
  return *instance;
}

void print(std::string& output) {
  std::fputs(output.c_str(), stdout);
  std::fflush(stdout);
  output.clear();
}

ze_result_t waitOnHost(std::uint64_t timeoutNanoseconds, const std::function<bool()>& finished) {
  std::unique_lock lock(state().mutex);
  const auto over = [&] { return state().lost() || finished(); };
  if (timeoutNanoseconds == UINT64_MAX) {
    progress().wait(lock, over);
  } else if (timeoutNanoseconds != 0) {
    progress().wait_for(lock, std::chrono::nanoseconds(timeoutNanoseconds), over);
  }
  if (state().lost()) return ZE_RESULT_ERROR_DEVICE_LOST;
  return finished() ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}

namespace {

ze_result_t createPool(ze_context_handle_t context, const ze_event_pool_desc_t* desc, std::uint32_t /*deviceCount*/,
                       ze_device_handle_t* /*devices*/, ze_event_pool_handle_t* pool) {
  const std::lock_guard lock(state().mutex);
  ++context->children;
  *pool = new _ze_event_pool_handle_t{context, (desc->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE) != 0,
                                      std::vector<bool>(desc->count)};
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroyPool(ze_event_pool_handle_t pool) {
  const std::lock_guard lock(state().mutex);
  require(std::ranges::count(pool->taken, true) == 0, "an event pool is destroyed before its events");
  --pool->context->children;
  delete pool;
  return ZE_RESULT_SUCCESS;
}

ze_result_t createEvent(ze_event_pool_handle_t pool, const ze_event_desc_t* desc, ze_event_handle_t* event) {
  const Exclusive exclusive(pool->busy, "event pool");
  const std::lock_guard lock(state().mutex);
  require(desc->index < pool->taken.size() && !pool->taken[desc->index], "an event's index is taken or out of range");
  pool->taken[desc->index] = true;
  ++state().live.events;
  *event = new _ze_event_handle_t{pool, desc->index, (desc->signal & ZE_EVENT_SCOPE_FLAG_HOST) != 0};
  return ZE_RESULT_SUCCESS;
}

void requireUnused(ze_event_handle_t event, const char* action) {
  require(event->pendingSignals == 0 && event->pendingWaits == 0, "an event is ", action,
          " while a command still refers to it");
}

ze_result_t destroyEvent(ze_event_handle_t event) {
  const std::lock_guard lock(state().mutex);
  requireUnused(event, "destroyed");
  event->pool->taken[event->index] = false;
  --state().live.events;
  delete event;
  return ZE_RESULT_SUCCESS;
}

void requireHostVisible(ze_event_handle_t event) {
  require(event->pool->hostVisible && event->flushesToHost, "the host uses an event that is not visible to it");
}

ze_result_t signalFromHost(ze_event_handle_t event) {
  const std::lock_guard lock(state().mutex);
  requireHostVisible(event);
  require(!event->followsCounter, "the host signals an event that an in-order list has signalled before");
  event->signalled = true;
  progress().notify_all();
  return ZE_RESULT_SUCCESS;
}

ze_result_t resetFromHost(ze_event_handle_t event) {
  const std::lock_guard lock(state().mutex);
  requireUnused(event, "reset");
  event->signalled = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t wait(ze_event_handle_t event, std::uint64_t timeout) {
  requireHostVisible(event);
  return waitOnHost(timeout, [event] { return event->signalled; });
}

ze_result_t synchronize(ze_event_handle_t event, std::uint64_t timeout) {
  const ze_result_t result = wait(event, timeout);
  if (result != ZE_RESULT_SUCCESS || isOld()) return result;
  const std::lock_guard lock(state().mutex);
  if (const auto output = std::exchange(event->output, {}).lock()) print(*output);
  return result;
}

ze_result_t query(ze_event_handle_t event) { return wait(event, 0); }

}  // namespace
}  // namespace pka::ze_stand_in

using namespace pka::ze_stand_in;

ze_result_t zeGetEventPoolProcAddrTable(ze_api_version_t /*version*/, ze_event_pool_dditable_t* table) {
  PKA_OFFER(EventPool, Create, createPool);
  table->pfnDestroy = destroyPool;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetEventProcAddrTable(ze_api_version_t /*version*/, ze_event_dditable_t* table) {
  PKA_OFFER(Event, Create, createEvent);
  table->pfnDestroy = destroyEvent;
  table->pfnHostSignal = signalFromHost;  // a store to memory, which only a lost device refuses
  PKA_OFFER(Event, HostReset, resetFromHost);
  PKA_OFFER(Event, HostSynchronize, synchronize);
  PKA_OFFER(Event, QueryStatus, query);
  return ZE_RESULT_SUCCESS;
}
