// Lets a build end its compilers and remove its temporary folder before Ctrl-C, a hang-up or SIGTERM ends it.
#pragma once

#include <array>
#include <csignal>

namespace pka::compiler {

// Notes the first such signal during its life, and delivers it at the end. A repeated signal acts at once.
class DeferredInterruption {
 public:
  DeferredInterruption();
  DeferredInterruption(const DeferredInterruption&) = delete;
  DeferredInterruption& operator=(const DeferredInterruption&) = delete;
  ~DeferredInterruption();

 private:
  static constexpr std::array kSignals{SIGHUP, SIGINT, SIGTERM};
  std::array<struct sigaction, kSignals.size()> previous_{};
};

void throwIfInterrupted();
// A descriptor that becomes readable at the signal, and stays so. It is -1 unless interruption is deferred.
int interruptionDescriptor();

}  // namespace pka::compiler
