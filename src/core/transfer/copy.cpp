#include "core/transfer/copy.h"

#include <algorithm>

#include "core/base/sized_struct.h"
#include "core/memory/pinning_lock.h"
#include "core/queue/host_function.h"
#include "core/queue/service_queue.h"
#include "core/transfer/staging.h"
#include "core/transfer/transfer_kernels.h"

namespace pka {
namespace {

// A driver copies rows of this width or more one by one, each at the speed of memory, so a kernel would gain nothing.
constexpr std::uint64_t kHugeRow = std::uint64_t{16} << 20;
// From this width on, a row takes longer to cross the bus than the copy engine takes to start on it.
constexpr std::uint64_t kRowThatFillsTheBus = 128;
// Below this size, staging gains too little to ask the driver about both sides of a copy.
constexpr std::uint64_t kMinBytesForTwoQueries = 65536;
// A driver puts a write of up to this size into its command stream, so staging would gain less than a query costs.
constexpr std::uint64_t kLongestWriteWithoutQuery = 32768;
constexpr std::uint64_t kRelayBytes = std::uint64_t{16} << 20;

// Equal addresses on two devices that share no address space are different memory.
bool shareAddressSpace(const Endpoint& a, const Endpoint& b, Device& user) {
  return &a.owner(user) == &b.owner(user) || (a.isAddressableBy(user) && b.isAddressableBy(user));
}

// Copies through a host buffer, piece by piece. The source's device reads a piece, and the destination's writes it.
void relay(Device& dstOwner, const pkaPluginRegion_t& dst, Device& srcOwner, const pkaPluginRegion_t& src,
           const Extent& whole) {
  const Pieces pieces(whole, kRelayBytes);
  const auto bounce = std::make_unique_for_overwrite<std::byte[]>(pieces.largestBytes());
  for (std::uint64_t index = 0; index < pieces.size(); ++index) {
    const Pieces::Piece piece = pieces[index];
    const pkaPluginRegion_t host = denseRegion(bounce.get(), PKA_MEMORY_PAGEABLE, piece.extent);
    copyNow(srcOwner, host, piece.in(src), piece.extent);
    copyNow(dstOwner, piece.in(dst), host, piece.extent);
  }
}

// Wraps `relay` in a function for enqueueHostStep. It holds no reference to the buffers, since their memory is not
// freed until the submission's ticket is reached.
std::function<void()> relayStep(const CopyCommand& copy, Device& user) {
  return [&dstOwner = copy.dst.owner(user), dst = copy.dst.region, &srcOwner = copy.src.owner(user),
          src = copy.src.region, extent = copy.extent] { relay(dstOwner, dst, srcOwner, src, extent); };
}

bool tryOneNativeCopy(CommandTarget& target, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src,
                      const Extent& extent) {
  if (!isOneRow(extent) && !target.device.has(PKA_FEATURE_BOX_COPY)) return false;
  const pkaPluginCopy_t copy{sizeof copy, 0, dst, src, {extent[0], extent[1], extent[2]}};
  std::shared_lock<std::shared_mutex> lock;
  if (std::max(dst.memory, src.memory) >= PKA_MEMORY_PAGEABLE && target.device.has(PKA_FEATURE_STAGED_TRANSFERS)) {
    lock = std::shared_lock(pinningLock());
  }
  const pkaResult_t result = target.device.api().copy(target.queue, &copy);
  if (result == PKA_ERROR_NOT_SUPPORTED && !isOneRow(extent)) return false;
  target.device.check(result);
  return true;
}

// Returns nothing, having enqueued nothing, unless the copy is between pageable memory and the device's own.
std::optional<Progress> tryStaging(const CopyCommand& copy, Submission& submission) {
  Device& device = submission.device();
  // Held work may yet write the pageable memory, and the driver would then get this copy after that work.
  if (!device.has(PKA_FEATURE_STAGED_TRANSFERS) || submission.timeline().holding() || submission.capturedByOthers() ||
      (!copy.dst.buffer && !copy.src.buffer && volume(copy.extent) < kMinBytesForTwoQueries)) {
    return std::nullopt;
  }
  const auto isPinnedOrManaged = [](const Endpoint& side) {
    return side.region.memory == PKA_MEMORY_PINNED || side.region.memory == PKA_MEMORY_MANAGED;
  };
  if (isPinnedOrManaged(copy.dst) || isPinnedOrManaged(copy.src)) return std::nullopt;
  if (!copy.src.buffer && isOneRow(copy.extent) && copy.extent[0] <= kLongestWriteWithoutQuery) return std::nullopt;
  const pkaPluginRegion_t dst = copy.dst.identified(device, copy.extent);
  const pkaPluginRegion_t src = copy.src.identified(device, copy.extent);
  if (src.memory == PKA_MEMORY_PAGEABLE && device.part<Staging>().tryWrite(submission, dst, src, copy.extent)) {
    return Progress::Enqueued;
  }
  if (dst.memory == PKA_MEMORY_PAGEABLE && device.part<Staging>().tryRead(submission, dst, src, copy.extent)) {
    return Progress::Finished;
  }
  return std::nullopt;
}

}  // namespace

void copyNatively(CommandTarget& target, pkaPluginRegion_t dst, pkaPluginRegion_t src, Extent extent) {
  simplify(extent, dst, src);
  if (tryOneNativeCopy(target, dst, src, extent)) return;
  forEachPart(extent, [&](const Extent& part, std::uint64_t row, std::uint64_t slice) {
    copyNatively(target, advanced(dst, 0, row, slice), advanced(src, 0, row, slice), part);
  });
}

void copyOwnMemory(CommandTarget& target, pkaPluginRegion_t dst, pkaPluginRegion_t src, Extent extent) {
  simplify(extent, dst, src);
  const auto isBetween = [&](std::uint32_t one, std::uint32_t other) {
    return (dst.memory == one && src.memory == other) || (dst.memory == other && src.memory == one);
  };
  const bool withinDevice = isBetween(PKA_MEMORY_DEVICE, PKA_MEMORY_DEVICE);
  const bool isDeviceBox = !isOneRow(extent) && (withinDevice || isBetween(PKA_MEMORY_DEVICE, PKA_MEMORY_PINNED));
  const bool driverFirst = isSmall(extent) || extent[0] >= (withinDevice ? kHugeRow : kRowThatFillsTheBus);
  if (isDeviceBox && driverFirst && tryOneNativeCopy(target, dst, src, extent)) return;
  // CUDA does a copy between pinned buffers on the calling thread, after waiting for the queue.
  if ((isDeviceBox || isBetween(PKA_MEMORY_PINNED, PKA_MEMORY_PINNED)) &&
      target.device.part<TransferKernels>().tryCopy(target, dst, src, extent)) {
    return;
  }
  copyNatively(target, dst, src, extent);
}

void copyNow(Device& device, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src, const Extent& extent) {
  runNow(device, [&](CommandTarget& target) { copyNatively(target, dst, src, extent); });
}

// The function holds no reference to the buffers, so that Destroy works alike whether or not a backlog holds it.
auto CopyCommand::driverCalls(const Device& user) const {
  if (crossesContexts(user)) fail(PKA_ERROR_NOT_SUPPORTED, "the driver cannot copy another context's memory");
  const bool ownsBoth = dst.buffer && src.buffer && &dst.buffer->device() == &user && &src.buffer->device() == &user;
  return [to = dst.region, from = src.region, size = extent, ownsBoth](CommandTarget& target) {
    (ownsBoth ? copyOwnMemory : copyNatively)(target, to, from, size);
  };
}

void CopyCommand::enqueue(CommandTarget& target) const { driverCalls(target.device)(target); }

// A GPU's driver may read pageable memory during the call, before earlier work on the queue has written it.
Progress CopyCommand::submit(Submission& submission, Submitted how) const {
  Device& device = submission.device();
  std::optional<Progress> staged;
  const bool mayBeReadEarly = !device.kernelsCanAccess(src.region.memory) && !submission.capturedByOthers();
  submission.traced({trace::Category::Copy, "copy", volume(extent)}, [&] {
    if (crossesContexts(device)) return enqueueHostStep(submission, relayStep(*this, device));
    if (mayBeReadEarly && device.api().queueHostCall == nullptr) {
      return enqueueHostStep(submission, [&device, to = dst.region, from = src.region, size = extent] {
        copyNow(device, to, from, size);
      });
    }
    if (mayBeReadEarly) submission.timeline().synchronize();
    if (how == Submitted::Alone) staged = tryStaging(*this, submission);
    if (!staged) submission.enqueue(driverCalls(device));
  });
  return staged.value_or(Progress::Enqueued);
}

void waitForHeldWork(Queue& queue, const char* action) {
  Backlog& backlog = *queue.timeline()->backlog();
  if (backlog.empty()) return;
  queue.refuseCapture(action);
  backlog.waitUntilSubmitted(backlog.end());
}

void copyThroughHost(const CopyCommand& copy, Queue& queue) {
  Submission submission(queue);
  submission.refuseAnyCapture("a copy that goes through the host");
  if (!isEmpty(copy.extent)) {
    submission.traced({trace::Category::Copy, "copy", volume(copy.extent)}, [&] {
      submission.timeline().synchronize();
      relayStep(copy, queue.device())();
    });
  }
  submission.finish(true);
}

void copyBox(const pkaCopyDesc_t& desc, Queue& queue) {
  checkFlags(desc.flags, PKA_TRANSFER_BLOCKING, "copy");
  Device& device = queue.device();
  const Extent extent{desc.extent[0], desc.extent[1], desc.extent[2]};
  CopyCommand copy{resolve(desc.dst, extent, device, "the destination"),
                   resolve(desc.src, extent, device, "the source"), extent};
  if (!isEmpty(extent)) {
    simplify(copy.extent, copy.dst.region, copy.src.region);
    if (shareAddressSpace(copy.dst, copy.src, device) && overlap(copy.dst.region, copy.src.region, copy.extent)) {
      fail(PKA_ERROR_INVALID_VALUE, "the source and the destination of the copy overlap; go through a third buffer");
    }
  }
  const bool hasHostSteps = device.api().queueHostCall == nullptr;
  if (!copy.dst.isAddressableBy(device) || !copy.src.isAddressableBy(device) ||
      (copy.crossesContexts(device) && !hasHostSteps)) {
    return copyThroughHost(copy, queue);
  }
  copy.dst.readdress(device);
  copy.src.readdress(device);
  constexpr const char* kIfBlocking = "a blocking copy";
  if ((desc.flags & PKA_TRANSFER_BLOCKING) != 0) waitForHeldWork(queue, kIfBlocking);
  submitTransfer(std::move(copy), desc.flags, kIfBlocking, queue);
}

}  // namespace pka
