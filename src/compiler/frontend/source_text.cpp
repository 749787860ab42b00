#include "compiler/frontend/source_text.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/frontend/spaced_launches.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

constexpr std::string_view kHolder = "__pka_name_";

// The name has a line to itself, so that an error shows just that, at "names[2]:1".
std::string takeAddress(std::size_t index, std::string_view name) {
  const bool isAddress = trim(name).starts_with('&') || trim(name).ends_with(')');  // a cast chooses among overloads
  const std::string place = concat("\n#line 1 \"names[", index, "]\"\n");
  return concat(place, "__attribute__((device)) auto* ", kHolder, index, " = (", isAddress ? "" : "&", place, name,
                place, ");");
}

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> withSourceText(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
                                                               const Request& request) {
  if (request.step != Request::Step::CompileText) return files;
  std::string text = request.text;
  if (!request.names.empty()) text += '\n';  // its last line may end in a backslash
  for (std::size_t i = 0; i < request.names.size(); ++i) text += takeAddress(i, request.names[i]);
  const auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(std::move(files));
  const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  both->pushOverlay(memory);
  memory->addFile(request.inputs.front(), 0, withLaunchesClosedUp(llvm::MemoryBuffer::getMemBufferCopy(text)));
  return both;
}

Arguments takeSymbolsOfNames(llvm::Module& module, const Arguments& names) {
  llvm::removeFromUsedLists(module, [](llvm::Constant* listed) { return listed->getName().starts_with(kHolder); });
  Arguments symbols;
  for (const std::string& name : names) {
    llvm::GlobalVariable* holder = module.getNamedGlobal(concat(kHolder, symbols.size()));
    const auto* named = llvm::dyn_cast<llvm::GlobalObject>(holder->getInitializer()->stripPointerCasts());
    const auto* function = llvm::dyn_cast_or_null<llvm::Function>(named);
    const std::string place = concat("names[", symbols.size(), "]: error: '", abbreviate(name), "' is ");
    if (named != nullptr && named->isDeclaration())
      throw Refusal(place + "declared, but has no definition for a device");
    if (named == nullptr || (function != nullptr && !isKernel(*function))) {
      throw Refusal(place + "neither a __global__ function nor a variable");
    }
    symbols.emplace_back(named->getName());
    holder->eraseFromParent();
  }
  return symbols;
}

}  // namespace pka::compiler
