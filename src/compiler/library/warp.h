// Shuffles, votes, matches and reductions. A mask may name lanes that have exited or that the block does not have, so
// whatever depends on the set of lanes asks a ballot for it.
#pragma once

namespace pka::library {

// Combines the values of all lanes. After each step, every lane of an aligned group holds that group's result, so any
// lane that is present can stand for the group.
template <typename Operation>
PKA_INTRINSIC unsigned reduceLanes(unsigned mask, unsigned value, Operation operation) {
  const unsigned present = __ballot_sync(mask, 1) & mask;
  if (present == 0xffffffff) {
#pragma unroll
    for (unsigned size = 1; size < 32; size *= 2) value = operation(value, __shfl_xor_sync(0xffffffff, value, size));
    return value;
  }
  const unsigned self = __pka_lane();
#pragma unroll
  for (unsigned size = 1; size < 32; size *= 2) {
    const unsigned neighbours = present & ((1U << size) - 1) << ((self ^ size) & -size);
    const unsigned theirs = __shfl_sync(mask, value, neighbours != 0 ? __builtin_ctz(neighbours) : self);
    if (neighbours != 0) value = operation(value, theirs);
  }
  return value;
}

// Each round settles the lanes that have the value of the first lane left.
template <typename T>
PKA_INTRINSIC unsigned matchAny(unsigned mask, T value) {
  unsigned result = 0;
  for (unsigned left = __ballot_sync(mask, 1); left != 0;) {
    const bool same = __shfl_sync(mask, value, __builtin_ctz(left)) == value;
    const unsigned lanes = __ballot_sync(mask, same);
    if (same) result = lanes;
    left &= ~lanes;
  }
  return result;
}

template <typename T>
PKA_INTRINSIC unsigned matchAll(unsigned mask, T value) {
  const unsigned present = __ballot_sync(mask, 1);
  return __all_sync(mask, __shfl_sync(mask, value, __builtin_ctz(present)) == value) ? present : 0;
}

}  // namespace pka::library

extern "C" {

#define PKA_REDUCTION(name, expression)                                                               \
  __device__ unsigned __pka_redux_##name(unsigned mask, unsigned value) {                             \
    return pka::library::reduceLanes(mask, value, [](unsigned a, unsigned b) { return expression; }); \
  }
PKA_REDUCTION(add, a + b)
PKA_REDUCTION(min, min(static_cast<int>(a), static_cast<int>(b)))
PKA_REDUCTION(max, max(static_cast<int>(a), static_cast<int>(b)))
PKA_REDUCTION(umin, umin(a, b))
PKA_REDUCTION(umax, umax(a, b))
PKA_REDUCTION(and, (a & b))
PKA_REDUCTION(or, a | b)
PKA_REDUCTION(xor, a ^ b)
#undef PKA_REDUCTION

#if PKA_TARGET_NVIDIA

__device__ unsigned __activemask() { return __nvvm_activemask(); }
__device__ void __syncwarp(unsigned mask) { __nvvm_bar_warp_sync(mask); }
__device__ unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
__device__ int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
__device__ int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
__device__ int __uni_sync(unsigned mask, int predicate) { return __nvvm_vote_uni_sync(mask, predicate); }

#define PKA_SHUFFLE(mode)                                                                                   \
  __device__ unsigned __pka_shfl_##mode(unsigned mask, unsigned value, unsigned operand, unsigned limits) { \
    return __nvvm_shfl_sync_##mode##_i32(mask, value, operand, limits);                                     \
  }
PKA_SHUFFLE(idx)
PKA_SHUFFLE(up)
PKA_SHUFFLE(down)
PKA_SHUFFLE(bfly)
#undef PKA_SHUFFLE

#define PKA_MATCHES(T, bits)                                           \
  __device__ unsigned __pka_match_any_##bits(unsigned mask, T value) { \
    return __nvvm_match_any_sync_i##bits(mask, value);                 \
  }                                                                    \
  __device__ unsigned __pka_match_all_##bits(unsigned mask, T value) { \
    int allMatch;                                                      \
    return __nvvm_match_all_sync_i##bits##p(mask, value, &allMatch);   \
  }

#else

__device__ unsigned __activemask() { return __pka_active_mask(); }
__device__ void __syncwarp(unsigned mask) { __pka_sync_warp(mask); }
__device__ unsigned __ballot_sync(unsigned mask, int predicate) { return __pka_ballot(mask, predicate) & mask; }
__device__ int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
__device__ int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
__device__ int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}

