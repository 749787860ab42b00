// In blocks of another width, threadIdx.x grows by as much as blockIdx.x * blockDim.x shrinks. So a sum stays the same
// if it holds the two equally often, wherever they are in it.
#include "compiler/host/vector/use_of_blocks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/host/vector/primitives.h"

namespace pka::compiler::host {
namespace {

using llvm::Instruction;

// How a value depends on the width of the blocks. A value that does not has no entry.
struct Dependence {
  enum class Kind { BlockIndex, BlockSize, GridSize, Sum };
  Kind kind = Kind::Sum;
  int excess = 0;        // how much more often the sum holds threadIdx.x than the block's start
  bool isSmall = false;  // below 2^31, so that extending it changes nothing

  [[nodiscard]] bool isNone() const { return kind == Kind::Sum && excess == 0; }
};

using Kind = Dependence::Kind;

// Returns nothing if the value would change in a way that no later sum can undo.
std::optional<Dependence> dependenceOf(const Instruction& instruction, llvm::ArrayRef<Dependence> operands) {
  if (axisOf(instruction, "__pka_thread_index") == 0) return Dependence{Kind::Sum, 1, true};
  if (axisOf(instruction, "__pka_block_index") == 0) return Dependence{Kind::BlockIndex, 0, true};
  if (axisOf(instruction, "__pka_block_size") == 0) return Dependence{Kind::BlockSize, 0, true};
  if (axisOf(instruction, "__pka_grid_size") == 0) return Dependence{Kind::GridSize, 0, true};
  if (llvm::all_of(operands, std::mem_fn(&Dependence::isNone))) return Dependence();
  if (llvm::isa<llvm::ZExtInst, llvm::SExtInst>(instruction) && operands[0].isSmall) return operands[0];

  const auto combines = [&](unsigned opcode, Kind one, Kind other) {
    return instruction.getOpcode() == opcode &&
           std::minmax(operands[0].kind, operands[1].kind) == std::minmax(one, other);
  };
  if (combines(Instruction::Mul, Kind::BlockIndex, Kind::BlockSize)) return Dependence{Kind::Sum, -1, true};
  if (combines(Instruction::Mul, Kind::GridSize, Kind::BlockSize)) return Dependence();
  if (!combines(Instruction::Add, Kind::Sum, Kind::Sum)) return std::nullopt;
  const int excess = operands[0].excess + operands[1].excess;
  return std::abs(excess) <= 1 ? std::optional(Dependence{Kind::Sum, excess}) : std::nullopt;
}

// Barriers, shared memory, warp functions and fences involve a thread's neighbours, and a fault names its block.
bool involvesBlock(const Instruction& instruction) {
  const llvm::StringRef name = calleeName(instruction);
  return llvm::isa<llvm::FenceInst>(instruction) ||
         (name.starts_with("__pka_") && !name.ends_with("_index") && !name.ends_with("_size"));
}

bool ignoresBlockWidth(const llvm::Function& kernel) {
  llvm::DenseMap<const llvm::Value*, Dependence> dependences;
  for (const llvm::BasicBlock* block : llvm::ReversePostOrderTraversal(&kernel)) {
    for (const Instruction& instruction : *block) {
      llvm::SmallVector<Dependence> operands;
      for (const llvm::Value* operand : instruction.operand_values()) operands.push_back(dependences.lookup(operand));
      const std::optional<Dependence> dependence = dependenceOf(instruction, operands);
      if (!dependence || involvesBlock(instruction)) return false;
      if (dependence->isNone()) continue;
      // A phi may have come before its operand.
      if (llvm::any_of(instruction.users(), llvm::IsaPred<llvm::PHINode>)) return false;
      dependences[&instruction] = *dependence;
    }
  }
  return true;
}

}  // namespace

std::uint32_t describeUseOfBlocks(const llvm::Function& kernel) {
  const auto isGridWidth = [](const Instruction& at) { return axisOf(at, "__pka_grid_size") == 0; };
  std::uint32_t flags = 0;
  if (ignoresBlockWidth(kernel)) flags |= dialect::kHostIgnoresBlockWidth;
  if (llvm::any_of(llvm::instructions(kernel), isGridWidth)) flags |= dialect::kHostReadsGridWidth;
  return flags;
}

}  // namespace pka::compiler::host
