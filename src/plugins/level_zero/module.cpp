#include "plugins/level_zero/module.h"

#include "plugins/common/build_text.h"

namespace pka::level_zero {
namespace {

// The specification lets a driver ignore a flag that it does not know, so only these prefixes are accepted: the
// specification's own flags, OpenCL's flags for arithmetic, and Intel's extensions.
constexpr std::array kKnownFlags{"-ze-opt-",
                                 "-ze-intel-",
                                 "-ze-exp-",
                                 "-ze-fp32-correctly-rounded-divide-sqrt",
                                 "-ze-fp64-gen-",
                                 "-ze-poison-unsupported-fp64-kernels",
                                 "-ze-take-global-address",
                                 "-cl-intel-",
                                 "-cl-opt-disable",
                                 "-cl-mad-enable",
                                 "-cl-no-signed-zeros",
                                 "-cl-finite-math-only",
                                 "-cl-unsafe-math-optimizations",
                                 "-cl-fast-relaxed-math",
                                 "-cl-denorms-are-zero",
                                 "-cl-fp32-correctly-rounded-divide-sqrt",
                                 "-g"};

std::string spirvFlags(const Adapter& adapter, const char* options) {
  plugin::requireKnownOptions(options, kKnownFlags);
  std::string flags(kKeepVariablesFlag);
  // By default the compiler may use 32-bit offsets, and any buffer may be passed to any kernel later.
  if (adapter.info.maxBufferBytes > UINT32_MAX) flags += " -ze-opt-greater-than-4GB-buffer-required";
  if (plugin::wantsCorrectRounding(options)) flags += " -ze-fp32-correctly-rounded-divide-sqrt";
  if (adapter.intelGpu) flags += adapter.intelGpu->optionsForDoubles("-ze");
  return options != nullptr ? concat(flags, ' ', options) : flags;
}

std::string readLog(ze_module_build_log_handle_t log) {
  std::size_t bytes = 0;
  if (log == nullptr || api.zeModuleBuildLogGetString(log, &bytes, nullptr) != ZE_RESULT_SUCCESS) return {};
  std::string text(bytes, '\0');
  if (api.zeModuleBuildLogGetString(log, &bytes, text.data()) != ZE_RESULT_SUCCESS) return {};
  text.resize(std::min(text.size(), text.find('\0')));
  return text;
}

// Empty if the driver takes the module's version.
std::string versionAdvice(const Adapter& adapter, const pkaPluginImage_t& image) {
  const std::string version = plugin::spirvVersionOf(image.data);
  const std::string newest =
      concat(ZE_MAJOR_VERSION(adapter.spirvVersion), '.', ZE_MINOR_VERSION(adapter.spirvVersion));
  const bool isNewer = std::pair(version.size(), version) > std::pair(newest.size(), newest);
  return isNewer ? plugin::spirvVersionAdvice(version, "up to " + newest) : "";
}

[[noreturn]] void failBuild(ze_result_t result, const Adapter& adapter, const pkaPluginImage_t& image,
                            const std::string& log) {
  if (result != ZE_RESULT_ERROR_MODULE_BUILD_FAILURE && result != ZE_RESULT_ERROR_MODULE_LINK_FAILURE &&
      result != ZE_RESULT_ERROR_INVALID_NATIVE_BINARY) {
    failCall(result, "zeModuleCreate");
  }
  if (image.format == PKA_FORMAT_ZEBIN) {
    fail(PKA_ERROR_NO_IMAGE_FOR_DEVICE, "the zebin is for another GPU or driver; build it again, or ship SPIR-V too. ",
         "zeModuleCreate failed with ", resultName(result), plugin::withBuildLog(log));
  }
  fail(PKA_ERROR_INVALID_IMAGE, versionAdvice(adapter, image), "zeModuleCreate failed with ", resultName(result),
       plugin::withBuildLog(log));
}

}  // namespace

Module::Module(Device& device, const pkaPluginImage_t& image) : device_(device) {
  if (image.format == PKA_FORMAT_ZEBIN) {
    if (image.buildOptions != nullptr) {
      fail(PKA_ERROR_NOT_SUPPORTED, "a zebin is already compiled, and takes no build options");
    }
    const std::string_view zebin(static_cast<const char*>(image.data), image.bytes);
    callsPrintf_ = zebin.find("printf_buffer") != std::string_view::npos;  // a hidden argument in its metadata
    build(image, std::as_bytes(std::span(zebin)), "");
    return;
  }
  const Adapter& adapter = device.adapter();
  plugin::SpirvModule spirv(image);
  callsPrintf_ = spirv.callsPrintf();
  if (adapter.intelGpu) adapter.intelGpu->keepThreadsInOrder(spirv);
  build(image, spirv.bytes(), spirvFlags(adapter, image.buildOptions));
}

void Module::build(const pkaPluginImage_t& image, std::span<const std::byte> code, const std::string& flags) {
  std::vector<std::uint32_t> ids;
  std::vector<const void*> values;
  for (const pkaSpecConstant_t& constant : std::span(image.specConstants, image.specConstantCount)) {
    ids.push_back(constant.id);
    values.push_back(&constant.value);
  }
  const ze_module_constants_t constants{static_cast<std::uint32_t>(ids.size()), ids.data(), values.data()};

  ze_module_desc_t desc{ZE_STRUCTURE_TYPE_MODULE_DESC};
  desc.format = image.format == PKA_FORMAT_ZEBIN ? ZE_MODULE_FORMAT_NATIVE : ZE_MODULE_FORMAT_IL_SPIRV;
  desc.inputSize = code.size();
  desc.pInputModule = reinterpret_cast<const std::uint8_t*>(code.data());
  desc.pBuildFlags = flags.c_str();
  desc.pConstants = ids.empty() ? nullptr : &constants;

  ze_module_handle_t module = nullptr;
  ze_module_build_log_handle_t log = nullptr;
  const ze_result_t result = api.zeModuleCreate(device_.context(), device_.handle(), &desc, &module, &log);
  const Owned<ze_module_build_log_handle_t> logOwner(log);
  if (result != ZE_RESULT_SUCCESS) failBuild(result, device_.adapter(), image, readLog(log));
  module_.reset(module);

  // A module with unresolved symbols builds without an error, because it could be linked with others later.
  ze_module_properties_t properties{ZE_STRUCTURE_TYPE_MODULE_PROPERTIES};
  const ze_result_t described = api.zeModuleGetProperties(module, &properties);
  logIfFailed(described, "zeModuleGetProperties");  // if this fails, zeKernelCreate reports such symbols later
  if (described == ZE_RESULT_SUCCESS && (properties.flags & ZE_MODULE_PROPERTY_FLAG_IMPORTS) != 0) {
    fail(PKA_ERROR_INVALID_IMAGE, "the module uses symbols that it does not define",
         plugin::withBuildLog(readLog(log)));
  }
}

std::span<std::byte> Module::variable(const char* symbol) const {
  std::size_t bytes = 0;
  void* pointer = nullptr;
  const ze_result_t result = api.zeModuleGetGlobalPointer(handle(), symbol, &bytes, &pointer);
  if (result == ZE_RESULT_ERROR_INVALID_GLOBAL_NAME || result == ZE_RESULT_ERROR_INVALID_ARGUMENT ||
      result == ZE_RESULT_ERROR_UNSUPPORTED_FEATURE) {
    fail(PKA_ERROR_NOT_FOUND, "the driver has no address for the variable ", abbreviate(symbol), " (",
         resultName(result), "); SPIR-V must export it, and a zebin be built with ", kKeepVariablesFlag);
  }
  check(result, "zeModuleGetGlobalPointer");
  return {static_cast<std::byte*>(pointer), bytes};
}

}  // namespace pka::level_zero
