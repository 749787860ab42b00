#include "cli/build/toolchain.h"

#include <cstdlib>

#include "cli/command.h"
#include "support/text.h"

namespace pka::cli::build {
namespace {

constexpr int kNewestClangTried = 30;

std::string firstProgram(const Arguments& names) {
  for (const std::string& name : names) {
    if (std::string path = findProgram(name); !path.empty()) return path;
  }
  return "";
}

std::string requireProgram(const std::string& name) {
  std::string path = findProgram(name);
  if (path.empty()) throw std::runtime_error(concat("cannot find the compiler ", name, "; give its path, or set PATH"));
  return path;
}

// 0 for another compiler.
int clangVersion(const std::string& program) {
  constexpr std::string_view kLabel = "clang version ";
  const std::string banner = runProgram({program, "--version"}).output;
  const std::size_t label = banner.find(kLabel);
  int version = 0;
  if (label != std::string::npos) std::from_chars(&banner[label + kLabel.size()], &banner[banner.size()], version);
  return version;
}

// Where pka's own scripts put what they take from conda-forge.
std::string dependencyFolder(std::string_view name) {
  const std::string chosen = environmentValue("PKA_DEPS");
  return concat(chosen.empty() ? environmentValue("HOME") + "/.cache/pka/deps" : chosen, '/', name);
}

std::string findClang() {
  for (int version = kOldestClang; version <= kNewestClangTried; ++version) {
    if (std::string path = findProgram(concat("clang-", version)); !path.empty()) return path;
  }
  if (std::string path = findProgram("clang"); !path.empty() && clangVersion(path) >= kOldestClang) return path;
  return findProgram(concat(dependencyFolder("llvm"), "/bin/clang-", kOldestClang));
}

void adoptCompiler(Toolchain& tools, const std::string& name) {
  const std::string_view file = std::string_view(name).substr(name.rfind('/') + 1);
  if (file.starts_with("nvcc")) {
    tools.nvcc = requireProgram(name);
  } else if (file.starts_with("hipcc")) {
    tools.hipcc = requireProgram(name);
  } else if (file.starts_with("clang")) {
    tools.clang = requireProgram(name);
    if (const int version = clangVersion(tools.clang); version < kOldestClang) {
      throw std::runtime_error(
          concat(name, " is clang ", version, ", but GPU targets need ", kOldestClang, " or later"));
    }
  } else {
    throw UsageError(
        concat("--compiler takes nvcc, hipcc or clang, by name or path, and not '", abbreviate(name), "'"));
  }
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

Arguments findOcmlFolders(const std::string& given) {
  if (!given.empty()) {
    if (!fileExists(given + "/ocml.bc")) throw std::runtime_error(concat("--ocml: there is no ocml.bc in ", given));
    return {given};
  }
  const Arguments roots{environmentValue("ROCM_PATH"), environmentValue("CONDA_PREFIX"), dependencyFolder("runtime"),
                        "/opt/rocm", "/usr/lib/x86_64-linux-gnu"};
  return under(roots, {"amdgcn/bitcode", "lib/amdgcn/bitcode"});
}

std::string findIncludeFolder() {
  const std::string programFolder = realFolderOf("/proc/self/exe");
  const Arguments candidates = under({programFolder}, {PKA_BIN_TO_INCLUDE, "../include"});
  for (const std::string& folder : candidates) {
    if (fileExists(folder + "/pka/kernel.h")) return realFolderOf(folder + "/pka");
  }
  throw std::runtime_error(concat("this installation lacks ", candidates.front(), "/pka/kernel.h"));
}

}  // namespace

Toolchain findToolchain(const ToolchainRequest& request) {
  Toolchain tools;
  tools.includeFolder = findIncludeFolder();
  for (const std::string& name : request.compilers) adoptCompiler(tools, name);
  if (tools.clang.empty()) tools.clang = findClang();

  const Arguments roots = cudaRoots(tools.nvcc.empty() ? findProgram("nvcc") : tools.nvcc);
  if (tools.clang.empty() && tools.nvcc.empty()) tools.nvcc = findProgram("nvcc");
  tools.ptxas = firstProgram(under(roots, {"bin/ptxas"}) + Arguments{"ptxas"});
  tools.libdevice = findLibdevice(request.libdevice, roots);
  tools.ocmlFolders = findOcmlFolders(request.ocmlFolder);
  tools.spirvValidator = findProgram("spirv-val");
  if (!tools.clang.empty()) {
    const std::string lld =
        firstProgram({realFolderOf(tools.clang) + "/ld.lld", concat("ld.lld-", kOldestClang), "ld.lld"});
    tools.opt = findProgram(realFolderOf(tools.clang) + "/opt");
    if (!lld.empty()) tools.lldFolder = realFolderOf(lld);
  }

  // The GPU targets' own compiler comes first, since it is sure to mangle every name as they do.
  if (request.hostCompiler.empty() && !tools.clang.empty()) {
    tools.hostCompiler = tools.clang;
    tools.hostIsClang = true;
  } else {
    tools.hostCompiler =
        request.hostCompiler.empty() ? firstProgram({"c++", "g++", "clang++"}) : requireProgram(request.hostCompiler);
    tools.hostIsClang = !tools.hostCompiler.empty() && clangVersion(tools.hostCompiler) != 0;
  }
  return tools;
}

}  // namespace pka::cli::build
