// An index that is far out of range may land in another array, where the access looks innocent. So each marker also
// gets the *origin* of its address: the argument, variable or loaded pointer from which the address was computed.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Operator.h>

#include "compiler/host/check/markers.h"
#include "compiler/ir/functions.h"
#include "compiler/ir/kernel_facts.h"
#include "image/demangle.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

using llvm::Value;

constexpr std::uint64_t kWidestAccess = 16;

struct Origin {
  Value* pointer;
  Value* object;
};

std::string nameOf(const llvm::Argument& argument) {
  const std::string name = parametersOf(*argument.getParent()).at(argument.getArgNo()).name;
  return concat("argument ", argument.getArgNo(), name.empty() ? "" : concat(" (", abbreviate(name), ')'));
}

// Without the function or the namespace that it is in.
std::string nameOf(const llvm::GlobalVariable& variable) {
  const std::string whole = image::demangle(variable.getName()).name;
  const std::size_t scope = whole.rfind("::");
  return abbreviate(scope != std::string::npos ? whole.substr(scope + 2) : whole);
}

llvm::Constant* addVariable(llvm::GlobalVariable& variable, Markers& markers) {
  const bool isShared = variable.getAddressSpace() == kShared;
  if (variable.isDeclaration()) {
    return markers.addObject(isShared ? CheckObjectKind::DynamicShared : CheckObjectKind::Pointer, 0,
                             isShared ? "the block's dynamic shared memory" : "");
  }
  const std::uint64_t bytes = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  // On a GPU, an array that is read as a wider type is usually aligned for it.
  const llvm::Align widest(llvm::bit_floor(std::clamp<std::uint64_t>(bytes, 1, kWidestAccess)));
  variable.setAlignment(std::max(variable.getPointerAlignment(variable.getDataLayout()), widest));
  const std::string name = concat(variable.getValueType()->isArrayTy() ? "array " : "variable ", nameOf(variable));
  if (isShared) return markers.addObject(CheckObjectKind::Shared, bytes, "the shared " + name);
  if (!variable.isConstant()) return markers.addObject(CheckObjectKind::Variable, bytes, "the " + name, &variable);
  return markers.addObject(CheckObjectKind::Constant, bytes,
                           variable.hasPrivateLinkage() ? "a literal" : "the constant " + name);
}

class OriginFinder {
 public:
  OriginFinder(llvm::Function& function, Markers& markers) : function_(function), markers_(markers) {}

  Origin of(Value* address) {
    while (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator>(address)) {
      address = llvm::cast<llvm::User>(address)->getOperand(0);
    }
    if (const auto known = origins_.find(address); known != origins_.end()) return known->second;
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(address)) return ofPhi(*phi);
    auto* select = llvm::dyn_cast<llvm::SelectInst>(address);
    const Origin origin = select != nullptr ? ofSelect(*select) : Origin{asGeneric(address), objectOf(*address)};
    return origins_[address] = origin;
  }

 private:
  Origin ofPhi(llvm::PHINode& phi) {
    llvm::IRBuilder<> builder(&phi);
    llvm::PHINode* pointer = builder.CreatePHI(builder.getPtrTy(), phi.getNumIncomingValues());
    llvm::PHINode* object = builder.CreatePHI(builder.getInt64Ty(), phi.getNumIncomingValues());
    origins_[&phi] = {pointer, object};
    for (const auto [value, block] : llvm::zip_equal(phi.incoming_values(), phi.blocks())) {
      const Origin incoming = of(value);
      pointer->addIncoming(incoming.pointer, block);
      object->addIncoming(incoming.object, block);
    }
    return {pointer, object};
  }

  Origin ofSelect(llvm::SelectInst& select) {
    const Origin first = of(select.getTrueValue());
    const Origin second = of(select.getFalseValue());
    llvm::IRBuilder<> builder(&select);
    return {builder.CreateSelect(select.getCondition(), first.pointer, second.pointer),
            builder.CreateSelect(select.getCondition(), first.object, second.object)};
  }

  Value* asGeneric(Value* pointer) {
    llvm::IRBuilder<> builder(&function_.front().front());
    if (auto* instruction = llvm::dyn_cast<llvm::Instruction>(pointer))
      builder.SetInsertPoint(instruction->getNextNode());
    return builder.CreateAddrSpaceCast(pointer, builder.getPtrTy());
  }

  Value* objectOf(Value& pointer) {
    if (auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&pointer)) return addVariable(*variable, markers_);
    if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&pointer)) {
      local->setAlignment(std::max(local->getAlign(), llvm::Align(kWidestAccess)));
      if (local->getAllocationSize(local->getDataLayout())) return markers_.addLocal(*local);
    }
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&pointer);
    const auto* argument = llvm::dyn_cast<llvm::Argument>(
        load != nullptr ? llvm::getUnderlyingObject(load->getPointerOperand()) : &pointer);
    if (argument == nullptr || !isKernel(function_)) return markers_.addObject(CheckObjectKind::Pointer, 0, "");
    return markers_.addObject(CheckObjectKind::Pointer, 0,
                              (load != nullptr ? "a pointer in " : "") + nameOf(*argument));
  }

  llvm::Function& function_;
  Markers& markers_;
  llvm::DenseMap<Value*, Origin> origins_;
};

}  // namespace

void findOrigins(llvm::Module& module, Markers& markers) {
  // A kernel may get any variable's address as an argument.
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() != kShared && !variable.isConstant()) addVariable(variable, markers);
  }
  for (llvm::Function& function : module) {
    OriginFinder finder(function, markers);
    for (llvm::CallInst* marker : Markers::in(function)) {
      if (!isAccess(markers.siteOf(*marker)) ||
          !llvm::isa<llvm::PoisonValue>(operandOf(*marker, dialect::kCheckObject)))
        continue;
      const Origin origin = finder.of(operandOf(*marker, dialect::kCheckAddress));
      setOperand(*marker, dialect::kCheckOrigin, origin.pointer);
      setOperand(*marker, dialect::kCheckObject, origin.object);
    }
  }
}

}  // namespace pka::compiler::host
