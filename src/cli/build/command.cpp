// pka build: compiles kernel sources for several targets, and packs the images into one bundle.
#include "cli/command.h"

#include <algorithm>
#include <cstdio>
#include <future>
#include <list>
#include <memory>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "cli/build/interruption.h"
#include "cli/build/job.h"
#include "cli/files.h"
#include "cli/outputs.h"
#include "image/byte_reader.h"
#include "image/demangle.h"
#include "image/formats/formats.h"
#include "image/pack.h"
#include "support/text.h"

namespace pka::cli::build {
namespace {

struct Options {
  Sources sources;
  ToolchainRequest toolchain;
  Arguments targets;
  std::string output;
  std::string dependencyFile;
  bool skipMissing = false;
};

using Compiler = image::Image (*)(Job&);

bool hasForm(std::string_view target, std::string_view prefix, std::string_view characters) {
  return target.starts_with(prefix) && target.find_first_of("123456789") == prefix.size() &&
         target.find_first_not_of(characters, prefix.size()) == std::string_view::npos;
}

Compiler compilerFor(std::string_view target) {
  if (target == "host") return compileForHost;
  if (target == "spirv64") return compileForSpirv;
  if (hasForm(target.ends_with("-real") ? target.substr(0, target.size() - 5) : target, "sm_", "0123456789af")) {
    return compileForNvidia;
  }
  if (hasForm(target, "gfx", "0123456789abcdefxnksrm:+-")) return compileForAmd;
  throw UsageError(concat("unknown target '", abbreviate(target),
                          "'; targets look like host, spirv64, sm_80 (PTX), sm_90-real (a cubin) and gfx942"));
}

Arguments defaultTargets(const Toolchain& tools) {
  // The nvcc of CUDA 13 knows nothing older than sm_75.
  return {"host", tools.nvcc.empty() ? "sm_70" : "sm_75", "spirv64", "gfx90a", "gfx942", "gfx1100"};
}

Arguments splitTargets(const Arguments& lists) {
  Arguments targets;
  for (const std::string& list : lists) {
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = list.find(',', start);
      std::string target = list.substr(start, end - start);
      compilerFor(target);
      if (std::ranges::find(targets, target) == targets.end()) targets.push_back(std::move(target));
    }
  }
  return targets;
}

// Says what a file is, where a compiler would print a page of errors about it.
void checkSource(const std::string& path) {
  const std::vector<std::byte> file = readData(path);
  const std::string_view text = image::asText(file);
  if (!fileExists(path)) throw std::runtime_error(path + " is a pipe, which only one compiler could read; save it");
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw std::runtime_error(path + " is UTF-16 text; save it as UTF-8");
  }
  if (text.find('\0') != std::string_view::npos || image::isPtx(file)) {
    throw std::runtime_error(path + " is not C++ source; `pka pack` takes images that are already compiled");
  }
}

std::string escapeForMake(std::string_view path) {
  std::string escaped;
  for (const char c : path) {
    if (c == ' ' || c == '#') escaped += '\\';
    if (c == '$') escaped += '$';
    escaped += c;
  }
  return escaped;
}

std::string unescapeFromMake(std::string_view word) {
  std::string path;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const std::string_view pair = word.substr(i, 2);
    path += word[pair == "\\ " || pair == "\\#" || pair == "$$" ? ++i : i];
  }
  return path;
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
         (trim(text).empty() && (target.ends_with(".pka") || target == escapeForMake(output)));
}

