#include "compiler/driver/interruption.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <stdexcept>

namespace pka::compiler {
namespace {
std::atomic<int> received{0};
std::atomic<int> wakeUpDescriptor{-1};
}  // namespace

DeferredInterruption::DeferredInterruption() {
  wakeUpDescriptor = eventfd(0, EFD_CLOEXEC);
  struct sigaction note{};
  note.sa_handler = [](int number) {
    received = number;
    eventfd_write(wakeUpDescriptor, 1);
  };
  note.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &note, nullptr);  // nohup must keep working
  }
}

DeferredInterruption::~DeferredInterruption() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
  close(wakeUpDescriptor.exchange(-1));
  if (received != 0) std::raise(received);
}

int interruptionDescriptor() { return wakeUpDescriptor; }

void throwIfInterrupted() {
  if (received != 0) throw std::runtime_error("interrupted");
}

}  // namespace pka::compiler
