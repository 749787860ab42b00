#include "amd_simulator/processor/compute_packets.h"

#include <hsa/amd_hsa_signal.h>
#include <hsa/hsa_ext_amd.h>

#include <cstddef>

#include "amd_simulator/driver/events.h"
#include "amd_simulator/processor/grid.h"

namespace pka::amd_simulator {
namespace {

constexpr u64 kPacketBytes = 64;
// The runtime's packet for commands in the GPU's own format, with which it only flushes caches.
constexpr u8 kNativeCommands = 1;
// How the runtime's trap handler reports s_trap in a queue's signal.
constexpr i64 kTrapError = 0x80000000;

std::atomic_ref<i64> valueOf(hsa_signal_t signal) { return shared<i64>(signal.handle + offsetof(amd_signal_t, value)); }

// The runtime may reuse a signal as soon as its value changes, so its event is read first.
void addToSignal(hsa_signal_t handle, i64 amount) {
  const auto& signal = *reinterpret_cast<const amd_signal_t*>(handle.handle);
  const bool hasEvent = signal.event_mailbox_ptr != 0;
  const u32 event = signal.event_id;
  valueOf(handle) += amount;
  if (hasEvent) interrupt(event);
}

void complete(hsa_signal_t handle, u64 startTicks) {
  if (handle.handle == 0) return;
  auto& signal = *reinterpret_cast<amd_signal_t*>(handle.handle);
  signal.start_ts = startTicks;
  signal.end_ts = realTimeTicks();
  addToSignal(handle, -1);
}

bool isOpen(const hsa_barrier_and_packet_t& barrier, bool needsAll) {
  u32 signals = 0;
  u32 zeros = 0;
  for (const hsa_signal_t signal : barrier.dep_signal) {
    if (signal.handle == 0) continue;
    ++signals;
    if (valueOf(signal) == 0) ++zeros;
  }
  return zeros == signals || (!needsAll && zeros > 0);
}

bool isOpen(const hsa_amd_barrier_value_packet_t& barrier) {
  if (barrier.signal.handle == 0) return true;
  const i64 value = valueOf(barrier.signal) & barrier.mask;
  if (barrier.cond == HSA_SIGNAL_CONDITION_EQ) return value == barrier.value;
  if (barrier.cond == HSA_SIGNAL_CONDITION_NE) return value != barrier.value;
  return barrier.cond == HSA_SIGNAL_CONDITION_LT ? value < barrier.value : value >= barrier.value;
}

void launch(const Queue& queue, const hsa_kernel_dispatch_packet_t& packet, u64 position) {
  const auto& header =
      *reinterpret_cast<const amd_queue_t*>(queue.readPositionAddress - offsetof(amd_queue_t, read_dispatch_id));
  try {
    runGrid({packet, reinterpret_cast<u64>(&header), position}, queue);
  } catch (const Trap&) {
    addToSignal(header.queue_inactive_signal, kTrapError);
    queue.waitUntil([] { return false; });
  }
}

}  // namespace

void runComputePacket(const Queue& queue) {
  const u64 position = queue.waitForPacket();
  const u64 packet = queue.ring + position * kPacketBytes % queue.ringBytes;
  queue.waitUntil([&] { return shared<u8>(packet) != HSA_PACKET_TYPE_INVALID; });

  const u64 start = realTimeTicks();
  const u8 type = shared<u8>(packet);
  const auto& barrier = *reinterpret_cast<const hsa_barrier_and_packet_t*>(packet);
  const auto& vendors = *reinterpret_cast<const hsa_amd_barrier_value_packet_t*>(packet);
  const hsa_signal_t completion = barrier.completion_signal;  // at the same place in every packet
  if (type == HSA_PACKET_TYPE_KERNEL_DISPATCH) {
    launch(queue, *reinterpret_cast<const hsa_kernel_dispatch_packet_t*>(packet), position);
  } else if (type == HSA_PACKET_TYPE_BARRIER_AND || type == HSA_PACKET_TYPE_BARRIER_OR) {
    queue.waitUntil([&] { return isOpen(barrier, type == HSA_PACKET_TYPE_BARRIER_AND); });
  } else if (type == HSA_PACKET_TYPE_VENDOR_SPECIFIC && vendors.header.AmdFormat == HSA_AMD_PACKET_TYPE_BARRIER_VALUE) {
    queue.waitUntil([&] { return isOpen(vendors); });
  } else if (type != HSA_PACKET_TYPE_VENDOR_SPECIFIC || vendors.header.AmdFormat != kNativeCommands) {
    stop("unknown packet " + hex(shared<u32>(packet)) + " in a compute queue");
  }
  shared<u16>(packet) = HSA_PACKET_TYPE_INVALID;
  shared<u64>(queue.readPositionAddress) = position + 1;
  complete(completion, start);
}

}  // namespace pka::amd_simulator
