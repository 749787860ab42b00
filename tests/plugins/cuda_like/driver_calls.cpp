// Which driver calls the hot paths make, and what the plugins keep in order to make fewer.
#include <dlfcn.h>

#include <cstdlib>
#include <deque>
#include <future>

#include "other_library.h"
#include "support/files.h"

using namespace pka::test;

TEST_SUITE_BEGIN("driver calls");

TEST_CASE_FIXTURE(Digits, "a launch is one driver call, and switches the context only for a driver that insists") {
  SKIP_UNLESS(standIn() != nullptr, "it needs a driver that counts its calls");
  append(0);
  const auto launches = [] { return standIn()->callCount(byVendor("cuLaunchKernel", "hipModuleLaunchKernel")); };
  const auto switches = [] { return standIn()->callCount(byVendor("cuCtxSetCurrent", "hipSetDevice")); };
  CHECK_OK(pkaDeviceTrimMemory(device()));  // so that nothing is being freed meanwhile
  const std::uint64_t callsBefore = standIn()->callCount(nullptr), launchesBefore = launches(),
                      switchesBefore = switches();
  for (int digit = 1; digit <= 5; ++digit) append(digit);
  CHECK_EQ(standIn()->callCount(nullptr) - callsBefore, 5);
  CHECK_EQ(launches() - launchesBefore, 5);
  CHECK_EQ(switches() - switchesBefore, text(PKA_DEVICE_DRIVER_VERSION) == "12.0" ? 10 : 0);
  CHECK_EQ(read(), 12345);
}

TEST_CASE_FIXTURE(Digits, "a graph has one executable for each queue that runs it at once, up to a limit") {
  SKIP_UNLESS(isCuda() && standIn() != nullptr, "it needs a CUDA driver that counts its calls");
  const auto built = [before = standIn()->callCount("cuGraphInstantiateWithFlags")] {
    return standIn()->callCount("cuGraphInstantiateWithFlags") - before;
  };
  const Graph graph = capture(queue, [&] {
    for (int step = 0; step < 2; ++step) REQUIRE_OK(launch(basicKernel("noArguments"), kOneThread, {}, queue));
  });
  std::vector<Queue> queues(12);
  for (Queue& each : queues) {
    each = makeQueue();
    REQUIRE_OK(pkaGraphSubmit(graph, each));
    REQUIRE_OK(pkaQueueSynchronize(each));
  }
  CHECK_EQ(built(), 1);
  std::deque<Gate> gates;
  for (const Queue& each : queues) {
    gates.emplace_back(each);
    for (int again = 0; again < 2; ++again) REQUIRE_OK(pkaGraphSubmit(graph, each));
  }
  CHECK_EQ(built(), 8);
}

TEST_CASE_FIXTURE(Digits, "a submit that waits for its queue lets others use the graph, and keeps its own arguments") {
  SKIP_UNLESS(isCuda() && standIn() != nullptr, "it needs a CUDA driver that counts its calls");
  const Queue other = makeQueue();
  const Buffer scratch = upload<uint32_t>({0}, queue);
  Buffer pageable;
  REQUIRE_OK(pkaBufferCreate(pageable.out(), findDevice("host"), 4, 0));
  Calls calls;
  const Graph graph = capture(queue, [&] {
    REQUIRE_OK(pkaBufferCopy(scratch, 0, pageable, 0, 4, queue));  // it waits for the queue
    calls.enqueue(queue);
    append(1);
    append(2);
  });
  REQUIRE_OK(pkaQueueSynchronize(queue));
  void* stream = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&stream, queue));  // so that the submit waits in the driver, where it is counted
  Gate gate(queue);
  const std::uint64_t waits = standIn()->callCount("cuStreamSynchronize");
  auto submitted = std::async(std::launch::async, [&] { return pkaGraphSubmit(graph, queue); });
  CHECK(eventually([&] { return standIn()->callCount("cuStreamSynchronize") > waits; }));
  const pkaArg_t three = pkaArgU32(3);
  CHECK_OK(pkaGraphSetArg(graph, 1, 1, &three));
  CHECK_OK(pkaGraphSubmit(graph, other));
  CHECK_EQ(read(other), 13);
  gate.open();
  CHECK_OK(submitted.get());
  CHECK_EQ(read(), 1312);
}

TEST_CASE("events are recycled without their last record") {
  const Queue queue = makeQueue();
  void* stream = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&stream, queue));  // so that the records go to the driver at once
  const Gate gate(queue);
  const auto creations = [] {
    return standIn() != nullptr ? standIn()->callCount(byVendor("cuEventCreate", "hipEventCreateWithFlags")) : 0;
  };
  CHECK_OK(pkaEventRecord(makeEvent(), queue));
  const std::uint64_t before = creations();
  for (int round = 0; round < 10; ++round) {
    const Event event = makeEvent();
    CHECK_OK(pkaEventQuery(event));
    CHECK_OK(pkaEventRecord(event, queue));
    CHECK_RESULT(pkaEventQuery(event), PKA_NOT_READY);
  }
  CHECK_EQ(creations(), before);

  const Event exported = makeEvent();
  void* native = nullptr;
  REQUIRE_OK(pkaEventGetNative(&native, exported));
  const UsingDevice current;
  CHECK_EQ(callDriver("cuEventQuery", "hipEventQuery", native), 0);
}

