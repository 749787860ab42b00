#include "compiler/ir/compilation.h"

#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/driver/system.h"

namespace pka::compiler {
namespace {

void dump(Compilation& compilation, const char* pass, const std::string& folder) {
  std::string text;
  llvm::raw_string_ostream(text) << compilation.module;
  const std::string path =
      llvm::formatv("{0}/{1}-{2,0+2}-{3}.ll", folder, compilation.request.target.name, compilation.passesRun, pass);
  writeText(path, text);
  if (llvm::verifyModule(compilation.module, &llvm::errs())) throw std::logic_error(path + " is not valid IR");
}

}  // namespace

void runPasses(Compilation& compilation, std::initializer_list<Pass> passes) {
  const std::string folder = environmentValue("PKA_DUMP_IR");
  for (const Pass& pass : passes) {
    pass.run(compilation);
    ++compilation.passesRun;
    if (!folder.empty()) dump(compilation, pass.name, folder);
  }
}

void runLlvmPasses(Compilation& compilation, const std::string& pipeline, void (*extend)(llvm::PassBuilder&)) {
  llvm::PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.SLPVectorization = compilation.machine != nullptr;
  llvm::PassBuilder builder(compilation.machine, tuning);
  if (extend != nullptr) extend(builder);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);

  llvm::ModulePassManager passes;
  if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) {
    throw std::logic_error(llvm::toString(std::move(error)));
  }
  passes.run(compilation.module, modules);
}

}  // namespace pka::compiler
