#include "compiler/ptx/registers.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>

#include "compiler/ptx/syntax.h"

namespace pka::compiler::ptx {

Register Registers::make(unsigned bits) {
  llvm::Type* type = llvm::IntegerType::get(function_.getContext(), bits);
  const llvm::BasicBlock::iterator start = function_.getEntryBlock().begin();
  auto* variable = new llvm::AllocaInst(type, 0, "", start);
  variable->setAlignment(function_.getDataLayout().getABITypeAlign(type));
  (new llvm::StoreInst(llvm::Constant::getNullValue(type), variable, false, variable->getAlign()))
      ->insertAfter(variable);
  return {variable, bits};
}

void Registers::declare(const std::string& name, unsigned bits, std::size_t count) {
  if (count == 0) {
    scopes_.back().registers[name] = make(bits);
  } else {
    scopes_.back().series[name] = {bits, count};
  }
}

Register* Registers::find(llvm::StringRef name) {
  const llvm::StringRef stem = name.rtrim("0123456789");
  std::size_t number = 0;
  const bool isNumbered = !name.substr(stem.size()).getAsInteger(10, number);
  if (stem == "$" && isNumbered) {
    return number < operands.size() && operands[number].variable != nullptr ? &operands[number] : nullptr;
  }
  for (Scope& scope : llvm::reverse(scopes_)) {
    if (const auto found = scope.registers.find(name); found != scope.registers.end()) return &found->second;
    const auto series = scope.series.find(stem);
    if (isNumbered && series != scope.series.end() && number < series->second.count) {
      return &(scope.registers[name] = make(series->second.bits));
    }
  }
  return nullptr;
}

void Registers::closeScope() {
  if (!hasOpenScope()) throw Error("this brace closes nothing");
  scopes_.pop_back();
}

}  // namespace pka::compiler::ptx
