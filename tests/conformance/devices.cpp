// Listing, selecting, describing, synchronizing and resetting devices.
#include <algorithm>
#include <cctype>

#include "support/work.h"

using namespace pka::test;

namespace {

std::vector<pkaDevice_t> allDevices() {
  uint32_t count = 0;
  REQUIRE_OK(pkaDeviceGetCount(&count));
  std::vector<pkaDevice_t> devices(count);
  for (uint32_t index = 0; index < count; ++index) REQUIRE_OK(pkaDeviceGet(&devices[index], index));
  return devices;
}

int rankOf(pkaDevice_t listed) {
  if (attribute(PKA_DEVICE_USABLE, listed) == 0) return 3;
  if (attribute(PKA_DEVICE_TYPE, listed) == PKA_DEVICE_TYPE_GPU) return 0;
  return text(PKA_DEVICE_BACKEND, listed) == "host" ? 1 : 2;
}

// The text with each hexadecimal digit replaced by an h.
std::string shapeOf(std::string value) {
  std::ranges::replace_if(value, [](unsigned char character) { return std::isxdigit(character) != 0; }, 'h');
  return value;
}

}  // namespace

TEST_SUITE_BEGIN("devices");

TEST_CASE("devices are listed best first, and each one's selector finds it") {
  const std::vector<pkaDevice_t> devices = allDevices();
  CHECK_EQ(std::ranges::count(devices, device()), 1);
  CHECK(std::ranges::is_sorted(devices, {}, rankOf));
  for (const pkaDevice_t listed : devices) {
    const std::string selector = text(PKA_DEVICE_SELECTOR, listed);
    const bool usable = attribute(PKA_DEVICE_USABLE, listed) == 1;
    CHECK_EQ(selector, text(PKA_DEVICE_BACKEND, listed) + ":" + std::to_string(attribute(PKA_DEVICE_ORDINAL, listed)));
    CHECK_EQ(text(PKA_DEVICE_UNUSABLE_REASON, listed).empty(), usable);
    CHECK(findDevice(selector) == (usable ? listed : nullptr));
  }
  pkaDevice_t beyond = device();
  CHECK_RESULT(pkaDeviceGet(&beyond, devices.size()), PKA_ERROR_OUT_OF_RANGE, std::to_string(devices.size()));
  CHECK(beyond == nullptr);
}

TEST_CASE("a selector's terms are tried in order") {
  const std::string own = text(PKA_DEVICE_SELECTOR);
  const std::string absent = text(PKA_DEVICE_BACKEND) + ":999";
  CHECK(findDevice("") == device());
  CHECK(findDevice(own + ",host") == device());
  CHECK(findDevice(absent + "," + own) == device());
  CHECK(findDevice("gpu:999,cpu") == findDevice("host"));
  CHECK_EQ(attribute(PKA_DEVICE_TYPE, findDevice("cpu:0")), PKA_DEVICE_TYPE_CPU);
  const pkaDevice_t best = allDevices().front();
  CHECK(findDevice("gpu") == (rankOf(best) == 0 ? best : nullptr));
}

TEST_CASE("a selector that fails is quoted") {
  pkaDevice_t found = device();
  const std::string absent = text(PKA_DEVICE_BACKEND) + ":999";
  CHECK_RESULT(pkaDeviceSelect(&found, absent.c_str()), PKA_ERROR_NO_DEVICE, absent);
  CHECK(found == nullptr);
  for (const char* malformed : {"host:first", "host:-1", "host:", "host:0:0", "host:99999999999999999999"}) {
    CHECK_RESULT(pkaDeviceSelect(&found, malformed), PKA_ERROR_INVALID_VALUE, malformed);
  }
  CHECK_NE(pkaDeviceSelect(&found, "cdua"), PKA_SUCCESS);
  CHECK(std::string(pkaGetLastErrorMessage()).find("cdua") != std::string::npos);
}