void checkFiles(const Options& options) {
  for (const std::string& source : options.sources.files) {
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
  if (std::ranges::any_of(options.sources.defines + options.sources.includeFolders, isEmpty)) {
    throw UsageError("-D and -I need a value that is not empty");
  }
}

void note(const std::string& text) { std::fputs(text.c_str(), stderr); }

// Waits for the jobs in order, so that the first target's diagnostics are the ones shown.
class Results {
 public:
  explicit Results(bool skipMissing) : skipMissing_(skipMissing) {}

  void collect(const Job& job, std::future<image::Image>& pending) {
    try {
      images.push_back({job.target, pending.get()});
    } catch (const MissingTool& missing) {
      if (!skipMissing_) throw std::runtime_error(concat("target ", job.target, ": ", missing.what()));
      if (leftOut_.empty() || leftOut_.back().reason != missing.what()) leftOut_.push_back({{}, missing.what()});
      leftOut_.back().targets.push_back(job.target);
      return;
    } catch (const std::exception& error) {
      throw std::runtime_error(
          concat("target ", job.target, ": ", error.what(),
                 images.empty() ? "" : "\nEarlier targets did build; --target chooses among them."));
    }
    if (warnings_.empty() || job.warnings().find("pka build: ") != std::string::npos) warnings_ += job.warnings();
    for (std::string& file : job.filesRead()) filesRead.insert(std::move(file));
  }

  void report() const {
    note(warnings_);
    for (const LeftOut& group : leftOut_) {
      note(concat("pka build: left out ", join(group.targets, ", "), ": ", group.reason, '\n'));
    }
  }

  std::vector<image::PackInput> images;
  std::set<std::string> filesRead;

 private:
  struct LeftOut {
    Arguments targets;
    std::string reason;
  };

  bool skipMissing_;
  std::vector<LeftOut> leftOut_;
  std::string warnings_;
};

// Compilers mangle static kernels, and those in anonymous namespaces, each in their own way. The first image's stands.
void unifySymbols(std::vector<image::PackInput>& images) {
  std::unordered_set<std::string> symbols;
  std::unordered_map<std::string, std::string> symbolsByDeclaration;
  for (image::PackInput& input : images) {
    for (image::Kernel& kernel : input.image.description.kernels) {
      if (symbols.contains(kernel.sourceSymbol)) continue;
      const image::Demangled parts = image::demangle(kernel.sourceSymbol);
      if (!parts.params || parts.name.ends_with("<...>")) continue;
      const std::string declaration = concat(parts.name, '(', join(*parts.params, ","), ')');
      const auto known = symbolsByDeclaration.emplace(declaration, kernel.sourceSymbol).first;
      if (&input != &images.front()) kernel.sourceSymbol = known->second;
      symbols.insert(kernel.sourceSymbol);
    }
  }
}

int run(const Options& options) {
  Arguments targets = splitTargets(options.targets);
  checkFiles(options);
  const Toolchain tools = findToolchain(options.toolchain);
  Results results(options.skipMissing || targets.empty());
  if (targets.empty()) targets = defaultTargets(tools);

  const DeferredInterruption interruption;
  std::list<Job> jobs;
  std::vector<std::future<image::Image>> pending;
  for (const std::string& target : targets) {
    pending.push_back(std::async(std::launch::async, compilerFor(target),
                                 std::ref(jobs.emplace_back(target, options.sources, tools))));
  }
  for (auto next = pending.begin(); const Job& job : jobs) results.collect(job, *next++);
  throwIfInterrupted();
  results.report();

  if (results.images.empty()) throw std::runtime_error("there is no compiler for any of the targets");
  const auto isEmpty = [](const image::PackInput& input) {
    return input.image.description.kernels.empty() && input.image.description.variables.empty();
  };
  if (std::ranges::all_of(results.images, isEmpty)) {
    throw std::runtime_error(
        "the sources define no kernel; a template needs an instantiation, such as `template __global__ void "
        "scale<float>(float*);`");
  }
  for (const std::string& file : results.filesRead) {
    protectInput(options.output, unescapeFromMake(file));
    protectInput(options.dependencyFile, unescapeFromMake(file));
  }
  unifySymbols(results.images);
  const std::vector<std::byte> bundle = image::packBundle(std::move(results.images));
  if (!options.dependencyFile.empty()) {
    const std::string rule = concat(escapeForMake(options.output), ": ", join(results.filesRead, " \\\n  "), '\n');
    image::writeFileAtomically(options.dependencyFile, image::asBytes(rule));
  }
  // Last, so that any failure leaves the old bundle.
  image::writeFileAtomically(options.output, bundle);
  return 0;
}

Command describe() {
  const auto options = std::make_shared<Options>();
  Sources& sources = options->sources;
  ToolchainRequest& toolchain = options->toolchain;
  return {
      "build",
      "Compile CUDA kernels into one bundle for every kind of device",
      {{"SOURCE", "kernel sources, compiled together as one translation unit", &sources.files, true},
       {"-o,--output", "the bundle to write", &options->output, true},
       {"-t,--target", "host, spirv64, sm_80, sm_90-real, gfx942 and the like; repeat it or use commas",
        &options->targets},
       {"-D,--define", "a macro, as NAME or NAME=VALUE", &sources.defines},
       {"-I,--include-dir", "a folder to search for headers", &sources.includeFolders},
       {"-g,--debug", "host code that gdb can step through, and line numbers for NVIDIA and AMD", &sources.debug},
       {"--skip-missing", "leave out a named target whose compiler is not installed", &options->skipMissing},
       {"--compiler", "nvcc or hipcc for that vendor's targets, or a clang; a name or a path", &toolchain.compilers},
       {"--host-compiler", "g++ or clang for the host target; a name or a path", &toolchain.hostCompiler},
       {"--host-flag", "a flag for the host compiler, as in --host-flag=-march=native", &sources.hostFlags},
       {"--libdevice", "NVIDIA's libdevice.10.bc", &toolchain.libdevice},
       {"--ocml", "the folder of AMD's ocml.bc", &toolchain.ocmlFolder},
       {"--depfile", "write a make rule that lists the files read", &options->dependencyFile}},
      [options] { return run(*options); }};
}

const Registration kRegistration(describe);

}  // namespace
}  // namespace pka::cli::build
