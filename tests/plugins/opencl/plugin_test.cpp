// What the conformance suite cannot see of the OpenCL plugin: its calls, odd devices, and others' native objects.
#include <CL/cl.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "posing_layer.h"
#include "support/files.h"
#include "support/work.h"

using namespace pka::test;

namespace {

bool posesAs(std::string_view pose) { return std::getenv("OPENCL_POSE") == pose; }

const LayerReport& layer() {
  static void* const library = dlopen(std::getenv("OPENCL_LAYERS"), RTLD_NOW | RTLD_NOLOAD);
  REQUIRE_MESSAGE(library != nullptr, "this libOpenCL loads no layers");
  return *reinterpret_cast<const LayerReport* (*)()>(dlsym(library, "pkaPosingLayerReport"))();
}

// Another library's context, as a device of pka's.
struct Guest {
  Guest() {
    REQUIRE_OK(pkaDeviceGetNative(reinterpret_cast<void**>(&id), nullptr, device()));
    context = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
    REQUIRE_OK(pkaDeviceImport(&imported, "opencl", id, context));
  }
  ~Guest() {
    if (imported != nullptr) CHECK_OK(pkaDeviceDestroy(imported));
    for (cl_command_queue queue : queues) clReleaseCommandQueue(queue);
    CHECK_EQ(clReleaseContext(context), CL_SUCCESS);
  }

  cl_command_queue makeNativeQueue(cl_command_queue_properties flags = 0) {
    const std::array<cl_queue_properties, 3> properties{CL_QUEUE_PROPERTIES, flags, 0};
    return queues.emplace_back(clCreateCommandQueueWithProperties(context, id, properties.data(), nullptr));
  }

  cl_device_id id = nullptr;
  cl_context context = nullptr;
  pkaDevice_t imported = nullptr;
  std::vector<cl_command_queue> queues;
};

// Its launches reach the driver at once, even behind a host function.
Queue makeExportedQueue() {
  Queue queue = makeQueue();
  void* native = nullptr;
  REQUIRE_OK(pkaQueueGetNative(&native, queue));
  return queue;
}

}  // namespace

TEST_SUITE_BEGIN("working");

TEST_CASE("the kinds of memory follow from what the driver has") {
  CHECK_EQ(attribute(PKA_DEVICE_TYPE), posesAs("cpu") ? PKA_DEVICE_TYPE_CPU : PKA_DEVICE_TYPE_GPU);
  CHECK_EQ(attribute(PKA_DEVICE_SUPPORT_PINNED_MEMORY) == PKA_SUPPORT_NATIVE, !posesAs("svm"));
  CHECK_EQ(attribute(PKA_DEVICE_SUPPORT_MANAGED_MEMORY) == PKA_SUPPORT_NATIVE, !posesAs("svm"));
  CHECK_EQ(attribute(PKA_DEVICE_SUPPORT_VARIABLES) != PKA_SUPPORT_NONE, posesAs("cpu"));
}

TEST_CASE_FIXTURE(Digits, "a repeated launch sets only what has changed") {
  append(1);
  const uint64_t values = layer().valuesSet(), lists = layer().listsDeclared();
  append(1);
  CHECK_EQ(layer().valuesSet(), values);
  append(2);
  CHECK_EQ(layer().valuesSet(), values + 1);
  CHECK_EQ(layer().listsDeclared(), lists);
  CHECK_EQ(lists != 0, posesAs("svm"));
  CHECK_EQ(read(), 112);
}

TEST_CASE_FIXTURE(Digits,
                  "a buffer is reachable from its creation, and freed only after launches that could reach it") {
  append(1);
  Buffer later = makeBuffer(32U << 20U);
  const char* address = pointerOf(later);
  later.destroy();
  REQUIRE_OK(pkaDeviceSynchronize(device()));
  const Queue exported = makeExportedQueue();
  Gate gate(exported);
  append(2, exported);
  CHECK_EQ(layer().lastLaunchReached(address), posesAs("svm"));
  REQUIRE_OK(pkaDeviceTrimMemory(device()));  // the layer ends the process if this frees too early
  append(3, exported);
  CHECK_FALSE(layer().lastLaunchReached(address));
  gate.open();
  CHECK_EQ(read(exported), 123);
}

