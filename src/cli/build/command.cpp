// pka build: compiles kernel sources for several targets, and packs the images into one bundle.
#include "cli/command.h"

#include <algorithm>
#include <cstdio>
#include <memory>

#include "cli/files.h"
#include "cli/outputs.h"
#include "compiler/driver/build.h"
#include "compiler/driver/interruption.h"
#include "compiler/driver/make_rule.h"
#include "compiler/driver/system.h"
#include "compiler/driver/toolchain.h"
#include "image/byte_reader.h"
#include "image/host_object.h"
#include "image/pack.h"
#include "support/text.h"

namespace pka::cli::build {
namespace {

using compiler::Arguments;

struct Options {
  compiler::Build build;
  Arguments targets;
  std::string compiler;
  std::string libdevice;
  std::string ocmlFolder;
  std::string output;
  std::string dependencyFile;
};

std::string findNvcc(const std::string& name) {
  if (name.empty()) return name;
  if (!name.substr(name.rfind('/') + 1).starts_with("nvcc")) {
    throw UsageError(concat("--compiler takes nvcc, by name or path, and not '", abbreviate(name),
                            "'; without the option, pka's own compiler builds every target"));
  }
  return compiler::findNvcc(name);
}

// One rule for a bundle, and no recipe, which a makefile would have. A .d file may hold any compiler's rules.
bool isDependencyFile(const OldFile& old, const std::string& output) {
  std::string_view text = old.start;
  const std::string_view target = text.substr(0, text.find(": "));
  const bool isRule = target.size() < text.size() && target.find('\n') == std::string_view::npos &&
                      text.find(';') == std::string_view::npos;
  while (image::takeLine(text).ends_with('\\')) {
  }
  return (old.extension == ".d" && isRule) ||
         (trim(text).empty() && (target.ends_with(".pka") || target == compiler::escapeForMake(output)));
}

void checkFiles(const Options& options) {
  for (const std::string& source : options.build.sources) {
    checkSource(source);
    protectInput(options.output, source);
    protectInput(options.dependencyFile, source);
  }
  if (wouldReplace(options.output, options.dependencyFile)) throw UsageError("--depfile and -o name the same file");
  checkBundleOutput(options.output);
  if (!options.dependencyFile.empty()) {
    checkOutput(options.dependencyFile, "a make rule from pka build",
                [&](const OldFile& old) { return isDependencyFile(old, options.output); });
  }
  const auto isEmpty = [](const std::string& value) { return value.empty(); };
  const compiler::Settings& settings = options.build.settings;
  if (std::ranges::any_of(settings.defines, isEmpty) || std::ranges::any_of(settings.includeFolders, isEmpty)) {
    throw UsageError("-D and -I need a value that is not empty");
  }
  if (const Arguments known{"c++11", "c++14", "c++17", "c++20"}; std::ranges::count(known, settings.standard) == 0) {
    throw UsageError(
        concat("--std takes one of ", join(known, ", "), ", and not '", abbreviate(settings.standard), '\''));
  }
}

int run(const Options& options) {
  compiler::Build build = options.build;
  build.targets = compiler::parseTargets(options.targets);
  build.nvcc = findNvcc(options.compiler);
  checkFiles(options);
  compiler::findVendorTools(build.settings, build.nvcc, options.libdevice, options.ocmlFolder);
  if (build.targets.empty()) {
    build.targets = compiler::defaultTargets(!build.nvcc.empty());
    // A bundle travels between machines, but most host flags suit only one architecture.
    if (build.settings.hostFlags.empty()) {
      build.targets.push_back(compiler::parseTarget(image::kHostArchitecture == "aarch64" ? "x86_64" : "aarch64"));
    }
    build.skipMissing = true;
  }
  compiler::Built built = [&] {
    const compiler::DeferredInterruption interruption;
    return compiler::compile(build);
  }();
  std::fputs(built.messages.c_str(), stderr);

  const auto isEmpty = [](const image::PackInput& input) {
    return input.image.description.kernels.empty() && input.image.description.variables.empty();
  };
  if (std::ranges::all_of(built.images, isEmpty)) {
    throw std::runtime_error(
        "the sources define no kernel; a template needs a launch or an instantiation, such as `template __global__ "
        "void scale<float>(float*);`");
  }
  for (const std::string& file : built.filesRead) {
    protectInput(options.output, file);
    protectInput(options.dependencyFile, file);
  }
  const std::vector<std::byte> bundle = image::packBundle(std::move(built.images));
  if (!options.dependencyFile.empty()) {
    const std::string rule = compiler::writeMakeRule(options.output, built.filesRead);
    image::writeFileAtomically(options.dependencyFile, image::asBytes(rule));
  }
  // Last, so that any failure leaves the old bundle.
  image::writeFileAtomically(options.output, bundle);
  return 0;
}

Command describe() {
  const auto options = std::make_shared<Options>();
  compiler::Build& build = options->build;
  compiler::Settings& settings = build.settings;
  return {
      "build",
      "Compile CUDA kernels into one bundle for every kind of device",
      {{"SOURCE", "CUDA sources, each compiled on its own and then linked; host code is ignored", &build.sources, true},
       {"-o,--output", "the bundle to write", &options->output, true},
       {"-t,--target", "host, spirv64, sm_80, sm_90-real, gfx942 and the like; repeat it or use commas",
        &options->targets},
       {"-D,--define", "a macro, as NAME or NAME=VALUE", &settings.defines},
       {"-I,--include-dir", "a folder to search for headers", &settings.includeFolders},
       {"--std", "the C++ standard: c++11, c++14, c++17, or c++20, which is the default", &settings.standard},
       {"--use_fast_math", "faster and less exact float math, as with nvcc", &settings.fastMath},
       {"-g,--debug", "host code that gdb can step through, and line numbers for NVIDIA and AMD", &settings.debug},
       {"--check", "add host code that finds bugs in the kernels when PKA_CHECK=1 is set", &settings.check},
       {"--skip-missing", "leave out a named target that needs something which is not installed", &build.skipMissing},
       {"--compiler", "nvcc, by name or path, to compile the NVIDIA targets with", &options->compiler},
       {"--host-flag", "a flag of clang's for the host target, as in --host-flag=-march=native", &settings.hostFlags},
       {"--libdevice", "NVIDIA's libdevice.10.bc", &options->libdevice},
       {"--ocml", "the folder of AMD's ocml.bc", &options->ocmlFolder},
       {"--depfile", "write a make rule that lists the files read", &options->dependencyFile}},
      [options] { return run(*options); }};
}

const Registration kRegistration(describe);

}  // namespace
}  // namespace pka::cli::build
