// Long runs leave memory flat. PKA_TEST_FULL_SIZE gives the full counts.
#include "reliability/world.h"
#include "support/stand_in.h"
#include "support/usage.h"

using namespace pka::test;

namespace {

int64_t deviceBytesInUse() {
  size_t freeBytes = 0, totalBytes = 0;
  REQUIRE_OK(pkaDeviceGetMemoryInfo(&freeBytes, &totalBytes, device()));
  return static_cast<int64_t>(totalBytes - freeBytes);
}

// The first tenth of the batches lets caches and pools reach their size.
void checkFlat(const char* what, int batches, int perBatch, const std::function<void()>& batch) {
  int64_t heap = 0, resident = 0, onDevice = 0;
  for (int done = 1; done <= batches; ++done) {
    batch();
    REQUIRE_OK(pkaDeviceSynchronize(device()));
    if (done != batches / 10) continue;
    heap = heapBytes();
    resident = processStatus("VmRSS");
    onDevice = deviceBytesInUse();
  }
  const int64_t deviceGrowth = (deviceBytesInUse() - onDevice) / 1024;
  const int64_t heapGrowth = (heapBytes() - heap) / 1024, residentGrowth = processStatus("VmRSS") - resident;
  MESSAGE((batches * perBatch), " ", std::string(what), ": the heap grew by ", heapGrowth, " KiB, resident memory by ",
          residentGrowth, " KiB, device memory by ", deviceGrowth, " KiB");
  CHECK_LT(heapGrowth, 512);
  CHECK_LT(residentGrowth, 8192);
  // A real driver counts other processes' memory too.
  if (standIn() != nullptr || attribute(PKA_DEVICE_SUPPORT_FREE_MEMORY) != PKA_SUPPORT_NATIVE)
    CHECK_LT(deviceGrowth, 512);
}

}  // namespace

TEST_SUITE_BEGIN("soak");

TEST_CASE("launches") {
  World world(device());
  world.checkUsable();
  const int batches = fullSize() ? 10'000 : 100;
  checkFlat("launches", batches, 1000, [&] {
    pkaResult_t failures = PKA_SUCCESS;
    for (int pair = 0; pair < 500; ++pair) {
      failures |= pkaLaunchKernel(world.kernel, &kOneThread, world.args.data(), 2, world.queue);
      failures |= pkaLaunchSubmit(world.prepared, world.queue);
    }
    REQUIRE_OK(failures);
  });
  CHECK_EQ(download<uint32_t>(world.buffer, world.queue)[0], 42 + batches * 1000);
}

TEST_CASE("cycles of create and destroy") {
  World world(device());
  int batch = 0;
  checkFlat("cycles", fullSize() ? 10'000 : 200, 100, [&] {
    const Queue queue = makeQueue();
    for (int cycle = 0; cycle < 100; ++cycle) {
      const Buffer buffer = makeBuffer(64 << (cycle % 8), cycle % 5 == 0 ? PKA_BUFFER_PINNED : 0);
      Buffer view, ordered;
      REQUIRE_OK(pkaBufferCreateView(view.out(), buffer, 8, 8));
      REQUIRE_OK(pkaBufferCreateOnQueue(ordered.out(), 4096, 0, queue));
      const Launch prepared = makeLaunch(world.kernel, kOneThread, {pkaArgBuffer(ordered), pkaArgU32(1)});
      REQUIRE_OK(pkaEventRecord(makeEvent(), queue));
      if (cycle == 99)
        REQUIRE_OK(pkaGraphSubmit(capture(queue, [&] { REQUIRE_OK(pkaLaunchSubmit(prepared, queue)); }), queue));
    }
    if (++batch % 20 == 0) getKernel(loadModule("kernels/tiny.pka"), "addTo");
  });
  world.checkUsable();
}
