// The driver refuses an instruction that is newer than the PTX says it is, and PTX that is newer than itself. So a
// module states the oldest version that has all of its `asm` statements, and allows its kernels' parameters.
#include "compiler/nvidia/ptx_version.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Support/Regex.h>

#include "compiler/ir/functions.h"

namespace pka::compiler {
namespace {

constexpr int kInEveryDriver = 80;  // pka needs a driver for CUDA 12

struct Addition {
  int version;
  const char* pattern;
};

// Newest first. Instructions that came with an architecture are covered by that architecture's own version.
constexpr std::array<Addition, 7> kAdditions{{
    {86, R"(sync_restrict|mbarrier\.[^ ;]*\.relaxed|cp\.async\.bulk[^ ;]*\.shared::cta\.global)"},
    {85, "ordered_metadata"},
    {84, R"(\.sys[^ ;]*\.b128|wgmma[^ ;]*\.(s8\.u8|u8\.s8)|mma\.[^ ;]*\.e[45]m[23])"},
    {83, R"(\.b128|tensormap|param::(entry|func))"},
    {82, R"(\.mmio|wgmma\.mma_async\.sp)"},
    {81,
     R"((st|red)\.async|multimem|\.oob|%aggr_smem_size|(atom|red)\.[^ ;]*\.v[248]|cvt\.[^ ;]*satfinite\.(b?f16|tf32))"},
    {kInEveryDriver, "."},
}};

int versionOfInlineCode(llvm::Module& module) {
  llvm::SmallSetVector<const llvm::InlineAsm*, 16> statements;
  for (const llvm::CallInst* call : instructionsOf<llvm::CallInst>(module)) {
    if (const auto* code = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand())) statements.insert(code);
  }
  if (statements.empty()) return 0;
  for (const Addition& addition : kAdditions) {
    const llvm::Regex pattern(addition.pattern);
    const auto uses = [&](const llvm::InlineAsm* code) { return pattern.match(code->getAsmString()); };
    if (llvm::any_of(statements, uses)) return addition.version;
  }
  return 0;
}

int versionOfParameters(const llvm::Function& kernel) {
  constexpr std::uint64_t kMostBytesBefore81 = 4096;
  const llvm::DataLayout& layout = kernel.getDataLayout();
  std::uint64_t bytes = 0;
  for (const llvm::Argument& parameter : kernel.args()) {
    llvm::Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    const llvm::Align alignment = std::max(parameter.getParamAlign().valueOrOne(), layout.getABITypeAlign(type));
    bytes = llvm::alignTo(bytes, alignment) + layout.getTypeAllocSize(type);
  }
  return bytes > kMostBytesBefore81 ? 81 : 0;
}

}  // namespace

int ptxVersionNeededBy(llvm::Module& module) {
  int version = versionOfInlineCode(module);
  for (const llvm::Function* kernel : kernelsOf(module)) version = std::max(version, versionOfParameters(*kernel));
  return version;
}

}  // namespace pka::compiler
