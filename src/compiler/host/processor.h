// The CPU to compile for, and the other choices that --host-flag can make.
#pragma once

#include <string>

#include "compiler/driver/request.h"

namespace pka::compiler::host {

struct Processor {
  std::string triple;
  std::string name;
  std::string features;  // as LLVM lists them: "+avx2,-avx512f"
  std::string tuning;    // may be empty
  bool optimise = true;
  bool fuseMultiplyAdd = true;
  bool reorderFloats = false;

  [[nodiscard]] bool isX86() const { return triple.starts_with("x86_64"); }
  // Whether this machine's own C library suits the code.
  [[nodiscard]] bool isNative() const;
};

// Throws Refusal for a flag that clang or pka cannot honour.
Processor chooseProcessor(const Request& request);

}  // namespace pka::compiler::host
