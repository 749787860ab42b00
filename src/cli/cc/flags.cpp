#include "cli/cc/flags.h"

#include <algorithm>
#include <set>

#include "compiler/driver/toolchain.h"
#include "support/text.h"

namespace pka::cli::cc {
namespace {

bool startsWithAny(std::string_view flag, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return flag.starts_with(start); });
}

// Joins each option of the preprocessor with its value, so that the rest of this file sees one word for each flag.
Arguments joinedHostFlags(const Invocation& invocation) {
  Arguments joined;
  for (const std::string& word : invocation.hostFlags) {
    if (!joined.empty() && joined.back() == "-include") {
      joined.back() = "--include=" + word;
    } else if (!joined.empty() &&
               std::set<std::string>{"-D", "-U", "-I", "-isystem", "-iquote"}.contains(joined.back())) {
      joined.back() += word;
    } else {
      joined.push_back(word);
    }
  }
  if (invocation.isShared) joined.emplace_back("-fPIC");
  return joined;
}

// Makefiles often name the toolkit's folder. Its libraries' headers are wanted, but the rest must not hide pka's.
Arguments withToolkitLast(Arguments flags) {
  for (std::string& flag : flags) {
    for (const std::string_view option : {"-I", "-isystem"}) {
      if (flag.starts_with(option) && compiler::isToolkitFolder(flag.substr(option.size()))) {
        flag.replace(0, option.size(), "-idirafter");
      }
    }
  }
  if (const std::string toolkit = compiler::findToolkit(); !toolkit.empty())
    flags.push_back(concat("-idirafter", toolkit, "/include"));
  return flags;
}

// Both sides of a source must see the same declarations, with the same layouts.
bool changesDeclarations(const std::string& flag) {
  return startsWithAny(flag, {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "--include=", "-m", "-pthread",
                              "-fsigned-char", "-funsigned-char", "-fshort-", "-fpack-struct", "-fno-exceptions",
                              "-fno-rtti", "-fms-extensions", "-ftemplate-depth", "-fconstexpr-"});
}

// clang warns of other things than g++, so -Werror would fail code that is clean there. g++ cannot link its -flto.
bool isOnlyForGcc(const std::string& flag) {
  return startsWithAny(flag, {"-Werror", "-pedantic-errors", "-flto", "-fno-fat-lto", "-ffat-lto",
                              "-fuse-linker-plugin", "-fpermissive"});
}

// Libraries such as Thrust put this list in the names of their kernels, so every side must see the same one.
std::string architectureList(const std::vector<compiler::Target>& targets) {
  std::set<int> numbers;
  for (const compiler::Target& target : targets) numbers.insert(10 * std::stoi(target.cudaArchitecture().substr(3)));
  return "-D__CUDA_ARCH_LIST__=" + join(numbers, ",");
}

}  // namespace

compiler::Build planCudaBuild(const Invocation& invocation) {
  compiler::Build build{.settings = invocation.settings,
                        .skipMissing = invocation.targets.empty(),
                        .command = "pka cc",
                        .targetOption = "--pka-target"};
  compiler::Settings& settings = build.settings;
  compiler::findVendorTools(settings, "", "", "");
  build.targets = chooseTargets(invocation, settings.ptxas);
  // The checked image is made from the host's device code.
  if (settings.check && std::ranges::count(build.targets, "host", &compiler::Target::name) == 0) {
    build.targets.push_back(compiler::parseTarget("host"));
  }
  settings.standard = invocation.standard.empty()      ? "gnu++17"
                      : invocation.standard == "c++03" ? "c++11"
                                                       : invocation.standard;

  Arguments flags = withToolkitLast(invocation.preprocessorFlags + joinedHostFlags(invocation));
  std::erase_if(flags, isOnlyForGcc);
  Arguments shared{"-DPKA_CC=1", "-U__CUDA_ARCH_LIST__", architectureList(build.targets)};
  if (invocation.isRelocatable) shared.emplace_back("-D__CUDACC_RDC__=1");
  if (settings.debug) shared.emplace_back("-D__CUDACC_DEBUG__=1");
  settings.hostCodeFlags =
      shared + flags + Arguments{"-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument"};

  if (std::ranges::count(flags, "-fopenmp") != 0) {
    if (compiler::findOpenMpLibrary().empty()) {
      throw std::runtime_error(
          "OpenMP in a CUDA source needs LLVM's library; install libomp-22-dev, or conda-forge's llvm-openmp");
    }
    shared.emplace_back("-D_OPENMP=202011");  // as clang defines it
  }
  std::erase_if(flags, std::not_fn(changesDeclarations));
  // The host's side warns of the same lines.
  settings.deviceCodeFlags = shared + flags + settings.deviceCodeFlags + Arguments{"-w"};
  return build;
}

Arguments flagsForHostCompiler(const Invocation& invocation, Language language) {
  Arguments flags{"-x",       language == Language::C ? "c" : "c++",  "-DPKA_CC=1", "-D__NVCC__",
                  "-isystem", compiler::compilerFolder() + "/include"};
  flags.push_back(concat("-isystem", compiler::compilerFolder(), "/include/libraries"));
  if (language == Language::Cpp && !invocation.standard.empty()) flags.push_back("-std=" + invocation.standard);
  static const Arguments cccl = [] {
    compiler::Settings found;
    compiler::findVendorTools(found, "", "", "");
    return compiler::ccclFlags(found);
  }();
  return flags + cccl + withToolkitLast(invocation.preprocessorFlags + joinedHostFlags(invocation));
}

}  // namespace pka::cli::cc
