// Starts pka's own threads in a way that does not disturb the application.
#pragma once

#include <pthread.h>

#include <csignal>
#include <functional>
#include <thread>

#include "support/error.h"

namespace pka {

// Blocks signals on this thread while the object lives, so that a thread started meanwhile inherits the mask. Fault
// signals stay unblocked, since managed memory and crash reporters need them. So do the signals of debuggers and
// profilers.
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

// Starts a named thread that receives none of the application's signals. The thread may run on any of processCpus() and
// uses the default floating-point modes, whatever its creator has set for itself. Throws PKA_ERROR_OUT_OF_MEMORY.
std::thread startThread(const char* name, std::function<void()> body);

}  // namespace pka
