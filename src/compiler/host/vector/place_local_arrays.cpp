// Each lane needs its own copy of a local array. If the copies lay one after another, `sums[k]` would be a gather. So,
// as on a GPU, their elements are interleaved where that is possible: element 0 of all 32 lanes, then element 1.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/host/vector/prepare.h"
#include "compiler/host/vector/variant.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr std::uint64_t kVectorBytes = 64;

// The uses of pointers into the array that do more than compute or compare addresses.
std::vector<llvm::Use*> finalUsesOf(llvm::AllocaInst& array) {
  std::vector<llvm::Use*> uses;
  llvm::SmallSetVector<Value*, 16> pointers;
  pointers.insert(&array);
  for (std::size_t next = 0; next < pointers.size(); ++next) {
    for (llvm::Use& use : pointers[next]->uses()) {
      if (llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SelectInst>(use.getUser())) {
        pointers.insert(use.getUser());
      } else if (!llvm::isa<llvm::ICmpInst>(use.getUser())) {
        uses.push_back(&use);
      }
    }
  }
  return uses;
}

// Whether the use touches whole elements of this size, and of this array alone.
bool isElementwise(const llvm::Use& use, std::uint64_t unit) {
  llvm::SmallVector<const Value*> objects;
  llvm::getUnderlyingObjects(use, objects, nullptr, 0);
  if (objects.size() != 1) return false;
  if (const auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(use.getUser())) {
    return canExpand(*copy, unit) && copy->getParamAlign(use.getOperandNo()).valueOrOne().value() >= unit;
  }
  const auto* access = llvm::cast<Instruction>(use.getUser());
  const bool isAddress =
      llvm::isa<llvm::LoadInst>(access) || (llvm::isa<llvm::StoreInst>(access) && use.getOperandNo() == 1);
  return isAddress && access->getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(access)) == unit &&
         llvm::getLoadStoreAlignment(access).value() >= unit;
}

// The size of the elements to interleave, or 0 if the array is used in ways that do not allow it.
std::uint64_t unitOf(llvm::AllocaInst& array) {
  const std::vector<llvm::Use*> uses = finalUsesOf(array);
  for (const std::uint64_t unit : {4, 8, 2, 1}) {
    if (llvm::all_of(uses, [&](const llvm::Use* use) { return isElementwise(*use, unit); })) return unit;
  }
  return 0;
}

void interleave(llvm::AllocaInst& array, std::uint64_t unit, Value* start, Value* lane) {
  llvm::SmallSetVector<llvm::MemIntrinsic*, 4> copies;
  for (const llvm::Use* use : finalUsesOf(array)) {
    if (auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(use->getUser())) copies.insert(copy);
  }
  for (llvm::MemIntrinsic* copy : copies) expand(*copy, unit);
  for (llvm::Use* use : finalUsesOf(array)) {
    auto* access = llvm::cast<Instruction>(use->getUser());
    llvm::IRBuilder<> builder(access);
    Value* offset = builder.CreatePtrDiff(builder.getInt8Ty(), *use, start);
    Value* row = builder.CreatePtrAdd(start, builder.CreateMul(offset, builder.getInt64(kWarpSize)));
    use->set(builder.CreateGEP(builder.getIntNTy(8 * unit), row, lane));
    llvm::setLoadStoreAlignment(access, llvm::Align(unit));
  }
}

Value* callConstant(llvm::IRBuilder<>& builder, const char* primitive, llvm::Type* type) {
  llvm::CallInst* call = callByName(builder, primitive, type, {});
  call->getCalledFunction()->setDoesNotAccessMemory();
  call->getCalledFunction()->setWillReturn();
  return call;
}

}  // namespace

std::uint64_t placeLocalArrays(llvm::Function& kernel) {
  const std::vector<llvm::AllocaInst*> arrays = instructionsOf<llvm::AllocaInst>(kernel);
  if (arrays.empty()) return 0;
  for (llvm::LifetimeIntrinsic* marker : instructionsOf<llvm::LifetimeIntrinsic>(kernel)) marker->eraseFromParent();
  llvm::IRBuilder<> builder(&kernel.front().front());
  Value* frame = callConstant(builder, kWarpMemory, builder.getPtrTy());
  auto* lane = llvm::cast<Instruction>(
      builder.CreateZExt(callConstant(builder, "__pka_lane", builder.getInt32Ty()), builder.getInt64Ty()));

  std::uint64_t end = 0;
  for (llvm::AllocaInst* array : arrays) {
    const std::uint64_t bytes =
        llvm::alignTo(array->getAllocationSize(kernel.getDataLayout())->getFixedValue(), array->getAlign());
    const std::uint64_t offset = llvm::alignTo(end, std::max(array->getAlign().value(), kVectorBytes));
    end = offset + bytes * kWarpSize;
    builder.SetInsertPoint(lane->getNextNode());
    Value* start = builder.CreatePtrAdd(frame, builder.getInt64(offset));
    if (const std::uint64_t unit = unitOf(*array)) {
      interleave(*array, unit, start, lane);
    } else {
      start = builder.CreatePtrAdd(start, builder.CreateMul(lane, builder.getInt64(bytes)));
    }
    replaceInstruction(*array, start);
  }
  return end;
}

}  // namespace pka::compiler::host
