// Puts a marker before each access to memory that may be wrong, and each fence.
//
// A marker would keep a local variable in memory. So the markers of local variables are removed again where the access
// is plainly inside the variable, and otherwise run only after a test of the offset, which unrolling often settles.
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/host/call_block.h"
#include "compiler/host/check/markers.h"
#include "compiler/ir/functions.h"
#include "compiler/passes/passes.h"

namespace pka::compiler::host {
namespace {

using namespace dialect;
using llvm::Instruction;
using llvm::Value;

// A GPU's widest access.
constexpr std::uint64_t kMostAlignment = 16;
constexpr std::uint64_t kSmallStruct = 64;

CheckSite siteFor(CheckEvent event, std::uint64_t bytes, llvm::MaybeAlign declared, unsigned flags) {
  const std::uint64_t alignment =
      std::min({declared.valueOrOne().value(), kMostAlignment, bytes != 0 ? llvm::bit_floor(bytes) : kMostAlignment});
  return {.bytes = static_cast<std::uint32_t>(bytes),
          .event = event,
          .flags = static_cast<std::uint8_t>(flags),
          .alignment = static_cast<std::uint8_t>(alignment)};
}

// How many bytes at `base` no other thread can touch, or none can change.
std::uint64_t privateBytesAt(const Value& base, CheckEvent event, const llvm::DataLayout& layout) {
  if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&base)) {
    return local->getAllocationSize(layout).value_or(llvm::TypeSize::getZero());
  }
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&base)) {
    if (argument->hasByValAttr()) return argument->getPassPointeeByValueCopySize(layout);
    const bool isStruct = argument->getParent()->getAttributes().hasParamAttr(argument->getArgNo(), kStructArgument);
    return isStruct ? argument->getDereferenceableBytes() : 0;
  }
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&base);
  const bool isConstant = variable != nullptr && variable->isConstant() && event == CheckEvent::Read;
  return isConstant ? layout.getTypeAllocSize(variable->getValueType()).getFixedValue() : 0;
}

// A variable that is used as a wider type is aligned for it on a GPU by luck, and here on purpose.
void alignFor(Value& base, const CheckSite& site) {
  if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&base)) {
    local->setAlignment(std::max(local->getAlign(), llvm::Align(site.alignment)));
  }
}

bool needsNoCheck(Value* address, const CheckSite& site, const llvm::DataLayout& layout) {
  llvm::APInt offset(64, 0);
  Value* base = address->stripAndAccumulateConstantOffsets(layout, offset, true);
  const std::uint64_t size = privateBytesAt(*base, site.event, layout);
  if (site.bytes == 0 || site.bytes > size || offset.ugt(size - site.bytes) || offset.urem(site.alignment) != 0) {
    return false;
  }
  alignFor(*base, site);
  return true;
}

// Assigning to a bit-field reads its neighbours only to write them back.
bool isOnlyWrittenBack(const llvm::LoadInst& load) {
  using namespace llvm::PatternMatch;
  if (!load.hasOneUse() || !match(load.user_back(), m_OneUse(m_And(m_Value(), m_Constant())))) return false;
  const llvm::User* next = load.user_back()->user_back();
  if (match(next, m_OneUse(m_Or(m_Value(), m_Value())))) next = next->user_back();
  return match(next, m_Store(m_Value(), m_Specific(load.getPointerOperand())));
}

// `__threadfence(); *lock = 0;` is meant as an atomic store, and works as one.
bool setsFlagAfterFence(const llvm::StoreInst& store) {
  const auto* value = llvm::dyn_cast<llvm::ConstantInt>(store.getValueOperand());
  if (value == nullptr || value->getValue().ugt(1)) return false;
  const Instruction* before = store.getPrevNode();
  while (before != nullptr && (!before->mayWriteToMemory() || calleeName(*before) == kCheck)) {
    before = before->getPrevNode();
  }
  return llvm::isa_and_present<llvm::FenceInst>(before);
}

