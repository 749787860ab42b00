// The frame of a pass that replaces each value of certain types by a list of simpler values.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "compiler/ir/functions.h"

namespace pka::compiler::spirv {

class Splitter {
 public:
  using Parts = llvm::SmallVector<llvm::Value*, 4>;

  explicit Splitter(llvm::Function& function) : builder_(function.getContext()), function_(function) {}
  virtual ~Splitter() = default;
  void run();

 protected:
  [[nodiscard]] virtual bool isSplit(const llvm::Type& type) const = 0;
  // By default, whether the result or an operand is split.
  [[nodiscard]] virtual bool needsRewriting(const llvm::Instruction& instruction) const;
  // The parts of a constant, or of a value whose type is not split.
  virtual Parts partsOfWhole(llvm::Value& value) = 0;
  // Returns the parts of the result, or the result itself if its type is not split. It never gets a phi.
  virtual Parts rewrite(llvm::Instruction& instruction) = 0;

  Parts partsOf(llvm::Value* value);
  Parts select(llvm::Value* condition, const Parts& ifTrue, const Parts& ifFalse);
  [[noreturn]] static void refuseOperation(const llvm::Instruction& instruction);

  llvm::IRBuilder<>& builder() { return builder_; }

 private:
  llvm::IRBuilder<> builder_;
  llvm::Function& function_;
  llvm::DenseMap<llvm::Value*, Parts> parts_;
};

}  // namespace pka::compiler::spirv
