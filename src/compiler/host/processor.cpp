// Only clang's driver knows what flags such as -march=native mean. So it compiles one small function with the user's
// flags, and the answers are read from that function.
#include "compiler/host/processor.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/Error.h>
#include <llvm/TargetParser/Host.h>

#include "compiler/driver/system.h"
#include "compiler/ir/bitcode.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/machine.h"
#include "support/text.h"

namespace pka::compiler::host {
namespace {

void refuseInstrumentation(const Arguments& flags) {
  for (const std::string& flag : flags) {
    for (const std::string_view prefix : {"-fsanitize=", "-fprofile-", "--coverage"}) {
      if (!flag.starts_with(prefix)) continue;
      throw Refusal(
          concat("--host-flag=", abbreviate(flag),
                 " needs a runtime library that a host object cannot have; leave it out, and use -g with gdb"));
    }
  }
}

// A file that is included by a flag is CUDA, which only the front end can read.
Arguments withoutIncludedFiles(const Arguments& flags) {
  Arguments kept;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (!flags[i].starts_with("-include")) kept.push_back(flags[i]);
    if (flags[i] == "-include") ++i;
  }
  return kept;
}

void askClang(const Request& request, Processor& processor) {
  const std::string source = request.output + ".flags.cpp";
  const std::string bitcode = request.output + ".flags.bc";
  writeText(source, "extern \"C\" float probe(float a, float b) { return a * b; }\n");
  runLlvmTool("clang", Arguments{"--target=" + processor.triple, "-O2", "-ffp-contract=fast", "-Qunused-arguments"} +
                           withoutIncludedFiles(request.settings.hostFlags) +
                           Arguments{"-c", "-emit-llvm", "-o", bitcode, asOperand(source)});
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = readBitcode(bitcode, context);
  llvm::cantFail(module->materializeAll());
  const llvm::Triple& triple = module->getTargetTriple();
  if ((triple.getArch() != llvm::Triple::x86_64 && triple.getArch() != llvm::Triple::aarch64) || triple.isX32() ||
      !triple.isOSLinux()) {
    throw Refusal(concat("--host-flag asks for ", triple.str(), ", but kernels run only on x86-64 and AArch64 Linux"));
  }
  const llvm::Function& probe = *module->getFunction("probe");
  processor.triple = triple.normalize();
  processor.name = probe.getFnAttribute("target-cpu").getValueAsString();
  processor.features = probe.getFnAttribute("target-features").getValueAsString();
  processor.tuning = probe.getFnAttribute("tune-cpu").getValueAsString();
  processor.optimise = processor.optimise && !probe.hasOptNone();
  for (const llvm::Instruction& instruction : llvm::instructions(probe)) {
    if (instruction.getOpcode() != llvm::Instruction::FMul) continue;
    processor.fuseMultiplyAdd = instruction.hasAllowContract();
    processor.reorderFloats = instruction.hasAllowReassoc();
  }
}

}  // namespace

bool Processor::isNative() const {
  return llvm::Triple(triple).getArch() == llvm::Triple(llvm::sys::getProcessTriple()).getArch();
}

Processor chooseProcessor(const Request& request) {
  const std::string& target = request.target.name;
  const bool isNamed = target == "x86_64" || target == "aarch64";
  Processor processor{.triple = isNamed ? target + "-unknown-linux-gnu" : llvm::sys::getProcessTriple(),
                      .optimise = !request.settings.debug};
  processor.name = processor.isX86() ? "x86-64" : "generic";
  processor.tuning = "generic";
  refuseInstrumentation(request.settings.hostFlags);
  if (!request.settings.hostFlags.empty()) askClang(request, processor);
  if (isNamed && !processor.triple.starts_with(target)) {
    throw Refusal(concat("--host-flag asks for ", processor.triple, ", but the target is ", target, "; leave one out"));
  }
  return processor;
}

}  // namespace pka::compiler::host
