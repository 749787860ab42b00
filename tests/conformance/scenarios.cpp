// What test_environment.py and test_trace.py run, one case in each process, under variables of their choosing.
#include <cstdio>
#include <cstdlib>

#include "support/files.h"
#include "support/usage.h"
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr size_t kMiB = 1 << 20;

void printLoadedPlugins() {
  const std::string maps = readFile("/proc/self/maps");
  for (const char* backend : {"cuda", "hip", "level_zero", "opencl", "host"}) {
    if (maps.find("/libpka_" + std::string(backend) + ".so") != std::string::npos) printf("plugin %s\n", backend);
  }
}

}  // namespace

TEST_CASE("version") {
  uint32_t version = 0;
  CHECK_OK(pkaGetVersion(&version));
  CHECK_EQ(processStatus("Threads"), 1);
  printLoadedPlugins();
}

TEST_CASE("select") {
  pkaDevice_t selected = nullptr;
  const pkaResult_t result = pkaDeviceSelect(&selected, nullptr);
  printf("selected %s\n",
         result == PKA_SUCCESS ? text(PKA_DEVICE_SELECTOR, selected).c_str() : pkaGetErrorName(result));
  printLoadedPlugins();
}

TEST_CASE("list") {
  uint32_t count = 0;
  REQUIRE_OK(pkaDeviceGetCount(&count));
  for (uint32_t index = 0; index < count; ++index) {
    pkaDevice_t listed = nullptr;
    REQUIRE_OK(pkaDeviceGet(&listed, index));
    const bool gpu = attribute(PKA_DEVICE_TYPE, listed) == PKA_DEVICE_TYPE_GPU;
    printf("%s %s\n", gpu ? "gpu" : "other", text(PKA_DEVICE_SELECTOR, listed).c_str());
  }
}

TEST_CASE("cache") {
  std::vector<Buffer> buffers(16);
  for (Buffer& buffer : buffers) buffer = makeBuffer(kMiB);
  buffers.clear();
  REQUIRE_OK(pkaDeviceSynchronize(device()));
  printf("cached %zu\n", attribute(PKA_DEVICE_CACHED_BYTES) / kMiB);
}

// A loop that never synchronizes must not pile up memory that awaits its work.
TEST_CASE("backlog") {
  const Queue queue = makeQueue();
  for (int round = 0; round < 5; ++round) stall(queue);
  const int64_t total = attribute(PKA_DEVICE_MEMORY_BYTES);
  for (int round = 0; round < 40; ++round) {
    makeBuffer(total / 128).destroy();
    REQUIRE_LE(attribute(PKA_DEVICE_CACHED_BYTES), total / 8);
  }
}

TEST_CASE_FIXTURE(Digits, "blocking") {
  const Launch prepared = appending(2);
  stall(queue);
  append(1);
  CHECK_OK(pkaQueueQuery(queue));
  stall(queue);
  REQUIRE_OK(pkaLaunchSubmit(prepared, queue));
  CHECK_OK(pkaQueueQuery(queue));
  CHECK_EQ(read(), 12);

  // The wait after a launch says nothing of the commands that follow it in the same graph.
  const Graph graph = capture(queue, [&] {
    append(3);
    stall(queue);
  });
  REQUIRE_OK(pkaGraphSubmit(graph, queue));
  REQUIRE_OK(pkaDeviceSynchronize(device()));
  CHECK_OK(pkaQueueQuery(queue));
}

TEST_CASE_FIXTURE(Digits, "workload") {
  const Queue second = makeQueue();
  const Buffer scratch = makeBuffer(kMiB);
  const auto appendAs = [&](const char* label, pkaQueue_t on) {
    std::string temporary = label;
    pkaLaunchConfig_t config = kOneThread;
    config.label = temporary.c_str();
    REQUIRE_OK(launch(kernel, config, {pkaArgBuffer(number), pkaArgU32(1)}, on));
    temporary.assign(temporary.size(), '?');
  };
  REQUIRE_OK(pkaRangePush("outer range"));
  REQUIRE_OK(pkaRangePush("inner range"));
  appendAs("before the stall", queue);
  stall(queue);
  appendAs("after the stall", queue);
  REQUIRE_OK(pkaQueueSynchronize(queue));
  REQUIRE_OK(pkaRangePop());
  appendAs("\"quoted\" back\\slash\nnew line \x01 é", second);
  appendAs("not UTF-8 \xFF\xC3", second);
  const uint8_t zero = 0;
  REQUIRE_OK(pkaBufferFill(scratch, 0, kMiB, &zero, 1, second));
  REQUIRE_OK(pkaBufferCopy(scratch, 0, scratch, kMiB / 2, kMiB / 2, second));
  REQUIRE_OK(pkaLaunchSubmit(appending(2), second));
  REQUIRE_OK(pkaGraphSubmit(capture(second, [&] { appendAs("in a graph", second); }), second));
  CHECK_EQ(read(second), 111121);
  REQUIRE_OK(pkaRangePop());
  CHECK_RESULT(pkaQueueQuery(nullptr), PKA_ERROR_INVALID_HANDLE);
}

TEST_CASE_FIXTURE(Digits, "many launches") {
  // A queue keeps the memory of its longest backlog. Frequent waits keep that small on a busy machine too, so that a
  // leak of even the smallest allocation for each launch stands out.
  const auto launchThousands = [&](int thousands) {
    for (int round = 0; round < thousands * 20; ++round) {
      for (int step = 0; step < 50; ++step) append(0);
      REQUIRE_OK(pkaQueueSynchronize(queue));
    }
    return heapBytes();
  };
  const int64_t warm = launchThousands(10);
  CHECK_LT(launchThousands(30) - warm, 512 * 1024);
}
