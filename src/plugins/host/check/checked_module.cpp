#include "plugins/host/check/checked_module.h"

#include "plugins/host/check/address_space.h"

namespace pka::host::check {
namespace {

const dialect::CheckTables& tablesOf(const Module& module) {
  const auto* tables = static_cast<const dialect::CheckTables*>(module.checkTables());
  if (tables == nullptr || tables->version != dialect::kCheckTablesVersion) {
    fail(PKA_ERROR_NO_IMAGE_FOR_DEVICE,
         "PKA_CHECK is set, but the host object has no checks that this pka knows; build it again with --check");
  }
  return *tables;
}

}  // namespace

CheckedModule::CheckedModule(const Module& module)
    : tables_(tablesOf(module)),
      names_(module.description().kernels),
      lines_(std::make_shared<std::vector<std::string>>(tables_.lines, tables_.lines + tables_.lineCount)) {
  try {
    for (const dialect::CheckObject& object : std::span(tables_.objects, tables_.objectCount)) {
      if (object.kind != dialect::CheckObjectKind::Variable || object.bytes == 0) continue;
      variables_.push_back(object.address);
      addressSpace().addVariable(object.address, object.bytes, object.name);
    }
  } catch (const std::exception&) {
    removeVariables();
    throw;
  }
}

void CheckedModule::removeVariables() noexcept {
  for (const void* address : variables_) addressSpace().removeVariable(address);
}

std::shared_ptr<const Command> CheckedModule::describe(const Launch& launch) const {
  const std::size_t index = launch.kernel->description - launch.kernel->module->kernels.data();
  return std::make_shared<Command>(Command{names_.displayName(index), lines_, launch.grid, launch.block});
}

}  // namespace pka::host::check
