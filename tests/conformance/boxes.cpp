// Copies and fills in two and three dimensions, against a plain model.
#include <algorithm>
#include <array>

#include "support/bytes.h"
#include "support/work.h"

using namespace pka::test;

namespace {

using Extent = std::array<size_t, 3>;
enum class Memory { kDevice, kDevicePointer, kPinned, kManaged, kPageable, kOtherDevice };

struct Layout {
  size_t offset, rowPitch, slicePitch;

  // The offset of each row of the box.
  [[nodiscard]] std::vector<size_t> rows(const Extent& extent) const {
    const size_t row = rowPitch != 0 ? rowPitch : extent[0];
    const size_t slice = slicePitch != 0 ? slicePitch : row * extent[1];
    std::vector<size_t> offsets;
    for (size_t z = 0; z < extent[2]; ++z) {
      for (size_t y = 0; y < extent[1]; ++y) offsets.push_back(offset + z * slice + y * row);
    }
    return offsets;
  }
};

// All in multiples of `unit`, since a common alignment selects wider paths.
Layout randomLayout(Random& random, const Extent& extent, size_t unit) {
  Layout layout{random.below(5) * unit, 0, 0};
  if (random.below(4) != 0) layout.rowPitch = extent[0] + random.below(9) * unit;
  const size_t row = std::max(layout.rowPitch, extent[0]);
  if (random.below(3) != 0) layout.slicePitch = row * extent[1] + random.below(4) * (random.below(2) ? row : unit);
  return layout;
}

Extent randomExtent(Random& random, size_t widthUnit) {
  const size_t units = random.below(4) == 0 ? 1 : random.between(1, 70);
  return {units * widthUnit, random.between(1, random.below(8) == 0 ? 70 : 6), random.between(1, 4)};
}

// Memory that holds a box, and the model of what it should contain.
class Side {
 public:
  Side(Memory memory, const Layout& layout, const Extent& extent, Random& random, pkaQueue_t queue)
      : rows(layout.rows(extent)),
        model(random.bytes(rows.back() + extent[0] + random.below(2) * 33)),
        region{nullptr, nullptr, layout.offset, layout.rowPitch, layout.slicePitch},
        queue_(queue) {
    if (memory == Memory::kPageable) {
      pageable_ = model;
      region.pointer = pageable_.data();
      return;
    }
    const uint32_t flags = memory == Memory::kPinned    ? PKA_BUFFER_PINNED
                           : memory == Memory::kManaged ? PKA_BUFFER_MANAGED
                                                        : 0;
    buffer_ = upload(model, queue, flags);
    if (memory == Memory::kDevicePointer) {
      region.pointer = pointerOf(buffer_);
    } else {
      region.buffer = buffer_;
    }
  }

  [[nodiscard]] std::string differenceFromModel() const {
    return difference(pageable_.empty() ? download<uint8_t>(buffer_, queue_) : pageable_, model);
  }

  const std::vector<size_t> rows;
  Bytes model;
  pkaRegion_t region;

 private:
  pkaQueue_t queue_;
  Buffer buffer_;
  Bytes pageable_;
};

std::vector<Memory> memoriesOfBuffers() {
  std::vector<Memory> memories{Memory::kDevice, Memory::kDevice, Memory::kDevicePointer, Memory::kPinned};
  if (attribute(PKA_DEVICE_SUPPORT_MANAGED_MEMORY) != PKA_SUPPORT_NONE) memories.push_back(Memory::kManaged);
  return memories;
}

void checkCopy(Side& dst, const Side& src, const Extent& extent, uint32_t flags, pkaQueue_t queue) {
  const pkaCopyDesc_t copy{sizeof copy, flags, dst.region, src.region, {extent[0], extent[1], extent[2]}};
  REQUIRE_OK(pkaMemoryCopyBox(&copy, queue));
  REQUIRE_OK(flags == PKA_TRANSFER_BLOCKING ? pkaQueueQuery(queue) : pkaQueueSynchronize(queue));
  for (size_t row = 0; row < dst.rows.size(); ++row)
    memcpy(&dst.model[dst.rows[row]], &src.model[src.rows[row]], extent[0]);
  REQUIRE_EQ(dst.differenceFromModel(), "");
}

}  // namespace

