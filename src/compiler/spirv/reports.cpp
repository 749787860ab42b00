// SPIR-V cannot end a launch, and OpenCL's printf lacks several of CUDA's conversions. So a kernel that prints or may
// fail gets one more parameter, the ring of support/kernel_reports.h. A thread that fails writes why, and then exits.
#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/ir/errors.h"
#include "compiler/spirv/helpers.h"
#include "compiler/spirv/passes.h"

namespace pka::compiler::spirv {
namespace {

using namespace llvm;

bool isPrint(const Instruction& instruction) { return calleeName(instruction) == "printf"; }

bool isFailure(const Instruction& instruction) {
  return is_contained({"__pka_assert_fail", "__pka_trap", "llvm.trap", "llvm.debugtrap"}, calleeName(instruction));
}

void report(IRBuilderBase& builder, bool failed, Value* format, ArrayRef<Value*> arguments) {
  Function& kernel = *builder.GetInsertBlock()->getParent();
  Type* word = builder.getInt64Ty();
  AllocaInst* words = IRBuilder<>(&kernel.getEntryBlock().front()).CreateAlloca(ArrayType::get(word, arguments.size()));
  std::uint64_t floats = 0;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Value* value = arguments[i];
    if (auto* widened = dyn_cast<FPExtInst>(value); widened != nullptr && widened->getSrcTy()->isFloatTy() && i < 64) {
      value = widened->getOperand(0);
      floats |= std::uint64_t{1} << i;
    }
    Type* bits = builder.getIntNTy(kernel.getDataLayout().getTypeSizeInBits(value->getType()));
    value = value->getType()->isAggregateType() ? builder.getInt64(0) : builder.CreateBitOrPointerCast(value, bits);
    builder.CreateStore(builder.CreateZExtOrTrunc(value, word), builder.CreateConstGEP1_64(word, words, i));
  }
  callByName(builder, kReportFunction, builder.getVoidTy(),
             {std::prev(kernel.arg_end()), builder.getInt32(failed ? 1 : 0), format, words,
              builder.getInt32(arguments.size()), builder.getInt64(floats)});
}

// All of a kernel's failures share the code that reports them.
void reportFailures(Function& kernel, ArrayRef<CallInst*> failures) {
  BasicBlock* block = BasicBlock::Create(kernel.getContext(), "", &kernel);
  IRBuilder<> builder(block);
  if (DISubprogram* source = kernel.getSubprogram())
    builder.SetCurrentDebugLocation(DILocation::get(kernel.getContext(), 0, 0, source));
  const std::string who = "%s: thread (%u, %u, %u) of block (%u, %u, %u) ";
  Value* assertFormat = builder.CreateGlobalString(who + "failed the assertion `%s` at %s:%u");
  Value* trapFormat = builder.CreateGlobalString(who + "called __trap()");
  PHINode* format = builder.CreatePHI(builder.getPtrTy(), 0);
  const std::array details{builder.CreatePHI(builder.getPtrTy(), 0), builder.CreatePHI(builder.getPtrTy(), 0),
                           builder.CreatePHI(builder.getInt32Ty(), 0)};
  SmallVector<Value*> arguments{builder.CreateGlobalString(sourceName(kernel))};
  for (const char* index : {"__pka_thread_index", "__pka_block_index"}) {
    for (const unsigned axis : {0U, 1U, 2U})
      arguments.push_back(callByName(builder, index, builder.getInt32Ty(), {builder.getInt32(axis)}));
  }
  append_range(arguments, details);
  report(builder, true, format, arguments);
  if (kernel.hasFnAttribute(kGridCounter)) {
    callByName(builder, "__pka_abandon_grid", builder.getVoidTy(), {std::prev(kernel.arg_end(), 2)});
  }
  builder.CreateRetVoid();

  for (CallInst* failure : failures) {
    BasicBlock* from = failure->getParent();
    const bool isAssert = !failure->arg_empty();
    format->addIncoming(isAssert ? assertFormat : trapFormat, from);
    for (const auto [i, detail] : enumerate(details)) {
      detail->addIncoming(isAssert ? failure->getArgOperand(i) : Constant::getNullValue(detail->getType()), from);
    }
    from->splitBasicBlock(failure);
    from->getTerminator()->setSuccessor(0, block);
    failure->eraseFromParent();
  }
}

}  // namespace

void addReports(Compilation& compilation) {
  for (Function* kernel : kernelsOf(compilation.module)) {
    const std::vector<CallInst*> prints = callsIn(*kernel, isPrint);
    const std::vector<CallInst*> failures = callsIn(*kernel, isFailure);
    if (prints.empty() && failures.empty()) continue;
    kernel = addPointerParameter(*kernel, kReports)->getParent();
    for (CallInst* print : prints) {
      IRBuilder<> builder(print);
      const SmallVector<Value*> arguments(drop_begin(print->args()));
      report(builder, false, print->getArgOperand(0), arguments);
      replaceInstruction(*print, builder.getInt32(arguments.size()));  // what CUDA's printf returns
    }
    if (!failures.empty()) reportFailures(*kernel, failures);
  }
}

}  // namespace pka::compiler::spirv
