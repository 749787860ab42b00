// The plugin gives a running block one piece of memory, so that only the kernel that runs costs any. This gives each
// __shared__ variable an offset in it. Static variables lie below the address that kSharedMemory returns, and dynamic
// shared memory starts there. A variable has the same offset in every kernel, so that kernels can share functions.
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/host/debug_variables.h"
#include "compiler/host/passes.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

constexpr std::uint64_t kVectorBytes = 64;

void findTablesOfAddresses(llvm::Constant& address, llvm::SetVector<llvm::GlobalVariable*>& tables) {
  for (llvm::User* user : address.users()) {
    if (auto* table = llvm::dyn_cast<llvm::GlobalVariable>(user)) {
      tables.insert(table);
    } else if (auto* expression = llvm::dyn_cast<llvm::Constant>(user)) {
      findTablesOfAddresses(*expression, tables);
    }
  }
}

// clang makes a constant of `float* buffers[] = {a, b}`, but the addresses are known only when the block runs.
void makeLocal(llvm::GlobalVariable& table) {
  llvm::convertUsersOfConstantsToInstructions({&table});
  llvm::DenseMap<llvm::Function*, llvm::Value*> copies;
  for (llvm::Use& use : llvm::make_early_inc_range(table.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (user == nullptr || !table.isConstant()) {
      refuse(table, concat("the initial value of ", sourceName(table),
                           " holds an address in shared memory, which differs from block to block"));
    }
    llvm::Value*& copy = copies[user->getFunction()];
    if (copy == nullptr) {
      llvm::IRBuilder<> builder(&user->getFunction()->getEntryBlock().front());
      llvm::AllocaInst* local = builder.CreateAlloca(table.getValueType());
      local->setAlignment(std::max(local->getAlign(), table.getAlign().valueOrOne()));
      builder.CreateStore(table.getInitializer(), local);
      copy = builder.CreateAddrSpaceCast(local, table.getType());
    }
    use.set(copy);
  }
  table.eraseFromParent();
}

// For each variable, the kernels that may use it, as positions in Compilation::kernels.
using Users = llvm::MapVector<llvm::GlobalVariable*, std::vector<std::size_t>>;

Users findUsers(const HostCompilation& compilation) {
  std::vector<llvm::Function*> calledByAddress;
  for (llvm::Function& function : compilation.module) {
    if (function.hasAddressTaken()) calledByAddress.push_back(&function);
  }
  Users users;
  for (const auto [index, kernel] : llvm::enumerate(compilation.kernels)) {
    llvm::SetVector<llvm::Function*> reached;
    reached.insert(compilation.module.getFunction(kernel.symbol));
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (llvm::Instruction& instruction : llvm::instructions(*reached[next])) {
        const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        if (call != nullptr && call->isIndirectCall()) reached.insert_range(calledByAddress);
        for (llvm::Value* operand : instruction.operand_values()) {
          if (auto* function = llvm::dyn_cast<llvm::Function>(operand)) reached.insert(function);
          auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(operand);
          if (variable == nullptr || variable->getAddressSpace() != kShared) continue;
          if (users[variable].empty() || users[variable].back() != index) users[variable].push_back(index);
        }
      }
    }
  }
  return users;
}

void moveTo(llvm::GlobalVariable& variable, std::int64_t offset) {
  llvm::DenseMap<llvm::Function*, llvm::Value*> addresses;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    llvm::Function& function = *llvm::cast<llvm::Instruction>(use.getUser())->getFunction();
    llvm::Value*& address = addresses[&function];
    if (address == nullptr) {
      llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
      builder.SetCurrentDebugLocation({});
      llvm::CallInst* base = callByName(builder, kSharedMemory, builder.getPtrTy(), {});
      base->getCalledFunction()->setDoesNotAccessMemory();
      base->getCalledFunction()->setNotConvergent();
      base->getCalledFunction()->setWillReturn();
      address = builder.CreateAddrSpaceCast(builder.CreatePtrAdd(base, builder.getInt64(offset)), variable.getType());
    }
    use.set(address);
  }
  describeSharedVariable(variable, offset);
}

class Layout {
 public:
  explicit Layout(HostCompilation& compilation)
      : compilation_(compilation), sizes_(compilation.kernels.size()), depths_(compilation.kernels.size()) {}

  // Returns the variable's offset.
  std::int64_t place(const llvm::GlobalVariable& variable, const std::vector<std::size_t>& kernels) {
    const llvm::Align declared = variable.getPointerAlignment(variable.getDataLayout());
    if (declared.value() > dialect::kHostMemoryAlignment) {
      refuse(variable, concat(sourceName(variable), " is aligned to ", declared.value(),
                              " bytes, and the limit in shared memory is ", dialect::kHostMemoryAlignment));
    }
    if (variable.isDeclaration()) return 0;
    const std::uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
    std::uint64_t depth = 0;
    for (const std::size_t kernel : kernels) depth = std::max(depth, depths_[kernel]);
    depth = llvm::alignTo(depth + bytes, std::max(declared.value(), bytes >= kVectorBytes ? kVectorBytes : 1));
    for (const std::size_t kernel : kernels) {
      depths_[kernel] = depth;
      sizes_[kernel] += bytes;
    }
    return -static_cast<std::int64_t>(depth);
  }

  void recordSizes() {
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      if (sizes_[i] > dialect::kHostSharedBytes || depths_[i] > dialect::kHostStaticSharedSpan) {
        const llvm::Function& kernel = *compilation_.module.getFunction(compilation_.kernels[i].symbol);
        refuse(kernel,
               concat(sourceName(kernel), " has ", sizes_[i] > dialect::kHostSharedBytes ? sizes_[i] : depths_[i],
                      " bytes of static shared memory, and the limit is ", dialect::kHostSharedBytes));
      }
      compilation_.code[i].staticSharedBytes = static_cast<std::uint32_t>(sizes_[i]);
    }
  }

 private:
  HostCompilation& compilation_;
  std::vector<std::uint64_t> sizes_;
  std::vector<std::uint64_t> depths_;  // with the gaps
};

}  // namespace

void placeSharedMemory(HostCompilation& compilation) {
  std::vector<llvm::Constant*> variables;
  llvm::SetVector<llvm::GlobalVariable*> tables;
  for (llvm::GlobalVariable& variable : compilation.module.globals()) {
    if (variable.getAddressSpace() != kShared) continue;
    variables.push_back(&variable);
    findTablesOfAddresses(variable, tables);
  }
  for (llvm::GlobalVariable* table : tables) makeLocal(*table);
  llvm::convertUsersOfConstantsToInstructions(variables);

  // With the variables that most kernels use first, few gaps are left.
  auto users = findUsers(compilation).takeVector();
  llvm::stable_sort(users, [](const auto& one, const auto& other) { return one.second.size() > other.second.size(); });
  Layout layout(compilation);
  std::vector<std::int64_t> offsets;
  for (const auto& [variable, kernels] : users) offsets.push_back(layout.place(*variable, kernels));
  layout.recordSizes();
  for (const auto& [user, offset] : llvm::zip_equal(users, offsets)) moveTo(*user.first, offset);
  for (llvm::Constant* variable : variables) {
    variable->replaceAllUsesWith(llvm::PoisonValue::get(variable->getType()));  // in functions that no kernel calls
    llvm::cast<llvm::GlobalVariable>(variable)->eraseFromParent();
  }
}

}  // namespace pka::compiler::host
