// A queue is a CUDA or HIP stream, which the plugin has either created or borrowed from another library.
#pragma once

#include <thread>

#include "plugins/common/cuda_like/device.h"

namespace pka::cuda_like {

class Queue : Immovable {
 public:
  using Handle = pkaPluginQueue_t;
  enum class Priority { Low = -1, Normal = 0, High = 1 };

  Queue(Device& device, Priority priority);
  Queue(Device& device, vendor::Stream borrowed);
  virtual ~Queue();

  [[nodiscard]] Device& device() const { return device_; }
  // The stream, for a caller that has made the context current.
  [[nodiscard]] vendor::Stream stream() const;
  // Returns the stream for use by other libraries, which may capture it from now on.
  vendor::Stream share();
  [[nodiscard]] bool isShared() const { return shared_.load(std::memory_order_relaxed); }
  HostCallRunner& hostCalls() { return hostCalls_; }

  [[nodiscard]] bool isCapturing();
  void refuseDuringCapture(const char* action) {
    if (isCapturing()) refuseToBreakCapture(action);
  }

  [[nodiscard]] bool isRecorder() const { return isRecorder_; }

  // Makes a call that takes the stream.
  template <typename Call>
  vendor::Outcome call(CallKind kind, const Call& call) {
    if (!alwaysNeedsContext_) [[likely]]
      return device_.call(kind, [&] { return call(stream_); });
    const CurrentContext current(device_.context());
    return call(stream());
  }

 protected:
  void becomeRecorder() { isRecorder_ = true; }

 private:
  Device& device_;
  vendor::Stream stream_{};
  bool owned_;
  // Set for borrowed streams. The default and per-thread streams mean nothing without a
  // context. Any other such stream may be capturing, and a call that the driver refused could end the capture.
  bool alwaysNeedsContext_;
  bool isRecorder_ = false;
  std::atomic<bool> shared_;
  std::thread::id importer_;
  HostCallRunner hostCalls_;
};

}  // namespace pka::cuda_like
