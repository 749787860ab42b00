// The order that queues, events and the application's waits put between commands.
#pragma once

#include "plugins/host/check/recorder.h"

namespace pka::host::check {

// All the work that has come before some point: a queue's latest command, an event, or the application's next call.
// Any number of threads may use it at once.
class Past {
 public:
  [[nodiscard]] std::shared_ptr<const Clocks> clocks() const {
    const std::lock_guard lock(mutex_);
    return clocks_;
  }

  void add(const Clocks& more) {
    const std::lock_guard lock(mutex_);
    Clocks joined = *clocks_;
    join(joined, more);
    if (joined != *clocks_) clocks_ = std::make_shared<Clocks>(std::move(joined));
  }
  void add(const Past& other) { add(*other.clocks()); }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const Clocks> clocks_ = std::make_shared<Clocks>();
};

}  // namespace pka::host::check
