// Declares a module's variables in SPIR-V, each when it is first needed, and numbers its functions.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "compiler/spirv/binary.h"

namespace llvm {
class Function;
class GlobalValue;
class GlobalVariable;
}  // namespace llvm

namespace pka::compiler::spirv {

class Variables {
 public:
  explicit Variables(Binary& binary) : binary_(binary) {}

  Id idOf(llvm::GlobalVariable& variable);
  Id idOf(const llvm::Function& function);
  // One of the driver's read-only variables, such as the thread's index.
  Id builtIn(spv::BuiltIn which, Id type);

 private:
  struct Contents {
    Id type = 0;
    Id value = 0;  // none for shared memory
  };

  Contents contentsOf(llvm::GlobalVariable& variable);

  Binary& binary_;
  llvm::DenseMap<const llvm::GlobalValue*, Id> ids_;
  std::map<spv::BuiltIn, Id> builtIns_;
};

}  // namespace pka::compiler::spirv
