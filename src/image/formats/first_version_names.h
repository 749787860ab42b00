// Reads the names in a host object of version 1. A C++ compiler made those objects, so the names of kernels have
// to be recovered from mangled symbols.
#pragma once

#include <unordered_set>

#include "image/description.h"
#include "image/elf_file.h"

namespace pka::image {

class FirstVersionNames {
 public:
  // It refers to the symbols' names, which must outlive it.
  explicit FirstVersionNames(const std::vector<ElfSymbol>& symbols);

  static bool isRecord(std::string_view symbol);
  static bool isVariable(std::string_view symbol);

  // Sets the kernel's symbol, and the names of its parameters.
  void name(Kernel& kernel, std::string_view record, std::string_view paramNames) const;

 private:
  [[nodiscard]] std::string kernelSymbol(std::string_view record) const;

  std::unordered_set<std::string_view> functions_;
};

}  // namespace pka::image
