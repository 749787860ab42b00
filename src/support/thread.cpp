#include "support/thread.h"

#include <cfenv>
#include <system_error>

#include "support/cpus.h"

namespace pka {

std::thread startThread(const char* name, std::function<void()> body) {
  const SignalsBlocked blocked;
  try {
    return std::thread([name, &cpus = processCpus(), run = std::move(body)] {
      bindThisThread(cpus);
      pthread_setname_np(pthread_self(), name);
      std::fesetenv(FE_DFL_ENV);
      run();
    });
  } catch (const std::system_error& error) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "cannot start the thread ", name, ": ", error.what());
  }
}

}  // namespace pka
