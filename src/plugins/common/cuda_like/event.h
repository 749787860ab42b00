// CUDA and HIP events, and a pool that recycles them, so that each fence need not create and destroy a driver event.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <mutex>

#include "plugins/common/cuda_like/handles.h"
#include "plugins/common/cuda_like/vendor.h"

namespace pka::cuda_like {

class Device;

class Event : Immovable {
 public:
  using Handle = pkaPluginEvent_t;

  enum class Kind : std::uint8_t { Timed, Untimed, Sleeping };  // a sleeping event is untimed too

  Event(Device& device, Kind kind);
  Event(Device& device, vendor::Event borrowed);
  ~Event();

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Kind kind() const { return kind_; }
  // A recycled event is stale until it is recorded again. The native event still holds its previous user's record, so a
  // stale event must be treated as never recorded.
  [[nodiscard]] bool stale() const { return stale_.load(std::memory_order_acquire); }
  // Valid only if the event is not stale.
  [[nodiscard]] vendor::Event native() const { return native_; }

  // Whether the driver would now refuse to query or wait for the event, because another library captures its stream.
  [[nodiscard]] bool streamIsCaptured() const;

  // Returns the native event to record. If other libraries can capture the stream that it will be recorded on, pass
  // that stream as `sharedStream`; otherwise pass null.
  vendor::Event nativeForRecording(vendor::Stream sharedStream);
  vendor::Event share();
  // Marks the event stale. Returns false if it must not be reused, because another library knows the native event.
  bool recycle();

 private:
  Device& device_;
  vendor::Event native_{};
  Kind kind_ = Kind::Untimed;
  bool owned_;
  bool shared_;
  std::atomic<bool> stale_{false};
  std::atomic<vendor::Stream> sharedStream_{};
  std::mutex staleMutex_;
};

class EventPool {
 public:
  std::unique_ptr<Event> take(Device& device, Event::Kind kind);
  void giveBack(std::unique_ptr<Event> event) noexcept;
  void clear() noexcept;

 private:
  struct FreeList {
    std::array<std::unique_ptr<Event>, 64> events;
    std::size_t count = 0;
  };

  FreeList& freeListFor(Event::Kind kind) { return freeLists_[static_cast<std::size_t>(kind)]; }

  std::mutex mutex_;
  std::array<FreeList, 3> freeLists_;
};

}  // namespace pka::cuda_like
