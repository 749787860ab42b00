// CUDA's qualifiers, as clang's attributes. In plain C and C++, where headers shared with kernels use them, most are
// empty.
#pragma once

#ifdef __CUDA__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDACC_EXTENDED_LAMBDA__ 1
// nvcc gives host code a stand-in for a device lambda, which libraries must recognise. Here it is an ordinary lambda.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

// The front end makes clang treat declarations as nvcc does, in the handler of this attribute.
#pragma clang attribute pka.push(__attribute__((pka_declared)), apply_to = function)

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((pka_declared))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

// A debugger steps over these, as it does over an instruction.
#define PKA_INTRINSIC __device__ inline __attribute__((always_inline, nodebug))
#else
#define __global__
#define __device__
#define __host__
#define __constant__
#define __shared__
#define __launch_bounds__(...)
#endif

// Without host code, nothing but a copy can reach a __managed__ variable from the host.
#if defined(__CUDA__) && defined(PKA_CC)
#define __managed__ __device__ __attribute__((pka_managed))
#else
#define __managed__ __device__
#endif
#define __grid_constant__
#define __maxnreg__(registers)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
