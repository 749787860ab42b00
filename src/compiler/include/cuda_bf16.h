// bfloat16: the upper 16 bits of a float, with the same functions as half precision.
#pragma once

#include <cuda_fp16.h>

// Libraries test these to learn whether the types exist.
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#ifdef __CUDA__
#define PKA_SCALAR __nv_bfloat16
#define PKA_PAIR __nv_bfloat162
#define PKA_OTHER_SCALAR __half
#define PKA_NAME(before, after) before##bfloat16##after
#define PKA_LIBRARY(before, after) __pka_##before##bfloat##after
#define PKA_ONE 0x3f80
#include <pka/dialect/float16/all.h>

PKA_HOST_INTRINSIC __nv_bfloat16::__nv_bfloat16(__half x) : __nv_bfloat16(__half2float(x)) {}
PKA_HOST_INTRINSIC __half::__half(__nv_bfloat16 x) : __half(__bfloat162float(x)) {}
PKA_HOST_INTRINSIC __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 x) { return {x, x}; }
#endif

#if defined(__cplusplus) && !defined(CUDA_NO_BFLOAT16)
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
