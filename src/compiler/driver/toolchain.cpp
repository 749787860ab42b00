#include "compiler/driver/toolchain.h"

#include "compiler/driver/system.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

std::string firstProgram(const Arguments& names) {
  for (const std::string& name : names) {
    if (std::string path = findProgram(name); !path.empty()) return path;
  }
  return "";
}

// Where pka's own scripts put what they take from conda-forge.
std::string dependencyFolder(std::string_view name) {
  const std::string chosen = environmentValue("PKA_DEPS");
  return concat(chosen.empty() ? environmentValue("HOME") + "/.cache/pka/deps" : chosen, '/', name);
}

// Each of `tails` under each of `roots` that is set.
Arguments under(const Arguments& roots, const Arguments& tails) {
  Arguments paths;
  for (const std::string& root : roots) {
    for (const std::string& tail : tails) {
      if (!root.empty()) paths.push_back(concat(root, '/', tail));
    }
  }
  return paths;
}

Arguments cudaRoots(const std::string& nvcc) {
  return {nvcc.empty() ? "" : realFolderOf(nvcc) + "/..",
          environmentValue("CUDA_HOME"),
          environmentValue("CUDA_PATH"),
          environmentValue("CONDA_PREFIX"),
          "/usr/local/cuda",
          "/usr/lib/cuda",
          dependencyFolder("cuda")};
}

std::string findLibdevice(const std::string& given, const Arguments& roots) {
  if (!given.empty()) {
    if (!fileExists(given)) throw std::runtime_error(concat("--libdevice: there is no file ", given));
    return given;
  }
  for (const std::string& path : under(roots, {"nvvm/libdevice/libdevice.10.bc"})) {
    if (fileExists(path)) return path;
  }
  return "";
}

// Before its version 3, CCCL had no folder of its own. A release that calls NVIDIA's driver itself is the last choice.
std::string findCccl(const Arguments& roots) {
  Arguments folders =
      under(roots + Arguments{dependencyFolder("cccl")}, {"include/cccl", "include", "targets/x86_64-linux/include"});
  std::erase_if(folders, [](const std::string& folder) { return !fileExists(folder + "/cuda/std/version"); });
  const auto portable = std::ranges::find_if(
      folders, [](const std::string& folder) { return !fileExists(folder + "/cuda/__driver/driver_api.h"); });
  return portable != folders.end() ? *portable : folders.empty() ? "" : folders.front();
}

Arguments findOcmlFolders(const std::string& given) {
  if (!given.empty()) {
    if (!fileExists(given + "/ocml.bc")) throw std::runtime_error(concat("--ocml: there is no ocml.bc in ", given));
    return {given};
  }
  const Arguments roots{environmentValue("ROCM_PATH"), environmentValue("CONDA_PREFIX"), dependencyFolder("runtime"),
                        "/opt/rocm", "/usr/lib/x86_64-linux-gnu"};
  return under(roots, {"amdgcn/bitcode", "lib/amdgcn/bitcode"});
}

}  // namespace

std::string compilerFolder() {
  const Arguments candidates = under({realFolderOf("/proc/self/exe")}, {PKA_BIN_TO_COMPILER, "../lib/pka/compiler"});
  for (const std::string& folder : candidates) {
    if (fileExists(folder + "/include/pka/kernel.h")) return realFolderOf(folder + "/include");
  }
  throw std::runtime_error(concat("this installation lacks ", candidates.front(), "/include/pka/kernel.h"));
}

std::string findNvcc(const std::string& name) {
  std::string path = findProgram(name);
  if (path.empty()) throw std::runtime_error(concat("cannot find the compiler ", name, "; give its path, or set PATH"));
  return path;
}

void findVendorTools(Settings& settings, const std::string& nvcc, const std::string& libdevice,
                     const std::string& ocmlFolder) {
  const Arguments roots = cudaRoots(nvcc.empty() ? findProgram("nvcc") : nvcc);
  settings.ptxas = firstProgram(under(roots, {"bin/ptxas"}) + Arguments{"ptxas"});
  settings.libdevice = findLibdevice(libdevice, roots);
  settings.ocmlFolders = findOcmlFolders(ocmlFolder);
  settings.cccl = findCccl(roots);
}

Arguments ccclFlags(const Settings& settings) {
  if (settings.cccl.empty()) return {};
  // A folder that CCCL shares with other headers must not hide the system's.
  const bool isOwn = settings.cccl.ends_with("/cccl") || settings.cccl.ends_with("/cccl/include");
  return {isOwn ? "-isystem" : "-idirafter", settings.cccl};
}

bool isToolkitFolder(const std::string& folder) { return fileExists(folder + "/crt/host_config.h"); }

std::string findToolkit() {
  for (const std::string& root : cudaRoots(findProgram("nvcc"))) {
    if (!root.empty() && isToolkitFolder(root + "/include")) return root;
  }
  return "";
}

std::string findOpenMpLibrary() {
  const std::string path = concat(PKA_LLVM, "/lib/libomp.so");
  return fileExists(path) ? path : "";
}

bool isProvidedByNvidia(std::string_view function) {
  return function == "vprintf" || function == "__assertfail" || function == "malloc" || function == "free";
}

std::string assemblePtx(const Settings& settings, const Target& target, const std::string& ptxFile) {
  if (settings.ptxas.empty()) throw MissingTool("a cubin needs ptxas; install the CUDA toolkit");
  std::string cubin = ptxFile + ".cubin";
  runOrThrow({settings.ptxas, "-arch=" + target.cudaArchitecture(), "-o", cubin, ptxFile});
  return cubin;
}

}  // namespace pka::compiler
