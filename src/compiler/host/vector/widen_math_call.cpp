// The C library's libmvec has vector forms of many math functions, each as wide as one register. They may be off by 4
// units in the last place, so only those are used that measure within CUDA's bound for the function.
#include <dlfcn.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

#include "compiler/host/call_block.h"
#include "compiler/host/vector/warp_builder.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

using llvm::Value;

bool isAccurate(llvm::StringRef name) {
  static const llvm::StringSet<> kNames{"exp2f", "tanf",   "sinhf", "tanhf", "asinhf", "acoshf", "atanhf", "erfcf",
                                        "powf",  "hypotf", "exp10", "asin",  "acos",   "atan",   "sinh",   "asinh",
                                        "acosh", "atanh",  "erf",   "erfc",  "atan2",  "pow",    "hypot"};
  return kNames.contains(name);
}

// Returns null if this C library lacks the function, as older ones do.
Value* callVectorLibrary(WarpBuilder& builder, llvm::StringRef name, const Values& arguments) {
  static void* const library = dlopen("libmvec.so.1", RTLD_LAZY | RTLD_LOCAL);
  llvm::Type* element = arguments[0]->getType()->getScalarType();
  const unsigned lanes = 8 * builder.variant.registerBytes() / element->getScalarSizeInBits();
  const std::string symbol = concat("_ZGV", builder.variant.isAvx512() ? 'e' : 'd', 'N', lanes,
                                    std::string(arguments.size(), 'v'), '_', name.str());
  if (library == nullptr || dlsym(library, symbol.c_str()) == nullptr) return nullptr;

  auto* type = llvm::FixedVectorType::get(element, lanes);
  const llvm::FunctionCallee function = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol, llvm::FunctionType::get(type, llvm::SmallVector<llvm::Type*>(arguments.size(), type), false));
  Values parts;
  for (unsigned first = 0; first < kWarpSize; first += lanes) {
    llvm::CallInst* part = builder.CreateCall(
        function, llvm::map_to_vector(arguments, [&](Value* whole) { return builder.slice(whole, first, lanes); }));
    part->setDoesNotAccessMemory();
    part->setDoesNotThrow();
    parts.push_back(part);
  }
  return builder.concatenate(parts);
}

}  // namespace

Value* widenMathCall(WarpBuilder& builder, llvm::CallInst& call) {
  const llvm::StringRef name = calleeName(call);
  const auto isSameType = [&](const Value* argument) { return argument->getType() == call.getType(); };
  if (!call.getType()->isFloatingPointTy() || call.arg_empty() || !llvm::all_of(call.args(), isSameType))
    return nullptr;
  // On AArch64 the library is so recent that most machines which would run the bundle lack it.
  if (builder.variant.isNeon()) return nullptr;

  llvm::Type* type = WarpBuilder::widen(call.getType());
  Values arguments;
  for (Value* argument : call.args()) {
    // What an idle lane holds could send the whole vector down the library's slow path.
    arguments.push_back(builder.blend(builder.mask, builder.vectorOf(argument), llvm::ConstantFP::get(type, 0.5)));
  }
  if (isAccurate(name)) return callVectorLibrary(builder, name, arguments);
  if (!call.getType()->isFloatTy() || !name.ends_with('f')) return nullptr;
  // Any of the library's doubles is accurate enough for a float.
  for (Value*& argument : arguments)
    argument = builder.CreateFPExt(argument, WarpBuilder::widen(builder.getDoubleTy()));
  Value* result = callVectorLibrary(builder, name.drop_back(), arguments);
  return result != nullptr ? builder.CreateFPTrunc(result, type) : nullptr;
}

}  // namespace pka::compiler::host
