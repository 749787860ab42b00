#include "reliability/workload.h"

#include <array>

#include "support/bytes.h"
#include "support/files.h"
#include "support/stand_in.h"
#include "support/work.h"

namespace pka::test {
namespace {

void step(pkaResult_t result, const char* call) {
  if (result != PKA_SUCCESS) throw Failure{result, call, pkaGetLastErrorMessage()};
}
#define STEP(call) step(call, #call)

struct Promises {
  Calls calls;
  int made = 0;
};

void compute(pkaDevice_t on, Promises& promises, std::array<uint32_t, 1024>& ours) {
  Queue first, second;
  Event start, end;
  STEP(pkaQueueCreate(first.out(), on, 0));
  STEP(pkaQueueCreate(second.out(), on, PKA_QUEUE_HIGH_PRIORITY));
  STEP(pkaEventCreate(start.out(), on, 0));
  STEP(pkaEventCreate(end.out(), on, 0));

  Buffer grid, pinned, ordered, view, registered, imported;
  size_t pitch = 0;
  void* address = nullptr;
  STEP(pkaBufferCreatePitched(grid.out(), &pitch, on, 12, 4, 1, 0));
  STEP(pkaBufferCreate(pinned.out(), on, 64, PKA_BUFFER_PINNED));
  STEP(pkaBufferCreateOnQueue(ordered.out(), 64, 0, first));
  STEP(pkaBufferCreateView(view.out(), ordered, 4, 4));
  STEP(pkaBufferRegister(registered.out(), on, ours.data(), sizeof ours));
  STEP(pkaBufferGetPointer(&address, grid));
  STEP(pkaBufferImport(imported.out(), on, address, 4, 0, Calls::release, &promises.calls));
  ++promises.made;

  Module module;
  pkaKernel_t kernel = nullptr;
  Launch prepared;
  const pkaArg_t args[] = {pkaArgBuffer(view), pkaArgU32(10)}, hundred = pkaArgU32(100), thousand = pkaArgU32(1000);
  STEP(pkaModuleLoad(module.out(), on, besideExecutable("kernels/tiny.pka").c_str()));
  STEP(pkaModuleGetKernel(&kernel, module, "addTo"));
  STEP(pkaLaunchCreate(prepared.out(), kernel, &kOneThread, args, 2));
  STEP(pkaLaunchSetArg(prepared, 1, &hundred));

  const uint32_t pattern[] = {1, 2, 3};
  const pkaFillDesc_t fill{sizeof fill, 0, {grid, nullptr, 0, pitch}, {12, 4, 1}, pattern, 12};
  const pkaCopyDesc_t column{sizeof column, 0, {ordered}, {grid, nullptr, 8, pitch}, {4, 4, 1}};
  STEP(pkaEventRecord(start, first));
  STEP(pkaMemoryFillBox(&fill, first));
  STEP(pkaMemoryCopyBox(&column, first));
  STEP(pkaBufferWrite(ordered, 0, pattern, 4, first));
  STEP(pkaLaunchKernel(kernel, &kOneThread, args, 2, first));
  STEP(pkaLaunchSubmit(prepared, first));
  STEP(pkaLaunchHostFunction(Calls::hostFunction, &promises.calls, first));
  ++promises.made;
  STEP(pkaEventRecord(end, first));

  Graph graph;
  Event fork;
  STEP(pkaEventCreate(fork.out(), on, PKA_EVENT_NO_TIMING));
  STEP(pkaQueueBeginCaptureWithFlags(second, PKA_CAPTURE_BRANCHES));
  STEP(pkaEventRecord(fork, second));
  STEP(pkaQueueWaitEvent(first, fork));
  STEP(pkaLaunchSubmit(prepared, second));
  STEP(pkaBufferCopy(pinned, 0, ordered, 0, 16, second));
  STEP(pkaBufferFill(pinned, 16, 4, pattern, 4, first));
  STEP(pkaEventRecord(fork, first));
  STEP(pkaQueueWaitEvent(second, fork));
  STEP(pkaQueueEndCapture(graph.out(), second));
  STEP(pkaQueueWaitEvent(second, end));
  STEP(pkaGraphSubmit(graph, second));
  STEP(pkaGraphSetArg(graph, 0, 1, &thousand));
  STEP(pkaGraphSetConfig(graph, 0, &kOneThread));
  STEP(pkaGraphUpdate(graph, graph, 0));
  STEP(pkaGraphSubmit(graph, second));
  STEP(pkaBufferCopy(registered, 0, pinned, 0, 16, second));

  std::array<uint32_t, 4> answer{};
  double milliseconds = -1;
  STEP(pkaBufferRead(answer.data(), ordered, 0, sizeof answer, second));
  STEP(pkaQueueSynchronize(second));
  STEP(pkaEventSynchronize(end));
  STEP(pkaEventGetElapsedTime(&milliseconds, start, end));
  CHECK(answer == std::array<uint32_t, 4>{1, 1213, 3, 3});
  CHECK_EQ(ours[1], 1213);
  CHECK_GE(milliseconds, 0);
}

bool supports(uint32_t key, pkaDevice_t on) { return attribute(key, on) != PKA_SUPPORT_NONE; }

// What not every device has.
void useOptionalFeatures(pkaDevice_t on) {
  Queue queue, borrowed;
  Module module;
  Buffer number, variable;
  Event event, imported;
  pkaKernel_t kernel = nullptr;
  size_t freeBytes = 0, totalBytes = 0;
  pkaLaunchConfig_t config{sizeof config};
  STEP(pkaQueueCreate(queue.out(), on, 0));
  STEP(pkaDeviceGetMemoryInfo(&freeBytes, &totalBytes, on));
  STEP(pkaBufferCreate(number.out(), on, 4, supports(PKA_DEVICE_SUPPORT_MANAGED_MEMORY, on) ? PKA_BUFFER_MANAGED : 0));
  STEP(pkaModuleLoad(module.out(), on, besideExecutable("kernels/variables.pka").c_str()));
  STEP(pkaModuleGetKernel(&kernel, module, "addOnce"));
  STEP(pkaKernelSuggestLaunch(&config, kernel, 1, 0));

  uint32_t value = 7;
  if (supports(PKA_DEVICE_SUPPORT_VARIABLES, on)) {
    STEP(pkaModuleGetVariable(variable.out(), module, "total"));
    STEP(pkaBufferCopy(number, 0, variable, 0, 4, queue));
  } else {
    STEP(pkaBufferFill(number, 0, 4, &value, 4, queue));
  }
  pkaQueue_t launcher = queue;
  if (void* native = nullptr; supports(PKA_DEVICE_SUPPORT_INTEROP, on)) {
    STEP(pkaEventCreate(event.out(), on, PKA_EVENT_NO_TIMING));
    STEP(pkaEventRecord(event, queue));
    STEP(pkaEventGetNative(&native, event));
    STEP(pkaEventImport(imported.out(), on, native));
    STEP(pkaQueueGetNative(&native, queue));
    STEP(pkaQueueImport(borrowed.out(), on, native, 0));
    STEP(pkaQueueWaitEvent(borrowed, imported));
    launcher = borrowed;
  }
  config = kOneThread;
  if (supports(PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH, on)) config.flags = PKA_LAUNCH_COOPERATIVE;
  STEP(launch(kernel, config, {pkaArgBuffer(number), pkaArgU32(2)}, launcher));
  STEP(pkaBufferRead(&value, number, 0, 4, launcher));
  CHECK_EQ(value, 9);
}

void reachPeer(pkaDevice_t on) {
  pkaDevice_t peer = nullptr;
  uint32_t reachable = 0;
  const pkaResult_t selected = pkaDeviceSelect(&peer, (text(PKA_DEVICE_BACKEND, on) + ":1").c_str());
  if (selected == PKA_ERROR_NO_DEVICE) return;
  STEP(selected);
  STEP(pkaDeviceCanAccessPeer(&reachable, on, peer));
  if (reachable != 0) STEP(pkaDeviceEnablePeerAccess(on, peer));
}

// Enough to be staged, and then across backends.
void transfer(pkaDevice_t on, pkaDevice_t host) {
  static const Bytes data = Random(1).bytes((2 << 20) + 1);
  static Bytes back;
  back.assign(data.size(), 0);
  Queue queue, hostQueue;
  Buffer near, far;
  Event copied;
  STEP(pkaQueueCreate(queue.out(), on, 0));
  STEP(pkaQueueCreate(hostQueue.out(), host, 0));
  STEP(pkaEventCreate(copied.out(), host, PKA_EVENT_NO_TIMING));
  STEP(pkaBufferCreate(near.out(), on, data.size(), 0));
  STEP(pkaBufferCreate(far.out(), host, 64, 0));
  STEP(pkaBufferWrite(near, 0, back.data(), back.size(), queue));  // one alone would be left to the driver
  STEP(pkaBufferWrite(near, 0, data.data(), data.size(), queue));
  STEP(pkaBufferWrite(far, 0, data.data(), 64, hostQueue));
  STEP(pkaEventRecord(copied, hostQueue));
  STEP(pkaQueueWaitEvent(queue, copied));
  STEP(pkaBufferCopy(near, 0, far, 0, 64, queue));
  STEP(pkaBufferRead(back.data(), near, 0, back.size(), queue));
  CHECK_EQ(difference(back, data), "");
}

// The CUDA and HIP plugins keep one page of pinned memory for as long as a device is open.
void checkNothingIsLeft() {
  stand_in::LiveObjects live = standIn()->liveObjects();
  if (live.allocations == 1 && live.bytes == 4096) live.allocations = live.bytes = 0;
  CHECK_MESSAGE(live == stand_in::LiveObjects{}, describeLiveObjects());
}

}  // namespace

Failure runWorkload(const std::function<void()>& mend) {
  Promises promises;
  std::array<uint32_t, 1024> ours{};
  Failure failure;
  pkaDevice_t on = nullptr, host = nullptr;
  try {
    STEP(pkaDeviceSelect(&on, nullptr));
    STEP(pkaDeviceSelect(&host, "host"));
    compute(on, promises, ours);
    useOptionalFeatures(on);
    transfer(on, host);
    reachPeer(on);
    STEP(pkaDeviceReset(host));
    STEP(pkaDeviceReset(on));
  } catch (const Failure& caught) {
    failure = caught;
  }
  if (failure.code != PKA_SUCCESS) mend();
  for (const pkaDevice_t used : {on, host}) {
    if (failure.code != PKA_SUCCESS && used != nullptr) CHECK_OK(pkaDeviceReset(used));
  }
  CHECK_EQ(promises.calls.count.load(), promises.made);
  if (standIn() != nullptr) checkNothingIsLeft();
  return failure;
}

}  // namespace pka::test
