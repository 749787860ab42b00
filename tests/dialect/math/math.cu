// Makes a kernel of each table, in which one thread evaluates one row for one sample.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <string.h>

#include <type_traits>

#include "samples.h"

template <typename T>
__device__ T decode(uint64_t bits) {
  T value;
  memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <typename T>
__device__ Answer encode(T value) {
  if constexpr (std::is_integral_v<T>) {
    return {static_cast<uint64_t>(value), std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned};
  } else {
    const Kind narrow = std::is_same_v<T, __half> ? Kind::Half : Kind::Bfloat;
    Answer answer{0, sizeof(T) == 8 ? Kind::Double : sizeof(T) == 4 ? Kind::Float : narrow};
    memcpy(&answer.bits, &value, sizeof value);
    return answer;
  }
}

__device__ __half2 pairOf(__half low, __half high) { return {low, high}; }
__device__ __nv_bfloat162 pairOf(__nv_bfloat16 low, __nv_bfloat16 high) { return {low, high}; }

template <typename Pair>
__device__ auto halfOf(Pair v, int n) {
  return n != 0 ? v.y : v.x;
}
#define pair(x) pairOf(n != 0 ? d : x, n != 0 ? x : d)
#define pick(...) halfOf(__VA_ARGS__, n)

#define TABLE(kernel, bundle, title)                                                 \
  extern "C" __global__ void kernel(int row, const Operands* samples, Answer* out) { \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;                             \
    const Operands in = samples[i];                                                  \
    [[maybe_unused]] const int n = static_cast<int>(in.n);                           \
    constexpr int kFirst = __COUNTER__ + 1;                                          \
    switch (row) {
#define END_TABLE \
  }               \
  }
// `first`, `second` and `integer` are for results that a function stores through a pointer.
#define ROW(name, T, inputs, call, reference, bound)                                                          \
  case __COUNTER__ - kFirst: {                                                                                \
    [[maybe_unused]] const T a = decode<T>(in.bits[0]), b = decode<T>(in.bits[1]), c = decode<T>(in.bits[2]), \
                             d = decode<T>(in.bits[3]), operands[] = {a, b, c, d};                            \
    [[maybe_unused]] T first, second;                                                                         \
    [[maybe_unused]] int integer;                                                                             \
    out[i] = encode(call);                                                                                    \
    break;                                                                                                    \
  }
#include "tables.h"