// `source` is the lane that the mode asks for. Where `inRange` is false, a lane keeps its own value.
#define PKA_SHUFFLE(mode, sourceLane, inRange)                                                                       \
  static PKA_INTRINSIC int __pka_shfl_##mode##_source(int self, int operand, [[maybe_unused]] int group) {           \
    return sourceLane;                                                                                               \
  }                                                                                                                  \
  __device__ bool __pka_shfl_##mode##_in_range(unsigned operand, unsigned limits) {                                  \
    const int self = __pka_lane() & 31, group = limits >> 8 & 31;                                                    \
    const int source = __pka_shfl_##mode##_source(self, operand & 31, group);                                        \
    const int limit = (self & group) | (limits & 31 & ~group);                                                       \
    return inRange;                                                                                                  \
  }                                                                                                                  \
  __device__ unsigned __pka_shfl_##mode(unsigned mask, unsigned value, unsigned operand, unsigned limits) {          \
    const int self = __pka_lane() & 31;                                                                              \
    const int source = __pka_shfl_##mode##_source(self, operand & 31, limits >> 8 & 31);                             \
    return __pka_shuffle(mask, value, __pka_shfl_##mode##_in_range(operand, limits) ? source : self);                \
  }                                                                                                                  \
  __device__ unsigned __pka_nvvm_shfl_sync_##mode##_i32(unsigned mask, unsigned value, int operand, int limits) {    \
    return __pka_shfl_##mode(mask, value, operand, limits);                                                          \
  }                                                                                                                  \
  __device__ float __pka_nvvm_shfl_sync_##mode##_f32(unsigned mask, float value, int operand, int limits) {          \
    return __builtin_bit_cast(float, __pka_shfl_##mode(mask, __builtin_bit_cast(unsigned, value), operand, limits)); \
  }
PKA_SHUFFLE(idx, (self & group) | (operand & ~group), source <= limit)
PKA_SHUFFLE(up, self - operand, source >= limit)
PKA_SHUFFLE(down, self + operand, source <= limit)
PKA_SHUFFLE(bfly, self ^ operand, source <= limit)
#undef PKA_SHUFFLE

#define PKA_MATCHES(T, bits)                                                                                         \
  __device__ unsigned __pka_match_any_##bits(unsigned mask, T value) { return pka::library::matchAny(mask, value); } \
  __device__ unsigned __pka_match_all_##bits(unsigned mask, T value) { return pka::library::matchAll(mask, value); } \
  __device__ unsigned __pka_nvvm_match_any_sync_i##bits(unsigned mask, T value) {                                    \
    return __pka_match_any_##bits(mask, value);                                                                      \
  }

__device__ unsigned __pka_nvvm_activemask() { return __activemask(); }
__device__ void __pka_nvvm_bar_warp_sync(unsigned mask) { __syncwarp(mask); }
__device__ unsigned __pka_nvvm_vote_ballot_sync(unsigned mask, bool vote) { return __ballot_sync(mask, vote); }
__device__ bool __pka_nvvm_vote_any_sync(unsigned mask, bool vote) { return __any_sync(mask, vote); }
__device__ bool __pka_nvvm_vote_all_sync(unsigned mask, bool vote) { return __all_sync(mask, vote); }
__device__ bool __pka_nvvm_vote_uni_sync(unsigned mask, bool vote) { return __uni_sync(mask, vote); }
__device__ unsigned __pka_nvvm_read_ptx_sreg_lanemask_eq() { return 1U << __pka_lane(); }
__device__ unsigned __pka_nvvm_read_ptx_sreg_lanemask_lt() { return (1U << __pka_lane()) - 1; }
__device__ unsigned __pka_nvvm_read_ptx_sreg_lanemask_le() { return (2U << __pka_lane()) - 1; }
__device__ unsigned __pka_nvvm_read_ptx_sreg_lanemask_gt() { return ~1U << __pka_lane(); }
__device__ unsigned __pka_nvvm_read_ptx_sreg_lanemask_ge() { return ~0U << __pka_lane(); }

#endif

PKA_MATCHES(unsigned, 32)
PKA_MATCHES(unsigned long long, 64)
#undef PKA_MATCHES
}
