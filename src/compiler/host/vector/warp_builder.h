// Builds the code of one warp. It knows what each of the kernel's values has become, and which lanes are active.
//
// A uniform value stays a scalar, a regular one becomes its bases, and a varying one a vector of 32. A struct of
// varying values becomes a struct of vectors. An idle lane may hold anything, even poison. At least one lane is always
// active.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/host/vector/divergence.h"

namespace pka::compiler::host {

using Values = llvm::SmallVector<llvm::Value*, 4>;

// A call of this marks where the warp lets the block's other warps run.
inline constexpr const char* kSuspend = "__pka_suspend";

// What the loop over blocks and warps gives a warp.
struct WarpContext {
  llvm::Value* call;
  llvm::Value* shared;
  llvm::Value* frame;
  std::array<llvm::Value*, 3> threadIdx;  // of lane 0
  std::array<llvm::Value*, 3> blockIdx;
  std::array<llvm::Value*, 3> blockDim;
  std::array<llvm::Value*, 3> gridDim;
  llvm::Value* roundsAhead;    // what kRoundsAhead returns
  llvm::Value* votes;          // points to the count for the barrier that the block is heading for
  llvm::Value* previousVotes;  // the count at the barrier that it has passed
};

class WarpBuilder : public llvm::IRBuilder<> {
 public:
  WarpBuilder(llvm::BasicBlock* block, const Variant& target, const Divergence& analysis, const WarpContext& context)
      : llvm::IRBuilder<>(block), variant(target), divergence(analysis), warp(context) {}

  const Variant& variant;
  const Divergence& divergence;
  const WarpContext& warp;
  llvm::Value* mask = nullptr;
  bool mayCopyCode = false;  // for the likely case, which makes the build slower

  // The kernel's values.
  [[nodiscard]] Pattern patternOf(const llvm::Value* value) const { return divergence.patternOf(value); }
  [[nodiscard]] bool isUniform(const llvm::Value* value) const { return patternOf(value).isUniform(); }
  // `isValid` is the outcome of the check for a doubtful pattern.
  void setBases(const llvm::Value* value, Values bases, llvm::Value* isValid = nullptr);
  void setVector(const llvm::Value* value, llvm::Value* vector);
  // For a value that has its bases, and should not be computed anew at each use.
  void addVector(const llvm::Value* value, llvm::Value* vector);
  Values basesOf(llvm::Value* value) const;
  llvm::Value* scalarOf(llvm::Value* value) const { return basesOf(value).front(); }
  llvm::Value* validityOf(const llvm::Value* value);
  // One lane of a regular value.
  llvm::Value* laneOf(llvm::Value* value, unsigned lane);
  llvm::Value* vectorOf(llvm::Value* value);
  // The vector of a regular value, if its pattern holds.
  llvm::Value* vectorByPattern(llvm::Value* value);

  // Vectors.
  static llvm::Type* widen(llvm::Type* type);
  llvm::Value* splat(llvm::Value* scalar);
  llvm::Constant* laneNumbers(llvm::Type* type);
  llvm::Value* blend(llvm::Value* lanes, llvm::Value* chosen, llvm::Value* other);
  llvm::Value* slice(llvm::Value* vector, unsigned first, unsigned count);
  llvm::Value* concatenate(llvm::ArrayRef<llvm::Value*> parts);
  llvm::Value* addOffset(llvm::Value* base, std::int64_t offset);

  // Masks.
  llvm::Constant* allLanes() { return llvm::Constant::getAllOnesValue(widen(getInt1Ty())); }
  llvm::Constant* noLanes() { return llvm::Constant::getNullValue(widen(getInt1Ty())); }
  [[nodiscard]] bool isFull() const;
  // The active lanes for which the condition holds.
  llvm::Value* activeAnd(llvm::Value* condition);
  llvm::Value* toBits(llvm::Value* lanes);
  llvm::Value* isAny(llvm::Value* lanes) { return CreateIsNotNull(toBits(lanes)); }
  llvm::Value* isAll(llvm::Value* lanes);
  llvm::Value* firstActiveLane();

  // Control.
  llvm::BasicBlock* newBlock();
  llvm::AllocaInst* newVariable(llvm::Type* type);
  // Both sides return values of the same types.
  Values ifElse(llvm::Value* condition, llvm::function_ref<Values()> likely, llvm::function_ref<Values()> unlikely);
  // Calls `widen` twice: for warps in which the patterns of `doubtful` all hold, and for the others. `results` are the
  // kernel's instructions that it widens.
  void splitOnValidity(llvm::ArrayRef<llvm::Value*> doubtful, llvm::ArrayRef<llvm::Instruction*> results,
                       llvm::function_ref<void()> widen);
  // Loops over the active lanes in order. `body` gets a lane's number and its elements of `vectors`, and returns the
  // lane's result, or null if `type` is void.
  using LaneBody = llvm::function_ref<llvm::Value*(llvm::Value* lane, llvm::ArrayRef<llvm::Value*> elements)>;
  llvm::Value* forEachLane(llvm::ArrayRef<llvm::Value*> vectors, llvm::Type* type, LaneBody body);
  // A copy of the kernel's instruction with other operands, and without what was true only of a single thread.
  llvm::Instruction* insertCopy(const llvm::Instruction& instruction, llvm::ArrayRef<llvm::Value*> operands);
  // Erases a new instruction whose result is a constant, and returns that. Otherwise it returns the instruction.
  llvm::Value* foldConstant(llvm::Instruction* instruction);

 private:
  struct Widened {
    Values bases;
    llvm::Value* isValid = nullptr;
    llvm::Value* vector = nullptr;
  };

  using LeafFunction = llvm::function_ref<llvm::Value*(llvm::Type* leaf, llvm::ArrayRef<llvm::Value*> parts)>;
  // Makes a struct like `type`, of whatever `function` returns for the matching members of `sources`.
  llvm::Value* mapLeaves(llvm::Type* type, llvm::ArrayRef<llvm::Value*> sources, LeafFunction function);
  llvm::Value* scratch(unsigned index);
  // The places that hold what these instructions have become.
  llvm::SmallVector<llvm::Value**> partsOf(llvm::ArrayRef<llvm::Instruction*> instructions);

  llvm::DenseMap<const llvm::Value*, Widened> values_;
  Values scratch_;
};

// Each appends the warp's code for one of the kernel's instructions. They are in files of the same names.
void widenInstruction(WarpBuilder& builder, llvm::Instruction& instruction);
void widenPrimitive(WarpBuilder& builder, llvm::CallInst& call);
void widenAtomicUpdate(WarpBuilder& builder, llvm::AtomicRMWInst& update);
// `accesses` come from groupAccesses.
void widenAccesses(WarpBuilder& builder, llvm::ArrayRef<llvm::Instruction*> accesses);

// The vector of an instruction that only computes, or null if there is no vector form of it.
llvm::Value* widenArithmetic(WarpBuilder& builder, llvm::Instruction& instruction);
llvm::Value* widenMathCall(WarpBuilder& builder, llvm::CallInst& call);
// The last resort: a copy of the instruction in a loop over the lanes.
void runLaneByLane(WarpBuilder& builder, llvm::Instruction& instruction);

// The loads, or the stores, that can be done together with this one, as for the members of a float4. It is the first.
llvm::SmallVector<llvm::Instruction*, 4> groupAccesses(const WarpBuilder& builder, llvm::Instruction& access);

// Whether the pointer is sure to point into what this primitive returns.
bool pointsInto(const llvm::Value* pointer, llvm::StringRef primitive);

}  // namespace pka::compiler::host
