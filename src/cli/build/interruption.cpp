#include "cli/build/interruption.h"

#include <atomic>
#include <stdexcept>

namespace pka::cli::build {
namespace {
std::atomic<int> received{0};
}  // namespace

DeferredInterruption::DeferredInterruption() {
  struct sigaction note{};
  note.sa_handler = [](int number) { received = number; };
  note.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &note, nullptr);  // nohup must keep working
  }
}

DeferredInterruption::~DeferredInterruption() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
  if (received != 0) std::raise(received);
}

void throwIfInterrupted() {
  if (received != 0) throw std::runtime_error("interrupted");
}

}  // namespace pka::cli::build
