// Lets two drivers that each contain clang share one libLLVM, as conda's ROCm and conda's PoCL do.
//
// When a copy of clang is loaded, it registers its command-line options with LLVM, and LLVM aborts the process if one
// of the names is taken. The options work just as well without their names, at their default values.
#pragma once

#include <memory>
#include <vector>

namespace pka::plugin {

// Keep one in scope while a driver is loaded. It frees the option names of the copies of clang that are loaded already,
// and afterwards gives back those that the driver has not taken.
class ClangOptionsSetAside {
 public:
  ClangOptionsSetAside();
  ~ClangOptionsSetAside();

 private:
  class Clang;
  std::vector<std::unique_ptr<Clang>> copies_;
};

}  // namespace pka::plugin
