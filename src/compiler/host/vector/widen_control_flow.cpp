// The warp passes the blocks in the order of block_order.h, each with the mask of the lanes that have reached it, and
// skips a block and its children if none has. A loop repeats while any lane goes round again.
//
// An edge only records that it was taken: it adds its lanes to its target's mask, and sets the target's phis for them.
// After a uniform branch those records are plain flags and assignments, from which LLVM rebuilds the original branch.
//
// A test such as `if (i < n)` lets all lanes through in nearly every warp. What follows it is emitted twice, and the
// copy for a full mask needs no masked moves and no blends.
#include "compiler/host/vector/widen_control_flow.h"

#include <llvm/IR/MDBuilder.h>

#include <map>

#include "compiler/host/vector/widen_block.h"

namespace pka::compiler::host {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

// What the edges into a block have recorded.
struct Arrivals {
  llvm::AllocaInst* lanes = nullptr;
  llvm::AllocaInst* isReached = nullptr;  // unused at a join, where the lanes tell
  std::map<const llvm::PHINode*, llvm::SmallVector<llvm::AllocaInst*, 1>> phis;
  llvm::SmallPtrSet<Value*, 2> masks;  // those that the edges have brought
  int edges = 0;
};

struct LoopTops {
  BasicBlock* forAnyLanes;
  BasicBlock* forAllLanes;  // null if the loop is emitted once
};

constexpr std::size_t kMostCopiedInstructions = 120;

class Widener {
 public:
  Widener(WarpBuilder& builder, const BlockOrder& order)
      : builder_(builder), order_(order), divergence_(builder.divergence) {}

  std::vector<llvm::AllocaInst*> run() && {
    emitWithChildren(*order_.blocks().front());
    return std::move(variables_);
  }

 private:
  llvm::AllocaInst* newVariable(Value* initial) {
    variables_.push_back(builder_.newVariable(initial->getType()));
    builder_.CreateStore(initial, variables_.back());
    return variables_.back();
  }

  Value* read(llvm::AllocaInst* variable) { return builder_.CreateLoad(variable->getAllocatedType(), variable); }

  void expect(const BasicBlock& block) {
    Arrivals arrivals{newVariable(builder_.noLanes()), newVariable(builder_.getFalse())};
    for (const llvm::PHINode& phi : block.phis()) {
      const Pattern pattern = builder_.patternOf(&phi);
      llvm::Type* type = pattern.isRegular() ? phi.getType() : WarpBuilder::widen(phi.getType());
      for (unsigned i = 0; i < pattern.groups(); ++i)
        arrivals.phis[&phi].push_back(newVariable(llvm::PoisonValue::get(type)));
    }
    arrivals_[&block] = std::move(arrivals);
  }

  void setPhis(const BasicBlock& from, const BasicBlock& to, Value* lanes) {
    for (const llvm::PHINode& phi : to.phis()) {
      const auto& variables = arrivals_[&to].phis[&phi];
      Value* incoming = phi.getIncomingValueForBlock(&from);
      if (const Pattern pattern = builder_.patternOf(&phi); pattern.isRegular()) {
        for (const auto [group, base] : llvm::enumerate(variables)) {
          builder_.CreateStore(builder_.laneOf(incoming, group * pattern.groupLanes), base);
        }
        continue;
      }
      Value* vector = builder_.vectorOf(incoming);
      builder_.CreateStore(divergence_.isJoin(&to) ? builder_.blend(lanes, vector, read(variables[0])) : vector,
                           variables[0]);
    }
  }

  void readPhis(const BasicBlock& block) {
    for (const llvm::PHINode& phi : block.phis()) {
      Values values;
      for (llvm::AllocaInst* variable : arrivals_[&block].phis[&phi]) values.push_back(read(variable));
      if (builder_.patternOf(&phi).isRegular()) {
        builder_.setBases(&phi, std::move(values));
      } else {
        builder_.setVector(&phi, values.front());
      }
    }
  }

  // The target of an edge that may not be taken has no other edge, so it does no harm to set its phis.
  void takeEdge(const BasicBlock& from, const BasicBlock& to, Value* lanes, Value* isTaken) {
    Arrivals& arrivals = arrivals_[&to];
    setPhis(from, to, lanes);
    ++arrivals.edges;
    ++openEdges_;
    if (divergence_.isJoin(&to)) {
      builder_.CreateStore(builder_.CreateOr(read(arrivals.lanes), lanes), arrivals.lanes);
      return;
    }
    arrivals.masks.insert(lanes);
    builder_.CreateStore(lanes, arrivals.lanes);
    builder_.CreateStore(isTaken, arrivals.isReached);
  }

