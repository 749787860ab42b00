#include "compiler/ir/errors.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instruction.h>

#include "image/demangle.h"
#include "support/text.h"

namespace pka::compiler {

const llvm::DILocation* usersOwn(const llvm::DILocation* place) {
  while (place->getInlinedAt() != nullptr && (place->getLine() == 0 || place->getFilename().starts_with("/usr/") ||
                                              place->getFilename().contains("/compiler/include/"))) {
    place = place->getInlinedAt();
  }
  return place;
}

namespace {

std::string placeOf(const llvm::Value& value, llvm::SmallPtrSetImpl<const llvm::Value*>& seen) {
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value);
  if (instruction != nullptr && instruction->getDebugLoc()) {
    const llvm::DILocation* place = usersOwn(instruction->getDebugLoc().get());
    if (place->getLine() != 0)
      return concat(place->getFilename().str(), ':', place->getLine(), ':', place->getColumn());
  }
  const auto* function = llvm::dyn_cast<llvm::Function>(&value);
  if (function != nullptr && !function->isDeclaration() && function->getSubprogram() != nullptr) {
    return concat(function->getSubprogram()->getFilename().str(), ':', function->getSubprogram()->getLine());
  }
  // Code from the device library has no lines, so follow the calls outwards.
  if (instruction != nullptr) return placeOf(*instruction->getFunction(), seen);
  if (!value.hasUseList()) return "";
  for (const llvm::User* user : value.users()) {
    if (!seen.insert(user).second) continue;
    if (std::string place = placeOf(*user, seen); !place.empty()) return place;
  }
  return "";
}

}  // namespace

void refuse(const llvm::Value& place, const std::string& reason) {
  llvm::SmallPtrSet<const llvm::Value*, 16> seen;
  const std::string where = placeOf(place, seen);
  throw Refusal(concat(where, where.empty() ? "" : ": ", "error: ", reason));
}

std::string sourceName(const llvm::Value& symbol) { return abbreviate(image::demangle(symbol.getName()).name); }

}  // namespace pka::compiler