TEST_SUITE_BEGIN("boxes");

TEST_CASE("random boxes are copied between all kinds of memory as the model copies them") {
  const Queue queue = makeQueue();
  std::vector<Queue> otherQueues;
  for (const pkaDevice_t other : otherDevices()) otherQueues.push_back(makeQueue(0, other));
  std::vector<Memory> memories = memoriesOfBuffers();
  memories.push_back(Memory::kPageable);
  if (!otherQueues.empty()) memories.push_back(Memory::kOtherDevice);

  for (uint64_t seed = 0; seed < (fullSize() ? 2000 : 200); ++seed) {
    Random random(seed);
    const size_t unit = size_t{1} << random.below(5);
    const Extent extent = randomExtent(random, unit);
    const Memory to = memories[random.below(memories.size())], from = memories[random.below(memories.size())];
    const auto makeSide = [&](Memory memory) {
      const Queue& owner = memory == Memory::kOtherDevice ? otherQueues[random.below(otherQueues.size())] : queue;
      return Side(memory, randomLayout(random, extent, unit), extent, random, owner);
    };
    INFO("seed ", seed, ": ", extent[0], "x", extent[1], "x", extent[2], " from memory ", from, " to ", to);
    Side dst = makeSide(to);
    checkCopy(dst, makeSide(from), extent, random.below(2) == 0 ? PKA_TRANSFER_BLOCKING : 0, queue);
  }
}

TEST_CASE("rows and slices are copied from, to and within another device") {
  SKIP_UNLESS(!otherDevices().empty(), "there is no second device");
  const Queue queue = makeQueue();
  Random random(3);
  for (const pkaDevice_t other : otherDevices()) {
    const Queue far = makeQueue(0, other);
    std::vector<std::pair<Memory, pkaQueue_t>> places{
        {Memory::kDevice, queue}, {Memory::kPinned, queue}, {Memory::kPageable, queue}, {Memory::kDevice, far}};
    if (other == secondDevice() && takes(PKA_FORMAT_HSACO)) places.emplace_back(Memory::kDevicePointer, far);
    for (const Extent& extent : {Extent{24, 1, 1}, Extent{24, 3, 1}, Extent{24, 3, 2}}) {
      for (const auto& [memory, owner] : places) {
        INFO(text(PKA_DEVICE_SELECTOR, other), " and memory ", memory, ": ", extent[1], "x", extent[2]);
        Side there(Memory::kDevice, {8, 32, 128}, extent, random, far), here(memory, {4, 40, 0}, extent, random, owner);
        checkCopy(here, there, extent, 0, queue);
        checkCopy(there, Side(memory, {}, extent, random, owner), extent, 0, queue);
      }
    }
  }
}

TEST_CASE("random boxes are filled as the model fills them") {
  const Queue queue = makeQueue();
  const std::vector<Memory> memories = memoriesOfBuffers();
  for (uint64_t seed = 0; seed < (fullSize() ? 2000 : 200); ++seed) {
    Random random(seed);
    const Bytes pattern = random.bytes(seed % 2 == 0 ? random.between(1, 16) : size_t{1} << random.below(5));
    const Extent extent = randomExtent(random, pattern.size());
    const Memory memory = memories[random.below(memories.size())];
    const size_t unit = random.below(2) == 0 ? 1 : pattern.size();
    INFO("seed ", seed, ": ", extent[0], "x", extent[1], "x", extent[2], " of memory ", memory, " with ",
         pattern.size());
    Side dst(memory, randomLayout(random, extent, unit), extent, random, queue);
    const uint32_t flags = random.below(2) == 0 ? PKA_TRANSFER_BLOCKING : 0;
    const pkaFillDesc_t fill{sizeof fill,    flags,         dst.region, {extent[0], extent[1], extent[2]},
                             pattern.data(), pattern.size()};
    REQUIRE_OK(pkaMemoryFillBox(&fill, queue));
    if (flags == PKA_TRANSFER_BLOCKING) REQUIRE_OK(pkaQueueQuery(queue));
    for (const size_t row : dst.rows) {
      for (size_t at = 0; at < extent[0]; at += pattern.size())
        memcpy(&dst.model[row + at], pattern.data(), pattern.size());
    }
    REQUIRE_EQ(dst.differenceFromModel(), "");
  }
}

