// A kernel on the host may call the C library. The front end has compiled those calls by a GPU's rules, which agree
// with a CPU's for numbers and pointers, but not for `long double`, structs or va_list.
#include <dlfcn.h>
#include <link.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/host/passes.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "compiler/ir/machine.h"
#include "compiler/passes/passes.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

void* openLibrary(const char* name) { return dlopen(name, RTLD_LAZY | RTLD_LOCAL); }

// libm's handle also finds the symbols of libc, on which it depends.
bool isInCLibrary(std::string_view name) {
  static void* const library = openLibrary("libm.so.6");
  return dlsym(library, std::string(name).c_str()) != nullptr;
}

bool isProvided(std::string_view name) {
  const bool isPrimitive = name.starts_with("__pka_") && !name.starts_with("__pka_nvvm_");
  return isPrimitive || isInCLibrary(name);
}

// In device code `long double` is `double`, so sinl has to be sin.
void useDoubleForLongDouble(llvm::Function& function) {
  const llvm::StringRef name = function.getName();
  const bool hasDouble = llvm::any_of(function.getFunctionType()->subtypes(), std::mem_fn(&llvm::Type::isDoubleTy));
  if (!hasDouble || !name.ends_with('l') || !isInCLibrary(name.drop_back())) return;
  const std::string other = name == "nexttowardl" ? "nextafter" : name.drop_back().str();
  function.replaceAllUsesWith(function.getParent()
                                  ->getOrInsertFunction(other, function.getFunctionType(), function.getAttributes())
                                  .getCallee());
}

// As two calls it needs no memory, and has a vector form.
void splitSineAndCosine(llvm::Module& module, llvm::StringRef suffix) {
  for (llvm::CallInst* both : callsOf(module, ("sincos" + suffix).str())) {
    if (!both->getCalledFunction()->isDeclaration()) return;
    llvm::IRBuilder<> builder(both);
    llvm::Value* angle = both->getArgOperand(0);
    for (const auto& [name, result] : {std::pair{"sin", 1}, {"cos", 2}}) {
      llvm::CallInst* one = callByName(builder, name + suffix, angle->getType(), {angle});
      if (one->getCalledFunction()->isDeclaration()) one->getCalledFunction()->setDoesNotAccessMemory();
      builder.CreateStore(one, both->getArgOperand(result));
    }
    both->eraseFromParent();
  }
}

bool passesStruct(const llvm::Function& function) {
  return llvm::any_of(function.getFunctionType()->subtypes(), std::mem_fn(&llvm::Type::isAggregateType)) ||
         llvm::any_of(function.args(), std::mem_fn(&llvm::Argument::hasByValAttr));
}

}  // namespace

void adaptToCLibrary(Compilation& compilation) {
  for (llvm::Function& function : compilation.module) {
    if (function.isDeclaration() && !function.isIntrinsic()) useDoubleForLongDouble(function);
  }
  for (const char* suffix : {"", "f"}) splitSineAndCosine(compilation.module, suffix);
}

void refuseWhatCLibraryLacks(HostCompilation& compilation) {
  refuseUndefinedSymbols(compilation, isProvided);
  for (const llvm::Function& function : compilation.module) {
    if (!function.isDeclaration() || function.use_empty()) continue;
    if (function.getIntrinsicID() == llvm::Intrinsic::vastart) {
      refuse(function, "a device function cannot read a variable argument list; use a parameter pack");
    }
    if (!function.isIntrinsic() && passesStruct(function)) {
      refuse(function, concat("a kernel cannot call the C library's ", sourceName(function),
                              ", which takes or returns a struct or a complex number"));
    }
  }
}

std::string linkHostObject(const HostCompilation& compilation, const Arguments& objects) {
  std::string path = compilation.request.output + ".so";
  Arguments arguments = Arguments{"-shared", "--threads=1", "--eh-frame-hdr",   "-z", "now",
                                  "-z",      "noexecstack", "--hash-style=gnu", "-o", path} +
                        objects;
  // Without the other architecture's libraries, the symbols are left for its loader to find in the process.
  if (compilation.processor.isNative()) {
    arguments = std::move(arguments) + Arguments{"-z", "defs", "--as-needed"};
    for (const char* name : {"libm.so.6", "libc.so.6", "libmvec.so.1", "ld-linux-x86-64.so.2"}) {
      const link_map* library = nullptr;
      if (void* handle = openLibrary(name); handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, &library) == 0) {
        arguments.emplace_back(library->l_name);
      }
    }
  }
  runLlvmTool("ld.lld", arguments);
  return path;
}

}  // namespace pka::compiler::host
