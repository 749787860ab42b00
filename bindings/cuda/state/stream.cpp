#include "state/stream.h"

#include <algorithm>
#include <map>

#include "state/capture.h"
#include "state/nvidia.h"

namespace pka::cudart {

// A device's streams.
struct StreamSet {
  explicit StreamSet(Device& /*device*/) {}

  std::atomic<Stream*> legacy{nullptr};  // never destroyed
  std::atomic<std::uint64_t> blockingSubmissions{0};
  std::atomic<int> nonBlockingStreams{0};
  // How many streams were destroyed while busy, and how many of those are known to have finished.
  std::atomic<std::uint64_t> abandoned{0};
  std::atomic<std::uint64_t> abandonedFinished{0};

  std::mutex mutex;
  std::map<Stream*, std::weak_ptr<Stream>> others;
};

namespace {

// More than any device has, so that the driver takes its highest.
constexpr int kHighestNativePriority = -100;

std::shared_ptr<Stream> makeStream(Device& device, Stream::Kind kind, int priority, cudaStream_t borrowed) {
  legacyStreamOf(device);
  auto stream = std::make_shared<Stream>(device, kind, priority, borrowed);
  auto& set = stateOf<StreamSet>(device);
  const std::lock_guard lock(set.mutex);
  set.others.emplace(stream.get(), stream);
  return stream;
}

// The calling thread's default streams. The table owns them, so that a reset of their device destroys them.
struct ThreadStreams {
  ThreadStreams() = default;
  ThreadStreams(const ThreadStreams&) = delete;
  ThreadStreams& operator=(const ThreadStreams&) = delete;
  ~ThreadStreams() {
    haveEnded = true;
    for (const auto& [device, handle] : handles) {
      if (table<Stream>().find(handle)) table<Stream>().remove(handle);
    }
  }

  std::map<const Device*, cudaStream_t> handles;
  static constinit inline thread_local bool haveEnded = false;
};

std::shared_ptr<Stream> unowned(Stream& stream) { return {std::shared_ptr<Stream>(), &stream}; }

std::shared_ptr<Stream> threadStreamOf(Device& device) {
  // Static destructors run after the thread's own. The legacy stream is ordered with all that the thread has done.
  if (ThreadStreams::haveEnded) return unowned(legacyStreamOf(device));
  thread_local ThreadStreams streams;
  cudaStream_t& handle = streams.handles[&device];
  std::shared_ptr<Stream> stream = table<Stream>().find(handle);
  if (!stream) {
    stream = makeStream(device, Stream::Kind::Blocking, 0, cudaStreamPerThread);
    handle = table<Stream>().add(stream);
  }
  return stream;
}

// The caller lets go of the streams without the set's lock, which a stream's destructor takes.
std::vector<std::shared_ptr<Stream>> busyStreams(Device& device) {
  auto& set = stateOf<StreamSet>(device);
  std::vector<std::shared_ptr<Stream>> busy;
  const std::lock_guard lock(set.mutex);
  busy.reserve(set.others.size());
  for (const auto& [stream, owner] : set.others) {
    if (stream->mayBeBusy()) busy.push_back(owner.lock());
  }
  std::erase(busy, nullptr);
  return busy;
}

}  // namespace

void Stream::DestroyNative::operator()(cudaStream_t stream) const { nvidia::tryCall("cuStreamDestroy_v2", stream); }

Stream::Stream(Device& owner, Kind ofKind, int withPriority, cudaStream_t borrowed)
    : device(owner), kind(ofKind), priority(withPriority), set_(stateOf<StreamSet>(owner)) {
  if (device.sharesStreams) {
    native_ = borrowed;
    if (native_ == nullptr) {
      const unsigned flags = kind == Kind::NonBlocking ? cudaStreamNonBlocking : cudaStreamDefault;
      nvidia::call("cuStreamCreateWithPriority", &native_, flags, priority < 0 ? kHighestNativePriority : 0);
      ownedNative_.reset(native_);
    }
    queue_.reset(outputOf(pkaQueueImport, device.handle, native_, 0));
  } else {
    queue_.reset(
        outputOf(pkaQueueCreate, device.handle, PKA_QUEUE_BATCHED | (priority < 0 ? PKA_QUEUE_HIGH_PRIORITY : 0)));
    if (kind == Kind::Legacy) earlierWork_ = &set_.blockingSubmissions;
    if (kind == Kind::Blocking) {
      earlierWork_ = &set_.legacy.load()->submitted_;
      blockingSubmissions_ = &set_.blockingSubmissions;
    }
  }
  if (kind == Kind::NonBlocking) ++set_.nonBlockingStreams;
}

Stream::~Stream() {
  if (isRecorded) leaveCapture(*this);
  if (kind == Kind::NonBlocking) --set_.nonBlockingStreams;
  const std::lock_guard lock(set_.mutex);
  set_.others.erase(this);
  if (device.sharesStreams || !mayBeBusy()) return;
  ++set_.abandoned;
  try {
    if (kind == Kind::Blocking) set_.legacy.load()->awaitStream(*this);
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the device is lost, which the next call reports
  }
}

// Needs the set's lock.
void Stream::awaitStream(Stream& earlier) {
  const std::uint64_t count = earlier.submitted_;
  // Only the legacy stream waits for another's mark, so it has already waited for one that is up to date.
  if (earlier.finished_ == count || (kind == Kind::Legacy && earlier.marked_ == count)) return;
  if (earlier.marked_ != count) {
    if (!earlier.mark_) earlier.mark_.reset(outputOf(pkaEventCreate, device.handle, PKA_EVENT_NO_TIMING));
    check(pkaEventRecord(earlier.mark_.get(), earlier.queue_.get()));
  }
  check(pkaQueueWaitEvent(queue_.get(), earlier.mark_.get()));
  earlier.marked_ = count;
}

void Stream::awaitEarlierWork() {
  const std::lock_guard lock(set_.mutex);
  const std::uint64_t count = *earlierWork_;
  if (kind == Kind::Blocking) {
    awaitStream(*set_.legacy);
  } else {
    for (const auto& [stream, owner] : set_.others) {
      if (stream->kind == Kind::Blocking) awaitStream(*stream);
    }
  }
  earlierWorkAwaited_ = count;
}

void Stream::noteFinished(std::uint64_t count) {
  for (std::uint64_t known = finished_; known < count && !finished_.compare_exchange_weak(known, count);) {
  }
}

// Waiting for the legacy stream waits for the blocking streams too, but not the other way round.
void Stream::synchronize() {
  if (kind == Kind::Legacy) awaitImplicit();
  const std::uint64_t count = submitted_;
  check(pkaQueueSynchronize(queue_.get()));
  noteFinished(count);
}

bool Stream::query() {
  if (kind == Kind::Legacy) awaitImplicit();
  const std::uint64_t count = submitted_;
  if (!checkReady(pkaQueueQuery(queue_.get()))) return false;
  noteFinished(count);
  return true;
}

void Stream::awaitAllButUploads() {
  const bool followsOthers = earlierWork_ != nullptr && earlierWork_->load() != earlierWorkAwaited_;
  const bool mayFollowAbandoned = set_.abandoned != set_.abandonedFinished;
  if (device.sharesStreams || followsOthers || mayFollowAbandoned ||
      submitted_ != std::max(finished_.load(), uploadsEnd_.load())) {
    submitAndWait([](pkaQueue_t queue) { check(pkaQueueSynchronize(queue)); });
  }
}

void Stream::settleImplicitOrder() {
  awaitImplicit();
  const std::lock_guard lock(set_.mutex);
  if (kind == Kind::Blocking) set_.legacy.load()->awaitStream(*this);
}

cudaStreamCaptureStatus Stream::captureStatus() const {
  cudaStreamCaptureStatus status = isRecorded ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  if (device.sharesStreams) nvidia::call("cuStreamIsCapturing", native_, &status);
  return status;
}

cudaStream_t createStream(Stream::Kind kind, int priority) {
  std::shared_ptr<Stream> stream = makeStream(currentDevice(), kind, priority, nullptr);
  cudaStream_t handle = stream->device.sharesStreams ? stream->native() : newHandle<cudaStream_t>();
  return table<Stream>().add(std::move(stream), handle);
}

std::shared_ptr<Stream> streamOf(cudaStream_t handle) {
  Device& device = currentDevice();
  if (handle == nullptr) handle = nullStreamIsPerThread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy) return unowned(legacyStreamOf(device));
  if (handle == cudaStreamPerThread) return threadStreamOf(device);
  if (std::shared_ptr<Stream> stream = table<Stream>().find(handle)) return stream;
  if (!device.sharesStreams) HandleTable<Stream>::refuse(handle);
  // Its owner may destroy it at any time, so it is borrowed for this call only.
  return std::make_shared<Stream>(device, Stream::Kind::NonBlocking, 0, handle);
}

