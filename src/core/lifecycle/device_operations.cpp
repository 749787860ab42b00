#include "core/lifecycle/device_operations.h"

#include "core/memory/memory_pool.h"
#include "core/queue/service_queue.h"
#include "core/transfer/transfer_kernels.h"

namespace pka {
namespace {

void awaitAllWork(Device& device) {
  reclaimer::collect();
  timelines::synchronize(device);
  reclaimer::collect();
  trace::collect();
  device.throwIfLost();
}

}  // namespace

void synchronizeDevice(Device& device) {
  awaitAllWork(device);
  timelines::rethrowDeferredError(device);
}

void trimDevice(Device& device) {
  reclaimer::drain(device);
  device.trimParts();
}

void resetDevice(Device& device) {
  handles::closeAllOn(device);
  try {
    awaitAllWork(device);
  } catch (const Error& error) {
    if (error.code() != PKA_ERROR_DEVICE_LOST) throw;
  }
  if (auto* kernels = device.findPart<TransferKernels>()) kernels->unload();
  // Another device's queue may still copy this device's memory, and would open the service queue again to do so.
  trimDevice(device);
  closeServiceQueue(device);
  timelines::discardDeferredErrors(device);
  timelines::prune();
  trimDevice(device);
}

void releaseImportedDevice(Device& device) {
  if (auto* pool = device.findPart<MemoryPool>()) pool->stopCaching();
  resetDevice(device);
  trace::forget(device);
}

}  // namespace pka
