// Carries an exception from the threads that share some work to the one that waits for them.
#pragma once

#include <atomic>
#include <exception>

namespace pka::host {

class FirstFailure {
 public:
  // Call it in a handler. Later exceptions are dropped.
  void keepCurrent() noexcept {
    if (!hasHappened_.exchange(true)) error_ = std::current_exception();
  }

  [[nodiscard]] bool hasHappened() const noexcept { return hasHappened_; }

  // Only once the threads have finished.
  void throwIfAny() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::atomic<bool> hasHappened_ = false;
  std::exception_ptr error_;
};

}  // namespace pka::host
