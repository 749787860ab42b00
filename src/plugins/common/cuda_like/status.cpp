#include "plugins/common/cuda_like/status.h"

#include "plugins/common/boundary.h"

namespace pka::cuda_like {
namespace {

std::string explain(vendor::Outcome failure) {
  return concat(failure.call, " failed with ", vendor::describe(failure.status));
}

}  // namespace

void raise(vendor::Outcome failure, std::string_view detail) { raiseAs(vendor::classify(failure), failure, detail); }

void raiseAs(pkaResult_t code, vendor::Outcome failure, std::string_view detail) {
  vendor::forgetLastError();
  fail(code, explain(failure), detail.empty() ? "" : "; ", detail);
}

void refuseToBreakCapture(const char* action) {
  fail(PKA_ERROR_INVALID_STATE, action, " would break a stream capture that another library has open; end it first");
}

bool failedWith(vendor::Status expected, vendor::Outcome outcome) {
  if (outcome.status != expected) {
    check(outcome);
    return false;
  }
  vendor::forgetLastError();
  return true;
}

void logFailure(vendor::Outcome failure, std::uint32_t level) noexcept {
  vendor::forgetLastError();
  // On a lost device every call fails, and the loss has been reported.
  if (vendor::classify(failure) == PKA_ERROR_DEVICE_LOST) level = PKA_LOG_DEBUG;
  plugin::logIfPossible(level, [&] { return explain(failure); });
}

}  // namespace pka::cuda_like
