// The driver keeps a current context and a capture mode for each thread. These guards change them for one scope, and
// restore them afterwards.
#pragma once

#include <new>

#include "plugins/common/cuda_like/status.h"

namespace pka::cuda_like {

class CurrentContext {
 public:
  explicit CurrentContext(vendor::Context context) { check(enter(context)); }
  CurrentContext(vendor::Context context, std::nothrow_t /*for clean-up*/) noexcept { logIfFailed(enter(context)); }
  CurrentContext(const CurrentContext&) = delete;
  CurrentContext& operator=(const CurrentContext&) = delete;
  ~CurrentContext() {
    if (changed_) logIfFailed(vendor::api.setCurrent(previous_));
  }

 private:
  vendor::Outcome enter(vendor::Context context) noexcept {
    vendor::Outcome outcome = vendor::api.getCurrent(&previous_);
    if (outcome.ok() && previous_ != context) {
      outcome = vendor::api.setCurrent(context);
      changed_ = outcome.ok();
    }
    return outcome;
  }

  vendor::Context previous_{};
  bool changed_ = false;
};

// While any library captures a stream in global mode, allocating, loading or waiting on any thread would fail and end
// that capture. A thread in relaxed mode can make those calls safely.
class RelaxedCapture {
 public:
  RelaxedCapture() noexcept : changed_(vendor::api.exchangeCaptureMode(&mode_).ok()) {}
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() {
    if (changed_) logIfFailed(vendor::api.exchangeCaptureMode(&mode_));
  }

 private:
  vendor::CaptureMode mode_ = vendor::kCaptureRelaxed;
  bool changed_;
};

// Makes the context current and relaxes the capture mode. For calls that are not on a hot path.
class DeviceScope {
 public:
  explicit DeviceScope(vendor::Context context) : current_(context) {}
  DeviceScope(vendor::Context context, std::nothrow_t tag) noexcept : current_(context, tag) {}

 private:
  CurrentContext current_;
  RelaxedCapture relaxed_;
};

}  // namespace pka::cuda_like
