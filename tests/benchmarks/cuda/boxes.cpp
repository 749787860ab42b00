// Pitched copies and fills, each with a wait. The driver's result is the reference for pka's.
#include <algorithm>
#include <cstring>
#include <string_view>

#include "cuda/gpu.h"

namespace pka::benchmark {
namespace {

constexpr Target kNoSlower = timeAtMost(1.05);
constexpr std::size_t kHostBytes = 16 * kMiB;

// Inside a 512^3 array of doubles, one cell in from a corner.
constexpr std::size_t kRow = 512 * sizeof(double);
constexpr Layout kInCube{512 * kRow + kRow + sizeof(double), kRow, 512 * kRow};
constexpr std::size_t kInnerRow = 510 * sizeof(double);

enum class Place { Device, Pinned, Pageable };

struct End {
  Layout layout{};  // packed by default
  Place place = Place::Device;
};

struct CopyCase {
  const char* work;
  Extent extent;
  End dst;
  End src;
  Target target = kNoSlower;
};

constexpr CopyCase kCopies[] = {
    {"Pack a 1x510x510 face of 512^3 doubles", {8, 510, 510}, {}, {kInCube}, speedAtLeast(10)},
    {"Unpack a 1x510x510 face", {8, 510, 510}, {kInCube}, {}},
    {"Pack a 510x1x510 face", {kInnerRow, 1, 510}, {}, {kInCube}},
    {"Pack a 510x510x1 face", {kInnerRow, 510, 1}, {}, {kInCube}},
    {"Pack the 510^3 interior", {kInnerRow, 510, 510}, {}, {kInCube}},
    {"Copy 16 B x 4 x 4", {16, 4, 4}, {}, {kInCube}},
    {"Copy 4 KiB x 16384, aligned", {4096, 16384, 1}, {{0, 8192}}, {{0, 4608}}},
    {"Copy 16 MiB x 4, aligned", {16 * kMiB, 4, 1}, {{0, 17 * kMiB}}, {}},
    {"Copy 3 B x 100000, odd pitches", {3, 100'000, 1}, {{1, 7}}, {{2, 5}}},
    {"Copy 1001 B x 1000, odd pitches", {1001, 1000, 1}, {{1, 1003}}, {{2, 1013}}},
    {"Copy 8191 B x 8191, odd pitches", {8191, 8191, 1}, {{1, 8193}}, {{4, 8197}}},
    {"Copy 333 B x 333 x 333, odd pitches", {333, 333, 333}, {{3, 335, 112'225}}, {{0, 337, 113'569}}},
    {"Copy 256 MiB in one row", {256 * kMiB, 1, 1}, {}, {}},
    {"Copy a 1x510x510 face to pinned memory", {8, 510, 510}, {{}, Place::Pinned}, {kInCube}, speedAtLeast(6)},
    {"Copy a 1x510x510 face to pageable memory", {8, 510, 510}, {{}, Place::Pageable}, {kInCube}, speedAtLeast(6)},
    {"Copy a 1x510x510 face from pinned memory", {8, 510, 510}, {kInCube}, {{}, Place::Pinned}},
    {"Copy a 1x510x510 face from pageable memory", {8, 510, 510}, {kInCube}, {{}, Place::Pageable}},
    {"Copy a 510x1x510 face to pageable memory", {kInnerRow, 1, 510}, {{}, Place::Pageable}, {kInCube}},
    {"Copy a 510x510x1 face to pageable memory", {kInnerRow, 510, 1}, {{}, Place::Pageable}, {kInCube}},
    {"Copy 8 B x 100000 to pinned memory, with gaps", {8, 100'000, 1}, {{0, 64}, Place::Pinned}, {{0, 4096}}},
    {"Copy 120 B x 50000 to pinned memory", {120, 50'000, 1}, {{}, Place::Pinned}, {{0, 4096}}},
    {"Copy 120 B x 50000 from pinned memory", {120, 50'000, 1}, {{0, 4096}}, {{}, Place::Pinned}},
    {"Copy 16 B x 4 x 4 to pageable memory", {16, 4, 4}, {{}, Place::Pageable}, {kInCube}},
    {"Copy 16 B x 4 x 4 from pageable memory", {16, 4, 4}, {kInCube}, {{}, Place::Pageable}},
    {"Copy a 510x510x1 face from pinned memory", {kInnerRow, 510, 1}, {kInCube}, {{}, Place::Pinned}},
    {"Copy 1001 B x 8000 to pageable memory, odd pitches", {1001, 8000, 1}, {{1, 1003}, Place::Pageable}, {{2, 1013}}},
    {"Copy 1001 B x 8000 from pageable memory, odd pitches", {1001, 8000, 1}, {{1, 1003}}, {{}, Place::Pageable}},
};

struct FillCase {
  const char* work;
  Extent extent;
  Layout layout;
  std::size_t patternBytes;
};

constexpr FillCase kFills[] = {
    {"Fill 4 KiB in one row", {4096, 1, 1}, {}, 1},
    {"Fill 256 MiB in one row", {256 * kMiB, 1, 1}, {}, 4},
    {"Fill 4 KiB x 16384, aligned", {4096, 16384, 1}, {0, 8192}, 4},
    {"Fill 3 B x 100000, odd pitch", {3, 100'000, 1}, {1, 7}, 1},
    {"Fill 1001 B x 1000, odd pitch", {1001, 1000, 1}, {1, 1003}, 1},
    {"Fill 8190 B x 8191 with 2 bytes", {8190, 8191, 1}, {2, 8194}, 2},
    {"Fill a 1x510x510 face", {8, 510, 510}, kInCube, 4},
    {"Fill a 510x1x510 face", {kInnerRow, 1, 510}, kInCube, 4},
    {"Fill the 510^3 interior", {kInnerRow, 510, 510}, kInCube, 4},
};

Layout withPitches(Layout layout, Extent extent) {
  if (layout.rowPitch == 0) layout.rowPitch = extent.widthBytes;
  if (layout.slicePitch == 0) layout.slicePitch = layout.rowPitch * extent.rows;
  return layout;
}

void memsetRows(CUdeviceptr first, std::size_t pitch, std::uint32_t pattern, std::size_t patternBytes,
                std::size_t widthBytes, std::size_t rows, CUstream stream) {
  const std::size_t width = widthBytes / patternBytes;
  if (patternBytes == 1) {
    CU(rows == 1 ? cuMemsetD8Async(first, pattern, width, stream)
                 : cuMemsetD2D8Async(first, pitch, pattern, width, rows, stream));
  } else if (patternBytes == 2) {
    CU(cuMemsetD2D16Async(first, pitch, pattern, width, rows, stream));
  } else {
    CU(rows == 1 ? cuMemsetD32Async(first, pattern, width, stream)
                 : cuMemsetD2D32Async(first, pitch, pattern, width, rows, stream));
  }
}

class Boxes {
 public:
  Boxes() {
    gpu_.writeNoise(src_.pointer(), kGiB, 1);
    CU(cuMemcpyDtoH(pinned_.hostBytes().data(), raw::address(src_.pointer()), kHostBytes));
    std::ranges::copy(pinned_.hostBytes(), pageable_.begin());
  }

  void copy(const CopyCase& box) {
    const Layout to = withPitches(box.dst.layout, box.extent);
    const Layout from = withPitches(box.src.layout, box.extent);
    CUDA_MEMCPY3D raw{};
    raw.dstMemoryType = box.dst.place == Place::Device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    raw.dstHost = base(box.dst.place, dst_) + to.offset;
    raw.dstDevice = raw::address(raw.dstHost);
    raw.dstPitch = to.rowPitch;
    raw.dstHeight = to.slicePitch / to.rowPitch;
    raw.srcMemoryType = box.src.place == Place::Device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
    raw.srcHost = base(box.src.place, src_) + from.offset;
    raw.srcDevice = raw::address(raw.srcHost);
    raw.srcPitch = from.rowPitch;
    raw.srcHeight = from.slicePitch / from.rowPitch;
    raw.WidthInBytes = box.extent.widthBytes;
    raw.Height = box.extent.rows;
    raw.Depth = box.extent.slices;
    const bool isOneRow = raw.Height * raw.Depth == 1;
    const auto driver = [&] {
      CU(isOneRow ? cuMemcpyAsync(raw.dstDevice, raw.srcDevice, raw.WidthInBytes, gpu_.stream())
                  : cuMemcpy3DAsync(&raw, gpu_.stream()));
    };
    const auto ours = [&] { gpu_.queue.copyBox(region(box.dst, dst_), region(box.src, src_), box.extent); };
    report(box.work, isOneRow ? "cuMemcpyAsync" : "cuMemcpy3DAsync", measure(driver, ours, box.dst.place), box.target);
  }

  // The driver has no 3D fill: slices of one row are the rows of one call, and others take a call each.
  void fill(const FillCase& box) {
    static constexpr std::uint32_t kPattern = 0x12345678;
    const Extent extent = box.extent;
    const Layout layout = withPitches(box.layout, extent);
    const CUdeviceptr first = raw::address(dst_.pointer()) + layout.offset;
    const auto driver = [&] {
      if (extent.rows == 1) {
        memsetRows(first, layout.slicePitch, kPattern, box.patternBytes, extent.widthBytes, extent.slices,
                   gpu_.stream());
        return;
      }
      for (std::size_t slice = 0; slice < extent.slices; ++slice) {
        memsetRows(first + slice * layout.slicePitch, layout.rowPitch, kPattern, box.patternBytes, extent.widthBytes,
                   extent.rows, gpu_.stream());
      }
    };
    const pkaFillDesc_t request{
        sizeof request,  0, Region(dst_, box.layout), {extent.widthBytes, extent.rows, extent.slices}, &kPattern,
        box.patternBytes};
    const auto ours = [&] { check(pkaMemoryFillBox(&request, gpu_.queue.handle())); };
    report(box.work, "cuMemsetD*Async", measure(driver, ours, Place::Device), kNoSlower);
  }

 private:
  std::byte* base(Place place, const Buffer& onDevice) {
    if (place == Place::Device) return static_cast<std::byte*>(onDevice.pointer());
    return place == Place::Pinned ? pinned_.hostBytes().data() : pageable_.data();
  }

  Region region(const End& end, const Buffer& onDevice) {
    if (end.place == Place::Pageable) return {pageable_.data(), end.layout};
    return {end.place == Place::Pinned ? pinned_ : onDevice, end.layout};
  }

  // A hash of the whole destination after `work` has run over a known background.
  std::uint64_t outcomeOf(const Side& work, Place destination) {
    std::byte* memory = base(destination, dst_);
    if (destination == Place::Device) {
      gpu_.writeNoise(memory, kGiB, kGiB);
      work();
      return gpu_.checksum(memory, kGiB);
    }
    std::memset(memory, 0xEE, kHostBytes);
    work();
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(memory), kHostBytes});
  }

  Comparison measure(const auto& enqueueRaw, const auto& enqueueOurs, Place destination) {
    const Side driver = [&] {
      const double start = now();
      enqueueRaw();
      gpu_.finishStream();
      return now() - start;
    };
    const Side ours = [&] {
      const double start = now();
      enqueueOurs();
      gpu_.queue.synchronize();
      return now() - start;
    };
    const std::uint64_t expected = outcomeOf(driver, destination);
    expect(outcomeOf([] { return 0.0; }, destination) != expected, "the driver changed nothing");
    expect(outcomeOf(ours, destination) == expected, "the destination differs from the driver's");
    return compare(driver, ours, 0.07);
  }

  Gpu gpu_;
  Buffer src_{gpu_.device, kGiB};
  Buffer dst_{gpu_.device, kGiB};
  Buffer pinned_{gpu_.device, kHostBytes, Memory::Pinned};
  std::vector<std::byte> pageable_{kHostBytes};
};

}  // namespace

void measureBoxes() {
  Boxes boxes;
  for (const CopyCase& box : kCopies) attempt(box.work, [&] { boxes.copy(box); });
  for (const FillCase& box : kFills) attempt(box.work, [&] { boxes.fill(box); });
}

}  // namespace pka::benchmark
