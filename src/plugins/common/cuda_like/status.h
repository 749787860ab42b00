// Turns the driver's failures into pka's.
#pragma once

#include <string_view>

#include "plugins/common/cuda_like/vendor.h"

namespace pka::cuda_like {

// Throws an Error that names the call and the vendor's code, followed by `detail`.
[[noreturn, gnu::cold]] void raise(vendor::Outcome failure, std::string_view detail = {});
[[noreturn, gnu::cold]] void raiseAs(pkaResult_t code, vendor::Outcome failure, std::string_view detail = {});

// Throws PKA_ERROR_INVALID_STATE in place of an `action` that would end another library's stream capture.
[[noreturn, gnu::cold]] void refuseToBreakCapture(const char* action);

inline void check(vendor::Outcome outcome) {
  if (!outcome.ok()) [[unlikely]]
    raise(outcome);
}

// Converts a query's outcome to PKA_SUCCESS or PKA_NOT_READY. Throws for any other status.
inline pkaResult_t readiness(vendor::Outcome outcome) {
  if (outcome.status == vendor::kNotReady) return PKA_NOT_READY;
  check(outcome);
  return PKA_SUCCESS;
}

// Whether the call returned `expected`, a status that the caller handles itself. Throws for any other failure.
bool failedWith(vendor::Status expected, vendor::Outcome outcome);

[[gnu::cold]] void logFailure(vendor::Outcome failure, std::uint32_t level = PKA_LOG_WARNING) noexcept;

// Logs a failure instead of throwing. For clean-up code, which has no caller to report to.
inline void logIfFailed(vendor::Outcome outcome) noexcept {
  if (!outcome.ok()) [[unlikely]]
    logFailure(outcome);
}

}  // namespace pka::cuda_like
