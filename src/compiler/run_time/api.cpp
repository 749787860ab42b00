// The exported functions. They check their arguments, and turn exceptions into results.
#include <pka/compile.h>

#include "compiler/run_time/compile.h"
#include "compiler/run_time/device_target.h"
#include "compiler/run_time/options.h"
#include "core/base/sized_struct.h"

template <>
inline constexpr std::size_t pka::kLeastSize<pkaCompileDesc_t> = offsetof(pkaCompileDesc_t, userData) + sizeof(void*);

namespace pka::compiler {
namespace {

thread_local std::string lastWarnings;

void check(pkaResult_t result) {
  if (result != PKA_SUCCESS) throw Error(result, pkaGetLastErrorMessage());
}

Arguments copyStrings(const char* const* strings, std::uint32_t count, const char* field) {
  if (count != 0 && strings == nullptr) fail(PKA_ERROR_INVALID_VALUE, field, " is null, but its count is ", count);
  Arguments copies;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (strings[i] == nullptr) fail(PKA_ERROR_INVALID_VALUE, field, '[', i, "] is null");
    if (trim(strings[i]).empty()) fail(PKA_ERROR_INVALID_VALUE, field, '[', i, "] is empty");
    copies.emplace_back(strings[i]);
  }
  return copies;
}

Arguments readNames(const pkaCompileDesc_t& desc) {
  const Arguments names = copyStrings(desc.names, desc.nameCount, "names");
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].find_first_of("\n\r") != std::string::npos) {
      fail(PKA_ERROR_INVALID_VALUE, "names[", i, "] has a line break; a name is one line, such as \"sum<float>\"");
    }
  }
  return names;
}

Target targetOf(pkaDevice_t device) {
  std::int64_t formats = 0;
  const char* architecture = nullptr;
  check(pkaDeviceGetAttribute(&formats, device, PKA_DEVICE_IMAGE_FORMATS));
  check(pkaDeviceGetString(&architecture, device, PKA_DEVICE_ARCHITECTURE));
  return targetForDevice(static_cast<std::uint32_t>(formats), architecture);
}

void compileModule(pkaModule_t* module, pkaDevice_t device, const char* source, const pkaCompileDesc_t* given) {
  if (module == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the pointer for the module is null");
  *module = nullptr;
  if (source == nullptr) fail(PKA_ERROR_INVALID_VALUE, "the source is null");
  const pkaCompileDesc_t desc = given != nullptr ? readSized(given, "pkaCompileDesc_t") : pkaCompileDesc_t{};
  checkFlags(desc.flags, 0, "pkaCompileDesc_t");

  Request request{.step = Request::Step::CompileText,
                  .target = targetOf(device),
                  .inputs = {desc.fileName != nullptr && *desc.fileName != '\0' ? desc.fileName : "<source>"},
                  .text = source,
                  .names = readNames(desc)};
  const Options options = parseOptions(copyStrings(desc.options, desc.optionCount, "options"), request.target);
  request.target = options.target;
  request.settings = options.settings;
  Compiled compiled = compileWithCache(std::move(request), options.usesCache, [&] {
    if (desc.cancel != nullptr && desc.cancel(desc.userData) != 0) fail(PKA_NOT_READY, "the compilation was cancelled");
  });
  check(pkaModuleLoadData(module, device, compiled.bundle.data(), compiled.bundle.size()));
  lastWarnings = std::move(compiled.warnings);
}

}  // namespace
}  // namespace pka::compiler

pkaResult_t pkaModuleCompile(pkaModule_t* module, pkaDevice_t device, const char* source,
                             const pkaCompileDesc_t* desc) {
  pka::compiler::lastWarnings.clear();
  try {
    pka::compiler::compileModule(module, device, source, desc);
    return PKA_SUCCESS;
  } catch (const pka::Error& error) {
    return pkaReportError(error.code(), error.what());
  } catch (const std::bad_alloc&) {
    return pkaReportError(PKA_ERROR_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return pkaReportError(PKA_ERROR_INTERNAL, error.what());
  }
}

const char* pkaGetCompileWarnings() { return pka::compiler::lastWarnings.c_str(); }
