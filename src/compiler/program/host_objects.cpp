#include "compiler/program/host_objects.h"

#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/driver/device_units.h"
#include "compiler/driver/system.h"
#include "compiler/ir/bitcode.h"
#include "compiler/ir/compilation.h"
#include "compiler/ir/functions.h"
#include "compiler/ir/machine.h"
#include "compiler/program/registration.h"

namespace pka::compiler {
namespace {

// The symbol of the record that a relocatable unit registers. A linker names it if the device link was left out.
std::string recordOfUnit(const std::string& id) { return "__pka_needs_device_link_" + id; }

bool convertsHalvesInHardware(const llvm::Module& module) {
  return !module.getTargetTriple().isX86() || llvm::any_of(module, [](const llvm::Function& function) {
    return function.getFnAttribute("target-features").getValueAsString().contains("+f16c");
  });
}

// LLVM would otherwise call libgcc's routines of these names, which are many times slower and cannot be inlined.
void convertHalvesInSoftware(llvm::Module& module) {
  bool needsRoutines = false;
  for (llvm::CastInst* cast : instructionsOf<llvm::CastInst>(module)) {
    llvm::Type *from = cast->getSrcTy(), *to = cast->getDestTy();
    const char* routine = from->isHalfTy() && to->isFloatTy()   ? "__extendhfsf2"
                          : from->isFloatTy() && to->isHalfTy() ? "__truncsfhf2"
                                                                : nullptr;
    if (routine == nullptr) continue;
    needsRoutines = true;
    llvm::ReplaceInstWithInst(
        cast, llvm::CallInst::Create(module.getOrInsertFunction(routine, to, from), cast->getOperand(0)));
  }
  if (needsRoutines) linkWhatIsNeeded(module, compilerFile("host.bc"));
}

// Gives host code its own copies of the built-in functions that it calls.
void linkBuiltInFunctions(llvm::Module& module) {
  auto wanted = std::make_unique<llvm::Module>("built-in functions", module.getContext());
  wanted->setTargetTriple(module.getTargetTriple());
  wanted->setDataLayout(module.getDataLayout());
  std::vector<std::string> names;
  for (const llvm::Function& function : module) {
    if (!function.hasFnAttribute(kFromDeviceLibrary)) continue;
    wanted->getOrInsertFunction(names.emplace_back(function.getName()), function.getFunctionType());
  }
  if (names.empty()) return;
  linkWhatIsNeeded(*wanted, compilerFile("host.bc"));
  if (!convertsHalvesInHardware(module)) convertHalvesInSoftware(*wanted);
  for (const std::string& name : names) {
    if (llvm::Function* function = wanted->getFunction(name)) function->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
  linkWhatIsNeeded(module, std::move(wanted));
}

// clang optimises it and generates its code, so that the user's flags mean what they do for any other source.
void writeObject(const Request& request, llvm::Module& module, const Arguments& flags) {
  Compilation compilation{request, module};
  runLlvmPasses(compilation, "globaldce");
  const std::string bitcode = request.output + ".bc";
  writeBitcode(module, bitcode);
  runLlvmTool("clang", flags + Arguments{"-w", "-Qunused-arguments", "-c", bitcode, "-o", request.output});
}

}  // namespace

void compileHostCode(const Request& request, llvm::Module& module) {
  const std::string deviceCode = readText(request.inputs.at(1));
  if (const std::string& id = request.settings.unitId; id.empty()) {
    registerDeviceCode(module, *embedBundle(module, deviceCode));
  } else {
    llvm::embedBufferInModule(module, {deviceCode, ""}, kUnitSection);
    registerDeviceCode(module, *module.getOrInsertGlobal(recordOfUnit(id), llvm::Type::getInt8Ty(module.getContext())));
  }
  linkBuiltInFunctions(module);
  writeObject(request, module, request.settings.hostCodeFlags);
}

void embedLinkedCode(const Request& request, llvm::LLVMContext& context) {
  llvm::Module module("linked device code", context);
  module.setTargetTriple(llvm::Triple(llvm::sys::getProcessTriple()));
  llvm::GlobalVariable* record = embedBundle(module, readText(request.inputs.front()));
  // Weak, since a library may bring a device link of its own units.
  for (const std::string& id : llvm::drop_begin(request.inputs)) {
    llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, recordOfUnit(id), record);
  }
  writeObject(request, module, {"-fPIC"});
}

}  // namespace pka::compiler
