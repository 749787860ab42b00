// Loads through a __restrict__ parameter use the read-only cache, and may pass stores, if LLVM can tell that the kernel
// never writes through it. LLVM gives up once the address becomes an integer, though kernels often do that only to test
// its alignment.
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/IR/Dominators.h>

#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"

namespace pka::compiler {
namespace {

constexpr unsigned kAlignmentBits = 12;  // too few to make the address again

bool isOnlyRead(llvm::Argument& parameter, llvm::DemandedBits& demanded) {
  llvm::SetVector<llvm::Value*> addresses;
  addresses.insert(&parameter);
  for (std::size_t next = 0; next < addresses.size(); ++next) {
    for (llvm::User* user : addresses[next]->users()) {
      if (llvm::isa<llvm::GetElementPtrInst, llvm::AddrSpaceCastInst, llvm::PHINode, llvm::SelectInst>(user)) {
        addresses.insert(user);
      } else if (auto* number = llvm::dyn_cast<llvm::PtrToIntInst>(user)) {
        if (demanded.getDemandedBits(number).getActiveBits() > kAlignmentBits) return false;
      } else if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) {
        if (!load->isSimple()) return false;
      } else if (!llvm::isa<llvm::ICmpInst>(user)) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

void findReadOnlyParameters(Compilation& compilation) {
  for (llvm::Function* kernel : kernelsOf(compilation.module)) {
    llvm::AssumptionCache assumptions(*kernel);
    llvm::DominatorTree dominators(*kernel);
    llvm::DemandedBits demanded(*kernel, assumptions, dominators);
    for (llvm::Argument& parameter : kernel->args()) {
      if (parameter.hasNoAliasAttr() && !parameter.onlyReadsMemory() && isOnlyRead(parameter, demanded)) {
        parameter.addAttr(llvm::Attribute::ReadOnly);
      }
    }
  }
}

}  // namespace pka::compiler
