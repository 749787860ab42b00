#include "compiler/host/vector/prefetch.h"

#include <llvm/IR/PatternMatch.h>

#include <set>

#include "compiler/host/passes.h"
#include "compiler/host/vector/schedule.h"
#include "compiler/ir/functions.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr std::size_t kMostLines = 8;
// A kernel with more accesses than this has work to do while it waits.
constexpr std::size_t kMostPrefetches = 16;

Value* callPure(llvm::IRBuilder<>& builder, const char* primitive, llvm::Type* type, llvm::ArrayRef<Value*> arguments) {
  llvm::CallInst* call = callByName(builder, primitive, type, arguments);
  call->setDoesNotAccessMemory();
  return call;
}

// Repeats the last steps of a computation with `advanced` in the place of `index`. None of them can trap.
Value* later(llvm::IRBuilder<>& builder, Value* value, const Value* index, Value* advanced, int steps = 8) {
  if (value == index) return advanced;
  auto* step = llvm::dyn_cast<Instruction>(value);
  if (steps == 0 || !llvm::isa_and_present<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(step) ||
      step->isIntDivRem()) {
    return value;
  }
  Values operands;
  for (Value* part : step->operand_values()) operands.push_back(later(builder, part, index, advanced, steps - 1));
  if (llvm::equal(operands, step->operand_values())) return value;
  Instruction* copy = builder.Insert(step->clone());
  for (const auto [position, operand] : llvm::enumerate(operands)) copy->setOperand(position, operand);
  copy->dropPoisonGeneratingAnnotations();
  return copy;
}

// Returns the index of a later round, or null if the loop does not simply count up to a bound. If the loop ends before
// that round, it is the present index, since memory beyond the end would be fetched for nothing.
Value* indexAhead(llvm::PHINode& index, const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  Value* next = index.getIncomingValueForBlock(loop.getLoopLatch());
  const llvm::BasicBlock* end = loop.getLoopLatch()->getSinglePredecessor();
  Value* step = nullptr;
  Value* bound = nullptr;
  llvm::BasicBlock* ifTrue = nullptr;
  llvm::CmpPredicate predicate;
  const auto test = m_c_ICmp(predicate, m_ZExtOrSExtOrSelf(m_Specific(next)), m_Value(bound));
  if (end == nullptr || !match(next, m_c_Add(m_Specific(&index), m_Value(step))) ||
      !match(end->getTerminator(), m_Br(test, m_BasicBlock(ifTrue), m_BasicBlock())) || !loop.isLoopInvariant(step) ||
      !loop.isLoopInvariant(bound)) {
    return nullptr;
  }
  llvm::IRBuilder<> builder(index.getParent(), index.getParent()->getFirstInsertionPt());
  Value* rounds = builder.CreateZExtOrTrunc(callPure(builder, kRoundsAhead, builder.getInt32Ty(), {}), step->getType());
  Value* distance = builder.CreateMul(step, rounds);
  Value* now =
      callPure(builder, kInOneLane, builder.getInt64Ty(), builder.CreateSExtOrTrunc(&index, builder.getInt64Ty()));
  Value* then = builder.CreateAdd(builder.CreateSExtOrTrunc(now, step->getType()), distance);
  Value* getsThere = builder.CreateICmp(
      loop.contains(ifTrue) ? llvm::CmpInst::Predicate(predicate) : llvm::CmpInst::getInversePredicate(predicate),
      builder.CreateSExt(then, bound->getType()), bound);
  return builder.CreateAdd(&index,
                           builder.CreateSelect(getsThere, distance, llvm::Constant::getNullValue(step->getType())));
}

void prefetchIn(const llvm::Loop& loop, const Value* index, Value* advanced) {
  llvm::SmallVector<const Value*> covered;
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (Instruction& access : *block) {
      Value* pointer = llvm::getLoadStorePointerOperand(&access);
      if (pointer == nullptr || pointsInto(pointer, kSharedMemory) || pointsInto(pointer, kWarpMemory)) continue;
      const auto isNear = [&](const Value* other) {
        return std::abs(pointer->getPointerOffsetFrom(other, access.getDataLayout()).value_or(kCacheLine)) < kCacheLine;
      };
      if (covered.size() == kMostPrefetches || llvm::any_of(covered, isNear)) continue;
      llvm::IRBuilder<> builder(&access);
      Value* ahead = later(builder, pointer, index, advanced);
      if (ahead == pointer) continue;
      covered.push_back(pointer);
      // The last two ask for the second level of the data cache.
      builder.CreateIntrinsic(llvm::Intrinsic::prefetch, ahead->getType(),
                              {ahead, builder.getInt32(llvm::isa<llvm::StoreInst>(access) ? 1 : 0), builder.getInt32(2),
                               builder.getInt32(1)});
    }
  }
}

}  // namespace

void addPrefetches(const BlockOrder& order) {
  for (llvm::BasicBlock* block : order.blocks()) {
    const llvm::Loop* loop = order.loopOf(block);
    if (loop == nullptr || loop->getHeader() != block) continue;
    for (llvm::PHINode& index : block->phis()) {
      Value* advanced = stepsByGrid(index, *loop) ? indexAhead(index, *loop) : nullptr;
      if (advanced != nullptr) prefetchIn(*loop, &index, advanced);
    }
  }
}

// A wrong address does no harm, so it does not matter whether the pattern holds, or which lanes are active.
void widenPrefetch(WarpBuilder& builder, llvm::CallInst& prefetch) {
  Value* pointer = prefetch.getArgOperand(0);
  const Pattern pattern = builder.patternOf(pointer);
  if (!pattern.isRegular()) return;
  std::set<std::pair<unsigned, std::int64_t>> lines;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    lines.emplace(lane / pattern.groupLanes, pattern.offsets[lane] & -kCacheLine);
  }
  if (lines.size() > kMostLines) return;
  const Values bases = builder.basesOf(pointer);
  for (const auto& [group, offset] : lines) builder.insertCopy(prefetch, builder.addOffset(bases[group], offset));
}

}  // namespace pka::compiler::host