TEST_CASE("the faces of a cube, and boxes with very many rows or slices, are packed and unpacked") {
  const Queue queue = makeQueue();
  Random random(5);
  const size_t edge = fullSize() ? 256 : 48, row = edge * 8, inner = edge - 2;
  const Layout cube{row * edge + row + 8, row, row * edge};
  const std::pair<Extent, Layout> cases[] = {{{8, inner, inner}, cube},     {{inner * 8, 1, inner}, cube},
                                             {{inner * 8, inner, 1}, cube}, {{inner * 8, inner, inner}, cube},
                                             {{3, 70'000, 1}, {1, 5, 0}},   {{2, 1, 70'000}, {0, 2, 6}}};
  for (const auto& [extent, layout] : cases) {
    for (const Memory packedIn : {Memory::kDevice, Memory::kPinned, Memory::kPageable}) {
      if (packedIn != Memory::kDevice && extent[2] > 1000 && !fullSize()) continue;
      INFO(extent[0], "x", extent[1], "x", extent[2], " packed in memory ", packedIn);
      Side spread(Memory::kDevice, layout, extent, random, queue), packed(packedIn, {}, extent, random, queue);
      checkCopy(packed, spread, extent, 0, queue);
      checkCopy(spread, Side(packedIn, {}, extent, random, queue), extent, 0, queue);
    }
  }
}

// Each is large enough to be cut into pieces: of whole slices, of whole rows, and of parts of a row.
TEST_CASE("large boxes with gaps on both sides are copied to and from the host") {
  const Queue queue = makeQueue();
  Random random(8);
  const size_t slices = fullSize() ? 510 : 30;
  for (const Extent& extent : {Extent{24, 101, slices}, Extent{4099, 300, 2}, Extent{2'500'001, 2, 1}}) {
    for (const Memory onHost : {Memory::kPageable, Memory::kPinned}) {
      INFO(extent[0], "x", extent[1], "x", extent[2], " in memory ", onHost);
      Side near(onHost, {3, extent[0] + 5, 0}, extent, random, queue);
      Side far(Memory::kDevice, {8, extent[0] + 8, (extent[0] + 8) * (extent[1] + 1)}, extent, random, queue);
      checkCopy(near, far, extent, PKA_TRANSFER_BLOCKING, queue);
      checkCopy(far, Side(onHost, {1, extent[0] + 2, 0}, extent, random, queue), extent, 0, queue);
    }
  }
}

