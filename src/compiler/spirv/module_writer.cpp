#include "compiler/spirv/module_writer.h"

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

#include "compiler/spirv/function_writer.h"
#include "compiler/spirv/helpers.h"

namespace pka::compiler::spirv {
namespace {

void validate(const Words& words) {
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_3);
  std::string problems;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t&, const char* text) { problems += text; });
  spvtools::ValidatorOptions options;
  // These are only the least that a driver must accept.
  for (const spv_validator_limit limit : {spv_validator_limit_max_global_variables,
                                          spv_validator_limit_max_function_args, spv_validator_limit_max_id_bound}) {
    options.SetUniversalLimit(limit, UINT32_MAX);
  }
  options.SetFriendlyNames(false);
  if (!tools.Validate(words.data(), words.size(), options))
    throw std::logic_error("its SPIR-V is invalid: " + problems);
}

}  // namespace

std::vector<std::uint32_t> writeModule(llvm::Module& module) {
  Binary binary;
  Variables variables(binary);
  for (llvm::Function* function : definedFunctions(module)) FunctionWriter(binary, variables, *function).write();
  Words words = binary.finish();
  validate(words);
  return words;
}

}  // namespace pka::compiler::spirv
