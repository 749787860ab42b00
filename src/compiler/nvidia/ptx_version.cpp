// The driver refuses an instruction that is newer than the PTX says it is, and PTX that is newer than itself. So a
// module states the oldest version that has all of its `asm` statements.
#include "compiler/nvidia/ptx_version.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Regex.h>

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

int versionOf(llvm::StringRef text) {
  const auto* newest =
      llvm::find_if(kAdditions, [&](const Addition& each) { return llvm::Regex(each.pattern).match(text); });
  return newest != kAdditions.end() ? newest->version : 0;
}

}  // namespace

int ptxVersionOfInlineCode(const llvm::Module& module) {
  llvm::SmallPtrSet<const llvm::InlineAsm*, 16> seen;
  int version = 0;
  for (const llvm::Function& function : module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const auto* code = call != nullptr ? llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
      if (code != nullptr && seen.insert(code).second) version = std::max(version, versionOf(code->getAsmString()));
    }
  }
  return version;
}

}  // namespace pka::compiler
