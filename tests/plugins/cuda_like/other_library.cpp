#include "other_library.h"

#include <dlfcn.h>

#include <cstdlib>

namespace pka::test {
namespace {

void makeCurrent(std::uintptr_t context) {
  CHECK_EQ(isCuda() ? callDriver("cuCtxSetCurrent", "", context) : callDriver("", "hipSetDevice", int(context)), 0);
}

}  // namespace

bool isCuda() { return text(PKA_DEVICE_BACKEND) == "cuda"; }

void* findInDriver(const char* symbol) {
  const char* standInLibrary = std::getenv("STAND_IN_LIBRARY");
  static void* const library =
      dlopen(standInLibrary != nullptr ? standInLibrary : byVendor("libcuda.so.1", "libamdhip64.so"), RTLD_NOW);
  REQUIRE(library != nullptr);
  void* function = dlsym(library, symbol);
  REQUIRE_MESSAGE(function != nullptr, std::string(symbol));
  return function;
}

std::uintptr_t currentContext() {
  std::uintptr_t context = 0;
  int number = 0;
  CHECK_EQ(isCuda() ? callDriver("cuCtxGetCurrent", "", &context) : callDriver("", "hipGetDevice", &number), 0);
  return context + number;
}

UsingDevice::UsingDevice(pkaDevice_t on) {
  void* number = nullptr;
  void* context = nullptr;
  REQUIRE_OK(pkaDeviceGetNative(&number, &context, on));
  makeCurrent(reinterpret_cast<std::uintptr_t>(isCuda() ? context : number));
}

UsingDevice::~UsingDevice() { makeCurrent(previous_); }

ForeignStream::ForeignStream() {
  REQUIRE_EQ(callDriver("cuStreamCreateWithPriority", "hipStreamCreateWithPriority", &stream_, 0U, 0), 0);
}

ForeignStream::~ForeignStream() { CHECK_EQ(callDriver("cuStreamDestroy_v2", "hipStreamDestroy", stream_), 0); }

void ForeignStream::beginCapture() const {
  REQUIRE_EQ(callDriver("cuStreamBeginCapture_v2", "hipStreamBeginCapture", stream_, 0), 0);
}

void ForeignStream::endCaptureAndRun(int times) const {
  void* graph = nullptr;
  void* executable = nullptr;
  REQUIRE_EQ(callDriver("cuStreamEndCapture", "hipStreamEndCapture", stream_, &graph), 0);
  REQUIRE_EQ(callDriver("cuGraphInstantiateWithFlags", "hipGraphInstantiateWithFlags", &executable, graph, 0ULL), 0);
  for (int run = 0; run < times; ++run) CHECK_EQ(callDriver("cuGraphLaunch", "hipGraphLaunch", executable, stream_), 0);
  CHECK_EQ(callDriver("cuStreamSynchronize", "hipStreamSynchronize", stream_), 0);
  CHECK_EQ(callDriver("cuGraphExecDestroy", "hipGraphExecDestroy", executable), 0);
  CHECK_EQ(callDriver("cuGraphDestroy", "hipGraphDestroy", graph), 0);
}

Queue importQueue(void* native) {
  Queue queue;
  REQUIRE_OK(pkaQueueImport(queue.out(), device(), native, 0));
  return queue;
}

}  // namespace pka::test
