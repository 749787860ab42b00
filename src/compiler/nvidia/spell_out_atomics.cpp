// LLVM 22 writes every atomicrmw as a plain `atom`, which is relaxed and has the device's scope. So an update that the
// host or another GPU must see, or that orders other accesses, becomes inline PTX that says so. Only a lock-free update
// of 32 or 64 bits is affected: LLVM turns the others into loops over cmpxchg, which it gets right.
#include <llvm/IR/InlineAsm.h>

#include "compiler/ir/functions.h"
#include "compiler/nvidia/passes.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

using Update = llvm::AtomicRMWInst;

// The instruction's modifiers up to the number of bits, or null if PTX lacks it.
const char* ptxNameOf(const Update& update) {
  constexpr std::pair<Update::BinOp, const char*> kNames[] = {
      {Update::Xchg, "exch.b"},   {Update::Add, "add.u"},  {Update::Sub, "add.u"},  {Update::FAdd, "add.f"},
      {Update::And, "and.b"},     {Update::Or, "or.b"},    {Update::Xor, "xor.b"},  {Update::Min, "min.s"},
      {Update::Max, "max.s"},     {Update::UMin, "min.u"}, {Update::UMax, "max.u"}, {Update::UIncWrap, "inc.u"},
      {Update::UDecWrap, "dec.u"}};
  for (const auto& [operation, name] : kNames) {
    if (operation == update.getOperation()) return name;
  }
  return nullptr;
}

// The form with no ordering in its name is the only one that sm_60 has.
const char* orderingOf(const Update& update) {
  const bool acquires = llvm::isAcquireOrStronger(update.getOrdering());
  if (llvm::isReleaseOrStronger(update.getOrdering())) return acquires ? ".acq_rel" : ".release";
  return acquires ? ".acquire" : "";
}

void spellOut(Update& update, const char* name, unsigned bits) {
  llvm::IRBuilder<> builder(&update);
  if (update.getOrdering() == llvm::AtomicOrdering::SequentiallyConsistent) {
    builder.CreateFence(update.getOrdering(), update.getSyncScopeID());
  }
  llvm::Type* word = builder.getIntNTy(bits);
  llvm::Value* value = builder.CreateBitOrPointerCast(update.getValOperand(), word);
  if (update.getOperation() == Update::Sub) value = builder.CreateNeg(value);
  const char* scope = update.getSyncScopeID() == llvm::SyncScope::System ? ".sys." : ".gpu.";
  auto* code = llvm::InlineAsm::get(llvm::FunctionType::get(word, {builder.getPtrTy(), word}, false),
                                    concat("atom", orderingOf(update), scope, name, bits, " $0, [$1], $2;"),
                                    bits == 32 ? "=r,l,r,~{memory}" : "=l,l,l,~{memory}", true);
  llvm::Value* old =
      builder.CreateCall(code, {builder.CreateAddrSpaceCast(update.getPointerOperand(), builder.getPtrTy()), value});
  replaceInstruction(update, builder.CreateBitOrPointerCast(old, update.getType()));
}

}  // namespace

void spellOutAtomics(Compilation& compilation) {
  for (Update* update : instructionsOf<Update>(compilation.module)) {
    const bool isPlain = update->getSyncScopeID() != llvm::SyncScope::System && *orderingOf(*update) == '\0';
    const unsigned bits = update->getDataLayout().getTypeSizeInBits(update->getType());
    const char* name = ptxNameOf(*update);
    if (!isPlain && name != nullptr && (bits == 32 || bits == 64) && !update->getType()->isVectorTy()) {
      spellOut(*update, name, bits);
    }
  }
}

}  // namespace pka::compiler