TEST_CASE("a binding reports a failure of its own") {
  CHECK_EQ(pkaReportError(PKA_ERROR_OUT_OF_RANGE, std::string("offset is -4").c_str()), PKA_ERROR_OUT_OF_RANGE);
  CHECK_EQ(std::string(pkaGetLastErrorMessage()), "offset is -4");
  CHECK_RESULT(pkaReportError(PKA_ERROR_OUT_OF_RANGE, nullptr), PKA_ERROR_INVALID_VALUE, "message");
}

TEST_CASE("a device's numbers agree with each other") {
  for (const uint32_t key : {PKA_DEVICE_IMAGE_FORMATS, PKA_DEVICE_MAX_BUFFER_BYTES, PKA_DEVICE_COMPUTE_UNITS,
                             PKA_DEVICE_MAX_BLOCK_Y, PKA_DEVICE_MAX_BLOCK_Z, PKA_DEVICE_MAX_GRID_X,
                             PKA_DEVICE_MAX_GRID_Y, PKA_DEVICE_MAX_GRID_Z, PKA_DEVICE_MAX_SHARED_BYTES}) {
    CAPTURE(key);
    CHECK_GT(attribute(key), 0);
  }
  for (uint32_t key = PKA_DEVICE_TYPE; key <= PKA_DEVICE_CACHED_BYTES; ++key) {
    CAPTURE(key);
    CHECK_GE(attribute(key), key == PKA_DEVICE_NUMA_NODE ? -1 : 0);
  }
  CHECK_LE(attribute(PKA_DEVICE_MAX_BUFFER_BYTES), attribute(PKA_DEVICE_MEMORY_BYTES));
  CHECK_GE(attribute(PKA_DEVICE_MAX_BLOCK_X), 64);
  CHECK_LE(attribute(PKA_DEVICE_MAX_BLOCK_X), attribute(PKA_DEVICE_MAX_THREADS_PER_BLOCK));
  CHECK_LE(attribute(PKA_DEVICE_MAX_SUB_GROUP_SIZE), attribute(PKA_DEVICE_MAX_THREADS_PER_BLOCK));
}

TEST_CASE("whatever can be emulated is never missing") {
  for (uint32_t key = PKA_DEVICE_SUPPORT_PINNED_MEMORY; key <= PKA_DEVICE_SUPPORT_INTEROP; ++key) {
    CAPTURE(key);
    const bool always = key != PKA_DEVICE_SUPPORT_MANAGED_MEMORY &&
                        (key <= PKA_DEVICE_SUPPORT_GRAPHS || key == PKA_DEVICE_SUPPORT_FREE_MEMORY);
    CHECK_GE(attribute(key), always ? PKA_SUPPORT_EMULATED : PKA_SUPPORT_NONE);
    CHECK_LE(attribute(key), PKA_SUPPORT_NATIVE);
  }
}

TEST_CASE("a device's strings have their stated forms, and stay where they are") {
  CHECK_NE(text(PKA_DEVICE_NAME), "");
  if (const std::string uuid = text(PKA_DEVICE_UUID); !uuid.empty()) {
    CHECK_EQ(shapeOf(uuid), "hhhhhhhh-hhhh-hhhh-hhhh-hhhhhhhhhhhh");
  }
  if (const std::string pci = text(PKA_DEVICE_PCI_ADDRESS); !pci.empty()) CHECK_EQ(shapeOf(pci), "hhhh:hh:hh.h");
  CHECK_EQ(text(PKA_DEVICE_NEAREST_CPUS).find_first_not_of("0123456789,-"), std::string::npos);
  for (uint32_t key = PKA_DEVICE_NAME; key <= PKA_DEVICE_UNUSABLE_REASON; ++key) {
    const char *first = nullptr, *second = nullptr;
    REQUIRE_OK(pkaDeviceGetString(&first, device(), key));
    REQUIRE_OK(pkaDeviceGetString(&second, device(), key));
    CHECK((first != nullptr && first == second));
  }
}

