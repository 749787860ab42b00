#include "state/failure.h"

#include <array>
#include <cstdio>

namespace pka::cudart {
namespace {

cudaError_t codeFor(pkaResult_t result) {
  switch (result) {
    case PKA_ERROR_INVALID_VALUE:
    case PKA_ERROR_OUT_OF_RANGE:
    case PKA_ERROR_ARGUMENT_MISMATCH:
    case PKA_ERROR_INVALID_LAUNCH_CONFIG:
      return cudaErrorInvalidValue;
    case PKA_ERROR_INVALID_HANDLE:
      return cudaErrorInvalidResourceHandle;
    case PKA_ERROR_INVALID_STATE:
      return cudaErrorStreamCaptureUnsupported;
    case PKA_ERROR_OUT_OF_MEMORY:
      return cudaErrorMemoryAllocation;
    case PKA_ERROR_NO_DEVICE:
      return cudaErrorNoDevice;
    case PKA_ERROR_NOT_FOUND:
      return cudaErrorSymbolNotFound;
    case PKA_ERROR_NOT_SUPPORTED:
      return cudaErrorNotSupported;
    case PKA_ERROR_INVALID_IMAGE:
      return cudaErrorInvalidKernelImage;
    case PKA_ERROR_NO_IMAGE_FOR_DEVICE:
      return cudaErrorNoKernelImageForDevice;
    case PKA_ERROR_DEVICE_LOST:
      return cudaErrorLaunchFailure;
    case PKA_ERROR_FORKED:
      return cudaErrorInitializationError;
    default:
      return cudaErrorUnknown;
  }
}

}  // namespace

void appendTo(std::string& text, const void* address) {
  std::array<char, 32> digits{};
  std::snprintf(digits.data(), digits.size(), "%p", address);
  text += digits.data();
}

void raise(pkaResult_t result) {
  throw Failure{codeFor(result), pkaGetLastErrorMessage(), result == PKA_ERROR_DEVICE_LOST};
}

}  // namespace pka::cudart
