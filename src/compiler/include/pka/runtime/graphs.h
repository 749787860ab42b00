// Graphs of work: captured from a stream, or built node by node.
#pragma once

#include <pka/dialect/vectors.h>
#include <pka/runtime/copies.h>
#include <pka/runtime/streams.h>

typedef enum cudaStreamCaptureMode {
  cudaStreamCaptureModeGlobal = 0,
  cudaStreamCaptureModeThreadLocal = 1,
  cudaStreamCaptureModeRelaxed = 2,
} cudaStreamCaptureMode;

typedef enum cudaStreamCaptureStatus {
  cudaStreamCaptureStatusNone = 0,
  cudaStreamCaptureStatusActive = 1,
  cudaStreamCaptureStatusInvalidated = 2,
} cudaStreamCaptureStatus;

typedef enum cudaGraphNodeType {
  cudaGraphNodeTypeKernel = 0,
  cudaGraphNodeTypeMemcpy = 1,
  cudaGraphNodeTypeMemset = 2,
  cudaGraphNodeTypeHost = 3,
  cudaGraphNodeTypeGraph = 4,
  cudaGraphNodeTypeEmpty = 5,
} cudaGraphNodeType;

// Of the drawings that NVIDIA's driver makes. pka's own always have the same details.
typedef enum cudaGraphDebugDotFlags {
  cudaGraphDebugDotFlagsVerbose = 1,
  cudaGraphDebugDotFlagsKernelNodeParams = 4,
  cudaGraphDebugDotFlagsMemcpyNodeParams = 8,
  cudaGraphDebugDotFlagsMemsetNodeParams = 16,
  cudaGraphDebugDotFlagsHostNodeParams = 32,
} cudaGraphDebugDotFlags;

typedef struct cudaGraphEdgeData_st {
  unsigned char from_port, to_port, type, reserved[5];
} cudaGraphEdgeData;

typedef enum cudaGraphInstantiateFlags {
  cudaGraphInstantiateFlagAutoFreeOnLaunch = 1,
  cudaGraphInstantiateFlagUpload = 2,
  cudaGraphInstantiateFlagDeviceLaunch = 4,
  cudaGraphInstantiateFlagUseNodePriority = 8,
} cudaGraphInstantiateFlags;

typedef enum cudaGraphExecUpdateResult {
  cudaGraphExecUpdateSuccess = 0,
  cudaGraphExecUpdateError = 1,
  cudaGraphExecUpdateErrorTopologyChanged = 2,
  cudaGraphExecUpdateErrorNodeTypeChanged = 3,
  cudaGraphExecUpdateErrorFunctionChanged = 4,
  cudaGraphExecUpdateErrorParametersChanged = 5,
  cudaGraphExecUpdateErrorNotSupported = 6,
  cudaGraphExecUpdateErrorUnsupportedFunctionChange = 7,
  cudaGraphExecUpdateErrorAttributesChanged = 8,
} cudaGraphExecUpdateResult;

typedef struct cudaGraphExecUpdateResultInfo_st {
  cudaGraphExecUpdateResult result;
  cudaGraphNode_t errorNode, errorFromNode;
} cudaGraphExecUpdateResultInfo;

typedef struct cudaKernelNodeParams {
  void* func;
  dim3 gridDim, blockDim;
  unsigned sharedMemBytes;
  void **kernelParams, **extra;
} cudaKernelNodeParams;

typedef struct cudaMemsetParams {
  void* dst;
  size_t pitch;
  unsigned value, elementSize;
  size_t width, height;
} cudaMemsetParams;

typedef struct cudaHostNodeParams {
  cudaHostFn_t fn;
  void* userData;
} cudaHostNodeParams;

PKA_RUNTIME_CALL cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
PKA_RUNTIME_CALL cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
PKA_RUNTIME_CALL cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status);
PKA_RUNTIME_CALL cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus* status,
                                          unsigned long long* id PKA_DEFAULT(nullptr));
PKA_RUNTIME_CALL cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode);

PKA_RUNTIME_CALL cudaGraphCreate(cudaGraph_t* graph, unsigned flags);
PKA_RUNTIME_CALL cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph);
PKA_RUNTIME_CALL cudaGraphDestroy(cudaGraph_t graph);
PKA_RUNTIME_CALL cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags);
PKA_RUNTIME_CALL cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count);
PKA_RUNTIME_CALL cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t afterCount);
PKA_RUNTIME_CALL cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                        size_t afterCount, const cudaKernelNodeParams* launch);
PKA_RUNTIME_CALL cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                        size_t afterCount, const cudaMemcpy3DParms* copy);
PKA_RUNTIME_CALL cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                          size_t afterCount, void* to, const void* from, size_t bytes,
                                          cudaMemcpyKind kind);
PKA_RUNTIME_CALL cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                        size_t afterCount, const cudaMemsetParams* fill);
PKA_RUNTIME_CALL cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      size_t afterCount, const cudaHostNodeParams* call);
PKA_RUNTIME_CALL cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                            size_t afterCount, cudaGraph_t child);
PKA_RUNTIME_CALL cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                          const cudaGraphEdgeData* edges, size_t count);
PKA_RUNTIME_CALL cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType* type);
PKA_RUNTIME_CALL cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams* launch);
PKA_RUNTIME_CALL cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch);
PKA_RUNTIME_CALL cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* copy);
PKA_RUNTIME_CALL cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* fill);
PKA_RUNTIME_CALL cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* call);

PKA_RUNTIME_CALL cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph,
                                      unsigned long long flags PKA_DEFAULT(0));
PKA_RUNTIME_CALL cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                               unsigned long long flags PKA_DEFAULT(0));
PKA_RUNTIME_CALL cudaGraphUpload(cudaGraphExec_t executable, cudaStream_t stream);
PKA_RUNTIME_CALL cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
PKA_RUNTIME_CALL cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                     cudaGraphExecUpdateResultInfo* result);
PKA_RUNTIME_CALL cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                  const cudaKernelNodeParams* launch);
PKA_RUNTIME_CALL cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                  const cudaMemcpy3DParms* copy);
PKA_RUNTIME_CALL cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                                    const void* from, size_t bytes, cudaMemcpyKind kind);
PKA_RUNTIME_CALL cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                  const cudaMemsetParams* fill);
PKA_RUNTIME_CALL cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                const cudaHostNodeParams* call);
PKA_RUNTIME_CALL cudaGraphExecDestroy(cudaGraphExec_t executable);