TEST_CASE("boxes in one buffer are refused exactly when they share a byte") {
  const Queue queue = makeQueue();
  int refused = 0, interleaved = 0;
  for (uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Extent extent{random.between(1, 3), random.between(1, 3), random.between(1, 3)};
    const Layout to = randomLayout(random, extent, 3), from = randomLayout(random, extent, 3);
    const std::vector<size_t> toRows = to.rows(extent), fromRows = from.rows(extent);
    bool shared = false;
    for (const size_t a : toRows) {
      for (const size_t b : fromRows) shared = shared || (a < b + extent[0] && b < a + extent[0]);
    }
    Bytes model = random.bytes(600);
    const Buffer buffer = upload(model, queue);
    const pkaCopyDesc_t copy{sizeof copy,
                             0,
                             {buffer, nullptr, to.offset, to.rowPitch, to.slicePitch},
                             {buffer, nullptr, from.offset, from.rowPitch, from.slicePitch},
                             {extent[0], extent[1], extent[2]}};
    CHECK_RESULT(pkaMemoryCopyBox(&copy, queue), shared ? PKA_ERROR_INVALID_VALUE : PKA_SUCCESS);
    for (size_t row = 0; row < toRows.size() && !shared; ++row)
      memcpy(&model[toRows[row]], &model[fromRows[row]], extent[0]);
    REQUIRE_EQ(difference(download<uint8_t>(buffer, queue), model), "");
    refused += shared ? 1 : 0;
    interleaved += !shared && toRows[0] < fromRows.back() && fromRows[0] < toRows.back() ? 1 : 0;
  }
  CHECK_GT(refused, 20);
  CHECK_GT(interleaved, 20);
}

TEST_CASE("a box is checked to its last byte, overflow included, even if it is empty") {
  const Queue queue = makeQueue();
  const Buffer buffer = makeBuffer(1000), roomy = makeBuffer(1 << 16);
  const uint8_t pattern = 0;
  const auto check = [&](const pkaRegion_t& region, const Extent& extent, pkaResult_t expected) {
    INFO(extent[0], "x", extent[1], "x", extent[2], " at ", region.offset);
    pkaCopyDesc_t copy{sizeof copy, 0, region, {roomy}, {extent[0], extent[1], extent[2]}};
    CHECK_RESULT(pkaMemoryCopyBox(&copy, queue), expected);
    std::swap(copy.dst, copy.src);
    CHECK_RESULT(pkaMemoryCopyBox(&copy, queue), expected);
    const pkaFillDesc_t fill{sizeof fill, 0, region, {extent[0], extent[1], extent[2]}, &pattern, 1};
    CHECK_RESULT(pkaMemoryFillBox(&fill, queue), expected);
  };
  constexpr size_t kHalf = size_t{1} << 63U, kRoot = size_t{1} << 32U;
  check({buffer, nullptr, 290, 100, 500}, {10, 3, 2}, PKA_SUCCESS);
  check({buffer, nullptr, 291, 100, 500}, {10, 3, 2}, PKA_ERROR_OUT_OF_RANGE);
  check({buffer, nullptr, SIZE_MAX - 4}, {10, 1, 1}, PKA_ERROR_OUT_OF_RANGE);
  check({buffer, nullptr, 0, kHalf}, {10, 3, 1}, PKA_ERROR_OUT_OF_RANGE);
  check({buffer, nullptr, 0, 10, kHalf}, {10, 1, 3}, PKA_ERROR_OUT_OF_RANGE);
  check({buffer}, {1, kRoot, kRoot}, PKA_ERROR_OUT_OF_RANGE);
  check({nullptr, pointerOf(buffer), 0, kHalf}, {10, 3, 1}, PKA_ERROR_OUT_OF_RANGE);
  check({buffer, nullptr, 0, 9}, {10, 2, 1}, PKA_ERROR_INVALID_VALUE);
  check({buffer, nullptr, 0, 10, 19}, {10, 2, 2}, PKA_ERROR_INVALID_VALUE);
  check({buffer, pointerOf(buffer)}, {10, 1, 1}, PKA_ERROR_INVALID_VALUE);
  check({}, {10, 1, 1}, PKA_ERROR_INVALID_HANDLE);
  for (const Extent& empty : {Extent{0, 2, 2}, Extent{2, 0, 2}, Extent{2, 2, 0}}) {
    check({buffer}, empty, PKA_SUCCESS);
    check({buffer, nullptr, 1001}, empty, PKA_ERROR_OUT_OF_RANGE);
  }
}
