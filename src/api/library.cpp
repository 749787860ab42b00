// Results, the version, plugins and profiling.
#include "api/entry.h"
#include "core/base/log.h"
#include "core/base/sized_struct.h"
#include "core/base/thread_message.h"
#include "core/device/discovery.h"
#include "core/queue/ranges.h"

namespace pka::api {
namespace {
using LastError = ThreadMessage<Error>;
}  // namespace

pkaResult_t reportCurrentException() noexcept {
  const pkaResult_t result = describeCurrentException(LastError::set);
  if (result != PKA_ERROR_FORKED) log(PKA_LOG_DEBUG, pkaGetErrorName(result), ": ", LastError::get());
  return result;
}

pkaResult_t destroy(const void* handle, Kind kind) noexcept {
  try {
    process::refuseIfForked();
    if (!handles::close(toHandle(handle), kind)) handles::refuse(toHandle(handle), kind);
    return PKA_SUCCESS;
  } catch (...) {
    return reportCurrentException();
  }
}

}  // namespace pka::api

using namespace pka;
using namespace pka::api;

pkaResult_t pkaGetVersion(uint32_t* version) {
  try {
    *required(version, "version") = PKA_VERSION;
    return PKA_SUCCESS;
  } catch (...) {
    return reportCurrentException();
  }
}

const char* pkaGetErrorName(pkaResult_t result) {
#define PKA_NAME(code) \
  case code:           \
    return #code
  switch (result) {
    PKA_NAME(PKA_SUCCESS);
    PKA_NAME(PKA_NOT_READY);
    PKA_NAME(PKA_ERROR_INVALID_VALUE);
    PKA_NAME(PKA_ERROR_INVALID_HANDLE);
    PKA_NAME(PKA_ERROR_INVALID_STATE);
    PKA_NAME(PKA_ERROR_OUT_OF_RANGE);
    PKA_NAME(PKA_ERROR_OUT_OF_MEMORY);
    PKA_NAME(PKA_ERROR_NO_DEVICE);
    PKA_NAME(PKA_ERROR_NOT_FOUND);
    PKA_NAME(PKA_ERROR_NOT_SUPPORTED);
    PKA_NAME(PKA_ERROR_INVALID_IMAGE);
    PKA_NAME(PKA_ERROR_NO_IMAGE_FOR_DEVICE);
    PKA_NAME(PKA_ERROR_ARGUMENT_MISMATCH);
    PKA_NAME(PKA_ERROR_INVALID_LAUNCH_CONFIG);
    PKA_NAME(PKA_ERROR_DEVICE_LOST);
    PKA_NAME(PKA_ERROR_FORKED);
    PKA_NAME(PKA_ERROR_DRIVER);
    PKA_NAME(PKA_ERROR_INTERNAL);
    default:
      return "PKA_UNKNOWN_RESULT";
  }
#undef PKA_NAME
}

const char* pkaGetLastErrorMessage(void) { return LastError::get(); }

pkaResult_t pkaReportError(pkaResult_t result, const char* message) {
  try {
    fail(result, required(message, "message"));
  } catch (...) {
    return reportCurrentException();
  }
}

pkaResult_t pkaPluginGetCount(uint32_t* count) {
  return get(count, "count", [] { return static_cast<uint32_t>(backends().size()); });
}

pkaResult_t pkaPluginGetInfo(pkaPluginInfo_t* info, uint32_t index) {
  return call([&] {
    if (index >= backends().size()) {
      fail(PKA_ERROR_OUT_OF_RANGE, "there is no plugin ", index, ": there are ", backends().size());
    }
    Backend& backend = *backends()[index];
    const uint32_t loaded = backend.works() ? 1 : 0;
    writeSized(info, {0, loaded, backend.name().c_str(), backend.path().c_str(), backend.reason().c_str()},
               "pkaPluginInfo_t");
  });
}

pkaResult_t pkaRangePush(const char* label) {
  return call([&] { pushRange(required(label, "label")); });
}

pkaResult_t pkaRangePop(void) { return call(popRange); }
