#include "compiler/ir/machine.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/driver/files_seen.h"
#include "compiler/driver/system.h"
#include "compiler/ir/errors.h"
#include "image/byte_reader.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

std::string emit(Compilation& compilation, llvm::CodeGenFileType type) {
  llvm::SmallString<0> code;
  llvm::raw_svector_ostream stream(code);
  llvm::legacy::PassManager passes;
  if (compilation.machine->addPassesToEmitFile(passes, stream, nullptr, type)) {
    throw std::logic_error("LLVM has no code generator for this target");
  }
  passes.run(compilation.module);
  return std::string(code);
}

}  // namespace

void setLlvmOptions(std::initializer_list<const char*> options) {
  std::vector<const char*> arguments{"pka-compiler"};
  llvm::append_range(arguments, options);
  llvm::cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data());
}

std::unique_ptr<llvm::TargetMachine> makeMachine(const std::string& triple, const std::string& processor,
                                                 const std::string& features, bool optimise) {
  const llvm::Triple parsed(triple);
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(parsed, problem);
  if (target == nullptr) throw MissingTool(concat("this LLVM cannot compile for ", triple, ": ", problem));
  if (!std::unique_ptr<llvm::MCSubtargetInfo>(target->createMCSubtargetInfo(parsed, "", ""))
           ->isCPUStringValid(processor)) {
    throw Refusal(concat("LLVM ", LLVM_VERSION_MAJOR, " does not know the processor ", processor));
  }
  llvm::TargetOptions options;
  options.MCOptions.AsmVerbose = false;
  const auto level = optimise ? llvm::CodeGenOptLevel::Aggressive : llvm::CodeGenOptLevel::None;
  return std::unique_ptr<llvm::TargetMachine>(
      target->createTargetMachine(parsed, processor, features, options, llvm::Reloc::PIC_, std::nullopt, level));
}

void adoptMachine(Compilation& compilation) {
  const llvm::TargetMachine& machine = *compilation.machine;
  compilation.module.setTargetTriple(machine.getTargetTriple());
  compilation.module.setDataLayout(machine.createDataLayout());
  for (llvm::Function& function : compilation.module) {
    if (function.isIntrinsic()) continue;
    function.addFnAttr("target-cpu", machine.getTargetCPU());
    function.addFnAttr("target-features", machine.getTargetFeatureString());
  }
}

std::string emitAssembly(Compilation& compilation) { return emit(compilation, llvm::CodeGenFileType::AssemblyFile); }

std::string emitObject(Compilation& compilation) {
  std::string path = concat(compilation.request.output, '.', compilation.passesRun, ".o");
  writeText(path, emit(compilation, llvm::CodeGenFileType::ObjectFile));
  return path;
}

std::string llvmTool(const std::string& name) {
  std::string path = concat(PKA_LLVM_TOOLS, '/', name);
  if (!fileExists(path)) {
    throw MissingTool(
        concat("there is no ", path, "; install ", name == "ld.lld" ? "lld" : name, '-', LLVM_VERSION_MAJOR));
  }
  return path;
}

void runLlvmTool(const std::string& name, const Arguments& arguments) {
  const Arguments command = Arguments{llvmTool(name)} + arguments;
  filesSeenByThisProcess().addTool(command.front());
  try {
    llvm::errs() << runOrThrow(command);
  } catch (const std::runtime_error& error) {
    throw Refusal(error.what());
  }
}

image::Image readImage(std::string_view code) { return image::openContainer(image::asBytes(code)).at(0).unpack(); }

image::Image readImageFile(const std::string& path) { return readImage(readText(path)); }

}  // namespace pka::compiler
