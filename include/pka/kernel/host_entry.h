// Turns the body of a kernel into a host entry and its record. `pka build` rewrites
//
//   __global__ void scale(float* x) { BODY }
//
// as a function that is never called, and serves only to give the kernel its symbol and its template arguments:
//
//   void scale(float* x) {
//     struct PkaThread { static void scale(float* x) { BODY } };
//     static constexpr auto pkaKernel = describe<PkaThread>(A LAMBDA THAT CALLS IT, &PkaThread::scale, "x", 0);
//   }
#pragma once

#include <pka/kernel/host_abi.h>

#include <type_traits>
#include <utility>

extern "C" __attribute__((used, visibility("default"))) const uint32_t pkaHostObjectVersion =
    pka::dialect::kHostObjectVersion;

namespace pka::dialect {

template <typename T>
constexpr HostParam describeParam() {
  static_assert(!std::is_reference_v<T>, "a kernel cannot take a reference; pass a pointer or a value");
  enum : uint32_t { kBytes = 0, kPointer = 1, kInt = 3, kFloat = 4 };
  if (std::is_pointer_v<T>) return {sizeof(T), kPointer};
  if (std::is_integral_v<T> || std::is_enum_v<T>) return {sizeof(T), kInt};
  return {sizeof(T), std::is_floating_point_v<T> ? kFloat : kBytes};
}

// An argument, copied from bytes that need not be aligned, with no constructor run.
template <typename T>
union Argument {
  T value;
  PKA_INTRINSIC explicit Argument(const void* bytes) { __builtin_memcpy(static_cast<void*>(this), bytes, sizeof(T)); }
  PKA_INTRINSIC ~Argument() {}
};

// Many kernels start with `i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n)`. No compiler vectorises a loop around
// that, since the sum may wrap and the test needs masked stores. So `pka build` has such a kernel take this as a hidden
// first parameter, and in a row that lies wholly below `n`, `i` is the loop's own counter and the test is gone.
template <int BoundParam>  // the position of `n`; -1 if there is no test
struct IndexHint {
  static constexpr int kBoundParam = BoundParam;
  bool taken;
  int index;
};
struct NoIndexHint {};

template <typename Hidden, size_t... Index, typename... Params>
__forceinline__ bool isBelowBound(uint64_t end, std::index_sequence<Index...>, const Params&... args) {
  [[maybe_unused]] const auto allows = [end](const auto& bound) {
    using Bound = std::remove_cvref_t<decltype(bound)>;
    if constexpr (std::is_integral_v<Bound>) return bound > Bound() && end <= static_cast<uint64_t>(bound);
    return false;
  };
  return end <= INT32_MAX && ((static_cast<int>(Index) != Hidden::kBoundParam || allows(args)) && ...);
}

// Returns whether the block's loop goes on.
template <typename Body, typename Hidden, typename... Params>
__forceinline__ bool runRow(uint64_t base, unsigned first, unsigned end, const Params&... args) {
  constexpr bool kHasIndexHint = !std::is_same_v<Hidden, NoIndexHint>;
  if constexpr (kHasIndexHint) {
    if (isBelowBound<Hidden>(base + end, std::index_sequence_for<Params...>(), args...)) {
      for (int i = (base + first) & INT32_MAX, last = (base + end) & INT32_MAX; i < last; ++i) {
        threadIdx.x = i - base;
        Body()(Hidden{true, i}, args...);
        if (hasYielded) return false;
      }
      return true;
    }
  }
  for (unsigned x = first; x < end; ++x) {
    threadIdx.x = x;
    if constexpr (kHasIndexHint) {
      Body()(Hidden{false, 0}, args...);
    } else {
      Body()(args...);
    }
    if (hasYielded) return false;
  }
  return true;
}

template <typename Body, typename Hidden, typename... Params>
__forceinline__ void runThreads(const HostCall* call, const Params&... args) {
  currentCall = call;
  hasYielded = false;
  gridDim = {call->gridDim[0], call->gridDim[1], call->gridDim[2]};
  blockDim = {call->blockDim[0], call->blockDim[1], call->blockDim[2]};
  blockIdx = {call->blockIdx[0], call->blockIdx[1], call->blockIdx[2]};
  const uint64_t base = uint64_t{blockIdx.x} * blockDim.x;
  const uint3 first{call->firstThread[0], call->firstThread[1], call->firstThread[2]};
  const uint3 end{call->endThread[0], call->endThread[1], call->endThread[2]};
  for (unsigned z = first.z; z < end.z; ++z) {
    for (unsigned y = first.y; y < end.y; ++y) {
      threadIdx.y = y;
      threadIdx.z = z;
      if (!runRow<Body, Hidden>(base, first.x, end.x, args...)) return;
    }
  }
}

template <typename Body, typename Hidden, typename Indices, typename... Params>
struct Entry;

template <typename Body, typename Hidden, size_t... Index, typename... Params>
struct Entry<Body, Hidden, std::index_sequence<Index...>, Params...> {
  static void run(const HostCall* call) {
    runThreads<Body, Hidden>(call, Argument<Params>(call->params[Index]).value...);
  }
};

template <size_t ParamCount, size_t NamesBytes>
struct Record {
  HostKernel header;
  HostParam params[ParamCount];
  char names[NamesBytes];
};

// Never called. Its symbol spells the types that the symbol of an extern "C" kernel leaves out.
template <typename Thread, typename... Params>
__attribute__((used)) void paramTypes(Params...) {}

template <typename Thread, typename Hidden = NoIndexHint, typename Body, typename... Params, size_t NamesSize>
constexpr auto describe(Body, void (*)(Params...), const char (&names)[NamesSize], unsigned maxThreads) {
  static_cast<void>(&paramTypes<Thread, Params...>);
  constexpr size_t kCount = sizeof...(Params);
  Record<kCount + (kCount == 0), NamesSize> record{
      {&Entry<Body, Hidden, std::index_sequence_for<Params...>, Params...>::run, kCount, NamesSize - 1, maxThreads, 0},
      {describeParam<Params>()...},
      {}};
  for (size_t i = 0; i < NamesSize; ++i) record.names[i] = names[i];
  return record;
}

template <typename Thread, typename Body, int BoundParam, typename... Params, size_t NamesSize>
constexpr auto describeWithIndexHint(Body body, void (*)(IndexHint<BoundParam>, Params...),
                                     const char (&names)[NamesSize], unsigned maxThreads) {
  return describe<Thread, IndexHint<BoundParam>>(body, static_cast<void (*)(Params...)>(nullptr), names, maxThreads);
}

}  // namespace pka::dialect