TEST_CASE("the limit on dynamic shared memory only rises") {
  SKIP_UNLESS(isCuda() && standIn() != nullptr, "it needs a CUDA driver that counts its calls");
  const Module module = loadModule("kernels/basic.pka");
  const Queue queue = makeQueue();
  const std::uint64_t before = standIn()->callCount("cuFuncSetAttribute");
  for (const uint32_t kibibytes : {48, 100, 64, 100, 101}) {
    pkaLaunchConfig_t config = kOneThread;
    config.sharedBytes = kibibytes << 10U;
    CHECK_OK(launch(getKernel(module, "reverseDynamic"), config, {pkaArgPointer(nullptr), pkaArgU32(0)}, queue));
  }
  CHECK_EQ(standIn()->callCount("cuFuncSetAttribute") - before, 2);
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE("a cluster of more than eight blocks is opted into") {
  SKIP_UNLESS(attribute(PKA_DEVICE_SUPPORT_CLUSTERS) != PKA_SUPPORT_NONE, "the device has no clusters");
  const Queue queue = makeQueue();
  pkaLaunchConfig_t config{sizeof config, {64, 1, 1}, {1, 1, 1}, 0, nullptr, {16, 1, 1}};
  CHECK_OK(launch(basicKernel("noArguments"), config, {}, queue));
  config.cluster[0] = 64;
  CHECK_RESULT(launch(basicKernel("noArguments"), config, {}, queue), PKA_ERROR_INVALID_LAUNCH_CONFIG, "64");
  CHECK_OK(pkaQueueSynchronize(queue));
}

TEST_CASE("build options are honoured or refused") {
  SKIP_UNLESS_BUILT("basic.ptx");
  Module module;
  const char* file = byVendor("kernels/basic.ptx", "kernels/basic.hsaco");
  CHECK_OK(loadWith(module, file, " \t"));
  for (const char* refused : {"--fast", "-O9", "-O", "-maxrregcount=many", "-maxrregcount=0", "-g=1", "-dlcm=cs"}) {
    INFO(std::string(refused));
    CHECK_RESULT(loadWith(module, file, refused), PKA_ERROR_NOT_SUPPORTED, "build option");
  }
  if (!isCuda()) return;
  CHECK_OK(loadWith(module, file, "-O1 --opt-level 3 -lineinfo -v -dlcm=cg"));
  checkSaxpy(getKernel(module, "saxpy"));
  REQUIRE_OK(loadWith(module, file, "--maxrregcount 24"));
  CHECK_LE(attributeOf(getKernel(module, "storeLarge"), PKA_KERNEL_REGISTERS), 24);
}

TEST_CASE_FIXTURE(Digits, "a profiler sees each launch inside the user's ranges") {
  const char* profiler = std::getenv("NVTX_INJECTION64_PATH");
  SKIP_UNLESS(profiler != nullptr, "no profiler is attached");
  const auto takeRanges = reinterpret_cast<const char* (*)()>(dlsym(dlopen(profiler, RTLD_NOW), "takeRanges"));
  REQUIRE((takeRanges != nullptr));
  takeRanges();
  pkaLaunchConfig_t labelled = kOneThread;
  labelled.label = "second";
  CHECK_OK(pkaRangePush("step"));
  append(1);
  CHECK_OK(launch(kernel, labelled, {pkaArgBuffer(number), pkaArgU32(2)}, queue));
  CHECK_OK(pkaRangePop());
  CHECK_EQ(std::string(takeRanges()), "(step(appendDigit)(second))");
}

// Run alone, in a process that has no profiler at its start.
TEST_CASE_FIXTURE(Digits, "a late profiler sees what follows" * doctest::skip()) {
  const char* profiler = std::getenv("PKA_TEST_LATE_PROFILER");
  REQUIRE((profiler != nullptr));
  const auto takeRanges = reinterpret_cast<const char* (*)()>(dlsym(dlopen(profiler, RTLD_NOW), "takeRanges"));
  CHECK_OK(pkaRangePush("before"));
  const Queue unused = makeQueue();
  setenv("NVTX_INJECTION64_PATH", profiler, 1);
  append(1, unused);
  REQUIRE_OK(pkaQueueSynchronize(unused));
  CHECK_OK(pkaRangePush("step"));
  append(2);
  CHECK_OK(pkaRangePop());
  CHECK_OK(pkaRangePop());
  CHECK_EQ(std::string(takeRanges()), "(appendDigit)(step(appendDigit))");
}
