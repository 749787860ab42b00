// Keeps an error that occurred after the call that caused it had returned, until a wait reports it to the user.
#pragma once

#include <pka/pka.h>

#include <atomic>
#include <exception>
#include <memory>
#include <mutex>

namespace pka {

// Each queue has one. It keeps the first error, and reports it once.
class DeferredError : public std::enable_shared_from_this<DeferredError> {
 public:
  // Runs `step`, and returns its result code. A failure is also logged, since nobody may ever wait for this queue.
  template <typename Step>
  pkaResult_t attempt(const char* what, const Step& step) noexcept {
    try {
      step();
      return PKA_SUCCESS;
    } catch (const std::exception& error) {
      return keep(what, error);
    }
  }
  // Call when this queue has waited for another, so that its own waits report what went wrong there.
  void inheritFrom(DeferredError& other) noexcept;

  // Whether an error of this queue's own has yet to be reported.
  [[nodiscard]] bool isSet() const { return isSet_.load(std::memory_order_relaxed); }
  void rethrowOnce();
  void discard() noexcept { isSet_ = false; }

 private:
  pkaResult_t keep(const char* what, const std::exception& error) noexcept;
  void rethrowOwnOnce();
  std::shared_ptr<DeferredError> unreportedSource() noexcept;

  std::atomic<bool> isSet_{false};
  std::atomic<bool> hasSource_{false};
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::weak_ptr<DeferredError> source_;  // where an inherited error is kept
};

}  // namespace pka