Stream& legacyStreamOf(Device& device) {
  auto& set = stateOf<StreamSet>(device);
  if (set.legacy == nullptr) [[unlikely]] {
    const std::lock_guard lock(set.mutex);
    if (set.legacy == nullptr) set.legacy = new Stream(device, Stream::Kind::Legacy, 0, cudaStreamLegacy);
  }
  return *set.legacy;
}

bool hasNonBlockingStreams(const Device& device) { return stateOf<StreamSet>(device).nonBlockingStreams != 0; }

// pkaDeviceSynchronize records an event on each queue. Waiting for just the busy ones is quicker.
void synchronizeStreams(Device& device) {
  if (device.fault() != cudaSuccess) check(pkaDeviceSynchronize(device.handle));
  if (device.sharesStreams) {
    const cudaError_t error = nvidia::synchronize(device.nativeContext());
    if (error == cudaSuccess) return;
    if (error != cudaErrorStreamCaptureUnsupported) check(pkaDeviceSynchronize(device.handle));  // names the kernel
    fail(error, "NVIDIA's driver could not wait for the device");
  }
  for (const std::shared_ptr<Stream>& stream : busyStreams(device)) {
    // Only a wait for the whole device reaches the work that a captured queue had before.
    stream->isRecorded ? check(pkaDeviceSynchronize(device.handle)) : stream->synchronize();
  }
  auto& set = stateOf<StreamSet>(device);
  if (Stream* legacy = set.legacy; legacy != nullptr && legacy->mayBeBusy()) legacy->synchronize();
  if (const std::uint64_t abandoned = set.abandoned; abandoned != set.abandonedFinished) {
    check(pkaDeviceSynchronize(device.handle));
    set.abandonedFinished = abandoned;
  }
}

bool queryStreams(Device& device) {
  Stream* legacy = stateOf<StreamSet>(device).legacy;
  return std::ranges::all_of(busyStreams(device), &Stream::query) &&
         (legacy == nullptr || !legacy->mayBeBusy() || legacy->query());
}

}  // namespace pka::cudart
