#include "core/queue/deferred_error.h"

#include <utility>

#include "core/base/log.h"

namespace pka {

pkaResult_t DeferredError::keep(const char* what, const std::exception& error) noexcept {
  log(PKA_LOG_WARNING, what, " failed: ", error.what());
  const auto* known = dynamic_cast<const Error*>(&error);
  const pkaResult_t code = known != nullptr ? known->code() : PKA_ERROR_OUT_OF_MEMORY;
  const std::lock_guard lock(mutex_);
  if (isSet_) return code;
  try {
    // If the queue's own device is lost, its waits say so first. So this code would speak of the wrong device.
    fail(code == PKA_ERROR_DEVICE_LOST ? PKA_ERROR_DRIVER : code, "the queue went on after ", what,
         " failed: ", known != nullptr ? error.what() : "the host is out of memory");
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  isSet_ = true;
  return code;
}

std::shared_ptr<DeferredError> DeferredError::unreportedSource() noexcept {
  if (!hasSource_.load(std::memory_order_relaxed)) return nullptr;
  const std::lock_guard lock(mutex_);
  std::shared_ptr<DeferredError> source = source_.lock();
  if (source && source->isSet()) return source;
  hasSource_ = false;
  return nullptr;
}

void DeferredError::inheritFrom(DeferredError& other) noexcept {
  const std::shared_ptr<DeferredError> source =
      other.isSet() ? other.weak_from_this().lock() : other.unreportedSource();
  if (!source) return;
  const std::lock_guard lock(mutex_);
  source_ = source;
  hasSource_ = true;
}

void DeferredError::rethrowOwnOnce() {
  if (!isSet()) return;
  const std::lock_guard lock(mutex_);
  if (isSet_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void DeferredError::rethrowOnce() {
  if (const std::shared_ptr<DeferredError> source = unreportedSource()) source->rethrowOwnOnce();
  rethrowOwnOnce();
}

}  // namespace pka
