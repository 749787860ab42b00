// Drivers for CPUs cannot tell what memory a pointer points to. But after inlining, a kernel's shared and local
// variables are all known, so the question is whether the pointer lies in one of them.
#include <llvm/Analysis/ValueTracking.h>

#include "compiler/ir/errors.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

// Unknown for a pointer that was loaded or computed from an integer.
std::optional<unsigned> spaceOf(const Value& object) {
  if (const auto* parameter = dyn_cast<Argument>(&object)) return parameter->hasByValAttr() ? kPrivate : kGlobal;
  if (isa<AllocaInst>(object)) return kPrivate;
  if (isa<GlobalVariable>(object)) return object.getType()->getPointerAddressSpace();
  return std::nullopt;
}

Value* answer(IRBuilderBase& builder, CallInst& query, unsigned space) {
  Value* pointer = query.getArgOperand(0);
  if (const std::optional<unsigned> known = spaceOf(*getUnderlyingObjectAggressive(pointer))) {
    return builder.getInt1(*known == space);
  }
  Value* found = builder.getFalse();
  const auto test = [&](Value* variable, std::uint64_t size) {
    Value* start = builder.CreateAddrSpaceCast(variable, pointer->getType());
    Value* distance = builder.CreatePtrDiff(builder.getInt8Ty(), pointer, start);
    found = builder.CreateOr(builder.CreateICmpULT(distance, builder.getInt64(size)), found);
  };
  Function& kernel = *query.getFunction();
  if (space == kPrivate) {
    for (AllocaInst* variable : instructionsOf<AllocaInst>(kernel)) test(variable, sizeOf(*variable));
    return found;
  }
  for (GlobalVariable* variable : sharedVariablesOf(kernel)) {
    if (variable->isDeclaration()) {
      refuse(query, "SPIR-V cannot tell whether this pointer points to dynamic shared memory; pass that along with it");
    }
    test(variable, sizeOf(*variable));
  }
  return found;
}

}  // namespace

void answerPointerQueries(Compilation& compilation) {
  expandEach<CallInst>(compilation.module, [](IRBuilderBase& builder, CallInst& call) -> Value* {
    if (calleeName(call) == "__pka_is_shared") return answer(builder, call, kShared);
    return calleeName(call) == "__pka_is_private" ? answer(builder, call, kPrivate) : nullptr;
  });
}

}  // namespace pka::compiler::spirv
