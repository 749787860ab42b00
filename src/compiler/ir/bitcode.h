// Bitcode files: parsed sources, pka's device library and the vendors' math libraries.
#pragma once

#include <memory>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace pka::compiler {

// Function bodies are read when they are first needed. Throws Refusal if the file is not bitcode.
std::unique_ptr<llvm::Module> readBitcode(const std::string& path, llvm::LLVMContext& context);
void writeBitcode(const llvm::Module& module, const std::string& path);

// Copies from a library whatever `module` uses and does not define. The copies are internal, so a variable that must be
// one and the same has to come in with a single call.
void linkWhatIsNeeded(llvm::Module& module, const std::string& library);
// The same, for a library that has been read.
void linkWhatIsNeeded(llvm::Module& module, std::unique_ptr<llvm::Module> library);

// The attribute of a declaration in host code whose definition is in the device library, and not in the C library.
inline constexpr const char* kFromDeviceLibrary = "pka-from-device-library";

// A file in the folder of the running pka-compiler, such as "amd.bc" or "include".
std::string compilerFile(const std::string& name);

}  // namespace pka::compiler
