// Chooses how a warp loads or stores, from the pattern of the address.
#include "compiler/host/passes.h"
#include "compiler/host/vector/access.h"
#include "compiler/host/vector/prefetch.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr std::size_t kLargestGroup = 8;
// How many instructions apart the accesses of a group may be.
constexpr int kLongestSearch = 200;

// Whether a vector of the type lies in memory as an array of it does.
bool isPlain(const Instruction& access) {
  const llvm::Type* type = llvm::getLoadStoreType(&access);
  const bool isNumber = type->isFloatingPointTy() || type->isIntegerTy();
  return !access.isAtomic() &&
         (type->isPointerTy() || (isNumber && llvm::is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits())));
}

std::int64_t bytesOf(const Instruction& access) {
  return static_cast<std::int64_t>(access.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&access)));
}

std::optional<std::int64_t> distanceBetween(const Instruction& from, const Instruction& to) {
  return llvm::getLoadStorePointerOperand(&to)->getPointerOffsetFrom(llvm::getLoadStorePointerOperand(&from),
                                                                     from.getDataLayout());
}

// Of the lanes that store to one address, the last wins.
void storeOnce(WarpBuilder& builder, llvm::StoreInst& store) {
  Value* value = store.getValueOperand();
  if (builder.isUniform(value)) {
    value = builder.scalarOf(value);
  } else {
    Value* idleAtEnd =
        builder.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, builder.toBits(builder.mask), builder.getTrue());
    value = builder.CreateExtractElement(builder.vectorOf(value), builder.CreateXor(idleAtEnd, kWarpSize - 1));
  }
  builder.insertCopy(store, {value, builder.scalarOf(store.getPointerOperand())});
}

// A base that has wrapped is wrong by a multiple of 2^32, and shared memory is far smaller than that.
Value* wrapIntoSharedMemory(WarpBuilder& builder, Value* base) {
  Value* offset = builder.CreateSub(builder.CreatePtrToInt(base, builder.getInt32Ty()),
                                    builder.CreatePtrToInt(builder.warp.shared, builder.getInt32Ty()));
  return builder.CreatePtrAdd(builder.warp.shared, builder.CreateSExt(offset, builder.getInt64Ty()));
}

Values move(WarpBuilder& builder, const Access& access) {
  const Pattern pattern = builder.patternOf(access.pointer);
  if (!pattern.isRegular()) return accessVarying(builder, access);
  if (!formsStretches(builder, access, pattern)) return accessScattered(builder, access);
  Values bases = builder.basesOf(access.pointer);
  Value* isValid = builder.validityOf(access.pointer);
  if (pattern.doubt == Doubt::MayWrap && access.isShared) {
    for (Value*& base : bases) base = wrapIntoSharedMemory(builder, base);
    isValid = builder.getTrue();
  }
  return builder.ifElse(
      isValid, [&] { return accessStretches(builder, access, pattern, bases); },
      [&] { return accessScattered(builder, access); });
}

}  // namespace

// Loads are done at the first of them, and stores at the last, so the search for stores goes backwards.
llvm::SmallVector<Instruction*, 4> groupAccesses(const WarpBuilder& builder, Instruction& access) {
  llvm::SmallVector<Instruction*, 4> group{&access};
  const Pattern pattern = builder.patternOf(llvm::getLoadStorePointerOperand(&access));
  const std::int64_t stride = pattern.offsets[1];
  if (!isPlain(access) || access.isVolatile() || !pattern.isRegular() || stride <= bytesOf(access)) return group;

  const bool isStore = llvm::isa<llvm::StoreInst>(access);
  llvm::SmallVector<std::int64_t> distances{0};
  Instruction* other = &access;
  for (int i = 0; i < kLongestSearch && group.size() < kLargestGroup; ++i) {
    other = isStore ? other->getPrevNode() : other->getNextNode();
    if (other == nullptr) break;
    if (isPrefetch(*other)) continue;
    const bool isAlike = other->getOpcode() == access.getOpcode() && isPlain(*other) && !other->isVolatile() &&
                         llvm::getLoadStoreType(other) == llvm::getLoadStoreType(&access);
    const std::optional<std::int64_t> distance = isAlike ? distanceBetween(access, *other) : std::nullopt;
    const auto fitsWith = [&](std::int64_t known) {
      return known != *distance && std::abs(known - *distance) < stride;
    };
    if (distance && *distance % bytesOf(access) == 0 && llvm::all_of(distances, fitsWith)) {
      group.push_back(other);
      distances.push_back(*distance);
    } else if (isStore ? other->mayReadOrWriteMemory() : other->mayWriteToMemory()) {
      break;
    }
  }
  return group;
}

void widenAccesses(WarpBuilder& builder, llvm::ArrayRef<Instruction*> accesses) {
  Instruction& first = *accesses.front();
  Value* pointer = llvm::getLoadStorePointerOperand(&first);
  if (!isPlain(first)) return runLaneByLane(builder, first);
  if (builder.isUniform(pointer)) return storeOnce(builder, llvm::cast<llvm::StoreInst>(first));

  Access access{pointer, llvm::getLoadStoreType(&first), bytesOf(first), {}, {}, pointsInto(pointer, kSharedMemory)};
  for (Instruction* member : accesses) {
    access.distances.push_back(member == &first ? 0 : *distanceBetween(first, *member));
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(member))
      access.stored.push_back(builder.vectorOf(store->getValueOperand()));
  }
  const Values loaded = move(builder, access);
  for (const auto [vector, load] : llvm::zip_first(loaded, accesses)) builder.setVector(load, vector);
}

}  // namespace pka::compiler::host
