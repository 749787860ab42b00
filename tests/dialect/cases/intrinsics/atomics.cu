// Every atomic in every scope: the result of one update, and that 64 contending updates all count.
// block 64
// want: [0, 64]
#include "../checks.h"

#define ONE_UPDATE(T, function, ...)                                      \
  {                                                                       \
    T* const address = reinterpret_cast<T*>(own);                         \
    const T old = *address = T(x), value = T(y);                          \
    CHECK(function(address, value) == old && *address == T(__VA_ARGS__)); \
  }
#define SWAPS(T, function)                                                                                         \
  {                                                                                                                \
    T* const address = reinterpret_cast<T*>(own);                                                                  \
    *address = T(x);                                                                                               \
    CHECK(function(address, T(x ^ 1), T(y)) == T(x) && function(address, T(x), T(y)) == T(x) && *address == T(y)); \
  }
#define LOGIC(T, scope)                                      \
  ONE_UPDATE(T, atomicMin##scope, old < value ? old : value) \
  ONE_UPDATE(T, atomicMax##scope, old < value ? value : old) \
  ONE_UPDATE(T, atomicAnd##scope, (old & value))             \
  ONE_UPDATE(T, atomicOr##scope, old | value)                \
  ONE_UPDATE(T, atomicXor##scope, old ^ value)
#define INTEGER(T, scope) \
  LOGIC(T, scope)         \
  SWAPS(T, atomicCAS##scope) ONE_UPDATE(T, atomicAdd##scope, x + y) ONE_UPDATE(T, atomicExch##scope, value)
// clang-format off
#define ALL(scope)                                                                               \
  INTEGER(int, scope) INTEGER(u32, scope) INTEGER(u64, scope) LOGIC(s64, scope)                  \
  ONE_UPDATE(int, atomicSub##scope, x - y) ONE_UPDATE(u32, atomicSub##scope, x - y)              \
  ONE_UPDATE(u32, atomicInc##scope, old >= value ? 0 : old + 1)                                  \
  ONE_UPDATE(u32, atomicDec##scope, old == 0 || old > value ? value : old - 1)                   \
  ONE_UPDATE(float, atomicExch##scope, value) ONE_UPDATE(float, atomicAdd##scope, old + value)   \
  ONE_UPDATE(double, atomicAdd##scope, old + value)
// clang-format on

struct Counters {
  u64 wide;
  double real;
  float single;
  u32 up, down, ordered;
  u16 narrow[2];
};

__device__ static void contend(Checks& checks, Counters& counters) {
  if (threadIdx.x == 0) counters = {};
  __syncthreads();
  atomicAdd(&counters.wide, 1ULL << 31);
  atomicAdd(&counters.real, 0.5);
  atomicAdd(&counters.single, 0.25F);
  atomicInc(&counters.up, 9);
  atomicDec(&counters.down, 9);
  __nv_atomic_fetch_add(&counters.ordered, 2U, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
  for (u16 seen = 0, expected = 1; seen != expected;) {
    expected = seen;
    seen = atomicCAS(&counters.narrow[threadIdx.x % 2], expected, u16(expected + 1 + threadIdx.x % 2));
  }
  __syncthreads();
  CHECK(counters.wide == 1ULL << 37 && counters.real == 32 && counters.single == 16 && counters.up == 4 &&
        counters.down == 6);
  CHECK(counters.narrow[0] == 32 && counters.narrow[1] == 64);
  CHECK(__nv_atomic_load_n(&counters.ordered, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE) == 128);
}

extern "C" __global__ void k(int* out, const int* in) {
  Checks checks(out, in);
  __shared__ u64 cells[64];
  __shared__ Counters counters;
  const u64 x = checks.longWord(), y = checks.below(8) == 0 ? x : checks.longWord();
  {
    void* const own = out + 64 + 2 * threadIdx.x;
    ALL() ALL(_system) SWAPS(u16, atomicCAS)
  }
  {
    void* const own = cells + threadIdx.x;
    ALL(_block) SWAPS(u16, atomicCAS)
  }
  contend(checks, counters);
  contend(checks, *reinterpret_cast<Counters*>(out + 16));
  checks.finish();
}