  void emitBranch(llvm::BranchInst& branch) {
    const BasicBlock& from = *branch.getParent();
    if (branch.isUnconditional()) {
      const BasicBlock& to = *branch.getSuccessor(0);
      return order_.isBackEdge(&from, &to) ? goRound(from, to) : takeEdge(from, to, builder_.mask, builder_.getTrue());
    }
    const bool isUniform = builder_.isUniform(branch.getCondition());
    Value* condition = isUniform ? builder_.scalarOf(branch.getCondition()) : builder_.vectorOf(branch.getCondition());
    for (const BasicBlock* to : llvm::successors(&from)) {
      if (!isUniform) {
        Value* lanes = builder_.activeAnd(condition);
        Value* isTaken = builder_.isAny(lanes);
        // A loop that still has all its lanes seldom loses one, so it pays to skip the blends.
        const bool isRare = builder_.isFull() && divergence_.isJoin(to);
        const auto take = [&] { return takeEdge(from, *to, lanes, isTaken), Values(); };
        builder_.ifElse(isRare ? builder_.CreateNot(isTaken) : builder_.getFalse(), [] { return Values(); }, take);
      } else if (divergence_.isJoin(to)) {
        takeEdge(from, *to, builder_.CreateSelect(condition, builder_.mask, builder_.noLanes()), condition);
      } else {
        takeEdge(from, *to, builder_.mask, condition);
      }
      condition = builder_.CreateNot(condition);
    }
  }

  // The latch is the loop's last block, so the warp leaves the loop simply by not getting here.
  void goRound(const BasicBlock& latch, const BasicBlock& header) {
    setPhis(latch, header, builder_.mask);
    builder_.CreateStore(builder_.mask, arrivals_[&header].lanes);
    const LoopTops& tops = loopTops_[&header];
    builder_.CreateBr(builder_.isFull() && tops.forAllLanes != nullptr ? tops.forAllLanes : tops.forAnyLanes);
    builder_.SetInsertPoint(builder_.newBlock());
  }

  void emitWithChildren(BasicBlock& block) {
    readPhis(block);
    widenBlock(builder_, block);
    emitThenFollow(order_.childrenOf(&block), [&] {
      if (auto* branch = llvm::dyn_cast<llvm::BranchInst>(block.getTerminator())) {
        emitBranch(*branch);
      } else {
        ++openEdges_;  // these lanes have exited, and never arrive anywhere
      }
    });
  }

  void emitLoop(BasicBlock& header) {
    const llvm::Loop& loop = *order_.loopOf(&header);
    emitThenFollow(order_.followersOf(&loop), [&] {
      const bool losesLanes = divergence_.losesLanes(&loop);
      const bool isTwice = losesLanes && builder_.isFull() && loop.isInnermost() &&
                           followsBoundsCheck(*loop.getLoopLatch()) && spend(sizeWithChildren(header));
      const LoopTops tops = loopTops_[&header] = {builder_.newBlock(), isTwice ? builder_.newBlock() : nullptr};
      BasicBlock* end = builder_.newBlock();
      builder_.CreateStore(builder_.mask, arrivals_[&header].lanes);
      builder_.CreateBr(isTwice ? tops.forAllLanes : tops.forAnyLanes);
      for (BasicBlock* top : {tops.forAllLanes, tops.forAnyLanes}) {
        if (top == nullptr) continue;
        builder_.SetInsertPoint(top);
        if (losesLanes && top == tops.forAnyLanes) builder_.mask = read(arrivals_[&header].lanes);
        emitWithChildren(header);
        builder_.CreateBr(end);
      }
      builder_.SetInsertPoint(end);
    });
  }

  bool isBoundsCheck(const Value* condition) const {
    const auto* test = llvm::dyn_cast<Instruction>(condition);
    if (test == nullptr || builder_.isUniform(test)) return true;
    if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(test)) {
      return !comparison->isEquality() && llvm::all_of(test->operand_values(), [&](const Value* side) {
        return builder_.patternOf(side).isRegular();
      });
    }
    return llvm::isa<llvm::BinaryOperator, llvm::SelectInst>(test) &&
           llvm::all_of(test->operand_values(), [&](const Value* part) { return isBoundsCheck(part); });
  }

