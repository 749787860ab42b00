#include "compiler/host/vector/vector_engine.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>

#include "compiler/host/vector/choose_variants.h"
#include "compiler/host/vector/lock_step.h"
#include "compiler/host/vector/use_of_blocks.h"

namespace pka::compiler::host {
namespace {

void shareVariables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (!variable.hasLocalLinkage()) continue;
    if (!variable.hasName()) variable.setName("constant");
    variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable.setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
}

std::string whyScalar(const llvm::Function& kernel, const KernelCode& code, const Processor& processor) {
  if (!processor.optimise) return "it was built for debugging";
  if (variantsFor(processor).empty()) return "pka makes no vector code for this CPU";
  if ((code.flags & dialect::kHostPolls) != 0) return "it has a loop that may wait for another thread";
  return findUnsupportedCode(kernel);
}

std::vector<VariantJob> planJobs(HostCompilation& compilation) {
  std::vector<VariantJob> jobs;
  for (const Variant& variant : variantsFor(compilation.processor)) jobs.push_back({variant});
  for (const auto [index, described] : llvm::enumerate(compilation.kernels)) {
    const llvm::Function& kernel = *compilation.module.getFunction(described.symbol);
    KernelCode& code = compilation.code[index];
    code.whyScalar = whyScalar(kernel, code, compilation.processor);
    if (!code.whyScalar.empty()) continue;
    code.flags |= describeUseOfBlocks(kernel);
    for (VariantJob& job : jobs) {
      if (deserves(kernel, code.flags, job.variant)) job.kernels.push_back({index, described.symbol});
    }
  }
  std::erase_if(jobs, [](const VariantJob& job) { return job.kernels.empty(); });
  return jobs;
}

}  // namespace

VectorEngine::VectorEngine(HostCompilation& compilation) {
  std::vector<VariantJob> jobs = planJobs(compilation);
  if (jobs.empty()) return;
  shareVariables(compilation.module);
  llvm::raw_string_ostream stream(bitcode_);
  llvm::WriteBitcodeToFile(compilation.module, stream);
  for (VariantJob& job : jobs) {
    jobs_.push_back(std::async(std::launch::async, compileVariant, std::move(job), compilation.request,
                               compilation.processor, std::cref(bitcode_)));
  }
}

Arguments VectorEngine::finish(HostCompilation& compilation) {
  Arguments objects;
  for (std::future<VariantJob>& running : jobs_) {
    const VariantJob job = running.get();
    objects.push_back(job.object);
    for (const VectorKernel& kernel : job.kernels) {
      KernelCode& code = compilation.code[kernel.index];
      if (kernel.code) code.vectorCodes.push_back(*kernel.code);
      if (code.whyScalar.empty()) code.whyScalar = kernel.whyNot;
      code.flags |= kernel.flags;
    }
  }
  for (KernelCode& code : compilation.code) {
    if (code.whyScalar.empty()) code.whyScalar = "it has warp functions, fences or volatile accesses";
  }
  return objects;
}

}  // namespace pka::compiler::host
