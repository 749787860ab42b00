// The name and the text of each error. Programs and scripts search for the common texts, so those are CUDA's.
#include <algorithm>

#include "api/entry.h"

namespace {

struct Description {
  cudaError_t code;
  const char* name;
  const char* text;
};

#define PKA_ERROR(code, text) \
  Description { code, #code, text }
constexpr std::array kErrors{
    PKA_ERROR(cudaSuccess, "no error"),
    PKA_ERROR(cudaErrorInvalidValue, "invalid argument"),
    PKA_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    PKA_ERROR(cudaErrorInitializationError, "initialization error"),
    PKA_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    PKA_ERROR(cudaErrorProfilerDisabled, "profiler disabled"),
    PKA_ERROR(cudaErrorProfilerNotInitialized, "profiler not initialized"),
    PKA_ERROR(cudaErrorProfilerAlreadyStarted, "profiler already started"),
    PKA_ERROR(cudaErrorProfilerAlreadyStopped, "profiler already stopped"),
    PKA_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    PKA_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    PKA_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    PKA_ERROR(cudaErrorInvalidHostPointer, "invalid host pointer"),
    PKA_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    PKA_ERROR(cudaErrorInvalidTexture, "invalid texture"),
    PKA_ERROR(cudaErrorInvalidTextureBinding, "invalid texture binding"),
    PKA_ERROR(cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"),
    PKA_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    PKA_ERROR(cudaErrorAddressOfConstant, "address of constant"),
    PKA_ERROR(cudaErrorTextureFetchFailed, "texture fetch failed"),
    PKA_ERROR(cudaErrorTextureNotBound, "texture not bound"),
    PKA_ERROR(cudaErrorSynchronizationError, "synchronization error"),
    PKA_ERROR(cudaErrorInvalidFilterSetting, "invalid filter setting"),
    PKA_ERROR(cudaErrorInvalidNormSetting, "invalid norm setting"),
    PKA_ERROR(cudaErrorMixedDeviceExecution, "mixed device execution"),
    PKA_ERROR(cudaErrorNotYetImplemented, "not yet implemented"),
    PKA_ERROR(cudaErrorMemoryValueTooLarge, "memory value too large"),
    PKA_ERROR(cudaErrorStubLibrary, "stub library"),
    PKA_ERROR(cudaErrorInsufficientDriver, "insufficient driver"),
    PKA_ERROR(cudaErrorCallRequiresNewerDriver, "call requires newer driver"),
    PKA_ERROR(cudaErrorInvalidSurface, "invalid surface"),
    PKA_ERROR(cudaErrorDuplicateVariableName, "duplicate variable name"),
    PKA_ERROR(cudaErrorDuplicateTextureName, "duplicate texture name"),
    PKA_ERROR(cudaErrorDuplicateSurfaceName, "duplicate surface name"),
    PKA_ERROR(cudaErrorDevicesUnavailable, "devices unavailable"),
    PKA_ERROR(cudaErrorIncompatibleDriverContext, "incompatible driver context"),
    PKA_ERROR(cudaErrorMissingConfiguration, "missing configuration"),
    PKA_ERROR(cudaErrorPriorLaunchFailure, "prior launch failure"),
    PKA_ERROR(cudaErrorLaunchMaxDepthExceeded, "launch max depth exceeded"),
    PKA_ERROR(cudaErrorLaunchFileScopedTex, "launch file scoped tex"),
    PKA_ERROR(cudaErrorLaunchFileScopedSurf, "launch file scoped surf"),
    PKA_ERROR(cudaErrorSyncDepthExceeded, "sync depth exceeded"),
    PKA_ERROR(cudaErrorLaunchPendingCountExceeded, "launch pending count exceeded"),
    PKA_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    PKA_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    PKA_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    PKA_ERROR(cudaErrorStartupFailure, "startup failure"),
    PKA_ERROR(cudaErrorInvalidKernelImage, "device kernel image is invalid"),
    PKA_ERROR(cudaErrorDeviceUninitialized, "device uninitialized"),
    PKA_ERROR(cudaErrorMapBufferObjectFailed, "map buffer object failed"),
    PKA_ERROR(cudaErrorUnmapBufferObjectFailed, "unmap buffer object failed"),
    PKA_ERROR(cudaErrorArrayIsMapped, "array is mapped"),
    PKA_ERROR(cudaErrorAlreadyMapped, "already mapped"),
    PKA_ERROR(cudaErrorNoKernelImageForDevice, "no kernel image is available for execution on the device"),
    PKA_ERROR(cudaErrorAlreadyAcquired, "already acquired"),
    PKA_ERROR(cudaErrorNotMapped, "not mapped"),
    PKA_ERROR(cudaErrorNotMappedAsArray, "not mapped as array"),
    PKA_ERROR(cudaErrorNotMappedAsPointer, "not mapped as pointer"),
    PKA_ERROR(cudaErrorECCUncorrectable, "ECC uncorrectable"),
    PKA_ERROR(cudaErrorUnsupportedLimit, "unsupported limit"),
    PKA_ERROR(cudaErrorDeviceAlreadyInUse, "device already in use"),
    PKA_ERROR(cudaErrorPeerAccessUnsupported, "peer access unsupported"),
    PKA_ERROR(cudaErrorInvalidPtx, "invalid PTX"),
    PKA_ERROR(cudaErrorInvalidGraphicsContext, "invalid graphics context"),
    PKA_ERROR(cudaErrorJitCompilerNotFound, "JIT compiler not found"),
    PKA_ERROR(cudaErrorUnsupportedPtxVersion, "unsupported PTX version"),
    PKA_ERROR(cudaErrorJitCompilationDisabled, "JIT compilation disabled"),
    PKA_ERROR(cudaErrorUnsupportedDevSideSync, "unsupported dev side sync"),
    PKA_ERROR(cudaErrorInvalidSource, "invalid source"),
    PKA_ERROR(cudaErrorFileNotFound, "file not found"),
    PKA_ERROR(cudaErrorSharedObjectSymbolNotFound, "shared object symbol not found"),
    PKA_ERROR(cudaErrorSharedObjectInitFailed, "shared object init failed"),
    PKA_ERROR(cudaErrorOperatingSystem, "operating system"),
    PKA_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    PKA_ERROR(cudaErrorIllegalState, "illegal state"),
    PKA_ERROR(cudaErrorLossyQuery, "lossy query"),
    PKA_ERROR(cudaErrorSymbolNotFound, "symbol not found"),
    PKA_ERROR(cudaErrorNotReady, "device not ready"),
    PKA_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    PKA_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    PKA_ERROR(cudaErrorLaunchTimeout, "launch timeout"),
    PKA_ERROR(cudaErrorLaunchIncompatibleTexturing, "launch incompatible texturing"),
    PKA_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access already enabled"),
    PKA_ERROR(cudaErrorPeerAccessNotEnabled, "peer access not enabled"),
    PKA_ERROR(cudaErrorSetOnActiveProcess, "set on active process"),
    PKA_ERROR(cudaErrorContextIsDestroyed, "context is destroyed"),
    PKA_ERROR(cudaErrorAssert, "device-side assert triggered"),
    PKA_ERROR(cudaErrorTooManyPeers, "too many peers"),
    PKA_ERROR(cudaErrorHostMemoryAlreadyRegistered, "host memory already registered"),
    PKA_ERROR(cudaErrorHostMemoryNotRegistered, "host memory not registered"),
    PKA_ERROR(cudaErrorHardwareStackError, "hardware stack error"),
    PKA_ERROR(cudaErrorIllegalInstruction, "illegal instruction"),
    PKA_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    PKA_ERROR(cudaErrorInvalidAddressSpace, "invalid address space"),
    PKA_ERROR(cudaErrorInvalidPc, "invalid pc"),
    PKA_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    PKA_ERROR(cudaErrorCooperativeLaunchTooLarge, "cooperative launch too large"),
    PKA_ERROR(cudaErrorNotPermitted, "operation not permitted"),
    PKA_ERROR(cudaErrorNotSupported, "operation not supported"),
    PKA_ERROR(cudaErrorSystemNotReady, "system not ready"),
    PKA_ERROR(cudaErrorSystemDriverMismatch, "system driver mismatch"),
    PKA_ERROR(cudaErrorCompatNotSupportedOnDevice, "compat not supported on device"),
    PKA_ERROR(cudaErrorStreamCaptureUnsupported, "stream capture unsupported"),
    PKA_ERROR(cudaErrorStreamCaptureInvalidated, "stream capture invalidated"),
    PKA_ERROR(cudaErrorStreamCaptureMerge, "stream capture merge"),
    PKA_ERROR(cudaErrorStreamCaptureUnmatched, "stream capture unmatched"),
    PKA_ERROR(cudaErrorStreamCaptureUnjoined, "stream capture unjoined"),
    PKA_ERROR(cudaErrorStreamCaptureIsolation, "stream capture isolation"),
    PKA_ERROR(cudaErrorStreamCaptureImplicit, "stream capture implicit"),
    PKA_ERROR(cudaErrorCapturedEvent, "captured event"),
    PKA_ERROR(cudaErrorStreamCaptureWrongThread, "stream capture wrong thread"),
    PKA_ERROR(cudaErrorTimeout, "timeout"),
    PKA_ERROR(cudaErrorGraphExecUpdateFailure, "graph exec update failure"),
    PKA_ERROR(cudaErrorExternalDevice, "external device"),
    PKA_ERROR(cudaErrorInvalidClusterSize, "invalid cluster size"),
    PKA_ERROR(cudaErrorFunctionNotLoaded, "function not loaded"),
    PKA_ERROR(cudaErrorUnknown, "unknown error"),
    PKA_ERROR(cudaErrorApiFailureBase, "API failure base"),
};
#undef PKA_ERROR

Description describe(cudaError_t error) {
  pka::cudart::noteErrorWasRead(error);
  const auto* found = std::ranges::find(kErrors, error, &Description::code);
  return found != kErrors.end() ? *found : Description{error, "unrecognized error code", "unrecognized error code"};
}

}  // namespace

const char* cudaGetErrorName(cudaError_t error) { return describe(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return describe(error).text; }
