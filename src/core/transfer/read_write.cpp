#include "core/transfer/read_write.h"

#include "core/transfer/copy.h"
#include "core/transfer/staging.h"

namespace pka {
namespace {

Endpoint checkedRange(Buffer& buffer, std::size_t offset, const void* host, std::size_t bytes, Device& user,
                      const char* what) {
  if (&buffer.device() != &user && !buffer.storage().isPinnedOrManaged())
    refuseOtherDevice("the buffer", buffer.device(), user);
  buffer.checkRange(offset, bytes, what);
  if (host == nullptr && bytes != 0) fail(PKA_ERROR_INVALID_VALUE, "the host pointer of ", what, " is null");
  const Extent row{bytes, 1, 1};
  Endpoint endpoint{denseRegion(buffer.storage().pointer + offset, buffer.storage().memory, row), Ref(buffer)};
  endpoint.readdress(user);
  const Storage& storage = buffer.storage();
  const std::byte* onHost = (storage.hostPointer != nullptr ? storage.hostPointer : storage.pointer) + offset;
  if (bytes != 0 && buffer.isHostMemory() &&
      overlap(denseRegion(onHost, storage.memory, row), denseRegion(host, PKA_MEMORY_UNKNOWN, row), row)) {
    fail(PKA_ERROR_INVALID_VALUE, "the host memory of ", what, " overlaps the buffer's range");
  }
  return endpoint;
}

Endpoint callersMemory(const void* host, std::size_t bytes, const Device& user) {
  Endpoint endpoint{denseRegion(host, PKA_MEMORY_PAGEABLE, {bytes, 1, 1})};
  if (user.confinesHostMemory()) endpoint.buffer = Buffer::confinedHolding(host);
  if (endpoint.buffer) endpoint.region.memory = endpoint.buffer->storage().memory;
  return endpoint;
}

// If the transfer cannot be staged, the driver does it, and the call waits.
void transfer(bool isRead, const Endpoint& to, const Endpoint& from, const trace::Activity& activity,
              const char* action, Queue& queue) {
  if (to.isConfinedElsewhere(queue.device()) || from.isConfinedElsewhere(queue.device())) {
    return copyThroughHost({to, from, {activity.bytes, 1, 1}}, queue);
  }
  const pkaPluginRegion_t& dst = to.region;
  const pkaPluginRegion_t& src = from.region;
  // Only a short write can be staged in a backlog. Anything else waits for the queue anyway.
  if (activity.bytes > (isRead ? 0 : WriteRing::kLongestWrite)) waitForHeldWork(queue, action);
  Submission submission(queue);
  submission.refuseAnyCapture(action);
  if (activity.bytes == 0) return submission.finish();
  bool staged = false;
  submission.traced(activity, [&] {
    Staging& staging = queue.device().part<Staging>();
    const Extent row{activity.bytes, 1, 1};
    staged = isRead ? staging.tryRead(submission, dst, src, row) : staging.tryWrite(submission, dst, src, row);
    if (staged) return;
    const auto copy = [dst, src, bytes = activity.bytes](CommandTarget& target) {
      copyRow(target, dst.pointer, dst.memory, src.pointer, src.memory, bytes);
    };
    // A plugin may fail after it has enqueued the copy.
    submission.enqueueOrWait(true, [&] { submission.enqueue(copy); });
  });
  if (staged && isRead) return submission.finishAfterOwnWait();
  submission.finish(!staged);
}

}  // namespace

void writeBuffer(Buffer& dst, std::size_t offset, const void* src, std::size_t bytes, Queue& queue) {
  const Endpoint to = checkedRange(dst, offset, src, bytes, queue.device(), "the write");
  transfer(false, to, callersMemory(src, bytes, queue.device()), {trace::Category::Copy, "write", bytes},
           "pkaBufferWrite (unlike pkaBufferCopy from a pinned buffer)", queue);
}

void readBuffer(void* dst, Buffer& src, std::size_t offset, std::size_t bytes, Queue& queue) {
  const Endpoint from = checkedRange(src, offset, dst, bytes, queue.device(), "the read");
  transfer(true, callersMemory(dst, bytes, queue.device()), from, {trace::Category::Copy, "read", bytes},
           "pkaBufferRead (unlike pkaBufferCopy to a pinned buffer)", queue);
}

}  // namespace pka
