// Threads of pka's own, which must not disturb the application that they run in.
#pragma once

#include <pthread.h>

#include <csignal>
#include <functional>
#include <thread>

#include "support/error.h"

namespace pka {

// A new thread inherits this mask. Faults stay deliverable for managed memory and crash reporters, as do debuggers'
// and profilers' signals.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t blocked;
    sigfillset(&blocked);
    for (const int kept : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF}) sigdelset(&blocked, kept);
    pthread_sigmask(SIG_SETMASK, &blocked, &previous_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

// Starts a named thread that takes none of the application's signals. Whatever its creator has set for itself, it runs
// anywhere in processCpus() and with the default floating-point modes. Throws PKA_ERROR_OUT_OF_MEMORY.
std::thread startThread(const char* name, std::function<void()> body);

}  // namespace pka
