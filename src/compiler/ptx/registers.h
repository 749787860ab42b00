// PTX's registers, as local variables of one function. Each holds an integer, whatever type it was declared with.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <string>
#include <vector>

namespace llvm {
class AllocaInst;
class Function;
class Value;
}  // namespace llvm

namespace pka::compiler::ptx {

struct Register {
  llvm::AllocaInst* variable = nullptr;
  unsigned bits = 0;
  // The C++ value that an asm statement put in, until an instruction writes the register. Using it keeps a pointer a
  // pointer, which tells the optimiser its address space.
  llvm::Value* input = nullptr;
};

// A declaration lasts until its brace closes, which may be in a later asm statement.
class Registers {
 public:
  explicit Registers(llvm::Function& function) : function_(function), scopes_(1) {}

  // A register that has no name yet, and starts as 0.
  Register make(unsigned bits);
  // With a count, declares the names from name0 on.
  void declare(const std::string& name, unsigned bits, std::size_t count);
  // Returns null if the name is not declared.
  Register* find(llvm::StringRef name);

  void openScope() { scopes_.emplace_back(); }
  void closeScope();
  bool hasOpenScope() const { return scopes_.size() > 1; }

  // $0, $1 and so on, for the current asm statement. An operand that is in memory has no variable.
  std::vector<Register> operands;

 private:
  struct Series {
    unsigned bits;
    std::size_t count;
  };
  struct Scope {
    llvm::StringMap<Register> registers;
    llvm::StringMap<Series> series;
  };

  llvm::Function& function_;
  std::vector<Scope> scopes_;
};

}  // namespace pka::compiler::ptx
