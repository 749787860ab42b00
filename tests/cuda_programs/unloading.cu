// A library with kernels can be unloaded and loaded again. This is built twice: as that library, and as the program.
// Both have this, at addresses of their own.
template <int kAmount>
__global__ void add(int* total) {
  *total += kAmount;
}

#ifdef AS_LIBRARY
static __device__ int calls = 0;

static __global__ void countCall(int* total) { *total += 100 * ++calls; }

extern "C" void work(int* total) {
  add<1><<<1, 1>>>(total);
  countCall<<<1, 1>>>(total);
}
#else
#include <dlfcn.h>

#include "check.h"

int main(int /*argumentCount*/, char** arguments) {
  const OnDevice<int> total;
  for (int round = 0; round < 3; ++round) {
    void* library = dlopen(arguments[1], RTLD_NOW);
    if (library == nullptr) return std::puts(dlerror()), EXIT_FAILURE;
    stall(nullptr);  // the kernels are still waiting when their library goes
    reinterpret_cast<void (*)(int*)>(dlsym(library, "work"))(total);
    CHECK(dlclose(library) == 0 && dlopen(arguments[1], RTLD_NOW | RTLD_NOLOAD) == nullptr);
    add<1><<<1, 1>>>(total);
  }
  CHECK(total.read()[0] == 306);
  return verdict();
}
#endif
