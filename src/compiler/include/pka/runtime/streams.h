// Streams, events, and host functions in a stream.
#pragma once

#include <pka/runtime/base.h>

#define cudaStreamDefault 0
#define cudaStreamNonBlocking 1
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

#define cudaEventDefault 0
#define cudaEventBlockingSync 1
#define cudaEventDisableTiming 2
#define cudaEventInterprocess 4
#define cudaEventRecordDefault 0
#define cudaEventRecordExternal 1
#define cudaEventWaitDefault 0
#define cudaEventWaitExternal 1

typedef void (*cudaHostFn_t)(void* data);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);

PKA_RUNTIME_CALL cudaStreamCreate(cudaStream_t* stream);
PKA_RUNTIME_CALL cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
PKA_RUNTIME_CALL cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority);
PKA_RUNTIME_CALL cudaStreamDestroy(cudaStream_t stream);
PKA_RUNTIME_CALL cudaStreamSynchronize(cudaStream_t stream);
PKA_RUNTIME_CALL cudaStreamQuery(cudaStream_t stream);
PKA_RUNTIME_CALL cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags PKA_DEFAULT(0));
PKA_RUNTIME_CALL cudaStreamGetFlags(cudaStream_t stream, unsigned* flags);
PKA_RUNTIME_CALL cudaStreamGetPriority(cudaStream_t stream, int* priority);
PKA_RUNTIME_CALL cudaStreamGetDevice(cudaStream_t stream, int* device);
PKA_RUNTIME_CALL cudaStreamGetId(cudaStream_t stream, unsigned long long* id);
PKA_RUNTIME_CALL cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
PKA_RUNTIME_CALL cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags);
PKA_RUNTIME_CALL cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data);

PKA_RUNTIME_CALL cudaEventCreate(cudaEvent_t* event);
PKA_RUNTIME_CALL cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
PKA_RUNTIME_CALL cudaEventDestroy(cudaEvent_t event);
PKA_RUNTIME_CALL cudaEventRecord(cudaEvent_t event, cudaStream_t stream PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream PKA_DEFAULT(nullptr),
                                          unsigned flags PKA_DEFAULT(0));
PKA_RUNTIME_CALL cudaEventSynchronize(cudaEvent_t event);
PKA_RUNTIME_CALL cudaEventQuery(cudaEvent_t event);
PKA_RUNTIME_CALL cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);
