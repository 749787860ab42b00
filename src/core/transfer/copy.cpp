#include "core/transfer/copy.h"

#include <algorithm>

#include "core/base/sized_struct.h"
#include "core/queue/host_function.h"
#include "core/queue/service_queue.h"
#include "core/transfer/submit.h"
#include "core/transfer/transfer_kernels.h"

namespace pka {
namespace {

// A driver copies rows of this width or more one by one, each at the speed of memory, so a kernel would gain nothing.
constexpr std::uint64_t kHugeRow = std::uint64_t{16} << 20;
constexpr std::uint64_t kRelayBytes = std::uint64_t{16} << 20;

// Equal addresses on two devices that share no address space are different memory.
bool shareAddressSpace(const Endpoint& a, const Endpoint& b, Device& user) {
  return &a.owner(user) == &b.owner(user) || (a.isAddressableBy(user) && b.isAddressableBy(user));
}

// Copies through a host buffer, piece by piece. The source's device reads a piece, and the destination's writes it.
void relay(Device& dstOwner, const pkaPluginRegion_t& dst, Device& srcOwner, const pkaPluginRegion_t& src,
           const Extent& whole) {
  Extent piece = whole;
  std::uint64_t room = kRelayBytes;
  for (std::uint64_t& length : piece) {
    length = std::clamp<std::uint64_t>(room, 1, length);
    room /= length;
  }
  const auto bounce = std::make_unique_for_overwrite<std::byte[]>(volume(piece));
  for (std::uint64_t z = 0; z < whole[2]; z += piece[2]) {
    for (std::uint64_t y = 0; y < whole[1]; y += piece[1]) {
      for (std::uint64_t x = 0; x < whole[0]; x += piece[0]) {
        const Extent part{std::min(piece[0], whole[0] - x), std::min(piece[1], whole[1] - y),
                          std::min(piece[2], whole[2] - z)};
        const pkaPluginRegion_t host = denseRegion(bounce.get(), PKA_MEMORY_PAGEABLE, part);
        copyNow(srcOwner, host, advanced(src, x, y, z), part);
        copyNow(dstOwner, advanced(dst, x, y, z), host, part);
      }
    }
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
  const pkaResult_t result = target.device.api().copy(target.queue, &copy);
  if (result == PKA_ERROR_NOT_SUPPORTED && !isOneRow(extent)) return false;
  target.device.check(result);
  return true;
}

}  // namespace

void copyNatively(CommandTarget& target, pkaPluginRegion_t dst, pkaPluginRegion_t src, Extent extent) {
  simplify(extent, dst, src);
  if (tryOneNativeCopy(target, dst, src, extent)) return;
  forEachPart(extent, [&](const Extent& part, std::uint64_t row, std::uint64_t slice) {
    copyNatively(target, advanced(dst, 0, row, slice), advanced(src, 0, row, slice), part);
  });
}

void copyNow(Device& device, const pkaPluginRegion_t& dst, const pkaPluginRegion_t& src, const Extent& extent) {
  runNow(device, [&](CommandTarget& target) { copyNatively(target, dst, src, extent); });
}

// The function holds no reference to the buffers, so that Destroy works alike whether or not a backlog holds it.
auto CopyCommand::driverCalls(const Device& user) const {
  if (crossesContexts(user)) fail(PKA_ERROR_NOT_SUPPORTED, "the driver cannot copy another context's memory");
  const bool ownsBoth = dst.buffer && src.buffer && &dst.buffer->device() == &user && &src.buffer->device() == &user;
  return [to = dst.region, from = src.region, size = extent, ownsBoth](CommandTarget& target) {
    const auto bothAre = [&](std::uint32_t memory) { return ownsBoth && to.memory == memory && from.memory == memory; };
    const bool deviceBox = !isOneRow(size) && bothAre(PKA_MEMORY_DEVICE);
    if (deviceBox && (isSmall(size) || size[0] >= kHugeRow) && tryOneNativeCopy(target, to, from, size)) return;
    // CUDA does a copy between pinned buffers on the calling thread, after waiting for the queue.
    if ((deviceBox || bothAre(PKA_MEMORY_PINNED)) &&
        target.device.part<TransferKernels>().tryCopy(target, to, from, size)) {
      return;
    }
    copyNatively(target, to, from, size);
  };
}

void CopyCommand::enqueue(CommandTarget& target) const { driverCalls(target.device)(target); }

// A GPU's driver may read pageable memory during the call, before earlier work on the queue has written it.
void CopyCommand::submit(Submission& submission) const {
  Device& device = submission.device();
  const bool mayBeReadEarly = !device.kernelsCanAccess(src.region.memory) && !submission.capturedByOthers();
  submission.traced({trace::Category::Copy, "copy", volume(extent)}, [&] {
    if (crossesContexts(device)) return enqueueHostStep(submission, relayStep(*this, device));
    if (mayBeReadEarly && device.api().queueHostCall == nullptr) {
      return enqueueHostStep(submission, [&device, to = dst.region, from = src.region, size = extent] {
        copyNow(device, to, from, size);
      });
    }
    if (mayBeReadEarly) submission.timeline().synchronize();
    submission.enqueue(driverCalls(device));
  });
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
  submitTransfer(std::move(copy), desc.flags, "a blocking copy", queue);
}

}  // namespace pka
