// What test_cores.py and test_host_limits.py run: pka within the cores, address space and descriptors that a process is
// given.
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <numeric>

#include "support/bytes.h"
#include "support/files.h"
#include "support/stand_in.h"
#include "support/usage.h"
#include "support/work.h"

using namespace pka::test;

namespace {

constexpr int64_t kMiB = 1 << 20;

void limit(int resource, int64_t value) {
  rlimit limits{};
  REQUIRE_EQ(getrlimit(resource, &limits), 0);
  limits.rlim_cur = value < 0 ? limits.rlim_max : value;
  REQUIRE_EQ(setrlimit(resource, &limits), 0);
}

int64_t addressSpace() { return processStatus("VmSize") * 1024; }

// Vector code needs no stacks. This holds for the modules that are loaded afterwards.
void useFibers() { setenv("PKA_HOST_ISA", "baseline", 1); }

// Reverses 1,024 words in each block, across a barrier.
struct Reversal {
  pkaResult_t run(pkaKernel_t kernel, uint32_t threads, pkaQueue_t queue) {
    pkaLaunchConfig_t config = pkaLaunchConfig1D(kBlocks, threads);
    config.sharedBytes = 4096;
    const pkaResult_t result = launch(kernel, config, {pkaArgBuffer(data), pkaArgU32(1024)}, queue);
    if (result == PKA_SUCCESS) reversed = !reversed;
    const std::vector<uint32_t> now = download<uint32_t>(data, queue);
    for (size_t block = 0; block < kBlocks; ++block) CHECK_EQ(now[block * 1024], block * 1024 + (reversed ? 1023 : 0));
    return result;
  }

  static std::vector<uint32_t> counting() {
    std::vector<uint32_t> words(size_t{kBlocks} * 1024);
    std::iota(words.begin(), words.end(), 0);
    return words;
  }

  static constexpr uint32_t kBlocks = 2;
  Buffer data = upload(counting(), makeQueue());
  bool reversed = false;
};

// A line for each of pka's threads, with its name and its CPUs.
std::string describeThreads() {
  std::string lines;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::ifstream(task.path() / "comm") >> name;
    cpu_set_t cpus;
    if (!name.starts_with("pka-") || sched_getaffinity(std::stoi(task.path().filename()), sizeof cpus, &cpus) != 0)
      continue;
    lines += "thread " + name;
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
      if (CPU_ISSET(cpu, &cpus)) lines += ' ' + std::to_string(cpu);
    }
    lines += '\n';
  }
  return lines;
}

}  // namespace

