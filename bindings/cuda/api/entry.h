// What every function of the API does around its work: it turns a failure into CUDA's code, keeps that as the thread's
// last error, and sees to it that an error is printed if the program never reads it.
#pragma once

#include <cuda_runtime_api.h>

#include "state/work.h"

namespace pka::cudart {

// Handles the exception that is being caught.
cudaError_t reportFailure(const char* function) noexcept;
// Call when the program takes results from a device. If it has not read its last error by now, it is misled.
void printUnreadError();
// Call when the program has asked for an error's text, and so has seen that error.
void noteErrorWasRead(cudaError_t error);

// `body` returns nothing, or whether the work that it has asked about has finished.
template <typename Body>
cudaError_t call(const char* function, const Body& body) noexcept {
  try {
    if (isInHostFunction) fail(cudaErrorNotPermitted, "a host function or stream callback must not call the runtime");
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return cudaSuccess;
    } else {
      return body() ? cudaSuccess : cudaErrorNotReady;
    }
  } catch (...) {
    return reportFailure(function);
  }
}

// Stores what `compute` returns in the function's output.
template <typename Output, typename Compute>
cudaError_t get(const char* function, Output* output, const Compute& compute) noexcept {
  return call(function, [&] {
    if (output == nullptr) fail(cudaErrorInvalidValue, "the pointer for the result is null");
    *output = static_cast<Output>(compute());
  });
}

}  // namespace pka::cudart
