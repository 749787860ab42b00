// What the lanes of a warp do together: shuffles, votes, matches and reductions.
#pragma once

extern "C" {
__device__ unsigned __activemask();
__device__ void __syncwarp(unsigned mask = 0xffffffff);
__device__ unsigned __ballot_sync(unsigned mask, int predicate);
__device__ int __any_sync(unsigned mask, int predicate);
__device__ int __all_sync(unsigned mask, int predicate);
__device__ int __uni_sync(unsigned mask, int predicate);

// PTX's shfl.sync. `limits` holds the last lane in bits 0-4, and in bits 8-12 the bits of a lane that name its group.
__device__ unsigned __pka_shfl_idx(unsigned mask, unsigned value, unsigned lane, unsigned limits);
__device__ unsigned __pka_shfl_up(unsigned mask, unsigned value, unsigned delta, unsigned limits);
__device__ unsigned __pka_shfl_down(unsigned mask, unsigned value, unsigned delta, unsigned limits);
__device__ unsigned __pka_shfl_bfly(unsigned mask, unsigned value, unsigned flip, unsigned limits);

__device__ unsigned __pka_match_any_32(unsigned mask, unsigned value);
__device__ unsigned __pka_match_any_64(unsigned mask, unsigned long long value);
// Each returns 0 if the values differ.
__device__ unsigned __pka_match_all_32(unsigned mask, unsigned value);
__device__ unsigned __pka_match_all_64(unsigned mask, unsigned long long value);
}

namespace pka::dialect {

// Shuffles a value of any type, a word at a time.
template <unsigned (*shuffle)(unsigned, unsigned, unsigned, unsigned), typename T>
PKA_INTRINSIC void shuffleInPlace(unsigned mask, T& value, unsigned operand, unsigned limits) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, __builtin_addressof(value), sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = shuffle(mask, word, operand, limits);
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
}

#define PKA_FOR_WARP_TYPES(X, ...)  \
  X(int, 32, __VA_ARGS__)           \
  X(unsigned, 32, __VA_ARGS__)      \
  X(float, 32, __VA_ARGS__)         \
  X(long, 64, __VA_ARGS__)          \
  X(unsigned long, 64, __VA_ARGS__) \
  X(long long, 64, __VA_ARGS__)     \
  X(unsigned long long, 64, __VA_ARGS__) X(double, 64, __VA_ARGS__)

// CUDA shuffles these eight types, and whatever converts to one of them: a char comes back as an int. pka adds all
// other types, for which OtherType<T> is T.
#define PKA_ACCEPT(T, ...) __device__ void acceptWarpType(T);
PKA_FOR_WARP_TYPES(PKA_ACCEPT)
#undef PKA_ACCEPT
template <typename T, typename = void>
struct UnlessWarpType {
  using Type = T;
};
template <typename T>
struct UnlessWarpType<T, decltype(acceptWarpType(*static_cast<T*>(nullptr)))> {};
template <typename T>
using OtherType = typename UnlessWarpType<T>::Type;

}  // namespace pka::dialect

#define PKA_SHUFFLE_RETURNING(Result, T, name, mode, Operand, lastLane)                                   \
  PKA_INTRINSIC Result name##_sync(unsigned mask, T value, Operand operand, int width = 32) {             \
    pka::dialect::shuffleInPlace<__pka_shfl_##mode>(mask, value, operand, (32U - width) << 8 | lastLane); \
    return value;                                                                                         \
  }
#define PKA_SHUFFLE_OF(T, bits, ...) PKA_SHUFFLE_RETURNING(T, T, __VA_ARGS__)
// CUDA has dropped the form without a mask, so a source may define its own.
#define PKA_SHUFFLE(name, mode, Operand, lastLane)                                    \
  PKA_FOR_WARP_TYPES(PKA_SHUFFLE_OF, name, mode, Operand, lastLane)                   \
  template <typename T>                                                               \
  PKA_SHUFFLE_RETURNING(pka::dialect::OtherType<T>, T, name, mode, Operand, lastLane) \
  namespace pka::fallback {                                                           \
    template <typename T>                                                             \
    PKA_INTRINSIC auto name(T value, Operand operand, int width = 32) {               \
      return name##_sync(__activemask(), value, operand, width);                      \
    }                                                                                 \
  }
PKA_SHUFFLE(__shfl, idx, int, 31)
PKA_SHUFFLE(__shfl_up, up, unsigned, 0)
PKA_SHUFFLE(__shfl_down, down, unsigned, 31)
PKA_SHUFFLE(__shfl_xor, bfly, int, 31)
#undef PKA_SHUFFLE
#undef PKA_SHUFFLE_OF
#undef PKA_SHUFFLE_RETURNING

namespace pka::fallback {
PKA_INTRINSIC unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
PKA_INTRINSIC int __any(int predicate) { return __any_sync(__activemask(), predicate); }
PKA_INTRINSIC int __all(int predicate) { return __all_sync(__activemask(), predicate); }
}  // namespace pka::fallback

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define PKA_MATCHES(T, bits, ...)                                                                          \
  PKA_INTRINSIC unsigned __match_any_sync(unsigned mask, T value) {                                        \
    return __pka_match_any_##bits(mask, __builtin_bit_cast(__UINT##bits##_TYPE__, value));                 \
  }                                                                                                        \
  PKA_INTRINSIC unsigned __match_all_sync(unsigned mask, T value, int* allMatch) {                         \
    const unsigned lanes = __pka_match_all_##bits(mask, __builtin_bit_cast(__UINT##bits##_TYPE__, value)); \
    *allMatch = lanes != 0;                                                                                \
    return lanes;                                                                                          \
  }
PKA_FOR_WARP_TYPES(PKA_MATCHES)
#undef PKA_MATCHES
#endif
#undef PKA_FOR_WARP_TYPES
