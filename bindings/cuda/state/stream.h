// Streams, and the order that CUDA's legacy default stream imposes: its work waits for the earlier work of every
// blocking stream, and theirs waits for its.
//
// pka's queues are independent, so events make that order. Each stream counts its submissions, and an event is recorded
// only when a stream gets work while another, which it must follow, has work that it has not yet waited for. A program
// that uses only the default stream, or only others, records none.
#pragma once

#include <pka/runtime/graphs.h>

#include "state/device.h"

namespace pka::cudart {

struct StreamSet;

class Stream {
 public:
  using Handle = cudaStream_t;
  static constexpr const char* kNoun = "stream";
  static constexpr cudaError_t kInvalid = cudaErrorInvalidResourceHandle;

  enum class Kind : std::uint8_t { Legacy, Blocking, NonBlocking };

  // `borrowed` is the driver's stream to use, on a device that shares its streams. Without it, a new one is created.
  Stream(Device& owner, Kind ofKind, int withPriority = 0, cudaStream_t borrowed = nullptr);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  // Calls `enqueue` with the queue, which by then waits for whatever CUDA puts before the stream's next work.
  template <typename Enqueue>
  void submit(const Enqueue& enqueue) {
    awaitImplicit();
    enqueue(queue_.get());
    noteSubmission();
  }
  // Like `submit`, for an `enqueue` that returns only when the queue has finished.
  template <typename Enqueue>
  void submitAndWait(const Enqueue& enqueue) {
    awaitImplicit();
    const std::uint64_t count = submitted_;
    enqueue(queue_.get());
    noteFinished(count);
  }

  void synchronize();
  bool query();
  // Whether it may have unfinished work. This asks no driver.
  [[nodiscard]] bool mayBeBusy() const { return device.sharesStreams || finished_ != submitted_; }
  // Waits until the stream has no unfinished work but the uploads that `noteUpload` has named.
  void awaitAllButUploads();
  void noteUpload() { uploadsEnd_ = submitted_.load(); }

  // Call before a capture. Makes the waits, to and from the legacy stream, that could not be made during it.
  void settleImplicitOrder();
  [[nodiscard]] cudaStreamCaptureStatus captureStatus() const;
  [[nodiscard]] bool isCapturing() const { return captureStatus() != cudaStreamCaptureStatusNone; }
  // The queue itself, for captured work, which has no order with other streams.
  [[nodiscard]] pkaQueue_t queue() const { return queue_.get(); }
  // The driver's handle, on a device that shares its streams.
  [[nodiscard]] cudaStream_t native() const { return native_; }

  Device& device;
  const Kind kind;
  const int priority;
  const std::uintptr_t id = reinterpret_cast<std::uintptr_t>(newHandle<Handle>());
  std::atomic<bool> isRecorded{false};  // it is a member of one of this library's captures

 private:
  struct DestroyNative {
    void operator()(cudaStream_t stream) const;
  };

  void awaitImplicit() {
    if (earlierWork_ != nullptr && earlierWork_->load() != earlierWorkAwaited_ && !isRecorded) [[unlikely]] {
      awaitEarlierWork();
    }
  }
  void noteSubmission() {
    if (isRecorded) return;
    ++submitted_;
    if (blockingSubmissions_ != nullptr) ++*blockingSubmissions_;
  }
  void awaitEarlierWork();
  void awaitStream(Stream& earlier);
  void noteFinished(std::uint64_t count);

  StreamSet& set_;
  std::unique_ptr<CUstream_st, DestroyNative> ownedNative_;
  cudaStream_t native_ = nullptr;
  OwnedQueue queue_;

  std::atomic<std::uint64_t> submitted_{0};
  std::atomic<std::uint64_t> finished_{0};
  std::atomic<std::uint64_t> uploadsEnd_{0};
  const std::atomic<std::uint64_t>* earlierWork_ = nullptr;  // counts the submissions that this stream must follow
  std::atomic<std::uint64_t> earlierWorkAwaited_{0};
  std::atomic<std::uint64_t>* blockingSubmissions_ = nullptr;  // the device's count, if this stream adds to it

  // The set's mutex guards these two.
  OwnedEvent mark_;
  std::uint64_t marked_ = 0;  // the submissions before the latest record of mark_
};

// While this is set, the null stream is the thread's own default stream, and not the legacy one.
constinit inline thread_local bool nullStreamIsPerThread = false;

cudaStream_t createStream(Stream::Kind kind, int priority);
// Also takes the default streams' handles and, on a device that shares its streams, another library's stream.
std::shared_ptr<Stream> streamOf(cudaStream_t handle);
Stream& legacyStreamOf(Device& device);
bool hasNonBlockingStreams(const Device& device);

// Waits for all work on the device, including that of destroyed streams and of other libraries.
void synchronizeStreams(Device& device);
// Whether all streams that this library knows on the device have finished.
bool queryStreams(Device& device);

}  // namespace pka::cudart
