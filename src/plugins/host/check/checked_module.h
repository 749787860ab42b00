// A module from `pka build --check`, for as long as it is loaded.
#pragma once

#include <pka/kernel/host_checks.h>

#include "image/names.h"
#include "plugins/host/check/report.h"
#include "plugins/host/engine.h"

namespace pka::host::check {

class CheckedModule {
 public:
  // Makes areas of the module's variables. Throws PKA_ERROR_NO_IMAGE_FOR_DEVICE if it has no checks that this pka
  // knows.
  explicit CheckedModule(const Module& module);
  CheckedModule(const CheckedModule&) = delete;
  CheckedModule& operator=(const CheckedModule&) = delete;
  ~CheckedModule() { removeVariables(); }

  [[nodiscard]] const dialect::CheckTables& tables() const { return tables_; }
  [[nodiscard]] std::shared_ptr<const Command> describe(const Launch& launch) const;

 private:
  void removeVariables() noexcept;

  const dialect::CheckTables& tables_;
  image::KernelNames names_;
  std::shared_ptr<const std::vector<std::string>> lines_;
  std::vector<const void*> variables_;
};

}  // namespace pka::host::check
