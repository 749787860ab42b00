#include <algorithm>
#include <array>

#include "plugins/common/cuda_like/graph.h"
#include "plugins/common/cuda_like/table.h"
#include "support/region.h"

namespace pka::cuda_like {
namespace {

using vendor::Stream;

void allocate(void** pointer, pkaPluginDevice_t device, std::uint32_t memory, std::uint64_t bytes) {
  const DeviceScope scope(as<Device>(device).context());
  const vendor::Outcome outcome = vendor::allocate(pointer, memory, bytes);
  // The drivers report an impossibly large size as an invalid value.
  if (outcome.status == vendor::kInvalidValue) raiseAs(PKA_ERROR_OUT_OF_MEMORY, outcome);
  check(outcome);
}

void release(pkaPluginDevice_t device, std::uint32_t memory, void* pointer) noexcept {
  const DeviceScope scope(as<Device>(device).context(), std::nothrow);
  logIfFailed(vendor::release(pointer, memory));
}

void registerHostMemory(void** devicePointer, pkaPluginDevice_t device, void* hostMemory, std::uint64_t bytes) {
  const DeviceScope scope(as<Device>(device).context());
  const vendor::Outcome registered = vendor::registerHostMemory(hostMemory, bytes);
  if (registered.status == vendor::kAlreadyRegistered || registered.status == vendor::kInvalidValue) {
    raiseAs(PKA_ERROR_INVALID_VALUE, registered,
            "the range must be writable host memory, with no part pinned already; pkaBufferImport wraps pinned memory");
  }
  check(registered);
  const vendor::Outcome mapped = vendor::getMappedAddress(devicePointer, hostMemory);
  if (!mapped.ok()) logIfFailed(vendor::unregisterHostMemory(hostMemory));
  check(mapped);
}

void unregisterHostMemory(pkaPluginDevice_t device, void* hostMemory) noexcept {
  const DeviceScope scope(as<Device>(device).context(), std::nothrow);
  logIfFailed(vendor::unregisterHostMemory(hostMemory));
}

void getKind(std::uint32_t* memory, pkaPluginDevice_t handle, const void* pointer, std::uint64_t bytes) {
  const auto& device = as<Device>(handle);
  *memory = vendor::kindOfMemory(pointer, bytes, device.id(), device.context());
}

bool driverTakes(const Device& device, const std::uint64_t (&extent)[3], const pkaPluginRegion_t& region) {
  return region.rowPitch <= device.maxPitch() && region.slicePitch % region.rowPitch == 0 &&
         std::max(region.slicePitch / region.rowPitch, extent[2]) <= INT32_MAX;
}

// The drivers refuse box copies for some pitches and pairs of devices, with no way to ask first. Report those as not
// supported, so that libpka falls back to single rows, which always work.
pkaResult_t boxResult(vendor::Outcome outcome) {
  const bool refused = outcome.status == vendor::kInvalidValue || failedWith(vendor::kNotSupported, outcome);
  if (refused) vendor::forgetLastError();
  return refused ? PKA_ERROR_NOT_SUPPORTED : PKA_SUCCESS;
}

// Makes the driver's call for a copy or a fill, or adds a node for it if the queue is a recorder.
template <typename Transfer, typename Call>
vendor::Outcome callOrRecord(Queue& queue, const Transfer& transfer, CallKind kind, const Call& call) {
  return queue.isRecorder() ? asRecorder(queue)->add(transfer) : queue.call(kind, call);
}

pkaResult_t enqueueCopy(Queue& queue, const pkaPluginCopy_t& copy) {
  if (isOneRow(copy.extent)) [[likely]] {
    check(callOrRecord(queue, copy, CallKind::Copy, [&](Stream on) {
      return vendor::copyRow(copy.dst.pointer, copy.src.pointer, copy.extent[0], on);
    }));
    return PKA_SUCCESS;
  }
  if (!driverTakes(queue.device(), copy.extent, copy.dst) || !driverTakes(queue.device(), copy.extent, copy.src)) {
    return PKA_ERROR_NOT_SUPPORTED;
  }
  return boxResult(callOrRecord(queue, copy, CallKind::BoxCopy, [&](Stream on) { return vendor::copyBox(copy, on); }));
}

pkaResult_t copy(pkaPluginQueue_t queue, const pkaPluginCopy_t* copy) {
  // With pageable memory the driver may wait, or pin pages.
  if (std::max(copy->dst.memory, copy->src.memory) >= PKA_MEMORY_PAGEABLE) {
    const RelaxedCapture relaxed;
    return enqueueCopy(as<Queue>(queue), *copy);
  }
  return enqueueCopy(as<Queue>(queue), *copy);
}

pkaResult_t fill(pkaPluginQueue_t handle, const pkaPluginFill_t* fill) {
  auto& queue = as<Queue>(handle);
  const pkaPluginFill_t& box = *fill;
  const auto enqueue = [&] {
    return callOrRecord(queue, box, CallKind::Fill, [&](Stream on) { return vendor::fillRows(box, on); });
  };
  if (isOneRow(box.extent)) {
    check(enqueue());
    return PKA_SUCCESS;
  }
  if (box.extent[2] > 1 || !driverTakes(queue.device(), box.extent, box.dst)) return PKA_ERROR_NOT_SUPPORTED;
  return boxResult(enqueue());
}

void advise(pkaPluginQueue_t handle, const void* pointer, std::uint64_t bytes, std::uint32_t advice) {
  struct Meaning {
    int advice;  // in the numbers that both drivers use; 0 moves the pages
    bool isForHost;
  };
  constexpr auto kMeanings = std::to_array<Meaning>({{0, false},
                                                     {0, true},
                                                     {1, false},
                                                     {2, false},
                                                     {3, false},
                                                     {3, true},
                                                     {4, false},
                                                     {5, false},
                                                     {5, true},
                                                     {6, false},
                                                     {6, true}});
  constexpr vendor::DeviceId kHost = -1;
  if (!vendor::api.prefetch || !vendor::api.advise) return;
  auto& queue = as<Queue>(handle);
  const Meaning meaning = kMeanings.at(advice - PKA_ADVICE_MOVE_TO_DEVICE);
  const vendor::DeviceId place = meaning.isForHost ? kHost : queue.device().id();
  const auto start = reinterpret_cast<vendor::ManagedPointer>(pointer);
  const DeviceScope scope(queue.device().context());
  const vendor::Outcome outcome =
      meaning.advice == 0 ? vendor::api.prefetch(start, bytes, place, queue.stream())
                          : vendor::api.advise(start, bytes, static_cast<vendor::Advice>(meaning.advice), place);
  if (!outcome.ok() && vendor::classify(outcome) == PKA_ERROR_DEVICE_LOST) raise(outcome);
  if (!outcome.ok()) logFailure(outcome, PKA_LOG_DEBUG);
}

}  // namespace

void addMemoryFunctions(pkaPluginApi_t& table) {
  table.memoryAllocate = guarded<allocate>;
  table.memoryFree = release;
  table.memoryGetKind = guarded<getKind>;
  table.hostRegister = guarded<registerHostMemory>;
  table.hostUnregister = unregisterHostMemory;
  table.copy = guarded<copy>;
  table.fill = guarded<fill>;
  table.memoryAdvise = guarded<advise>;
}

}  // namespace pka::cuda_like
