// CUDA's integer intrinsics, and min and max for integers.
#pragma once

extern "C" {
__host__ __device__ int min(int a, int b);
__host__ __device__ int max(int a, int b);
__host__ __device__ unsigned umin(unsigned a, unsigned b);
__host__ __device__ unsigned umax(unsigned a, unsigned b);
__host__ __device__ long long llmin(long long a, long long b);
__host__ __device__ long long llmax(long long a, long long b);
__host__ __device__ unsigned long long ullmin(unsigned long long a, unsigned long long b);
__host__ __device__ unsigned long long ullmax(unsigned long long a, unsigned long long b);

__device__ int __popc(unsigned x);
__device__ int __popcll(unsigned long long x);
__device__ int __clz(int x);
__device__ int __clzll(long long x);
__device__ int __ffs(int x);
__device__ int __ffsll(long long x);
__device__ unsigned __brev(unsigned x);
__device__ unsigned long long __brevll(unsigned long long x);
__device__ unsigned __fns(unsigned mask, unsigned base, int offset);
__device__ unsigned __byte_perm(unsigned low, unsigned high, unsigned selector);
__device__ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift);
__device__ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift);
__device__ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift);
__device__ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift);
__host__ __device__ unsigned short __nv_bswap16(unsigned short x);
__host__ __device__ unsigned __nv_bswap32(unsigned x);
__host__ __device__ unsigned long long __nv_bswap64(unsigned long long x);

__device__ int __mul24(int a, int b);
__device__ unsigned __umul24(unsigned a, unsigned b);
__device__ int __mulhi(int a, int b);
__device__ unsigned __umulhi(unsigned a, unsigned b);
__device__ long long __mul64hi(long long a, long long b);
__device__ unsigned long long __umul64hi(unsigned long long a, unsigned long long b);
__device__ unsigned __sad(int a, int b, unsigned sum);
__device__ unsigned __usad(unsigned a, unsigned b, unsigned sum);
__device__ int __hadd(int a, int b);
__device__ int __rhadd(int a, int b);
__device__ unsigned __uhadd(unsigned a, unsigned b);
__device__ unsigned __urhadd(unsigned a, unsigned b);
}

// As in CUDA, a signed and an unsigned operand compare as unsigned.
#define PKA_EXTREMES(Result, A, B, prefix)                                  \
  __host__ PKA_INTRINSIC Result min(A a, B b) { return prefix##min(a, b); } \
  __host__ PKA_INTRINSIC Result max(A a, B b) { return prefix##max(a, b); }
#define PKA_UNSIGNED_EXTREMES(T, prefix)                   \
  PKA_EXTREMES(unsigned T, unsigned T, unsigned T, prefix) \
  PKA_EXTREMES(unsigned T, T, unsigned T, prefix)          \
  PKA_EXTREMES(unsigned T, unsigned T, T, prefix)
PKA_EXTREMES(long, long, long, ll)
PKA_EXTREMES(long long, long long, long long, ll)
PKA_UNSIGNED_EXTREMES(int, u)
PKA_UNSIGNED_EXTREMES(long, ull)
PKA_UNSIGNED_EXTREMES(long long, ull)
#undef PKA_UNSIGNED_EXTREMES
#undef PKA_EXTREMES

#include <pka/dialect/packed_integer.h>