class AccessMarker {
 public:
  AccessMarker(llvm::Function& function, Markers& markers)
      : function_(function), layout_(function.getDataLayout()), markers_(markers) {}

  void markAll() {
    for (Instruction* instruction : instructionsOf(function_)) {
      // The address of an access that is out of bounds must still reach the checker.
      if (auto* index = llvm::dyn_cast<llvm::GetElementPtrInst>(instruction)) index->setNoWrapFlags({});
      if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(instruction)) clearPadding(*local);
      if (releasesWrites(*instruction)) markRelease(*instruction);
      mark(*instruction);
    }
  }

  // Returns whether any marker has let go of a local variable.
  bool releaseLocals() {
    bool changed = false;
    for (llvm::CallInst* marker : Markers::in(function_)) {
      const CheckSite& site = markers_.siteOf(*marker);
      if (!isAccess(site)) continue;
      Value* address = operandOf(*marker, kCheckAddress);
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(address, 0));
      if (needsNoCheck(address, site, layout_)) {
        marker->eraseFromParent();
        changed = true;
      } else if (local != nullptr && local->isStaticAlloca()) {
        changed |= testOffset(*marker, *local);
      }
    }
    return changed;
  }

  // Reading a value in order to see whether an atomic on it is needed, or what to swap it for, is part of that atomic.
  void findLooksBeforeAtomics() {
    const llvm::DominatorTree dominators(function_);
    llvm::DenseMap<Value*, std::vector<llvm::CallInst*>> updates;
    const std::vector<llvm::CallInst*> all = Markers::in(function_);
    for (llvm::CallInst* marker : all) {
      if (markers_.siteOf(*marker).event == CheckEvent::Update)
        updates[operandOf(*marker, kCheckAddress)].push_back(marker);
    }
    for (llvm::CallInst* marker : all) {
      CheckSite& site = markers_.siteOf(*marker);
      const auto follows = [&](const llvm::CallInst* update) { return dominators.dominates(marker, update); };
      if (site.event == CheckEvent::Read && llvm::any_of(updates.lookup(operandOf(*marker, kCheckAddress)), follows)) {
        site.flags |= kCheckAtomic;
      }
    }
  }

  void markPointersForLibc() {
    for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(function_)) {
      const llvm::Function* callee = call->getCalledFunction();
      if (callee == nullptr || !callee->isDeclaration() || callee->isIntrinsic() || call->onlyReadsMemory()) continue;
      if (callee->getName().starts_with("__pka_") || callee->getName() == "printf") continue;
      for (Value* argument : call->args()) {
        if (!argument->getType()->isPointerTy() || llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(argument)))
          continue;
        setOperand(markers_.addBefore(*call, {.event = CheckEvent::PassToLibc}), kCheckAddress, argument);
      }
    }
  }

 private:
  std::uint64_t sizeOf(const Value* value) const { return layout_.getTypeStoreSize(value->getType()); }

  // Threads that store equal structs then store equal bytes.
  void clearPadding(llvm::AllocaInst& local) {
    if (!local.isStaticAlloca() || !local.getAllocatedType()->isStructTy()) return;
    const std::uint64_t bytes = *local.getAllocationSize(layout_);
    if (bytes > kSmallStruct) return;
    std::vector<Instruction*> starts{&local};
    for (llvm::User* user : local.users()) {
      auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(user);
      if (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::lifetime_start) starts.push_back(call);
    }
    for (Instruction* start : llvm::ArrayRef(starts).drop_front(starts.size() > 1 ? 1 : 0)) {
      llvm::IRBuilder<> builder(start->getNextNode());
      builder.CreateMemSet(&local, builder.getInt8(0), bytes, local.getAlign());
    }
  }

  void markRelease(Instruction& atomic) {
    // adaptToCpu has given that scope to the fences for one block.
    const bool isForBlock = llvm::getAtomicSyncScopeID(&atomic) == llvm::SyncScope::SingleThread;
    markers_.addBefore(atomic, {.event = isForBlock ? CheckEvent::BlockFence : CheckEvent::DeviceFence});
  }

  // Null if the access needs no marker.
  llvm::CallInst* add(Instruction& access, Value* address, CheckSite site) {
    if (access.isVolatile()) site.flags |= kCheckVolatile;
    if (access.isAtomic()) site.flags |= kCheckAtomic;
    if ((access.isVolatile() || access.isAtomic()) && !access.use_empty()) site.flags |= kCheckObserves;
    if (needsNoCheck(address, site, layout_)) return nullptr;
    llvm::CallInst& marker = markers_.addBefore(access, site);
    setOperand(marker, kCheckAddress, address);
    return &marker;
  }

  // For a load or a store. Code must not count on more alignment than has been checked.
  llvm::CallInst* addPlain(Instruction& access, CheckEvent event, const Value* value, unsigned flags) {
    if (sizeOf(value) == 0) return nullptr;
    const CheckSite site = siteFor(event, sizeOf(value), llvm::getLoadStoreAlignment(&access), flags);
    llvm::CallInst* marker = add(access, llvm::getLoadStorePointerOperand(&access), site);
    if (marker != nullptr) llvm::setLoadStoreAlignment(&access, llvm::Align(site.alignment));
    return marker;
  }

  void setStored(llvm::CallInst& marker, CheckStored where, Value* value) {
    markers_.siteOf(marker).stored = where;
    setOperand(marker, where == CheckStored::AtSource ? kCheckSource : kCheckValue, value);
  }

  // Gives the marker memory of its own to read the written bytes from, and returns that.
  Value* addSource(llvm::CallInst& marker) {
    CheckSite& site = markers_.siteOf(marker);
    llvm::IRBuilder<> builder(&function_.front().front());
    llvm::AllocaInst* copy = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt8Ty(), site.bytes));
    copy->setAlignment(llvm::Align(site.alignment));
    setStored(marker, CheckStored::AtSource, copy);
    return copy;
  }

  void markStore(llvm::StoreInst& store) {
    Value* value = store.getValueOperand();
    llvm::CallInst* marker = addPlain(store, CheckEvent::Write, value, setsFlagAfterFence(store) ? kCheckAtomic : 0);
    if (marker == nullptr) return;
    if (sizeOf(value) <= sizeof(std::uint64_t) && !value->getType()->isAggregateType()) {
      return setStored(*marker, CheckStored::InValue, value);
    }
    llvm::IRBuilder<>(marker).CreateAlignedStore(value, addSource(*marker), store.getAlign());
  }

  void markCopyOrFill(llvm::MemIntrinsic& call) {
    const auto* length = llvm::dyn_cast<llvm::ConstantInt>(call.getLength());
    if (length != nullptr && length->isZero()) return;
    const std::uint64_t bytes = length != nullptr && length->getValue().ule(UINT32_MAX) ? length->getZExtValue() : 0;
    const auto addSide = [&](CheckEvent event, Value* address, llvm::MaybeAlign alignment) {
      llvm::CallInst* marker = add(call, address, siteFor(event, bytes, alignment, 0));
      if (marker != nullptr && bytes == 0) setOperand(*marker, kCheckLength, call.getLength());
      return marker;
    };
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&call);
    if (copy != nullptr) addSide(CheckEvent::Read, copy->getRawSource(), copy->getSourceAlign());
    llvm::CallInst* marker = addSide(CheckEvent::Write, call.getRawDest(), call.getDestAlign());
    if (marker == nullptr) return;
    if (copy == nullptr)
      return setStored(*marker, CheckStored::FillByte, llvm::cast<llvm::MemSetInst>(call).getValue());
    if (llvm::isa<llvm::MemMoveInst>(call)) return;  // storing early would change its source
    if (bytes != 0 && bytes <= kSmallStruct) {
      llvm::IRBuilder<>(marker).CreateMemCpy(addSource(*marker), llvm::Align(markers_.siteOf(*marker).alignment),
                                             copy->getRawSource(), copy->getSourceAlign(), bytes);
    } else {
      setStored(*marker, CheckStored::AtSource, copy->getRawSource());
    }
  }

  void mark(Instruction& instruction) {
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
      addPlain(*load, CheckEvent::Read, load, isOnlyWrittenBack(*load) ? kCheckMayBeUnwritten : 0);
    } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
      markStore(*store);
    } else if (auto* call = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
      markCopyOrFill(*call);
    } else if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
      const bool onlyWrites = update->getOperation() == llvm::AtomicRMWInst::Xchg && update->use_empty();
      add(*update, update->getPointerOperand(),
          siteFor(CheckEvent::Update, sizeOf(update), update->getAlign(), onlyWrites ? kCheckMayBeUnwritten : 0));
    } else if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
      add(*swap, swap->getPointerOperand(),
          siteFor(CheckEvent::Update, sizeOf(swap->getNewValOperand()), swap->getAlign(), 0));
    }
  }

  // Makes the marker run only if it has something to report. It then gets the offset, from an origin of 0.
  bool testOffset(llvm::CallInst& marker, llvm::AllocaInst& local) {
    std::vector<llvm::GetElementPtrInst*> steps;
    Value* pointer = operandOf(marker, kCheckAddress);
    while (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(pointer)) {
      steps.push_back(step);
      pointer = step->getPointerOperand();
    }
    if (pointer != &local) return false;
    llvm::IRBuilder<> builder(&marker);
    Value* offset = builder.getInt64(0);
    for (llvm::GetElementPtrInst* step : steps)
      offset = builder.CreateAdd(llvm::emitGEPOffset(&builder, layout_, step), offset);

    CheckSite& site = markers_.siteOf(marker);
    Value* size = builder.getInt64(*local.getAllocationSize(layout_));
    Value* bytes = site.bytes != 0 ? builder.getInt64(site.bytes) : operandOf(marker, kCheckLength);
    Value* isWrong = builder.CreateOr({builder.CreateICmpUGT(offset, builder.CreateSub(size, bytes)),
                                       builder.CreateICmpUGT(bytes, size),
                                       builder.CreateIsNotNull(builder.CreateAnd(offset, site.alignment - 1))});
    alignFor(local, site);
    marker.moveBefore(llvm::SplitBlockAndInsertIfThen(isWrong, &marker, false,
                                                      llvm::MDBuilder(local.getContext()).createUnlikelyBranchWeights())
                          ->getIterator());
    builder.SetInsertPoint(&marker);
    setOperand(marker, kCheckAddress, builder.CreateIntToPtr(offset, builder.getPtrTy()));
    setOperand(marker, kCheckOrigin, llvm::Constant::getNullValue(builder.getPtrTy()));
    setOperand(marker, kCheckObject, markers_.addLocal(local));
    setStored(marker, CheckStored::AtSource, llvm::PoisonValue::get(builder.getPtrTy()));
    return true;
  }

  llvm::Function& function_;
  const llvm::DataLayout& layout_;
  Markers& markers_;
};

}  // namespace

void markAccesses(Compilation& compilation, Markers& markers) {
  const auto forEachFunction = [&](llvm::function_ref<void(AccessMarker)> work) {
    for (llvm::Function& function : compilation.module) {
      if (!function.isDeclaration()) work({function, markers});
    }
  };
  forEachFunction([](AccessMarker marker) { marker.markAll(); });
  // Splitting one struct can show that a pointer which was kept in it leads to another.
  for (bool changed = true; std::exchange(changed, false);) {
    runLlvmPasses(compilation, "function(sroa<preserve-cfg>)");
    forEachFunction([&](AccessMarker marker) { changed |= marker.releaseLocals(); });
  }
  zeroUndefinedValues(compilation);
  runLlvmPasses(compilation, "function(early-cse<memssa>)");
  forEachFunction([](AccessMarker marker) {
    marker.findLooksBeforeAtomics();
    marker.markPointersForLibc();
  });
}

}  // namespace pka::compiler::host
