// SPIR-V has no pointers to functions. So a function's address becomes a number, and a call through a pointer becomes a
// switch over the functions that it may reach.
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Operator.h>

#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;
using Numbers = MapVector<Function*, ConstantInt*>;

// For a call that looks virtual, the offset of its entry from where an object points into its table.
std::optional<APInt> virtualOffset(const CallInst& call) {
  const auto* entry = dyn_cast<LoadInst>(call.getCalledOperand());
  if (entry == nullptr) return std::nullopt;
  APInt offset(64, 0);
  const auto* table = dyn_cast<LoadInst>(
      entry->getPointerOperand()->stripAndAccumulateConstantOffsets(call.getDataLayout(), offset, true));
  const bool isVirtual = table != nullptr && is_contained(call.args(), table->getPointerOperand());
  return isVirtual ? std::optional(offset) : std::nullopt;
}

// Adds the function that lies `offset` bytes after `place`, and after each constant address that is derived from it.
void addEntries(GlobalVariable& table, const Constant& place, const APInt& offset, FunctionSet& entries) {
  const DataLayout& layout = table.getDataLayout();
  APInt position = offset;
  place.stripAndAccumulateConstantOffsets(layout, position, true);
  if (&place != &table) {
    const Constant* entry = ConstantFoldLoadFromConst(table.getInitializer(),
                                                      PointerType::get(table.getContext(), kGeneric), position, layout);
    if (entry != nullptr) entries.insert(dyn_cast<Function>(entry->stripPointerCasts()));
  }
  for (const User* user : place.users()) {
    if (isa<ConstantExpr>(user) && user->getType()->isPointerTy())
      addEntries(table, *cast<Constant>(user), offset, entries);
  }
}

bool isVirtualTable(const Value& value) {
  return value.getName().starts_with("_ZTV") || value.getName().starts_with("_ZTC");
}

bool isOnlyInVirtualTables(const Value& value) {
  return all_of(value.uses(), [](const Use& use) {
    const User* user = use.getUser();
    if (isa<ConstantAggregate>(user)) return isOnlyInVirtualTables(*user);
    return isa<CallInst>(user) ? cast<CallInst>(user)->isCallee(&use)
                               : isa<GlobalVariable>(user) && isVirtualTable(*user);
  });
}

// Looking at one entry of each table keeps a virtual function that calls another from seeming recursive.
std::vector<Function*> calleesOf(CallInst& call, const Numbers& numbers) {
  const std::optional<APInt> offset = virtualOffset(call);
  FunctionSet entries;
  if (offset) {
    for (GlobalVariable& table : call.getModule()->globals()) {
      if (isVirtualTable(table) && table.hasInitializer()) addEntries(table, table, *offset, entries);
    }
  }
  std::vector<Function*> callees;
  for (Function* function : make_first_range(numbers)) {
    if (function->getFunctionType() != call.getFunctionType() || function->getName().starts_with("__cxa_")) continue;
    if (!offset || entries.contains(function) || !isOnlyInVirtualTables(*function)) callees.push_back(function);
  }
  return callees;
}

void switchOverCallees(CallInst& call, const Numbers& numbers) {
  const std::vector<Function*> callees = calleesOf(call, numbers);
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(&call);
  const auto newBlock = [&] { return BasicBlock::Create(call.getContext(), "", before->getParent(), after); };
  IRBuilder<> builder(&call);
  PHINode* result = call.getType()->isVoidTy() ? nullptr : builder.CreatePHI(call.getType(), 0);

  before->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(before);
  SwitchInst* choice =
      builder.CreateSwitch(builder.CreatePtrToInt(call.getCalledOperand(), builder.getInt64Ty()), newBlock());
  builder.SetInsertPoint(choice->getDefaultDest());
  builder.CreateUnreachable();
  for (Function* callee : callees) {
    builder.SetInsertPoint(newBlock());
    choice->addCase(numbers.lookup(callee), builder.GetInsertBlock());
    auto* direct = cast<CallInst>(builder.Insert(call.clone()));
    direct->setCalledFunction(callee);
    builder.CreateBr(after);
    if (result != nullptr) result->addIncoming(direct, direct->getParent());
  }
  if (result != nullptr)
    call.replaceAllUsesWith(callees.empty() ? PoisonValue::get(call.getType()) : cast<Value>(result));
  if (result != nullptr && callees.empty()) result->eraseFromParent();
  call.eraseFromParent();
}

}  // namespace

void resolveFunctionPointers(Compilation& compilation) {
  constexpr std::uint64_t kSpacing = 16;  // a pointer to a member function has a flag in its lowest bit
  Module& module = compilation.module;
  Numbers numbers;
  for (Function& function : module) {
    if (isKernel(function) || !function.hasAddressTaken()) continue;
    numbers.insert(
        {&function, ConstantInt::get(Type::getInt64Ty(module.getContext()), (numbers.size() + 1) * kSpacing)});
  }
  for (CallInst* call : instructionsOf<CallInst>(module)) {
    if (call->isIndirectCall()) switchOverCallees(*call, numbers);
  }
  for (const auto& [function, number] : numbers) {
    function->replaceUsesWithIf(ConstantExpr::getIntToPtr(number, function->getType()), [](const Use& use) {
      const auto* call = dyn_cast<CallInst>(use.getUser());
      return call == nullptr || !call->isCallee(&use);
    });
  }
}

}  // namespace pka::compiler::spirv