TEST_CASE_FIXTURE(Digits, "USM whose free was put off is freed once the launches are over, or when there is too much") {
  SKIP_UNLESS(posesAs("usm"), "the device has no use for USM");
  for (const bool tooMuch : {false, true}) {
    REQUIRE_OK(pkaDeviceTrimMemory(device()));
    const uint64_t before = layer().usmFreed();
    // It is too large for the cache, so pka is done with it as soon as the first gate opens.
    Buffer doomed = makeBuffer(attribute(PKA_DEVICE_MEMORY_BYTES) / (tooMuch ? 12 : 24));
    Gate first(queue);
    doomed.destroy();
    const Queue other = makeExportedQueue();
    Gate second(other);
    append(1, other);
    first.open();
    REQUIRE_OK(pkaDeviceTrimMemory(device()));
    CHECK_EQ(layer().usmFreed(), before);
    stall(other);
    append(2, other);
    second.open();
    if (!tooMuch) REQUIRE_OK(pkaQueueSynchronize(other));
    const Buffer next = makeBuffer(4);
    CHECK_EQ(layer().usmFreed(), before + 1);
  }
  CHECK_EQ(read(), 1212);
}

TEST_CASE_FIXTURE(Guest, "work is ordered with another library's, on its queue and in its context") {
  cl_command_queue native = makeNativeQueue();
  cl_event theirs = clCreateUserEvent(context, nullptr);
  auto* number = static_cast<uint32_t*>(clSVMAlloc(context, CL_MEM_READ_WRITE, 4, 0));
  const pkaKernel_t kernel = basicKernel("appendDigit", imported);
  const uint32_t four = 4;
  Queue queue;
  Event event;
  REQUIRE_OK(pkaQueueImport(queue.out(), imported, native, 0));
  REQUIRE_OK(pkaEventImport(event.out(), imported, theirs));

  REQUIRE_EQ(clEnqueueSVMMemFill(native, number, &four, 4, 4, 1, &theirs, nullptr), CL_SUCCESS);
  CHECK_RESULT(pkaQueueQuery(queue), PKA_NOT_READY);
  CHECK_RESULT(pkaEventQuery(event), PKA_NOT_READY);
  REQUIRE_OK(launch(kernel, kOneThread, {pkaArgPointer(number), pkaArgU32(2)}, queue));
  clSetUserEventStatus(theirs, CL_COMPLETE);
  uint32_t result = 0;
  REQUIRE_EQ(clEnqueueSVMMemcpy(native, CL_TRUE, &result, number, 4, 0, nullptr, nullptr), CL_SUCCESS);
  CHECK_EQ(result, 42);
  CHECK(eventually([&] { return pkaQueueQuery(queue) == PKA_SUCCESS; }));
  clReleaseEvent(theirs);
  clSVMFree(context, number);
}

TEST_CASE_FIXTURE(Guest, "a context is let go even if another device's queue was still to copy its memory") {
  const auto references = [&] {
    cl_uint count = 0;
    clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr);
    return count;
  };
  const Queue queue = makeQueue();
  const Buffer copy = upload<uint32_t>({0}, queue);
  Buffer original;
  REQUIRE_OK(pkaBufferCreate(original.out(), imported, 4, PKA_BUFFER_PINNED));
  Gate gate(queue);
  const std::jthread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));  // Destroy waits for the copy
    gate.open();
  });
  REQUIRE_OK(pkaBufferCopy(copy, 0, original, 0, 4, queue));
  REQUIRE_OK(pkaDeviceDestroy(std::exchange(imported, nullptr)));
  CHECK_OK(pkaQueueSynchronize(queue));
  CHECK(eventually([&] { return references() == 1; }));
}

