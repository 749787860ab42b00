// CUDA's integer intrinsics.
#pragma once

#include "packed_integer.h"

extern "C" {

#define PKA_EXTREMES(T, prefix)                                                  \
  __device__ T prefix##min(T a, T b) { return __builtin_elementwise_min(a, b); } \
  __device__ T prefix##max(T a, T b) { return __builtin_elementwise_max(a, b); }
PKA_EXTREMES(int, )
PKA_EXTREMES(unsigned, u)
PKA_EXTREMES(long long, ll)
PKA_EXTREMES(unsigned long long, ull)
#undef PKA_EXTREMES

__device__ int __popc(unsigned x) { return __builtin_popcount(x); }
__device__ int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__device__ int __clz(int x) { return __builtin_clzg(static_cast<unsigned>(x), 32); }
__device__ int __clzll(long long x) { return __builtin_clzg(static_cast<unsigned long long>(x), 64); }
__device__ unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__device__ unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__device__ unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__device__ unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__device__ unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

__device__ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshl(high, low, shift);
}
__device__ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __builtin_elementwise_fshr(high, low, shift);
}

__device__ int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__device__ int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__device__ unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__device__ unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

#if PKA_TARGET_NVIDIA

// LLVM would count the bits below the lowest one, which takes more instructions.
__device__ int __ffs(int x) {
  int zeros;
  asm("bfind.shiftamt.u32 %0, %1;" : "=r"(zeros) : "r"(__brev(x)));
  return __builtin_constant_p(x) ? __builtin_ffs(x) : zeros + 1;
}
__device__ int __ffsll(long long x) { return __builtin_ffsll(x); }

__device__ unsigned __pka_clamped_shift_left(unsigned, unsigned, unsigned) asm("llvm.nvvm.fshl.clamp.i32");
__device__ unsigned __pka_clamped_shift_right(unsigned, unsigned, unsigned) asm("llvm.nvvm.fshr.clamp.i32");
__device__ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return __pka_clamped_shift_left(high, low, shift);
}
__device__ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return __pka_clamped_shift_right(high, low, shift);
}

__device__ unsigned __fns(unsigned mask, unsigned base, int offset) { return __nvvm_fns(mask, base, offset); }
__device__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  return __nvvm_prmt(low, high, selector & 0x7777);
}
__device__ int __mul24(int a, int b) { return __nvvm_mul24_i(a, b); }
__device__ unsigned __umul24(unsigned a, unsigned b) { return __nvvm_mul24_ui(a, b); }
__device__ int __mulhi(int a, int b) { return __nvvm_mulhi_i(a, b); }
__device__ unsigned __umulhi(unsigned a, unsigned b) { return __nvvm_mulhi_ui(a, b); }
__device__ long long __mul64hi(long long a, long long b) { return __nvvm_mulhi_ll(a, b); }
__device__ unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return __nvvm_mulhi_ull(a, b); }
__device__ unsigned __sad(int a, int b, unsigned sum) { return __nvvm_sad_i(a, b, sum); }
__device__ unsigned __usad(unsigned a, unsigned b, unsigned sum) { return __nvvm_sad_ui(a, b, sum); }

#else

__device__ int __ffs(int x) { return __builtin_ffs(x); }
__device__ int __ffsll(long long x) { return __builtin_ffsll(x); }

__device__ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_l(low, high, shift) : low;
}
__device__ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? __funnelshift_r(low, high, shift) : high;
}

// The position of the set bit that is `offset` set bits up or down from `base`, where `base` itself counts.
__device__ unsigned __fns(unsigned mask, unsigned base, int offset) {
  constexpr unsigned kNone = 0xffffffff;
  if (base > 31) return kNone;
  if (offset == 0) return mask >> base & 1 ? base : kNone;
  // Counting downwards is counting among the bits up to `base` from their other end.
  const unsigned candidates = offset > 0 ? mask >> base << base : mask << (31 - base) >> (31 - base);
  const unsigned count = __popc(candidates);
  unsigned skip = offset > 0 ? offset - 1 : count + offset;
  if (skip >= count) return kNone;
  unsigned position = 0;
#pragma unroll
  for (unsigned width = 16; width > 0; width /= 2) {
    const unsigned below = __popc(candidates >> position & ((1U << width) - 1));
    if (skip >= below) skip -= below, position += width;
  }
  return position;
}

