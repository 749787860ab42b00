// A Level Zero device in one context.
#pragma once

#include <map>

#include "plugins/level_zero/adapter.h"
#include "plugins/level_zero/kernel_output.h"
#include "plugins/level_zero/signal_pool.h"

namespace pka::level_zero {

// Guards a command list, because appending to one is not thread-safe. An append may block, so it sets `appending`,
// which tells a query to answer "not finished" instead of waiting for the lock.
struct ListLock {
  std::mutex mutex;
  std::atomic<bool> appending = false;
};

class Device {
 public:
  static constexpr std::size_t kGridCounterBytes = 8;

  // Works in the driver's shared context, unless it is given one.
  Device(const Adapter& adapter, void* nativeContext);

  [[nodiscard]] const Adapter& adapter() const { return adapter_; }
  [[nodiscard]] ze_device_handle_t handle() const { return adapter_.device; }
  [[nodiscard]] ze_context_handle_t context() const { return context_; }
  [[nodiscard]] void* exportNative() const { return context_; }
  // All queues that wrap the same list get the same lock.
  std::shared_ptr<ListLock> lockOf(ze_command_list_handle_t list);
  // A list runs one kernel at a time, so its cooperative launches share a counter. The device keeps it, since a
  // borrowed list may still be working when its queue has gone.
  void* gridCounterOf(ze_command_list_handle_t list);
  void freeGridCounterOf(ze_command_list_handle_t list) noexcept;
  SignalPool& signals() { return signals_; }
  // For the signals that the host sets. Once an in-order list has signalled an event, Intel's driver ties it to that
  // list's counter, and the host can never signal it again.
  SignalPool& gateSignals() { return gateSignals_; }
  KernelOutput& output() { return output_; }

  void* allocate(std::uint32_t kind, std::size_t bytes);
  void free(void* pointer) noexcept { FreeMemory{context_}(pointer); }
  void trim() noexcept;
  [[nodiscard]] std::uint64_t freeMemory() const;
  [[nodiscard]] bool canAccess(const Device& peer) const;

 private:
  const Adapter& adapter_;
  ze_context_handle_t context_;
  // Each of these three refers to signals of those before it.
  SignalPool gateSignals_;
  SignalPool signals_;
  KernelOutput output_;

  std::mutex mutex_;
  std::vector<std::pair<ze_command_list_handle_t, std::shared_ptr<ListLock>>> listLocks_;
  std::map<ze_command_list_handle_t, std::unique_ptr<void, FreeMemory>> gridCounters_;
};

}  // namespace pka::level_zero