TEST_CASE_FIXTURE(Guest, "events are timed on a borrowed queue that has no profiling") {
  Queue queue;
  REQUIRE_OK(pkaQueueImport(queue.out(), imported, makeNativeQueue(), 0));
  const Event start = makeEvent(0, imported), end = makeEvent(0, imported);
  REQUIRE_OK(pkaEventRecord(start, queue));
  stall(queue);
  REQUIRE_OK(pkaEventRecord(end, queue));
  REQUIRE_OK(pkaEventSynchronize(end));
  double milliseconds = 0;
  REQUIRE_OK(pkaEventGetElapsedTime(&milliseconds, start, end));
  CHECK_GT(milliseconds, 1);
}

TEST_CASE_FIXTURE(Guest, "native objects that do not fit are refused") {
  Queue queue;
  CHECK_RESULT(pkaQueueImport(queue.out(), imported, nullptr, 0), PKA_ERROR_INVALID_VALUE, "null");
  CHECK_RESULT(pkaQueueImport(queue.out(), device(), makeNativeQueue(), 0), PKA_ERROR_INVALID_VALUE, "another context");
  CHECK_RESULT(pkaQueueImport(queue.out(), imported, makeNativeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), 0),
               PKA_ERROR_INVALID_VALUE, "out of order");
  void* sibling = nullptr;
  pkaDevice_t none = nullptr;
  REQUIRE_OK(pkaDeviceGetNative(&sibling, nullptr, findDevice("opencl:1")));
  CHECK_RESULT(pkaDeviceImport(&none, "opencl", sibling, context), PKA_ERROR_INVALID_VALUE, "does not hold");
}

TEST_CASE_FIXTURE(Guest, "another library's failed event does not lose the device") {
  cl_event theirs = clCreateUserEvent(context, nullptr);
  Event event;
  CHECK_RESULT(pkaEventImport(event.out(), device(), theirs), PKA_ERROR_INVALID_VALUE, "another context");
  REQUIRE_OK(pkaEventImport(event.out(), imported, theirs));
  clSetUserEventStatus(theirs, CL_OUT_OF_RESOURCES);
  CHECK_RESULT(pkaEventSynchronize(event), PKA_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
  clReleaseEvent(theirs);
  const Digits digits(imported);
  digits.append(3);
  CHECK_EQ(digits.read(), 3);
}

TEST_SUITE_BEGIN("no_pointers");

TEST_CASE("a device with neither USM nor SVM is listed as unusable, with the reason") {
  pkaDevice_t last = nullptr;
  CHECK_RESULT(pkaDeviceSelect(&last, "opencl"), PKA_ERROR_NO_DEVICE, "neither SVM nor");
  uint32_t count = 0;
  REQUIRE_OK(pkaDeviceGetCount(&count));
  REQUIRE_OK(pkaDeviceGet(&last, count - 1));
  CHECK_EQ(text(PKA_DEVICE_BACKEND, last), "opencl");
  CHECK_EQ(attribute(PKA_DEVICE_USABLE, last), 0);
  CHECK_NE(text(PKA_DEVICE_UNUSABLE_REASON, last).find("raw pointers"), std::string::npos);
}

TEST_SUITE_BEGIN("no_spirv");

TEST_CASE("a PoCL without SPIR-V says what to install") {
  Module module;
  CHECK_RESULT(pkaModuleLoad(module.out(), device(), besideExecutable("kernels/saxpy.spv").c_str()),
               PKA_ERROR_NO_IMAGE_FOR_DEVICE, "pocl-cpu");
}

TEST_SUITE_BEGIN("no_linker");

TEST_CASE("a PoCL that could link no kernel is unusable, with the reason, and is not chosen") {
  pkaDevice_t chosen = nullptr;
  CHECK_RESULT(pkaDeviceSelect(&chosen, "opencl"), PKA_ERROR_NO_DEVICE, " ld", "binutils");
  REQUIRE_OK(pkaDeviceSelect(&chosen, "opencl,host"));
  CHECK_EQ(text(PKA_DEVICE_BACKEND, chosen), "host");
}
