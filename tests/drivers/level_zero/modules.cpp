#include "drivers/level_zero/modules.h"

#include <algorithm>
#include <cstring>
#include <sstream>

#include "image/container.h"
#include "image/elf_file.h"
#include "image/spirv_conventions.h"
#include "support/error.h"

using namespace pka;
using namespace pka::ze_stand_in;

struct _ze_module_build_log_handle_t {  // NOLINT(bugprone-reserved-identifier)
  std::string text;
};

namespace {

// Intel's driver falls back on the SPIR-V that a zebin carries, and so does this one.
image::Bytes spirvOf(const ze_module_desc_t& desc) {
  const image::Bytes input = std::as_bytes(std::span(desc.pInputModule, desc.inputSize));
  if (desc.format == ZE_MODULE_FORMAT_IL_SPIRV) return input;
  require(desc.pConstants == nullptr, "specialization constants are given with a native binary");
  constexpr std::uint32_t kSpirvSection = 0xff000009;
  const image::ElfFile file(input);
  const image::ElfSection* section = file.sectionOfType(kSpirvSection);
  if (section == nullptr) fail(PKA_ERROR_INVALID_IMAGE, "the zebin carries no SPIR-V");
  return section->data;
}

std::vector<SpecValue> specValues(const ze_module_constants_t* given, const image::Description& description) {
  std::vector<SpecValue> values;
  for (std::uint32_t index = 0; given != nullptr && index < given->numConstants; ++index) {
    const auto known =
        std::ranges::find(description.specConstants, given->pConstantIds[index], &image::SpecConstant::id);
    require(known != description.specConstants.end(), "the module has no such specialization constant");
    values.push_back({known->id, known->size, given->pConstantValues[index]});
  }
  return values;
}

// Returns the log. Flags that mean nothing here are ignored, as the specification says.
std::string build(_ze_module_handle_t& module, const ze_module_desc_t& desc) {
  std::string options;
  std::istringstream flags(desc.pBuildFlags != nullptr ? desc.pBuildFlags : "");
  for (std::string flag; flags >> flag;) {
    if (flag == level_zero::kKeepVariablesFlag) module.keepsVariables = true;
    if (flag == "-ze-opt-greater-than-4GB-buffer-required") module.hasWideOffsets = true;
    if (flag.starts_with("-cl-") && !flag.starts_with("-cl-intel-")) options += ' ' + flag;
    if (flag == "-ze-fp32-correctly-rounded-divide-sqrt") options += " -cl" + flag.substr(3);
  }
  options.erase(0, 1);
  try {
    const image::Bytes spirv = spirvOf(desc);
    module.description = image::unpackAll(spirv).at(0).description;
    for (const image::Kernel& kernel : module.description.kernels) {
      const std::uint32_t size = kernel.requirements.subGroupSize;
      if (size != 0 && std::ranges::count(kSubGroupSizes, size) == 0) return concat("no sub-groups of ", size);
    }
    if (module.description.hasInitialiser) module.description.kernels.push_back({.symbol = image::kSpirvInitialiser});
    module.program = std::make_unique<PoclProgram>(spirv, specValues(desc.pConstants, module.description), options);
    return module.program->log();
  } catch (const Error& error) {
    return error.what();
  }
}

ze_result_t createModule(ze_context_handle_t context, ze_device_handle_t device, const ze_module_desc_t* desc,
                         ze_module_handle_t* out, ze_module_build_log_handle_t* log) {
  auto module = std::make_unique<_ze_module_handle_t>(context, device);
  const std::string text = build(*module, *desc);
  if (log != nullptr) *log = new _ze_module_build_log_handle_t{text};
  if (!module->program || !module->program->built()) {
    return desc->format == ZE_MODULE_FORMAT_NATIVE ? ZE_RESULT_ERROR_INVALID_NATIVE_BINARY
                                                   : ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;
  }
  const std::lock_guard lock(state().mutex);
  ++context->children;
  ++state().live.modules;
  *out = module.release();
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroyModule(ze_module_handle_t module) {
  const std::unique_ptr<_ze_module_handle_t> owner(module);
  const std::lock_guard lock(state().mutex);
  require(module->kernels == 0, "a module is destroyed before its kernels");
  for (const auto& [name, pointer] : module->variables) forgetVariable(pointer);
  --module->context->children;
  --state().live.modules;
  return ZE_RESULT_SUCCESS;
}

ze_result_t getModuleProperties(ze_module_handle_t /*module*/, ze_module_properties_t* properties) {
  properties->flags = 0;  // PoCL builds no module with unresolved symbols
  return ZE_RESULT_SUCCESS;
}

// PoCL tells a variable's address only to a kernel, so this needs the locator kernels that pka build adds.
ze_result_t getVariable(ze_module_handle_t module, const char* name, std::size_t* bytes, void** pointer) {
  if (!module->keepsVariables) return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
  const auto variable = std::ranges::find(module->description.variables, name, &image::Variable::symbol);
  if (variable == module->description.variables.end() || variable->locator.empty())
    return ZE_RESULT_ERROR_INVALID_GLOBAL_NAME;
  const auto out = std::as_bytes(std::span(&pointer, 1));
  module->program->run(variable->locator, {{image::ParamKind::Pointer, out.size(), {out.begin(), out.end()}}},
                       {1, 1, 1}, {1, 1, 1});
  *bytes = variable->size;

  const std::lock_guard lock(state().mutex);
  if (module->variables.emplace(name, *pointer).second) adoptVariable(module->context, *pointer, *bytes);
  return ZE_RESULT_SUCCESS;
}

ze_result_t getLog(ze_module_build_log_handle_t log, std::size_t* bytes, char* text) {
  if (text != nullptr) std::memcpy(text, log->text.c_str(), std::min(*bytes, log->text.size() + 1));
  *bytes = log->text.size() + 1;
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroyLog(ze_module_build_log_handle_t log) {
  delete log;
  return ZE_RESULT_SUCCESS;
}

ze_result_t createKernel(ze_module_handle_t module, const ze_kernel_desc_t* desc, ze_kernel_handle_t* kernel) {
  const auto found = std::ranges::find(module->description.kernels, desc->pKernelName, &image::Kernel::symbol);
  if (found == module->description.kernels.end()) return ZE_RESULT_ERROR_INVALID_KERNEL_NAME;
  const std::lock_guard lock(state().mutex);
  ++module->kernels;
  *kernel = new _ze_kernel_handle_t{module, *found, std::vector<Argument>(found->params.size())};
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroyKernel(ze_kernel_handle_t kernel) {
  const std::lock_guard lock(state().mutex);
  require(kernel->launches.use_count() == 1, "a kernel is destroyed while a launch of it is pending");
  print(*kernel->output);
  --kernel->module->kernels;
  delete kernel;
  return ZE_RESULT_SUCCESS;
}

ze_result_t setArgument(ze_kernel_handle_t kernel, std::uint32_t index, std::size_t size, const void* value) {
  const Exclusive exclusive(kernel->busy, "kernel");
  if (index >= kernel->arguments.size()) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  const image::Param& param = kernel->description.params[index];
  Argument argument{param.kind, size};
  if (param.kind == image::ParamKind::Local) {
    require(value == nullptr && size != 0, "a local argument has a value, or no size");
  } else {
    if (size != param.size) return ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE;
    argument.value.resize(size);
    if (value != nullptr) std::memcpy(argument.value.data(), value, size);
  }
  kernel->arguments[index] = std::move(argument);
  return ZE_RESULT_SUCCESS;
}

ze_result_t setGroupSize(ze_kernel_handle_t kernel, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  const Exclusive exclusive(kernel->busy, "kernel");
  const auto& required = kernel->description.requirements.block;
  const std::uint64_t threads = std::uint64_t{x} * y * z;
  if (threads == 0 || threads > kMaxGroupSize || (required[0] != 0 && required != std::array{x, y, z})) {
    return ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION;
  }
  kernel->block = {x, y, z};
  return ZE_RESULT_SUCCESS;
}

ze_result_t setIndirectAccess(ze_kernel_handle_t kernel, ze_kernel_indirect_access_flags_t flags) {
  const Exclusive exclusive(kernel->busy, "kernel");
  kernel->indirect = (flags & ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE) != 0;
  return ZE_RESULT_SUCCESS;
}

ze_result_t getKernelProperties(ze_kernel_handle_t kernel, ze_kernel_properties_t* out) {
  const image::LaunchRequirements& needs = kernel->description.requirements;
  *out = {out->stype,     out->pNext,     static_cast<std::uint32_t>(kernel->arguments.size()),
          needs.block[0], needs.block[1], needs.block[2]};
  out->requiredSubgroupSize = needs.subGroupSize;
  out->maxSubgroupSize = needs.subGroupSize != 0 ? needs.subGroupSize : 32;
  out->maxNumSubgroups = kMaxGroupSize / out->maxSubgroupSize;
  out->localMemSize = needs.staticSharedBytes;
  return ZE_RESULT_SUCCESS;
}

ze_result_t getAttributes(ze_kernel_handle_t /*kernel*/, std::uint32_t* bytes, char** text) {
  if (text != nullptr) **text = '\0';
  *bytes = 1;
  return ZE_RESULT_SUCCESS;
}

ze_result_t suggestCooperativeGroups(ze_kernel_handle_t /*kernel*/, std::uint32_t* count) {
  *count = kCooperativeGroups;
  return ZE_RESULT_SUCCESS;
}

}  // namespace

void _ze_kernel_handle_t::describeLaunch(Command& command, ze_context_handle_t context, ze_device_handle_t device,
                                         const ze_group_count_t& grid) const {
  require(module->context == context && module->device == device, "a kernel is launched on another device's list");
  require(block[0] != 0, "a kernel is launched before its group size is set");
  std::size_t localBytes = description.requirements.staticSharedBytes;
  for (const Argument& argument : arguments) {
    require(argument.size != 0, "a kernel is launched before all of its arguments are set");
    if (argument.kind == image::ParamKind::Local) localBytes += argument.size;
    if (argument.kind != image::ParamKind::Pointer) continue;
    const Range buffer = command.memory.emplace_back(context, argument.pointer(), 0).allocation();
    require(buffer.size() <= UINT32_MAX || module->hasWideOffsets,
            "a kernel with 32-bit offsets gets a buffer over 4 GB");
  }
  require(localBytes <= kMaxLocalBytes, "a launch needs ", localBytes, " bytes of local memory");

  command.code = launches;
  command.reachesAllMemory = indirect;
  command.losesDevice = description.symbol == "fault";  // it would crash PoCL, and the process with it
  if (description.symbol == "greet") {                  // PoCL would print at once
    if (command.signal != nullptr) command.signal->output = output;
    command.run = [text = output, number = arguments[0].value] {
      const std::lock_guard lock(state().mutex);
      *text += concat("hello ", std::to_integer<int>(number[0]), '\n');
    };
    return;
  }
  command.run = [this, grid, snapshot = arguments, shape = block, migrated = migrateSharedMemory(command.memory)] {
    for (const auto& [pointer, contents] : migrated) std::ranges::copy(contents, pointer);
    module->program->run(description.symbol, snapshot, {grid.groupCountX, grid.groupCountY, grid.groupCountZ}, shape);
  };
}

ze_result_t zeGetModuleProcAddrTable(ze_api_version_t /*version*/, ze_module_dditable_t* table) {
  PKA_OFFER(Module, Create, createModule);
  table->pfnDestroy = destroyModule;
  PKA_OFFER(Module, GetProperties, getModuleProperties);
  PKA_OFFER(Module, GetGlobalPointer, getVariable);
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetModuleBuildLogProcAddrTable(ze_api_version_t /*version*/, ze_module_build_log_dditable_t* table) {
  PKA_OFFER(ModuleBuildLog, GetString, getLog);
  table->pfnDestroy = destroyLog;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeGetKernelProcAddrTable(ze_api_version_t /*version*/, ze_kernel_dditable_t* table) {
  PKA_OFFER(Kernel, Create, createKernel);
  table->pfnDestroy = destroyKernel;
  PKA_OFFER(Kernel, SetArgumentValue, setArgument);
  PKA_OFFER(Kernel, SetGroupSize, setGroupSize);
  PKA_OFFER(Kernel, SetIndirectAccess, setIndirectAccess);
  PKA_OFFER(Kernel, GetProperties, getKernelProperties);
  PKA_OFFER(Kernel, GetSourceAttributes, getAttributes);
  PKA_OFFER(Kernel, SuggestMaxCooperativeGroupCount, suggestCooperativeGroups);
  return ZE_RESULT_SUCCESS;
}
