// What the conformance and dialect suites need of the simulator, but would not notice if it were wrong.
#include "support/objects.h"

namespace pka::test {
namespace {

using Words = std::vector<uint32_t>;

Words run(const char* kernel, uint32_t blocks, uint32_t threads, size_t outputs) {
  const Module module = loadModule("amd_simulator/tests/kernels.pka");
  const Queue queue = makeQueue();
  const Buffer out = upload(Words(outputs), queue);
  const pkaLaunchConfig_t config = pkaLaunchConfig1D(blocks, threads);
  REQUIRE_OK(launch(getKernel(module, kernel), config, {pkaArgBuffer(out)}, queue));
  return download<uint32_t>(out, queue);
}

TEST_SUITE_BEGIN("sound kernels");

TEST_CASE("lanes exchange values") {
  Words expected;
  for (uint32_t lane = 0; lane < 32; ++lane) {
    expected.insert(expected.end(),
                    {lane % 16 == 0 ? 7 : 99 + lane, lane % 16 >= 14 ? 0 : 102 + lane, lane < 16 ? 7 : 100 + (lane ^ 3),
                     100 + (lane ^ 16), 131 - lane, 100 + (lane + 31) % 32});
  }
  CHECK(run("exchange", 1, 32, expected.size()) == expected);
}

TEST_CASE("a block can wait for a later one") { CHECK(run("countDown", 8, 1, 2) == Words{8, 76543210}); }

TEST_CASE("each lane has a stack of its own") { CHECK(run("recurse", 1, 7, 7) == Words{1, 1, 2, 6, 24, 120, 720}); }

TEST_CASE("the real-time clock advances") { CHECK(run("sleepForAMillisecond", 1, 1, 1) == Words{1}); }

TEST_SUITE_END();

// Each of these ends the process. CTest checks what it prints.
TEST_CASE("trap") { run("trap", 1, 1, 1); }
TEST_CASE("bad_address") { run("badAddress", 1, 1, 1); }
TEST_CASE("unknown_instruction") { run("unknownInstruction", 1, 1, 1); }
TEST_CASE("past_shared_memory") { run("pastSharedMemory", 1, 1, 1); }

}  // namespace
}  // namespace pka::test
