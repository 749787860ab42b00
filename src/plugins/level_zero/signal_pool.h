// A pool of Level Zero events, here called *signals* to tell them from pka's own events. An event stays signalled until
// it is reset, and must be neither reset nor destroyed while a command list refers to it. So signals are
// reference-counted, and each queue holds references to those of its unfinished commands.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <mutex>
#include <utility>

#include "plugins/level_zero/api.h"

namespace pka::level_zero {

class Signal;
class SignalPool;

// A counted reference. The last one gives the signal back to its pool.
class SignalRef {
 public:
  SignalRef() = default;
  SignalRef(const SignalRef& other) : SignalRef(other.signal_) {}
  SignalRef(SignalRef&& other) noexcept : signal_(std::exchange(other.signal_, nullptr)) {}
  SignalRef& operator=(SignalRef other) noexcept {
    std::swap(signal_, other.signal_);
    return *this;
  }
  ~SignalRef();

  explicit operator bool() const { return signal_ != nullptr; }
  Signal* operator->() const { return signal_; }

 private:
  friend class SignalPool;
  explicit SignalRef(Signal* signal);

  Signal* signal_ = nullptr;
};

// A host-visible event, with a slot of host memory for the device's clock.
class Signal {
 public:
  [[nodiscard]] ze_event_handle_t event() const { return event_.get(); }
  [[nodiscard]] std::uint64_t* timestamp() const { return timestamp_; }

 private:
  friend class SignalRef;
  friend class SignalPool;
  friend class PendingCommands;

  SignalPool* pool_ = nullptr;
  Owned<ze_event_handle_t> event_;  // made on first use
  std::uint64_t* timestamp_ = nullptr;
  std::atomic<std::uint32_t> references_ = 0;
  Signal* nextFree_ = nullptr;
  bool free_ = true;

  // Set while this signal's command is pending: the signal that the command waits for, and the signal of the next
  // pending command.
  SignalRef awaited_;
  SignalRef nextPending_;
};

// The signals of one list's commands, oldest first, until they are seen to be finished. Not thread-safe.
class PendingCommands {
 public:
  PendingCommands() = default;
  PendingCommands(const PendingCommands&) = delete;
  PendingCommands& operator=(const PendingCommands&) = delete;
  ~PendingCommands();

  void add(SignalRef done, SignalRef awaited) noexcept;
  // Drops the finished commands, and returns whether none is left.
  bool prune() noexcept;

 private:
  void dropOldest() noexcept;

  SignalRef oldest_;
  Signal* newest_ = nullptr;
};

// Thread-safe. None of its locks is held while a list is appended to.
class SignalPool {
 public:
  SignalPool(ze_context_handle_t context, ze_device_handle_t device) : context_(context), device_(device) {}
  ~SignalPool() { orphans_.clear(); }

  // Returns a signal that is not signalled.
  SignalRef acquire();
  // Returns the signal that owns `event`, or an empty reference if the event is not from this pool. Throws if that
  // signal is no longer in use.
  SignalRef find(ze_event_handle_t event);
  // Signals from the host and drops the reference. trim sees both as one step, so a thread that has seen the signal and
  // then calls trim finds the reference gone.
  void signalAndDrop(SignalRef& signal) noexcept;

  // Takes over the pending commands of a borrowed list whose queue is being destroyed. This must not fail, so the
  // caller allocates the list node beforehand.
  void adopt(std::list<PendingCommands>& commands) noexcept;
  // Destroys every block of events that nothing uses.
  void trim() noexcept;

 private:
  friend class SignalRef;
  static constexpr std::uint32_t kBlockSignals = 128;

  struct Block {
    Owned<ze_event_pool_handle_t> pool;
    std::unique_ptr<void, FreeMemory> timestamps;
    std::array<Signal, kBlockSignals> signals;
  };

  void addBlock();
  void createEvent(Signal& signal);
  void pushFree(Signal& signal) noexcept;
  void release(Signal& signal) noexcept;
  void pruneOrphans() noexcept;

  ze_context_handle_t context_;
  ze_device_handle_t device_;

  std::mutex mutex_;
  std::list<Block> blocks_;
  Signal* free_ = nullptr;

  std::mutex orphanMutex_;  // taken before mutex_
  std::list<PendingCommands> orphans_;
};

}  // namespace pka::level_zero