TEST_CASE("a limit keeps its value, or the driver has no such setting") {
  size_t before = 0;
  const pkaResult_t result = pkaDeviceGetLimit(&before, device(), PKA_LIMIT_STACK_BYTES);
  if (text(PKA_DEVICE_BACKEND) == "cuda") REQUIRE_OK(result);
  if (result != PKA_SUCCESS) {
    CHECK_EQ(result, PKA_ERROR_NOT_SUPPORTED);
    CHECK_RESULT(pkaDeviceSetLimit(device(), PKA_LIMIT_STACK_BYTES, 4096), PKA_ERROR_NOT_SUPPORTED);
    return;
  }
  size_t after = 0;
  REQUIRE_OK(pkaDeviceSetLimit(device(), PKA_LIMIT_STACK_BYTES, before + 1024));
  CHECK_OK(pkaDeviceGetLimit(&after, device(), PKA_LIMIT_STACK_BYTES));
  CHECK_EQ(after, before + 1024);
  CHECK_OK(pkaDeviceSetLimit(device(), PKA_LIMIT_STACK_BYTES, before));
}

TEST_CASE("free memory is part of the total") {
  size_t before = 0, after = 0, total = 0;
  REQUIRE_OK(pkaDeviceTrimMemory(device()));
  REQUIRE_OK(pkaDeviceGetMemoryInfo(&before, &total, device()));
  CHECK_EQ(total, attribute(PKA_DEVICE_MEMORY_BYTES));
  CHECK_GT(before, 0);
  CHECK_LE(before, total);
  if (attribute(PKA_DEVICE_SUPPORT_FREE_MEMORY) != PKA_SUPPORT_EMULATED) return;  // other processes change the rest

  constexpr size_t kBytes = 8 << 20;
  makeBuffer(kBytes).destroy();
  REQUIRE_OK(pkaDeviceGetMemoryInfo(&after, &total, device()));
  CHECK_LE(after, before - kBytes);
  REQUIRE_OK(pkaDeviceTrimMemory(device()));
  REQUIRE_OK(pkaDeviceGetMemoryInfo(&after, &total, device()));
  CHECK_EQ(after, before);
}

TEST_CASE("synchronizing a device waits for its queues, destroyed ones too") {
  for (const bool destroyed : {false, true}) {
    Calls calls;
    Queue queue = makeQueue();
    stall(queue);
    calls.enqueue(queue);
    if (destroyed) queue.destroy();
    CHECK_OK(pkaDeviceSynchronize(device()));
    CHECK_EQ(calls.count.load(), 1);
  }
}

TEST_CASE("a reset ends the device's objects after their work, and no other device's") {
  std::vector<Queue> bystanders;
  for (const pkaDevice_t other : otherDevices()) bystanders.push_back(makeQueue(0, other));
  const Digits digits;
  const Event event = makeEvent();
  const Module module = loadModule("kernels/tiny.pka");
  const Launch prepared = digits.appending(1);
  const Graph graph = capture(digits.queue, [&] { digits.append(2); });
  Calls calls;
  stall(digits.queue);
  REQUIRE_OK(pkaGraphSubmit(graph, digits.queue));
  calls.enqueue(digits.queue);

  REQUIRE_OK(pkaDeviceReset(device()));

  CHECK_EQ(calls.count.load(), 1);
  CHECK_EQ(attribute(PKA_DEVICE_CACHED_BYTES), 0);
  pkaDevice_t owner = nullptr;
  CHECK_RESULT(pkaKernelGetDevice(&owner, digits.kernel), PKA_ERROR_INVALID_HANDLE);
  for (const pkaResult_t result :
       {pkaQueueDestroy(digits.queue), pkaBufferDestroy(digits.number), pkaEventDestroy(event),
        pkaModuleDestroy(module), pkaLaunchDestroy(prepared), pkaGraphDestroy(graph)}) {
    CHECK_EQ(result, PKA_ERROR_INVALID_HANDLE);
  }
  for (const Queue& bystander : bystanders) CHECK_OK(pkaQueueSynchronize(bystander));
  checkSaxpy(basicKernel("saxpy"));
}
