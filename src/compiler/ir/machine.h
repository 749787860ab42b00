// LLVM's code generators, and the files that they write.
#pragma once

#include <memory>

#include "compiler/ir/compilation.h"

namespace pka::compiler {

// Sets LLVM's own options, as clang's -mllvm does. They hold for the rest of the process.
void setLlvmOptions(std::initializer_list<const char*> options);

// Makes position-independent code, and fuses a multiply with an add only where the IR allows it. Throws Refusal if LLVM
// does not know the processor.
std::unique_ptr<llvm::TargetMachine> makeMachine(const std::string& triple, const std::string& processor,
                                                 const std::string& features, bool optimise = true);

// Gives the module the machine's triple and data layout, and each function its processor and features.
void adoptMachine(Compilation& compilation);

std::string emitAssembly(Compilation& compilation);
// Writes an object file beside the request's output, and returns its path.
std::string emitObject(Compilation& compilation);

// The path of a program from the LLVM that pka-compiler was linked with, such as "ld.lld" or "clang".
std::string llvmTool(const std::string& name);
// Throws Refusal if the program fails.
void runLlvmTool(const std::string& name, const Arguments& arguments);

// Describes compiled code, whose format is detected from the bytes.
image::Image readImage(std::string_view code);
image::Image readImageFile(const std::string& path);

}  // namespace pka::compiler
