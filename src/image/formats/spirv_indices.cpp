#include "image/formats/spirv_indices.h"

#include <algorithm>

namespace pka::image::spirv {
namespace {

constexpr std::uint32_t kInputStorage = 1;
constexpr std::uint32_t kAxes = 3;
constexpr std::uint8_t kX = IndexUse::kX;

struct KnownBuiltIn {
  std::uint32_t number;
  IndexUse alongX;
  bool isVector;
};

// A linear index counts as x, which is what it equals in a launch of one dimension.
constexpr auto kBuiltIns = std::to_array<KnownBuiltIn>({
    {24, {.gridSize = kX}, true},                               // NumWorkgroups
    {25, {.blockSize = kX}, true},                              // WorkgroupSize
    {26, {.block = kX}, true},                                  // WorkgroupId
    {27, {.thread = kX}, true},                                 // LocalInvocationId
    {28, {.thread = kX, .block = kX, .blockSize = kX}, true},   // GlobalInvocationId
    {29, {.thread = kX}, false},                                // LocalInvocationIndex
    {30, {}, false},                                            // WorkDim
    {31, {.blockSize = kX, .gridSize = kX}, true},              // GlobalSize
    {32, {.blockSize = kX}, true},                              // EnqueuedWorkgroupSize
    {33, {}, false},                                            // GlobalOffset
    {34, {.thread = kX, .block = kX, .blockSize = kX}, false},  // GlobalLinearId
    {36, {}, false},                                            // SubgroupSize
    {37, {}, false},                                            // SubgroupMaxSize
    {38, {.blockSize = kX}, false},                             // NumSubgroups
    {39, {.blockSize = kX}, false},                             // NumEnqueuedSubgroups
    {40, {.thread = kX}, false},                                // SubgroupId
    {41, {.thread = kX}, false},                                // SubgroupLocalInvocationId
});

// Whether this operand may be an id. A literal that is mistaken for one only makes the result unknown.
bool mayBeId(Op op, std::size_t operand) {
  switch (op) {
    case Op::Line:
    case Op::LoopMerge:
    case Op::SelectionMerge:
    case Op::BranchConditional:
    case Op::Switch:
    case Op::LifetimeStart:
    case Op::LifetimeStop:
      return false;
    case Op::Store:
    case Op::CopyMemory:
    case Op::CopyMemorySized:
      return operand < 2;
    case Op::Load:
    case Op::CompositeExtract:
      return operand == 2;
    case Op::CompositeInsert:
    case Op::VectorShuffle:
      return operand < 4;
    case Op::Variable:
    case Op::SpecConstantOp:
      return operand > 2;
    case Op::ExtInst:
      return operand > 3;
    default:
      return true;
  }
}

}  // namespace

void IndexReader::visit(const Instruction& in) {
  if (in.op == Op::Function) {
    function_ = in.word(1);
    hasBody_ = false;
    loaded_.clear();
  } else if (!function_) {
    visitDeclaration(in);
  } else if (in.op == Op::FunctionEnd) {
    if (!hasBody_) graph_.addUnknown(*function_);  // it is imported, and may be get_global_id
    function_.reset();
  } else {
    visitCode(in);
  }
}

const CallGraph<std::uint32_t>& IndexReader::finish() {
  graph_.resolve();
  return graph_;
}

void IndexReader::visitDeclaration(const Instruction& in) {
  if (in.op == Op::Decorate && in.word(1) == kBuiltIn) {
    const auto* const known = std::ranges::find(kBuiltIns, in.word(2), &KnownBuiltIn::number);
    variables_[in.word(0)] = known != kBuiltIns.end() ? BuiltIn{known->alongX, known->isVector} : BuiltIn{};
  } else if (in.op == Op::Constant && in.word(2) < kAxes) {
    axisConstants_[in.word(1)] = in.word(2);
  } else if (in.op == Op::ConstantNull) {
    axisConstants_[in.word(1)] = 0;
  } else if (in.op == Op::Variable || in.op == Op::SpecConstantOp) {
    bool isInput = in.op == Op::Variable && in.word(2) == kInputStorage;
    for (std::size_t i = 0; i < in.count(); ++i) isInput |= mayBeId(in.op, i) && variables_.contains(in.word(i));
    if (isInput) variables_.try_emplace(in.word(1));
  }
}

void IndexReader::visitCode(const Instruction& in) {
  hasBody_ |= in.op == Op::Label;
  if (in.op == Op::FunctionCall) graph_.addCall(*function_, in.word(2));
  if (in.op == Op::FunctionPointerCall) graph_.addUnknown(*function_);
  if (in.op == Op::Load && variables_.contains(in.word(2))) {
    const BuiltIn& builtIn = variables_[in.word(2)];
    if (!builtIn.isVector) return read(builtIn, 0);
    loaded_[in.word(1)] = builtIn;
    return;
  }
  if ((in.op == Op::CompositeExtract || in.op == Op::VectorExtractDynamic) && loaded_.contains(in.word(2))) {
    if (in.op == Op::CompositeExtract) return read(loaded_[in.word(2)], in.word(3));
    if (axisConstants_.contains(in.word(3))) return read(loaded_[in.word(2)], axisConstants_[in.word(3)]);
  }
  checkOperands(in);
}

void IndexReader::read(const BuiltIn& builtIn, std::uint32_t axis) {
  if (!builtIn.alongX || axis >= kAxes) return graph_.addUnknown(*function_);
  const auto along = [&](std::uint8_t x) { return static_cast<std::uint8_t>(x << axis); };
  const IndexUse& use = *builtIn.alongX;
  graph_.addRead(*function_, {along(use.thread), along(use.block), along(use.blockSize), along(use.gridSize)});
}

void IndexReader::checkOperands(const Instruction& in) {
  for (std::size_t i = 0; i < in.count(); ++i) {
    if (mayBeId(in.op, i) && (variables_.contains(in.word(i)) || loaded_.contains(in.word(i)))) {
      return graph_.addUnknown(*function_);
    }
  }
}

}  // namespace pka::image::spirv
