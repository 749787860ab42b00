// The functions that compiled code calls: a source's constructor registers its kernels and variables, and a launch
// passes what is between <<< and >>> to the kernel's stub. Their names and parameters are clang's.
#include "api/entry.h"

using namespace pka::cudart;

namespace {

struct Wrapper {
  int magic;
  int version;
  const void* bundle;
  size_t bytes;
};

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t sharedBytes = 0;
  cudaStream_t stream = nullptr;
};

// A stack, since computing a launch's arguments may launch. It wraps around, because an exception there leaves an entry
// that nothing pops.
constinit thread_local std::array<Configuration, 16> configurations;
constinit thread_local size_t depth = 0;

Source& sourceOf(void** handle) { return *reinterpret_cast<Source*>(handle); }

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void** __cudaRegisterFatBinary(const void* wrapper) {
  const auto& given = *static_cast<const Wrapper*>(wrapper);
  return reinterpret_cast<void**>(addSource(given.bundle, given.bytes));
}

void __cudaRegisterFunction(void** handle, const void* stub, const char* /*unused*/, const char* symbol,
                            int /*threadLimit*/, void* /*thread*/, void* /*block*/, void* /*blockSize*/,
                            void* /*gridSize*/, void* /*warpSize*/) {
  addKernel(sourceOf(handle), stub, symbol);
}

void __cudaRegisterVar(void** handle, const void* shadow, const char* /*unused*/, const char* symbol, int /*isExtern*/,
                       size_t /*bytes*/, int /*isConstant*/, int /*isGlobal*/) {
  addVariable(sourceOf(handle), shadow, symbol);
}

void __cudaRegisterManagedVar(void** handle, void** slot, void* initialValue, const char* symbol, size_t bytes,
                              unsigned /*alignment*/) {
  addManagedVariable(sourceOf(handle), slot, initialValue, symbol, bytes);
}

// Nothing is left to do, since a source's code is loaded only when it is used.
void __cudaRegisterFatBinaryEnd(void** /*handle*/) {}

void __cudaUnregisterFatBinary(void** handle) { removeSource(&sourceOf(handle)); }

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  configurations[depth++ % configurations.size()] = {grid, block, sharedBytes, stream};
  return 0;
}

// A stub that is called like a plain function finds no entry. The launch then fails, for its empty grid.
unsigned __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, cudaStream_t* stream) {
  const Configuration top = depth != 0 ? configurations[--depth % configurations.size()] : Configuration{0, 0};
  *grid = top.grid;
  *block = top.block;
  *sharedBytes = top.sharedBytes;
  *stream = top.stream;
  return 0;
}
}
// NOLINTEND(bugprone-reserved-identifier)
