// Libraries for big numbers wrap add.cc and addc in a function each, and count on nvcc to inline both. Likewise `exit`
// ends the thread from any depth. So this inlines just those calls that a carry or an exit has to cross. After that the
// carry is a local variable, and an exit is a return from the kernel.
#include "compiler/ptx/across_calls.h"

#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "compiler/ptx/registers.h"
#include "support/text.h"

namespace pka::compiler::ptx {
namespace {

bool isCallOf(const llvm::Instruction& instruction, llvm::StringRef name) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

// A list of the calls of one marker that still need work. Inlining adds the copies that it makes.
class Markers {
 public:
  Markers(llvm::Module& module, const char* name, const char* what)
      : pending_(callsOf(module, name)), name_(name), what_(what) {}

  llvm::CallInst* next() {
    if (pending_.empty()) return nullptr;
    llvm::CallInst* marker = pending_.back();
    pending_.pop_back();
    return marker;
  }

  void inlineCall(llvm::CallBase& call, const llvm::CallInst& marker) {
    llvm::InlineFunctionInfo info;
    if (isRecursive(*call.getCalledFunction()) || !llvm::InlineFunction(call, info).isSuccess()) refuseAt(marker);
    for (llvm::CallBase* copy : info.InlinedCallSites) {
      if (isCallOf(*copy, name_)) pending_.push_back(llvm::cast<llvm::CallInst>(copy));
    }
  }

  void inlineIntoCallers(llvm::CallInst& marker) {
    llvm::Function& function = *marker.getFunction();
    if (function.hasAddressTaken()) refuseAt(marker);
    for (llvm::CallInst* call : callsOf(*function.getParent(), function.getName())) inlineCall(*call, marker);
  }

 private:
  [[noreturn]] void refuseAt(const llvm::CallInst& marker) const {
    refuse(marker, concat(what_, " of inline PTX cannot cross a recursive call or a call through a pointer"));
  }

  bool isRecursive(const llvm::Function& function) {
    const auto [known, isNew] = recursive_.try_emplace(&function, false);
    if (!isNew) return known->second;
    FunctionSet seen;
    llvm::SmallVector<const llvm::Function*> callers{&function};
    while (!callers.empty()) {
      for (const llvm::Instruction& instruction : llvm::instructions(*callers.pop_back_val())) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
        if (callee != nullptr && seen.insert(callee).second) callers.push_back(callee);
      }
    }
    return known->second = seen.contains(&function);
  }

  std::vector<llvm::CallInst*> pending_;
  llvm::DenseMap<const llvm::Function*, bool> recursive_;
  const char* name_;
  const char* what_;
};

struct CarrySource {
  llvm::CallBase* call = nullptr;  // one that may have written it
  bool isCaller = false;
};

// Walks back along every path to the read, and reports a place outside this function that the carry may come from.
CarrySource findOutsideSource(llvm::CallInst& read, const FunctionSet& writers) {
  CarrySource source;
  llvm::SmallPtrSet<llvm::BasicBlock*, 8> seen;
  llvm::SmallVector<llvm::Instruction*> pending{&read};
  while (!pending.empty()) {
    llvm::Instruction* at = pending.pop_back_val();
    llvm::BasicBlock* block = at->getParent();
    for (; at != nullptr && !isCallOf(*at, kWriteCarry); at = at->getPrevNode()) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(at);
      if (call != nullptr && writers.contains(call->getCalledFunction())) return {.call = call};
    }
    if (at != nullptr) continue;
    source.isCaller |= block->isEntryBlock();
    for (llvm::BasicBlock* before : llvm::predecessors(block)) {
      if (seen.insert(before).second) pending.push_back(before->getTerminator());
    }
  }
  return source;
}

}  // namespace

void connectCarries(llvm::Module& module) {
  Markers reads(module, kReadCarry, "the carry");
  const FunctionSet writers = functionsThatReach(module, [](const auto& at) { return isCallOf(at, kWriteCarry); });
  while (llvm::CallInst* read = reads.next()) {
    CarrySource source;
    while ((source = findOutsideSource(*read, writers)).call != nullptr) reads.inlineCall(*source.call, *read);
    if (source.isCaller && !isKernel(*read->getFunction())) reads.inlineIntoCallers(*read);
  }
  llvm::DenseMap<llvm::Function*, llvm::Value*> flags;
  for (const char* name : {kReadCarry, kWriteCarry}) {
    for (llvm::CallInst* marker : callsOf(module, name)) {
      llvm::Value*& flag = flags[marker->getFunction()];
      if (flag == nullptr) flag = Registers(*marker->getFunction()).make(1).variable;
      llvm::IRBuilder<> builder(marker);
      if (marker->arg_empty()) {
        replaceInstruction(*marker, builder.CreateLoad(marker->getType(), flag));
      } else {
        replaceInstruction(*marker, builder.CreateStore(marker->getArgOperand(0), flag));
      }
    }
  }
}

void turnExitsIntoReturns(llvm::Module& module) {
  Markers exits(module, kExit, "the exit");
  while (llvm::CallInst* exit = exits.next()) {
    if (!isKernel(*exit->getFunction())) exits.inlineIntoCallers(*exit);
  }
  // The functions other than kernels that still hold one are no longer called.
  for (llvm::CallInst* exit : callsOf(module, kExit)) {
    if (isKernel(*exit->getFunction())) {
      llvm::BasicBlock* block = exit->getParent();
      block->splitBasicBlock(exit);
      block->getTerminator()->eraseFromParent();
      llvm::IRBuilder<>(block).CreateRetVoid();
    }
    exit->eraseFromParent();
  }
}

}  // namespace pka::compiler::ptx
