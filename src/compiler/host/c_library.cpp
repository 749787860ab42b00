// A kernel on the host may call the C library. The front end has compiled those calls by a GPU's rules, which agree
// with a CPU's for numbers and pointers, but not for `long double`, structs or va_list.
#include <dlfcn.h>
#include <link.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/driver/system.h"
#include "compiler/host/passes.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "compiler/ir/machine.h"
#include "compiler/passes/passes.h"
#include "image/byte_reader.h"
#include "image/elf_file.h"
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

Arguments installedLibraries() {
  Arguments arguments{"-z", "defs", "--as-needed"};
  for (const char* name : {"libm.so.6", "libc.so.6", "libmvec.so.1", "ld-linux-x86-64.so.2"}) {
    const link_map* library = nullptr;
    if (void* handle = openLibrary(name); handle != nullptr && dlinfo(handle, RTLD_DI_LINKMAP, &library) == 0) {
      arguments.emplace_back(library->l_name);
    }
  }
  return arguments;
}

// The other architecture's libraries are not installed. An empty library of libm's name still makes its loader look in
// the real one, and in libc, even if the program has loaded neither for all to see.
std::string emptyMathLibrary(const HostCompilation& compilation) {
  std::string path = compilation.request.output + ".libm.so";
  const char* format = compilation.processor.isX86() ? "elf_x86_64" : "aarch64linux";
  runLlvmTool("ld.lld", {"-shared", "--threads=1", "-m", format, "-soname", "libm.so.6", "-o", path, "/dev/null"});
  return path;
}

// The linker could not check these. The C library has the same functions on both architectures.
void checkImports(const std::string& path) {
  const std::string object = readText(path);
  for (const image::ElfSymbol& symbol : image::ElfFile(image::asBytes(object)).symbols(SHT_DYNSYM)) {
    if (symbol.isDefined() || symbol.name.empty() || isInCLibrary(symbol.name)) continue;
    throw std::logic_error(concat("the host object calls ", symbol.name, ", which the C library lacks"));
  }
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
  const bool isNative = compilation.processor.isNative();
  runLlvmTool("ld.lld", Arguments{"-shared", "--threads=1", "--eh-frame-hdr", "-z", "now", "-z", "noexecstack",
                                  "--hash-style=gnu", "-o", path} +
                            objects + (isNative ? installedLibraries() : Arguments{emptyMathLibrary(compilation)}));
  if (!isNative) checkImports(path);
  return path;
}

}  // namespace pka::compiler::host
