// libFuzzer's entry points. PKA_FUZZ_TARGET picks the target; without it, the targets and their seeds are listed.
// PKA_FUZZ_SECONDS ends the run after that much processor time, however busy the machine is.
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <iostream>

#include "fuzz/targets.h"

namespace {

const pka::fuzz::Target* chosen = nullptr;

// libFuzzer takes SIGUSR1 as a request to report and stop.
void stopAfter(long processorSeconds) {
  sigevent expiry{};
  expiry.sigev_notify = SIGEV_SIGNAL;
  expiry.sigev_signo = SIGUSR1;
  const itimerspec once{{}, {processorSeconds}};
  timer_t timer{};
  if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &expiry, &timer) != 0 || timer_settime(timer, 0, &once, nullptr) != 0) {
    std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* const name = std::getenv("PKA_FUZZ_TARGET");
  for (const pka::fuzz::Target& target : pka::fuzz::targets()) {
    if (name == nullptr)
      std::cout << target.name << ' ' << target.seeds << '\n';
    else if (target.name == name)
      chosen = &target;
  }
  if (chosen == nullptr) std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
  if (const char* seconds = std::getenv("PKA_FUZZ_SECONDS")) stopAfter(std::strtol(seconds, nullptr, 10));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  (void)chosen->run(std::as_bytes(std::span(data, size)));
  return 0;
}
