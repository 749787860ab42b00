// PTX, and for a target such as sm_90-real, the cubin that ptxas makes of it.
#include "compiler/nvidia/target.h"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/driver/system.h"
#include "compiler/driver/toolchain.h"
#include "compiler/ir/bitcode.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "compiler/ir/machine.h"
#include "compiler/nvidia/passes.h"
#include "compiler/nvidia/ptx_version.h"
#include "compiler/passes/passes.h"
#include "image/early_start.h"
#include "image/sm_target.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

void linkLibdevice(Compilation& compilation) {
  const auto isNeeded = [](const llvm::Function& function) {
    return function.isDeclaration() && function.getName().starts_with("__nv_");
  };
  const auto needed = llvm::find_if(compilation.module, isNeeded);
  if (needed == compilation.module.end()) return;
  const std::string& libdevice = compilation.request.settings.libdevice;
  if (libdevice.empty()) {
    throw MissingTool(concat(needed->getName().substr(5).str(),
                             " needs NVIDIA's libdevice.10.bc; install the CUDA toolkit or conda-forge's "
                             "cuda-nvvm-tools, or pass --libdevice"));
  }
  linkWhatIsNeeded(compilation.module, libdevice);
}

// As with nvcc, a kernel's own __launch_bounds__ takes precedence.
void limitRegisters(Compilation& compilation) {
  const unsigned limit = compilation.request.settings.maxRegisters;
  for (llvm::Function* kernel : kernelsOf(compilation.module)) {
    if (limit != 0 && !kernel->hasFnAttribute("nvvm.maxntid")) kernel->addFnAttr("nvvm.maxnreg", std::to_string(limit));
  }
}

void optimise(Compilation& compilation) { runLlvmPasses(compilation, "default<O3>", unrollLoopsOverLocalArrays); }

void refuseWhatTheDriverLacks(Compilation& compilation) { refuseUndefinedSymbols(compilation, isProvidedByNvidia); }

void checkConstantMemory(Compilation& compilation) {
  constexpr std::uint64_t kConstantBytes = 65536;
  std::uint64_t bytes = 0;
  for (const llvm::GlobalVariable& variable : compilation.module.globals()) {
    if (variable.getAddressSpace() != kConstant) continue;
    bytes += compilation.module.getDataLayout().getTypeAllocSize(variable.getValueType());
    if (bytes > kConstantBytes) {
      refuse(variable,
             concat("with ", sourceName(variable), " there are ", bytes, " bytes of __constant__ variables, and ",
                    "NVIDIA's GPUs hold ", kConstantBytes, "; make the large ones __device__"));
    }
  }
}

}  // namespace

image::Image compileForNvidia(Compilation& compilation) {
  const Request& request = compilation.request;
  const std::string architecture = request.target.cudaArchitecture();
  // Addresses in shared memory take one register instead of two. PTX has no routines that convert an __int128.
  setLlvmOptions({"-nvptx-short-ptr", "-expand-fp-convert-bits=64"});
  // LLVM moves arithmetic down to its use and leaves the loads behind, which holds a register for each of them.
  setLlvmOptions({"-instcombine-code-sinking=false", "-disable-machine-sink"});
  const int version = std::max(ptxVersionFor(architecture), ptxVersionNeededBy(compilation.module));
  const auto machine = makeMachine("nvptx64-nvidia-cuda", architecture, concat("+ptx", version));
  compilation.machine = machine.get();

  runCommonPasses(compilation);
  runPasses(compilation,
            {PKA_PASS(packPrintfArguments), PKA_PASS(passStructsByAddress), PKA_PASS(simplifyPowers),
             PKA_PASS(linkLibdevice), PKA_PASS(chooseSubnormals), PKA_PASS(limitRegisters), PKA_PASS(adoptMachine),
             PKA_PASS(alignLocalArrays), PKA_PASS(optimise), PKA_PASS(copyChangedKernelStructs),
             PKA_PASS(expandMemoryFunctions), PKA_PASS(spellOutAtomics), PKA_PASS(findReadOnlyParameters),
             PKA_PASS(keepDivisionsNarrow), PKA_PASS(repeatLoopsOnTrue), PKA_PASS(refuseWhatTheDriverLacks),
             PKA_PASS(refuseCircularVariables), PKA_PASS(checkConstantMemory), PKA_PASS(dropLineNumbers)});
  const std::string ptx = emitAssembly(compilation);
  if (!request.target.wantsCubin()) return readImage(ptx);
  // For PTX, the CUDA plugin does this when it knows the GPU.
  const bool mayStartEarly = image::SmTarget(architecture).number >= image::kFirstSmWithEarlyStart;
  writeText(request.output + ".ptx", mayStartEarly ? image::allowEarlyStart(ptx).value_or(ptx) : ptx);
  return readImageFile(assemblePtx(request.settings, request.target, request.output + ".ptx"));
}

}  // namespace pka::compiler
