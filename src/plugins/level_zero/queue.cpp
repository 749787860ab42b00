#include "plugins/level_zero/queue.h"

#include <thread>

#include "plugins/common/marker_timeout.h"
#include "plugins/level_zero/event.h"
#include "support/region.h"

namespace pka::level_zero {
namespace {

Owned<ze_command_list_handle_t> makeList(const Device& device, std::int32_t priority) {
  ze_command_queue_desc_t desc{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC};
  desc.ordinal = device.adapter().computeGroup;
  desc.flags = device.adapter().hasInOrderLists() ? kQueueFlagInOrder : 0;
  desc.mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS;
  if (priority > 0) desc.priority = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH;
  if (priority < 0) desc.priority = ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW;
  return create<ze_command_list_handle_t>("zeCommandListCreateImmediate", api.zeCommandListCreateImmediate,
                                          device.context(), device.handle(), &desc);
}

// Queries a property of a command list. Returns `otherwise` if the driver or the loader cannot answer.
template <typename Value, typename Function>
Value ask(Function* function, bool known, ze_command_list_handle_t list, Value otherwise) {
  Value value{};
  if (!known || function == nullptr) return otherwise;
  const ze_result_t result = function(list, &value);
  logIfFailed(result, "asking about a command list");
  return result == ZE_RESULT_SUCCESS ? value : otherwise;
}

void checkBorrowedList(const Device& device, ze_command_list_handle_t list) {
  const bool known = device.adapter().driver->apiVersion >= kListQueriesVersion;
  if (ask<ze_bool_t>(api.zeCommandListIsImmediate, known, list, 1) == 0) {
    fail(PKA_ERROR_INVALID_VALUE, "the command list is not an immediate one");
  }
  if (ask(api.zeCommandListGetContextHandle, known, list, device.context()) != device.context() ||
      ask(api.zeCommandListGetDeviceHandle, known, list, device.handle()) != device.handle()) {
    fail(PKA_ERROR_INVALID_VALUE,
         "the command list is of another context or device; give those to pkaDeviceImport first");
  }
}

// Before API 1.7 a borrowed list is not taken to be in-order, even on a driver that has such lists.
bool keepsOrder(const Device& device, ze_command_list_handle_t list) {
  const Driver& driver = *device.adapter().driver;
  const auto flags =
      ask(api.zeCommandListImmediateGetFlags, driver.apiVersion >= kListFlagsVersion, list, kQueueFlagInOrder);
  return driver.apiVersion >= kInOrderVersion && device.adapter().hasInOrderLists() && (flags & kQueueFlagInOrder) != 0;
}

// A region copy has 32-bit extents and pitches, and drivers compute its offsets in 32 bits too.
bool fitsRegionCopy(const pkaPluginRegion_t& side, std::span<const std::uint64_t, 3> extent) {
  return spanOf(side, extent) <= UINT32_MAX;
}

}  // namespace

Queue::Queue(Device& device, std::int32_t priority)
    : device_(device),
      owned_(makeList(device, priority)),
      list_(owned_.get()),
      inOrder_(device.adapter().hasInOrderLists()) {}

Queue::Queue(Device& device, void* nativeList)
    : device_(device),
      list_(static_cast<ze_command_list_handle_t>(nativeList)),
      inOrder_(keepsOrder(device, list_)),
      shared_(true) {
  checkBorrowedList(device, list_);
}

// A list that pka created has finished its work by now, but the device may still be using the list, so wait for that.
Queue::~Queue() {
  if (!driverIsAlive()) return;
  if (!owned_) {
    if (!pending_.front().prune()) device_.signals().adopt(pending_);
  } else if (inOrder_) {
    logIfFailed(api.zeCommandListHostSynchronize(list_, UINT64_MAX), "zeCommandListHostSynchronize");
  } else if (last_) {  // libpka has already waited for other libraries' work with a marker
    logIfFailed(api.zeEventHostSynchronize(last_->event(), UINT64_MAX), "zeEventHostSynchronize");
  }
  if (owned_) device_.freeGridCounterOf(list_);
}

void* Queue::clearGridCounter() {
  void* counter = device_.gridCounterOf(list_);
  fill({.structSize = sizeof(pkaPluginFill_t),
        .patternBytes = 1,
        .dst = {.pointer = counter},
        .extent = {Device::kGridCounterBytes, 1, 1}});
  return counter;
}

void* Queue::exportNative() {
  const Appending appending(*this);
  if (!shared_ && !inOrder_) appendMarker();  // what the caller appends must follow pka's work
  shared_ = true;
  return list_;
}

SignalRef Queue::begin(bool withSignal) {
  SignalRef done;
  if (withSignal) {
    pending_.front().prune();
    done = device_.signals().acquire();
  }
  if (!inOrder_) {
    marked_ = false;
    PKA_ZE(zeCommandListAppendBarrier, list_, nullptr, 0, nullptr);
  }
  return done;
}

void Queue::end(SignalRef done, SignalRef awaited) {
  marked_ = static_cast<bool>(done);
  if (!done) return;
  last_ = done;
  pending_.front().add(std::move(done), std::move(awaited));
  if (shared_ && !inOrder_) appendMarker();  // what other libraries append must follow this command
}

// A barrier without a wait list follows all earlier commands and holds back all later ones, on any list.
SignalRef Queue::appendMarker() {
  pending_.front().prune();
  SignalRef done = device_.signals().acquire();
  PKA_ZE(zeCommandListAppendBarrier, list_, done->event(), 0, nullptr);
  marked_ = true;
  last_ = done;
  pending_.front().add(done, {});
  return done;
}

SignalRef Queue::mark(bool timed) {
  const Appending appending(*this);
  if (!timed) return appendMarker();
  SignalRef done = begin(true);
  PKA_ZE(zeCommandListAppendWriteGlobalTimestamp, list_, done->timestamp(), done->event(), 0, nullptr);
  end(done, {});
  return done;
}

void Queue::waitFor(const Event& event) { waitFor(event.handle(), event.signal()); }

void Queue::waitFor(ze_event_handle_t event, SignalRef owner) {
  const Appending appending(*this);
  SignalRef done = begin(true);
  PKA_ZE(zeCommandListAppendBarrier, list_, done->event(), 1, &event);
  end(std::move(done), std::move(owner));
}

bool Queue::finished() {
  const bool idle = isIdle();
  if (idle) device_.output().flush();
  return idle;
}

bool Queue::isIdle() {
  std::unique_lock lock(lock_->mutex, std::defer_lock);
  while (!lock.try_lock()) {
    if (lock_->appending) return false;
    std::this_thread::yield();  // another query holds the lock, and will release it soon
  }
  if (last_ && !hasFinished(device_, last_->event())) return false;
  if (marked_ && !shared_) return true;
  if (inOrder_) return isReady(api.zeCommandListHostSynchronize(list_, 0), "zeCommandListHostSynchronize");

  // Only a new marker covers other libraries' work.
  const SignalRef marker = appendMarker();
  lock.unlock();
  const std::chrono::nanoseconds timeout = plugin::kMarkerTimeout;
  return isReady(api.zeEventHostSynchronize(marker->event(), timeout.count()), "zeEventHostSynchronize");
}

// Waits for a marker and not for the list, which other threads may go on appending to.
void Queue::synchronize() {
  SignalRef marker;
  {
    const std::lock_guard lock(lock_->mutex);
    marker = marked_ && !shared_ ? last_ : appendMarker();
  }
  if (marker) waitUntilFinished(device_, marker->event());
}

bool Queue::copy(const pkaPluginCopy_t& copy) {
  const std::span extent(copy.extent);
  if (isOneRow(extent)) {
    submit([&](ze_command_list_handle_t list, ze_event_handle_t done) {
      PKA_ZE(zeCommandListAppendMemoryCopy, list, copy.dst.pointer, copy.src.pointer, extent[0], done, 0, nullptr);
    });
    return true;
  }
  if (!fitsRegionCopy(copy.dst, extent) || !fitsRegionCopy(copy.src, extent)) return false;

  // The pitch of a single slice may be too large, and means nothing. A depth of 0 asks for a 2D copy.
  const auto narrow = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  const auto slicePitch = [&](const pkaPluginRegion_t& side) { return narrow(extent[2] > 1 ? side.slicePitch : 0); };
  const ze_copy_region_t region{0, 0, 0, narrow(extent[0]), narrow(extent[1]), narrow(extent[2] > 1 ? extent[2] : 0)};
  submit([&](ze_command_list_handle_t list, ze_event_handle_t done) {
    PKA_ZE(zeCommandListAppendMemoryCopyRegion, list, copy.dst.pointer, &region, narrow(copy.dst.rowPitch),
           slicePitch(copy.dst), copy.src.pointer, &region, narrow(copy.src.rowPitch), slicePitch(copy.src), done, 0,
           nullptr);
  });
  return true;
}

void Queue::fill(const pkaPluginFill_t& fill) {
  submit([&](ze_command_list_handle_t list, ze_event_handle_t done) {
    PKA_ZE(zeCommandListAppendMemoryFill, list, fill.dst.pointer, fill.pattern, fill.patternBytes, fill.extent[0], done,
           0, nullptr);
  });
}

}  // namespace pka::level_zero
