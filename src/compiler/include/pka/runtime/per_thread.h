// Where CUDA_API_PER_THREAD_DEFAULT_STREAM is defined, the null stream is each thread's own default stream. A call that
// can use the null stream then has another symbol, so that sources of both kinds can be in one program.
#pragma once

#include <pka/runtime/copies.h>
#include <pka/runtime/graphs.h>
#include <pka/runtime/launches.h>
#include <pka/runtime/memory_pools.h>
#include <pka/runtime/streams.h>

// Each such function, with the number of its parameters.
#define PKA_CALLS_WITH_A_STREAM(X)  \
  X(cudaMemcpy, 4)                  \
  X(cudaMemcpyAsync, 5)             \
  X(cudaMemcpy2D, 7)                \
  X(cudaMemcpy2DAsync, 8)           \
  X(cudaMemcpy3D, 1)                \
  X(cudaMemcpy3DAsync, 2)           \
  X(cudaMemcpyPeer, 5)              \
  X(cudaMemcpyPeerAsync, 6)         \
  X(cudaMemset, 3)                  \
  X(cudaMemsetAsync, 4)             \
  X(cudaMemset2D, 5)                \
  X(cudaMemset2DAsync, 6)           \
  X(cudaMemset3D, 3)                \
  X(cudaMemset3DAsync, 4)           \
  X(cudaMemcpyToSymbol, 5)          \
  X(cudaMemcpyToSymbolAsync, 6)     \
  X(cudaMemcpyFromSymbol, 5)        \
  X(cudaMemcpyFromSymbolAsync, 6)   \
  X(cudaMemPrefetchAsync, 5)        \
  X(cudaStreamAttachMemAsync, 4)    \
  X(cudaMallocAsync, 3)             \
  X(cudaMallocFromPoolAsync, 4)     \
  X(cudaFreeAsync, 2)               \
  X(cudaStreamSynchronize, 1)       \
  X(cudaStreamQuery, 1)             \
  X(cudaStreamWaitEvent, 3)         \
  X(cudaStreamGetFlags, 2)          \
  X(cudaStreamGetPriority, 2)       \
  X(cudaStreamGetDevice, 2)         \
  X(cudaStreamGetId, 2)             \
  X(cudaStreamAddCallback, 4)       \
  X(cudaLaunchHostFunc, 3)          \
  X(cudaEventRecord, 2)             \
  X(cudaEventRecordWithFlags, 3)    \
  X(cudaStreamSetAttribute, 3)      \
  X(cudaStreamBeginCapture, 2)      \
  X(cudaStreamEndCapture, 2)        \
  X(cudaStreamIsCapturing, 2)       \
  X(cudaStreamGetCaptureInfo, 3)    \
  X(cudaGraphUpload, 2)             \
  X(cudaGraphLaunch, 2)             \
  X(cudaLaunchKernel, 6)            \
  X(cudaLaunchCooperativeKernel, 6) \
  X(cudaLaunchKernelExC, 3)

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define PKA_PRAGMA(text) _Pragma(#text)
#define PKA_RENAME(function, count) PKA_PRAGMA(redefine_extname function function##_ptsz)
PKA_CALLS_WITH_A_STREAM(PKA_RENAME)
#undef PKA_RENAME
#undef PKA_PRAGMA
// clang turns the <<<>>> of a launch into a call of this.
PKA_C_LINKAGE __typeof__(cudaLaunchKernel) cudaLaunchKernel_ptsz;
#endif