#if PKA_TARGET_AMD
__device__ unsigned __pka_amd_permute_bytes(unsigned high, unsigned low, unsigned selectors) asm("llvm.amdgcn.perm");
__device__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned pairs = (selector & 0x77) | (selector & 0x7700) << 8;
  return __pka_amd_permute_bytes(high, low, (pairs | pairs << 4) & 0x07070707);
}
#else
__device__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
#pragma unroll
  for (unsigned i = 0; i < 4; ++i, selector >>= 4)
    result |= ((selector & 4 ? high : low) >> (selector & 3) * 8 & 0xff) << 8 * i;
  return result;
}
#endif

__device__ unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__device__ int __mul24(int a, int b) { return static_cast<unsigned>(a << 8 >> 8) * (b << 8 >> 8); }
__device__ int __mulhi(int a, int b) { return 1LL * a * b >> 32; }
__device__ unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }

__device__ unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
#if PKA_TARGET_SPIRV
  // SPIR-V has no 128-bit integers.
  const unsigned long long aLow = a & 0xffffffff, aHigh = a >> 32, bLow = b & 0xffffffff, bHigh = b >> 32;
  const unsigned long long first = aHigh * bLow + (aLow * bLow >> 32);
  const unsigned long long second = aLow * bHigh + (first & 0xffffffff);
  return aHigh * bHigh + (first >> 32) + (second >> 32);
#else
  return static_cast<unsigned __int128>(a) * b >> 64;
#endif
}
__device__ long long __mul64hi(long long a, long long b) { return __umul64hi(a, b) - (a >> 63 & b) - (b >> 63 & a); }

__device__ unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
__device__ unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + umax(a, b) - umin(a, b); }

// Unlike __byte_perm, PTX's prmt fills a byte with its sign where the selector's fourth bit is set.
__device__ unsigned __pka_nvvm_prmt(unsigned low, unsigned high, unsigned selector) {
  const unsigned bytes = __byte_perm(low, high, selector);
  const unsigned wanted =
      (selector >> 3 & 1) | (selector >> 7 & 1) << 8 | (selector >> 11 & 1) << 16 | (selector >> 15 & 1) << 24;
  return (bytes & ~(wanted * 0xff)) | (bytes >> 7 & wanted) * 0xff;
}
__device__ unsigned __pka_nvvm_fns(unsigned mask, unsigned base, int offset) { return __fns(mask, base, offset); }
__device__ int __pka_nvvm_mul24_i(int a, int b) { return __mul24(a, b); }
__device__ unsigned __pka_nvvm_mul24_ui(unsigned a, unsigned b) { return __umul24(a, b); }
__device__ int __pka_nvvm_mulhi_i(int a, int b) { return __mulhi(a, b); }
__device__ unsigned __pka_nvvm_mulhi_ui(unsigned a, unsigned b) { return __umulhi(a, b); }
__device__ long long __pka_nvvm_mulhi_ll(long long a, long long b) { return __mul64hi(a, b); }
__device__ unsigned long long __pka_nvvm_mulhi_ull(unsigned long long a, unsigned long long b) {
  return __umul64hi(a, b);
}
__device__ unsigned __pka_nvvm_sad_i(int a, int b, unsigned sum) { return __sad(a, b, sum); }
__device__ unsigned __pka_nvvm_sad_ui(unsigned a, unsigned b, unsigned sum) { return __usad(a, b, sum); }

#endif
}