// A large transfer starts the host's workers, or a GPU's staging threads.
TEST_CASE("cores") {
  if (const char* runtime = std::getenv("LOAD_PRIVATELY")) REQUIRE((dlopen(runtime, RTLD_NOW | RTLD_LOCAL) != nullptr));
  const pkaDevice_t host = findDevice("host");
  const Queue queue = makeQueue();
  const std::string data(32 * kMiB, 'x');
  REQUIRE_OK(pkaBufferWrite(makeBuffer(data.size()), 0, data.data(), data.size(), queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
  const char* helper = device() == host ? "pka-worker" : "pka-stage";
  if (std::getenv("SEVERAL_CORES") != nullptr && attribute(PKA_DEVICE_COMPUTE_UNITS, host) > 1) {
    CHECK(eventually([&] { return describeThreads().find(helper) != std::string::npos; }));
  }
  printf("units %ld\nmemory %ld\n%s", attribute(PKA_DEVICE_COMPUTE_UNITS, host),
         attribute(PKA_DEVICE_MEMORY_BYTES, host), describeThreads().c_str());
}

// On one core, a GPU's large transfers pin the caller's memory.
TEST_CASE("large transfers") {
  const Queue queue = makeQueue();
  const size_t bytes = 36 * kMiB + 1001;
  const Buffer buffer = makeBuffer(bytes);
  for (const uint64_t refusedPiece : {0, 2}) {
    if (standIn() != nullptr) standIn()->failCall("cuMemHostRegister_v2", refusedPiece, 1);
    const Bytes data = Random(refusedPiece).bytes(bytes + 1);
    Bytes back(bytes + 1, data[0]);
    REQUIRE_OK(pkaBufferWrite(buffer, 0, &data[1], bytes, queue));
    REQUIRE_OK(pkaMemoryCopy(&back[1], pointerOf(buffer), bytes, queue));
    REQUIRE_OK(pkaQueueSynchronize(queue));
    CHECK_EQ(difference(back, data), "");
  }
  if (standIn() == nullptr) return;
  CHECK_EQ(standIn()->liveObjects().registrations, 0);
  printf("pinned %lu\n", standIn()->callCount("cuMemHostRegister_v2"));
}

TEST_CASE_FIXTURE(Reversal, "stacks for many queues") {
  useFibers();
  std::vector<Queue> queues(12);
  for (Queue& queue : queues) {
    queue = makeQueue();
    REQUIRE_OK(run(basicKernel("reverseDynamic"), 1, queue));
  }
  const int64_t before = addressSpace();
  for (const Queue& queue : queues) REQUIRE_OK(run(basicKernel("reverseDynamic"), 1024, queue));
  // Each block that runs at once takes 268 MiB, and a worker that has only now woken takes a heap too.
  CHECK_LT(addressSpace() - before, 1500 * kMiB);
}

TEST_CASE_FIXTURE(Reversal, "no room for stacks") {
  useFibers();
  const Queue queue = makeQueue();
  const pkaKernel_t kernel = basicKernel("reverseDynamic");
  REQUIRE_OK(run(kernel, 8, queue));
  limit(RLIMIT_AS, addressSpace() + 40 * kMiB);
  pkaLaunchConfig_t large = pkaLaunchConfig1D(1, 1024);
  CHECK_RESULT(launch(kernel, large, {pkaArgBuffer(data), pkaArgU32(0)}, queue), PKA_ERROR_OUT_OF_MEMORY, "ulimit -v");
  CHECK_OK(run(kernel, 8, queue));

  // Now there is room for the stacks of one block, and the others must take turns.
  limit(RLIMIT_AS, -1);
  REQUIRE_OK(launch(kernel, large, {pkaArgBuffer(data), pkaArgU32(0)}, queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
  limit(RLIMIT_AS, addressSpace() + 40 * kMiB);
  for (int round = 0; round < 20; ++round) CHECK_OK(run(kernel, 1024, queue));
}

TEST_CASE_FIXTURE(Reversal, "many modules") {
  limit(RLIMIT_NOFILE, 256);
  const Queue queue = makeQueue();
  std::vector<Module> modules(2000);
  for (Module& module : modules) module = loadModule("kernels/basic.pka");
  for (size_t index = 0; index < modules.size(); index += 7) {
    REQUIRE_OK(run(getKernel(modules[index], "reverseDynamic"), 32, queue));
  }
  checkSaxpy(getKernel(modules.back(), "saxpy"));
  // The system's loader takes longer for each library that it holds, and these are its.
  const std::string maps = readFile("/proc/self/maps");
  int mappings = 0;
  for (size_t at = 0; (at = maps.find("pka-kernels", at + 1)) != std::string::npos;) ++mappings;
  CHECK_GT(mappings, 0);
  CHECK_LT(mappings, 500);
}

TEST_CASE("closed descriptors") {
  Module first = loadModule("dialect/host_only.pka");
  getKernel(first, "below<4>");
  constexpr int kNumbers = 64;
  for (int number = STDERR_FILENO + 1; number < kNumbers; ++number) close(number);
  Module second = loadModule("kernels/basic.pka");
  checkSaxpy(getKernel(second, "saxpy"));

  for (int number = STDERR_FILENO + 1; number < kNumbers; ++number) REQUIRE_EQ(dup2(STDOUT_FILENO, number), number);
  first = {};
  second = {};
  REQUIRE(eventually([] { return readFile("/proc/self/maps").find("pka-kernels") == std::string::npos; }));
  REQUIRE_OK(pkaDeviceTrimMemory(device()));
  for (int number = STDERR_FILENO + 1; number < kNumbers; ++number) CHECK_GE(fcntl(number, F_GETFD), 0);
}

TEST_CASE("failed assertion") {
  const Queue queue = makeQueue();
  const Module module = loadModule("dialect/host_only.pka");
  REQUIRE_OK(launch(getKernel(module, "below<4>"), kOneThread, {pkaArgI32(4)}, queue));
  REQUIRE_EQ(pkaQueueSynchronize(queue), PKA_ERROR_DEVICE_LOST);
  printf("message %s\n", pkaGetLastErrorMessage());
}