  bool followsBoundsCheck(const BasicBlock& block) const {
    const BasicBlock* before = block.getSinglePredecessor();
    const auto* branch = before != nullptr ? llvm::cast<llvm::BranchInst>(before->getTerminator()) : nullptr;
    return branch != nullptr && branch->isConditional() && !builder_.isUniform(branch->getCondition()) &&
           isBoundsCheck(branch->getCondition());
  }

  [[nodiscard]] std::size_t sizeWithChildren(const BasicBlock& block) const {
    std::size_t size = block.size();
    for (const BasicBlock* child : order_.childrenOf(&block)) size += sizeWithFollowers(*child);
    return size;
  }

  [[nodiscard]] std::size_t sizeWithFollowers(const BasicBlock& block) const {
    std::size_t size = sizeWithChildren(block);
    if (!isHeader(block)) return size;
    for (const BasicBlock* follower : order_.followersOf(order_.loopOf(&block))) size += sizeWithFollowers(*follower);
    return size;
  }

  // Copies make the build slower, so there is a limit on them.
  bool spend(std::size_t instructions) {
    if (instructions > copiesLeft_) return false;
    copiesLeft_ -= instructions;
    return true;
  }

  bool deservesCopyForAllLanes(const BasicBlock& block) {
    if (divergence_.isJoin(&block) || !followsBoundsCheck(block)) return false;
    const llvm::Loop* loop = order_.loopOf(&block);
    if (loop != nullptr && &block == loop->getLoopLatch()) return loopTops_[loop->getHeader()].forAllLanes != nullptr;
    const std::size_t size = sizeWithFollowers(block);
    return size > 1 && spend(size);
  }

  [[nodiscard]] bool isHeader(const BasicBlock& block) const {
    const llvm::Loop* loop = order_.loopOf(&block);
    return loop != nullptr && loop->getHeader() == &block;
  }

  void emitBlockOrLoop(BasicBlock& block) { return isHeader(block) ? emitLoop(block) : emitWithChildren(block); }

  // `emitParent` takes the edges that lead to `children`.
  void emitThenFollow(const Blocks& children, llvm::function_ref<void()> emitParent) {
    Value* parentMask = builder_.mask;
    const int openBefore = openEdges_;
    for (const BasicBlock* child : children) expect(*child);
    emitParent();
    for (BasicBlock* child : children) {
      openEdges_ -= arrivals_[child].edges;
      // If no edge leads past this block, all of the parent's lanes are here.
      if (openEdges_ == openBefore) {
        builder_.mask = parentMask;
        emitBlockOrLoop(*child);
      } else {
        emitIfReached(*child, parentMask);
      }
    }
  }

  void emitIfReached(BasicBlock& block, Value* parentMask) {
    const Arrivals& arrivals = arrivals_[&block];
    const bool isJoin = divergence_.isJoin(&block);
    const bool keepsMask = arrivals.masks.size() == 1 && arrivals.masks.contains(parentMask);
    Value* mask = keepsMask ? parentMask : read(arrivals.lanes);
    Value* isReached = isJoin ? builder_.isAny(mask) : read(arrivals.isReached);
    BasicBlock* end = builder_.newBlock();
    const auto emitIf = [&](Value* condition, Value* lanes, llvm::MDNode* weights) {
      BasicBlock* body = builder_.newBlock();
      BasicBlock* otherwise = builder_.newBlock();
      builder_.CreateCondBr(condition, body, otherwise, weights);
      builder_.SetInsertPoint(body);
      builder_.mask = lanes;
      emitBlockOrLoop(block);
      builder_.CreateBr(end);
      builder_.SetInsertPoint(otherwise);
    };
    if (parentMask == builder_.allLanes() && deservesCopyForAllLanes(block)) {
      emitIf(builder_.isAll(mask), parentMask, llvm::MDBuilder(builder_.getContext()).createBranchWeights(8, 1));
    }
    emitIf(isReached, mask, nullptr);
    builder_.CreateBr(end);
    builder_.SetInsertPoint(end);
  }

  WarpBuilder& builder_;
  const BlockOrder& order_;
  const Divergence& divergence_;
  std::map<const BasicBlock*, Arrivals> arrivals_;
  llvm::DenseMap<const BasicBlock*, LoopTops> loopTops_;
  std::size_t copiesLeft_ = builder_.mayCopyCode ? kMostCopiedInstructions : 0;
  std::vector<llvm::AllocaInst*> variables_;
  int openEdges_ = 0;  // taken, and their targets not yet begun
};

}  // namespace

std::vector<llvm::AllocaInst*> widenControlFlow(WarpBuilder& builder, const BlockOrder& order) {
  return Widener(builder, order).run();
}

}  // namespace pka::compiler::host
