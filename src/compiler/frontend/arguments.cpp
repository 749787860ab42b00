// clang's command line. Where C++ leaves clang a choice, it asks for what nvcc does.
#include "compiler/driver/system.h"
#include "compiler/driver/toolchain.h"
#include "compiler/frontend/hooks.h"
#include "compiler/ir/bitcode.h"
#include "compiler/ir/machine.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

Arguments cudaArguments(const Target& target) {
  const std::string architecture = target.cudaArchitecture();
  return {"-x", "cuda", "--cuda-gpu-arch=" + architecture, concat("--cuda-feature=+ptx", ptxVersionFor(architecture)),
          // No toolkit is used, and launches are spelled as since CUDA 9.2.
          "-nogpuinc", "-nogpulib", "--cuda-path=/nonexistent", "-Xclang", "-target-sdk-version=12.0",
          // A compilation's id would make the output depend on where the source is.
          "-fuse-cuid=none",
          // Later ABIs mangle some templates in ways that nvcc does not.
          "-fclang-abi-compat=15",
          // The IR is prepared for optimisation, which comes later.
          "-Xclang", "-disable-llvm-passes"};
}

Arguments sideArguments(const Request& request) {
  const Settings& settings = request.settings;
  if (request.step == Request::Step::CompileHostCode) {
    // g++ keeps a loop that waits for a plain variable to change, and mostly lets a signed integer wrap.
    return Arguments{"--cuda-host-only", "-fno-finite-loops", "-fwrapv", "-Qunused-arguments"} + settings.hostCodeFlags;
  }
  return Arguments{"--cuda-device-only", "-O2", "-fno-math-errno", "-fno-threadsafe-statics",
                   concat("-D", familyMacro(request.target.family), "=1")} +
         settings.deviceCodeFlags;
}

Arguments languageArguments() {
  return {"-fdeclspec", "-fno-builtin-printf", "-U_FORTIFY_SOURCE", "-Xclang", "-fcuda-allow-variadic-functions",
          "-fgnu-keywords",
          // Undefined on paper, and common in kernels: punned types, unset arguments and a missing `return`.
          "-fno-strict-aliasing", "-Xclang", "-no-enable-noundef-analysis", "-fno-strict-return",
          // Errors in clang, and at most warnings in nvcc.
          "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal", "-Wno-error=non-pod-varargs",
          "-Wno-missing-template-arg-list-after-template-kw", "-Wno-error=dynamic-exception-spec",
          "-Wno-error=return-mismatch", "-Wno-increment-bool", "-Wno-microsoft",
          // These would be about pka's choices, or about host code.
          "-Wno-unknown-cuda-version", "-Wno-undefined-inline", "-Wno-undefined-internal",
          "-Wno-unused-command-line-argument", "-Wno-vla-cxx-extension", "-Wno-unused-result", "-Wno-writable-strings",
          "-Wno-deprecated-volatile"};
}

// The flags among --host-flag's that are for the preprocessor.
Arguments preprocessorFlags(const Arguments& flags) {
  Arguments found;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    for (const std::string_view option : {"-D", "-U", "-I", "-isystem", "-include"}) {
      if (!flags[i].starts_with(option)) continue;
      found.push_back(flags[i]);
      if (flags[i] == option && i + 1 < flags.size()) found.push_back(flags[++i]);
      break;
    }
  }
  return found;
}

}  // namespace

Arguments clangArguments(const Request& request) {
  const Settings& settings = request.settings;
  // pka's headers need C++14, which takes any C++11 source.
  const std::string standard = settings.standard == "c++11" ? "c++14" : settings.standard;
  Arguments arguments = Arguments{llvmTool("clang"), "--driver-mode=g++", "-std=" + standard} +
                        cudaArguments(request.target) +
                        Arguments{"-isystem", compilerFile("include"), "-include", "pka/kernel.h"};
  if (settings.fastMath) arguments.emplace_back("-D__USE_FAST_MATH__=1");
  for (const std::string& define : settings.defines) arguments.push_back("-D" + define);
  for (const std::string& folder : settings.includeFolders) {
    // Makefiles often name the toolkit's folder, whose headers must not hide pka's.
    arguments = std::move(arguments) + Arguments{isToolkitFolder(folder) ? "-idirafter" : "-I", asOperand(folder)};
  }
  arguments = std::move(arguments) + ccclFlags(settings);
  if (request.target.family == Family::Host) arguments = std::move(arguments) + preprocessorFlags(settings.hostFlags);
  return arguments + sideArguments(request) + languageArguments() + Arguments{asOperand(request.inputs.front())};
}

}  // namespace pka::compiler
