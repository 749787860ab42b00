// The other tests prove something only if the stand-ins do refuse what the drivers refuse.
#include <thread>

#include "other_library.h"

using namespace pka::test;

TEST_SUITE_BEGIN("stand-in rules");

TEST_CASE("allocating during a global capture fails on any thread, and ends the capture") {
  SKIP_UNLESS(standIn() != nullptr, "the driver is real");
  const UsingDevice current;
  const ForeignStream stream;
  stream.beginCapture();
  std::thread([] {
    const UsingDevice alsoCurrent;
    void* pointer = nullptr;
    CHECK_EQ(callDriver("cuMemAlloc_v2", "hipMalloc", &pointer, size_t{64}), 900);
  }).join();
  void* graph = nullptr;
  CHECK_EQ(callDriver("cuStreamEndCapture", "hipStreamEndCapture", stream.native(), &graph), 901);
}

TEST_CASE("a stream needs its own context or device, unless the driver is CUDA 13") {
  SKIP_UNLESS(standIn() != nullptr, "the driver is real");
  const UsingDevice current;
  const ForeignStream stream;
  const UsingDevice other(secondDevice());
  CHECK_EQ(callDriver("cuStreamQuery", "hipStreamQuery", stream.native()),
           text(PKA_DEVICE_DRIVER_VERSION) == "13.0" ? 0 : 400);
}

TEST_CASE("a fill must be aligned, and stay inside its allocation") {
  SKIP_UNLESS(standIn() != nullptr, "the driver is real");
  const UsingDevice current;
  const ForeignStream stream;
  char* pointer = nullptr;
  REQUIRE_EQ(callDriver("cuMemAlloc_v2", "hipMalloc", &pointer, size_t{64}), 0);
  const auto fill = [&](size_t offset, size_t words) {
    return callDriver("cuMemsetD32Async", "hipMemsetD32Async", pointer + offset, 7U, words, stream.native());
  };
  CHECK_EQ(fill(2, 1), 1);
  CHECK_EQ(fill(4, 16), 1);
  CHECK_EQ(fill(4, 15), 0);
  CHECK_EQ(callDriver("cuStreamSynchronize", "hipStreamSynchronize", stream.native()), 0);
  CHECK_EQ(callDriver("cuMemFree_v2", "hipFree", pointer), 0);
}
