#include "core/queue/fence.h"

namespace pka {

std::shared_ptr<Fence> Fence::recordAfter(const std::shared_ptr<Backlog>& backlog, Device& device,
                                          std::uint32_t flags) {
  auto fence = std::make_shared<Fence>(device, flags);
  fence->unrecorded_ = true;
  fence->backlog_ = backlog;
  fence->position_ = backlog->add([fence](CommandTarget& target) {
    try {
      fence->record(target.queue);
    } catch (const std::exception&) {
      target.device.api().queueSynchronize(target.queue);
      throw;
    }
  });
  return fence;
}

bool Fence::done() const {
  if (held()) return false;
  if (!unrecorded()) return device_->checkReady(device_->api().eventQuery(native_));
  device_->throwIfLost();
  return true;
}

void Fence::wait() const {
  waitWhileHeld();
  if (unrecorded()) return device_->throwIfLost();
  device_->checkFinished(device_->api().eventSynchronize(native_));
}

bool Fence::pending() const noexcept {
  return held() || (!unrecorded() && device_->api().eventQuery(native_) == PKA_NOT_READY);
}

bool Fence::tryEnqueueWait(CommandTarget& target) const {
  if (unrecorded()) return true;
  const pkaResult_t result = target.device.api().queueWaitEvent(target.queue, native_);
  if (result == PKA_ERROR_NOT_SUPPORTED) return false;
  target.device.check(result);
  return true;
}

void Fence::requireRecord() const {
  if (!unrecorded()) return;
  device_->throwIfLost();
  fail(PKA_ERROR_INVALID_STATE, "the event's latest record failed; record it again");
}

double Fence::millisecondsSince(const Fence& start) const {
  requireRecord();
  start.requireRecord();
  double milliseconds = 0;
  device_->check(device_->api().eventGetElapsedTime(&milliseconds, start.native_, native_));
  return milliseconds;
}

void* Fence::exportNative() const {
  requireRecord();
  void* nativeEvent = nullptr;
  device_->check(device_->api().eventGetNative(&nativeEvent, native_));
  return nativeEvent;
}

}  // namespace pka
