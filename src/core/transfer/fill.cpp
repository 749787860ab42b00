#include "core/transfer/fill.h"

#include <algorithm>
#include <bit>

#include "core/base/sized_struct.h"
#include "core/queue/host_function.h"
#include "core/transfer/copy.h"
#include "core/transfer/transfer_kernels.h"
#include "support/host_box.h"

namespace pka {
namespace {

// From this width on, a driver fills rows at the speed of memory.
constexpr std::uint64_t kWideRow = 512;

// Byte i has the value i. Copies of single bytes read from here, since this outlives any queued or captured copy.
constexpr auto kEveryByte = [] {
  std::array<std::uint8_t, 256> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(i);
  return bytes;
}();

// Reduces a pattern to its shortest repeating part (16 zero bytes become one), which drivers support better.
Pattern shortestPeriod(const void* bytes, std::size_t size) {
  if (bytes == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the fill pattern is null");
  Pattern pattern;
  if (size == 0 || size > pattern.bytes.size()) {
    fail(PKA_ERROR_INVALID_VALUE, "the fill pattern has ", size, " bytes, but must have 1 to 16");
  }
  std::memcpy(pattern.bytes.data(), bytes, size);
  const std::uint8_t* start = pattern.bytes.data();
  do {
    ++pattern.size;
  } while (size % pattern.size != 0 || !std::equal(start + pattern.size, start + size, start));
  return pattern;
}

pkaPluginFill_t describe(const pkaPluginRegion_t& dst, const Extent& extent, const Pattern& pattern) {
  pkaPluginFill_t fill{sizeof fill, pattern.size, dst, {extent[0], extent[1], extent[2]}};
  std::ranges::copy(pattern.bytes, fill.pattern);
  return fill;
}

bool tryNativeFill(CommandTarget& target, const pkaPluginRegion_t& dst, const Extent& extent, const Pattern& pattern) {
  if (dst.memory == PKA_MEMORY_PAGEABLE || !std::has_single_bit(pattern.size) ||
      (target.device.info().fillPatternSizes & pattern.size) == 0 || addressBits(dst) % pattern.size != 0 ||
      (!isOneRow(extent) && !target.device.has(PKA_FEATURE_BOX_FILL))) {
    return false;
  }
  const pkaPluginFill_t fill = describe(dst, extent, pattern);
  const pkaResult_t result = target.device.api().fill(target.queue, &fill);
  if (result == PKA_ERROR_NOT_SUPPORTED && !isOneRow(extent)) return false;
  target.device.check(result);
  return true;
}

// Doubles what is already filled along one axis, until it has the full length.
void spread(CommandTarget& target, const pkaPluginRegion_t& dst, Extent filled, std::size_t axis,
            std::uint64_t length) {
  for (std::uint64_t done = filled[axis]; done < length; done += filled[axis]) {
    filled[axis] = std::min(done, length - done);
    Extent step{};
    step[axis] = done;
    copyNatively(target, advanced(dst, step[0], step[1], step[2]), dst, filled);
  }
}

// The fallback: writes the pattern once, and then copies what is filled to double it. It needs only copies and no
// memory of its own, so it works on any device and inside any capture.
void fillByDoubling(CommandTarget& target, const pkaPluginRegion_t& dst, const Extent& extent, const Pattern& pattern) {
  const Extent row{extent[0], 1, 1};
  if (isOneRow(extent) || !tryNativeFill(target, denseRegion(dst.pointer, dst.memory, row), row, pattern)) {
    constexpr Extent kOneByte{1, 1, 1};
    for (std::uint32_t i = 0; i < pattern.size; ++i) {
      const pkaPluginRegion_t to = denseRegion(advanced(dst, i).pointer, dst.memory, kOneByte);
      if (tryNativeFill(target, to, kOneByte, {{pattern.bytes[i]}, 1})) continue;
      copyNatively(target, to, denseRegion(&kEveryByte[pattern.bytes[i]], PKA_MEMORY_PAGEABLE, kOneByte), kOneByte);
    }
    spread(target, dst, {pattern.size, 1, 1}, 0, extent[0]);
  }
  spread(target, dst, row, 1, extent[1]);
  spread(target, dst, {extent[0], extent[1], 1}, 2, extent[2]);
}

}  // namespace

void FillCommand::enqueue(CommandTarget& target) const {
  const bool kernelsCanAccessIt = dst.region.memory != PKA_MEMORY_PAGEABLE;
  const bool driverFirst = isOneRow(extent) || isSmall(extent) || extent[0] >= kWideRow;
  if (driverFirst && tryNativeFill(target, dst.region, extent, pattern)) return;
  if (kernelsCanAccessIt && target.device.part<TransferKernels>().tryFill(target, dst.region, extent, pattern)) return;
  if (!driverFirst && tryNativeFill(target, dst.region, extent, pattern)) return;
  fillByDoubling(target, dst.region, extent, pattern);
}

// fillByDoubling reads what it has written, but a GPU's driver may read pageable memory out of queue order. So where
// the plugin has gates, the host fills such memory.
Progress FillCommand::submit(Submission& submission, Submitted /*how*/) const {
  const Device& device = submission.device();
  submission.traced({trace::Category::Fill, "fill", volume(extent)}, [&] {
    if (!device.kernelsCanAccess(dst.region.memory) && device.api().queueHostCall == nullptr) {
      return enqueueHostStep(submission, [fill = describe(dst.region, extent, pattern)] { fillOnHost(fill); });
    }
    // Without the reference to its buffer, which a backlog does not need.
    submission.enqueue(
        [fill = FillCommand{{dst.region}, extent, pattern}](CommandTarget& target) { fill.enqueue(target); });
  });
  return Progress::Enqueued;
}

void fillBox(const pkaFillDesc_t& desc, Queue& queue) {
  checkFlags(desc.flags, PKA_TRANSFER_BLOCKING, "fill");
  Device& device = queue.device();
  const Extent extent{desc.extent[0], desc.extent[1], desc.extent[2]};
  FillCommand fill{resolve(desc.dst, extent, device, "the fill"), extent,
                   shortestPeriod(desc.pattern, desc.patternBytes)};
  if (extent[0] % desc.patternBytes != 0) {
    fail(PKA_ERROR_INVALID_VALUE, "the fill's width, ", extent[0], " bytes, is not a multiple of the pattern's ",
         desc.patternBytes);
  }
  if (fill.dst.buffer && &fill.dst.buffer->device() != &device) {
    fill.dst.buffer->requireKernelAccess(device, "the destination of the fill");
    if (&fill.dst.buffer->device().backend() != &device.backend()) fill.dst.readdress(device);
  }
  pkaPluginRegion_t twin = fill.dst.region;
  if (!isEmpty(extent)) simplify(fill.extent, fill.dst.region, twin);
  submitTransfer(std::move(fill), desc.flags, "a blocking fill", queue);
}

}  // namespace pka
