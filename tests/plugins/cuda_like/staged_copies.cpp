// Which way a copy to or from the host takes, as the driver's calls show it.
#include "other_library.h"
#include "support/bytes.h"

using namespace pka::test;

namespace {

constexpr size_t kMiB = 1 << 20;

struct Counted : Digits {
  static uint64_t callsOf(const char* cuda, const char* hip, const std::function<void()>& work) {
    const uint64_t before = standIn()->callCount(byVendor(cuda, hip));
    work();
    return standIn()->callCount(byVendor(cuda, hip)) - before;
  }
  static uint64_t copiesIn(const std::function<void()>& work) {
    return callsOf("cuMemcpyAsync", "hipMemcpyAsync", work);
  }
  static uint64_t boxCopiesIn(const std::function<void()>& work) {
    return callsOf("cuMemcpy3DAsync_v2", "hipMemcpy2DAsync", work);
  }

  void appendAndRead() {
    append(1);
    expected = expected * 10 + 1;
    REQUIRE_EQ(read(), expected);
  }
  void readUntilPosted() {
    REQUIRE(eventually([&] { return copiesIn([&] { appendAndRead(); }) == 0; }));
  }

  // Moves enough data for pka to pin memory, in both directions.
  void startStaging() const {
    Bytes data(kMiB / 4);
    const Buffer buffer = makeBuffer(data.size());
    for (int round = 0; round < 100; ++round) {
      REQUIRE_OK(pkaBufferWrite(buffer, 0, data.data(), data.size(), queue));
      REQUIRE_OK(pkaBufferRead(data.data(), buffer, 0, data.size(), queue));
    }
  }

  uint32_t expected = 0;
};

#define SKIP_UNLESS_COUNTED() SKIP_UNLESS(standIn() != nullptr, "it needs a driver that counts its calls")

}  // namespace

TEST_SUITE_BEGIN("staged copies");

TEST_CASE_FIXTURE(Counted, "a copy by pointer is staged if one side is pageable, whoever allocated the other") {
  constexpr size_t kBytes = kMiB / 2;
  const UsingDevice current;
  void* theirs = nullptr;
  REQUIRE_EQ(callDriver("cuMemAlloc_v2", "hipMalloc", &theirs, kBytes), 0);
  const Buffer ours = makeBuffer(kBytes);
  const Bytes data = Random(1).bytes(kBytes);
  Bytes back(kBytes);
  startStaging();
  const auto isCutIntoPieces = [&](void* dst, const void* src, bool expectedToBe) {
    const auto copy = [&] { REQUIRE_OK(pkaMemoryCopy(dst, src, kBytes, queue)); };
    if (standIn() == nullptr) return copy();
    CHECK_EQ(copiesIn(copy) > 1, expectedToBe);
  };
  isCutIntoPieces(pointerOf(ours), data.data(), true);
  isCutIntoPieces(theirs, pointerOf(ours), false);
  isCutIntoPieces(back.data(), theirs, isCuda());
  isCutIntoPieces(pointerOf(ours), theirs, false);
  REQUIRE_OK(pkaQueueSynchronize(queue));
  CHECK_EQ(difference(back, data), "");
  isCutIntoPieces(back.data(), pointerOf(ours), true);
  REQUIRE_OK(pkaQueueSynchronize(queue));
  CHECK_EQ(callDriver("cuMemFree_v2", "hipFree", theirs), 0);
}

TEST_CASE_FIXTURE(Counted, "a box of many short rows goes to and from the host without the copy engine") {
  SKIP_UNLESS_COUNTED();
  constexpr size_t kRows = 5000;
  const UsingDevice current;  // or else CUDA 12 refuses a copy's first call
  const Buffer spread = makeBuffer(kRows * 64), pinned = makeBuffer(kRows * 8, PKA_BUFFER_PINNED);
  Bytes pageable(kRows * 8);
  startStaging();
  for (const pkaRegion_t& packed : {pkaRegion_t{pinned}, pkaRegion_t{nullptr, pageable.data()}}) {
    pkaCopyDesc_t copy{sizeof copy, PKA_TRANSFER_BLOCKING, packed, {spread, nullptr, 0, 64}, {8, kRows, 1}};
    CHECK_EQ(boxCopiesIn([&] { REQUIRE_OK(pkaMemoryCopyBox(&copy, queue)); }), 0);
    std::swap(copy.dst, copy.src);
    CHECK_EQ(boxCopiesIn([&] { REQUIRE_OK(pkaMemoryCopyBox(&copy, queue)); }), 0);
    copy.extent[1] = 10;
    CHECK_EQ(boxCopiesIn([&] { REQUIRE_OK(pkaMemoryCopyBox(&copy, queue)); }), 1);
  }
}

TEST_CASE_FIXTURE(Counted, "a small read is posted by a kernel, but only behind another kernel") {
  SKIP_UNLESS_COUNTED();
  readUntilPosted();
  REQUIRE_OK(pkaQueueSynchronize(queue));
  CHECK_EQ(copiesIn([&] { CHECK_EQ(read(), expected); }), 1);
  void* stream = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&stream, queue));
  CHECK_EQ(copiesIn([&] { appendAndRead(); }), 1);
}

TEST_CASE_FIXTURE(Counted, "the kernel for small reads is not loaded while another queue is busy") {
  SKIP_UNLESS_COUNTED();
  REQUIRE_OK(pkaDeviceTrimMemory(device()));
  const Queue other = makeQueue();
  Gate gate(other);
  for (int round = 0; round < 150; ++round) REQUIRE_EQ(copiesIn([&] { appendAndRead(); }), 1);
  gate.open();
  readUntilPosted();
}

TEST_CASE("a reset leaves nothing of the small reads in the driver") {
  SKIP_UNLESS_COUNTED();
  const auto afterReset = [] {
    REQUIRE_OK(pkaDeviceReset(device()));
    return describeLiveObjects();
  };
  const std::string before = afterReset();
  Counted().readUntilPosted();
  CHECK_EQ(afterReset(), before);
}

// The last two are run alone, since the device is not the same afterwards.
TEST_CASE_FIXTURE(Counted, "small reads wait in the driver once a module may print" * doctest::skip()) {
  readUntilPosted();
  const std::string ptx =
      ".version 7.0\n.target sm_70\n.address_size 64\n"
      ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 values);\n"
      ".visible .entry prints() { ret; }\n";
  Module module;
  REQUIRE_OK(pkaModuleLoadData(module.out(), device(), ptx.data(), ptx.size()));
  CHECK_EQ(copiesIn([&] { appendAndRead(); }), 1);
}

TEST_CASE_FIXTURE(Counted, "small reads report the fault of the kernel before them" * doctest::skip()) {
  const Module module = loadModule("kernels/fault.pka");
  const pkaKernel_t fault = getKernel(module, "fault");
  for (int round = 0; round < 100; ++round) appendAndRead();
  REQUIRE_OK(launch(fault, kOneThread, {pkaArgPointer(nullptr)}, queue));
  uint32_t value = 0;
  CHECK_RESULT(pkaBufferRead(&value, number, 0, sizeof value, queue), PKA_ERROR_DEVICE_LOST, "700");
}
