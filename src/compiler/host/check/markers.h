// Makes markers, and the tables that tell the plugin what each one is about.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <pka/kernel/host_checks.h>

#include <map>

#include "compiler/host/check/check.h"

namespace pka::compiler::host {

using dialect::CheckEvent;
using dialect::CheckObjectKind;
using dialect::CheckSite;

inline llvm::Value* operandOf(const llvm::CallInst& marker, dialect::CheckOperand operand) {
  return marker.getArgOperand(1 + operand);
}
// Converts the value to the operand's type.
void setOperand(llvm::CallInst& marker, dialect::CheckOperand operand, llvm::Value* value);

inline bool isAccess(const CheckSite& site) { return site.event <= CheckEvent::Update; }

class Markers {
 public:
  explicit Markers(llvm::Module& module);

  // Puts a marker with no operands before the instruction, and gives it the instruction's line.
  llvm::CallInst& addBefore(llvm::Instruction& instruction, const CheckSite& site);
  llvm::CallInst& addAfter(llvm::Instruction& instruction, const CheckSite& site);
  CheckSite& siteOf(const llvm::CallInst& marker);
  static std::vector<llvm::CallInst*> in(llvm::Function& function);

  // Returns the value for kCheckObject. `address` is for a Variable.
  llvm::Constant* addObject(CheckObjectKind kind, std::uint64_t bytes, const std::string& name,
                            llvm::Constant* address = nullptr);
  llvm::Constant* addLocal(const llvm::AllocaInst& local);

  // Call this last. It numbers the markers that are left.
  void addTables();

 private:
  using Object = std::tuple<CheckObjectKind, std::uint64_t, std::string, llvm::Constant*>;

  llvm::Constant* addConstant(llvm::Constant* value);
  llvm::Constant* addText(llvm::StringRef text);
  llvm::Constant* addArray(llvm::ArrayRef<llvm::Constant*> elements);
  void locate(const llvm::CallInst& marker, CheckSite& site);

  llvm::Module& module_;
  llvm::IRBuilder<> builder_;
  std::vector<CheckSite> sites_;
  llvm::MapVector<Object, unsigned, std::map<Object, unsigned>> objects_;
  llvm::MapVector<std::string, unsigned, std::map<std::string, unsigned>> lines_;
};

// The steps of addChecks, each in a file of its own.
void markAccesses(Compilation& compilation, Markers& markers);
void findOrigins(llvm::Module& module, Markers& markers);
void tagBarriersThatMayDiffer(llvm::Module& module);
void markWaits(llvm::Module& module, Markers& markers);

}  // namespace pka::compiler::host
