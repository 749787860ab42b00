// Makes the driver print what kernels have passed to printf. Intel's driver keeps that text in a buffer of the
// kernel's, and a wait for a later marker does not print it. A wait for the launch's own event does.
#pragma once

#include <atomic>
#include <list>
#include <map>
#include <mutex>

#include "plugins/level_zero/signal_pool.h"

namespace pka::level_zero {

// Thread-safe.
class KernelOutput {
 public:
  // A kernel that may call printf.
  class Printer {
   public:
    // Called when none of its launches is left unfinished.
    virtual void onIdle() noexcept = 0;

   protected:
    ~Printer() = default;

   private:
    friend class KernelOutput;
    std::uint64_t launches_ = 0;
  };

  // Call this under the list's lock, before appending a launch that signals `done`. Call cancel if the append fails.
  void expect(ze_command_list_handle_t list, const SignalRef& done, Printer& printer);
  void cancel(ze_command_list_handle_t list, const SignalRef& done) noexcept;
  // Call this before destroying the printer.
  void forget(Printer& printer) noexcept;

  // Prints the text of every launch that has finished.
  void flush() noexcept {
    if (expectsAny_) flushFinished();
  }

 private:
  struct Launch {
    SignalRef done;
    Printer* printer;
  };

  void flushFinished() noexcept;

  std::atomic<bool> expectsAny_ = false;
  std::mutex mutex_;                                                // taken after a list's lock, and before a kernel's
  std::map<ze_command_list_handle_t, std::list<Launch>> launches_;  // oldest first
};

}  // namespace pka::level_zero
