#include "cli/cc/options.h"

#include <algorithm>

#include "cli/cc/words.h"
#include "cli/command.h"
#include "support/text.h"

namespace pka::cli::cc {
namespace {

using compiler::Choice;
using compiler::Settings;
using Text = const std::string&;
using enum NvccOption::Takes;

void requireOneOf(Text value, const Arguments& known) {
  if (std::ranges::count(known, value) != 0) return;
  throw UsageError(concat("the value must be one of ", join(known, ", "), ", and not '", abbreviate(value), '\''));
}

bool isTrue(Text value) {
  requireOneOf(value, {"true", "false"});
  return value == "true";
}

template <typename Field>
auto sets(Field Invocation::* field, Field value) {
  return [=](Invocation& to, Text) { to.*field = value; };
}
auto sets(bool Settings::* field) {
  return [=](Invocation& to, Text) { to.settings.*field = true; };
}
auto starts(Phase phase) { return sets(&Invocation::phase, phase); }
auto stores(std::string Invocation::* field) {
  return [=](Invocation& to, Text value) { to.*field = value; };
}
auto adds(Arguments Invocation::* list, const char* prefix = "") {
  return [=](Invocation& to, Text value) { (to.*list).push_back(prefix + value); };
}
auto addsWords(Arguments Invocation::* list) {
  return [=](Invocation& to, Text value) { to.*list = std::move(to.*list) + splitWords(value); };
}
auto chooses(Choice Settings::* choice, bool yesMeans) {
  return
      [=](Invocation& to, Text value) { to.settings.*choice = isTrue(value) == yesMeans ? Choice::Yes : Choice::No; };
}
auto writesRule(bool hasSystemHeaders, bool alsoCompiles) {
  return [=](Invocation& to, Text) {
    to.rule.isWanted = true;
    to.rule.hasSystemHeaders = hasSystemHeaders;
    if (!alsoCompiles) to.phase = Phase::Dependencies;
  };
}
auto isRefused(const char* reason) {
  return [=](Invocation&, Text) { throw UsageError(reason); };
}
// For an option that changes no result, or asks for what pka always does.
void needsNothing(Invocation& /*to*/, Text /*value*/) {}

void compileRelocatable(Invocation& to, Text /*value*/) {
  to.phase = Phase::Compile;
  to.isRelocatable = true;
}

void setStandard(Invocation& to, Text value) {
  requireOneOf(value, {"c++03", "c++11", "c++14", "c++17", "c++20"});
  to.standard = value;
}

void setDefaultStream(Invocation& to, Text value) {
  requireOneOf(value, {"legacy", "null", "per-thread"});
  if (value == "per-thread") to.preprocessorFlags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

void setRuntime(Invocation& to, Text value) {
  requireOneOf(value, {"static", "shared", "none"});
  to.linksRuntime = value != "none";
}

void setFusing(Invocation& to, Text value) {
  to.settings.deviceCodeFlags.emplace_back(isTrue(value) ? "-ffp-contract=fast" : "-ffp-contract=off");
}

void limitRegisters(Invocation& to, Text value) {
  constexpr std::uint64_t kMostRegisters = 255;
  const std::optional<std::uint64_t> count = parseWholeNumber(value);
  if (!count) throw UsageError(concat("the value must be a whole number, and not '", abbreviate(value), '\''));
  to.settings.maxRegisters = static_cast<unsigned>(std::min(*count, kMostRegisters));
}

// The driver compiles PTX without ptxas's options, so only those that change no result can be left out.
void checkPtxasOptions(Invocation& to, Text value) {
  constexpr std::array kHarmless{"v",        "verbose",
                                 "O",        "opt-level",
                                 "warn",     "Werror",
                                 "w",        "disable-warnings",
                                 "suppress", "allow-expensive-optimizations",
                                 "dlcm=ca",  "def-load-cache=ca",
                                 "dscm=wb"};
  for (const std::string& word : splitWords(value)) {
    const std::string_view name = trim(word, "-");
    if (name.starts_with("maxrregcount=")) {
      limitRegisters(to, word.substr(word.find('=') + 1));
    } else if (std::ranges::none_of(kHarmless, [&](const char* known) { return name.starts_with(known); })) {
      throw UsageError(concat("pka cannot give ", abbreviate(word), " its meaning on every device; leave it out"));
    }
  }
}

void addLinkerFlags(Invocation& to, Text value) {
  for (const std::string& word : splitWords(value))
    to.linkerFlags = std::move(to.linkerFlags) + Arguments{"-Xlinker", word};
}

}  // namespace

std::span<const NvccOption> nvccOptions() {
  constexpr const char* kNoSuchOutput =
      "pka cc does not write that kind of file; `pka build` writes device code as a bundle";
  static const std::vector<NvccOption> options{
      // What to make.
      {"compile", "c", Nothing, starts(Phase::Compile)},
      {"device-w", "dw", Nothing, starts(Phase::Compile)},
      {"device-c", "dc", Nothing, compileRelocatable},
      {"device-link", "dlink", Nothing, starts(Phase::DeviceLink)},
      {"link", "link", Nothing, starts(Phase::Link)},
      {"lib", "lib", Nothing, starts(Phase::Archive)},
      {"run", "run", Nothing, starts(Phase::Run)},
      {"run-args", "run-args", List, addsWords(&Invocation::programArguments)},
      {"ptx", "ptx", Nothing, starts(Phase::Ptx)},
      {"cubin", "cubin", Nothing, starts(Phase::Cubin)},
      {"version", "V", Nothing, starts(Phase::Version)},
      {"help", "h", Nothing, starts(Phase::Help)},
      {"pka-home", "", Nothing, starts(Phase::Home)},
      {"shared", "shared", Nothing, sets(&Invocation::isShared, true)},
      {"output-file", "o", Value, stores(&Invocation::output)},
      {"output-directory", "odir", Value, stores(&Invocation::outputFolder)},
      {"verbose", "v", Nothing, sets(&Invocation::isVerbose, true)},
      {"fatbin", "fatbin", Nothing, isRefused(kNoSuchOutput)},
      {"cuda", "cuda", Nothing, isRefused(kNoSuchOutput)},
      {"optix-ir", "optix-ir", Nothing, isRefused(kNoSuchOutput)},
      {"ltoir", "ltoir", Nothing, isRefused(kNoSuchOutput)},
      {"preprocess", "E", Nothing,
       isRefused("pka cc does not write preprocessed source, which differs between devices")},

      // Make rules.
      {"generate-dependencies", "M", Nothing, writesRule(true, false)},
      {"generate-nonsystem-dependencies", "MM", Nothing, writesRule(false, false)},
      {"generate-dependencies-with-compile", "MD", Nothing, writesRule(true, true)},
      {"generate-nonsystem-dependencies-with-compile", "MMD", Nothing, writesRule(false, true)},
      {"dependency-output", "MF", Value, [](Invocation& to, Text value) { to.rule.file = value; }},
      {"dependency-target-name", "MT", Value, [](Invocation& to, Text value) { to.rule.target = value; }},
      {"generate-dependency-targets", "MP", Nothing, [](Invocation& to, Text) { to.rule.hasEmptyRules = true; }},

      // Every source.
      {"define-macro", "D", List, adds(&Invocation::preprocessorFlags, "-D")},
      {"undefine-macro", "U", List, adds(&Invocation::preprocessorFlags, "-U")},
      {"pre-include", "include", List, adds(&Invocation::preprocessorFlags, "--include=")},
      {"include-path", "I", List, adds(&Invocation::preprocessorFlags, "-I")},
      {"system-include", "isystem", List, adds(&Invocation::preprocessorFlags, "-isystem")},
      {"std", "std", Value, setStandard},
      {"default-stream", "default-stream", Value, setDefaultStream},
      {"machine", "m", Value, [](Invocation&, Text value) { requireOneOf(value, {"64"}); }},
      {"m64", "m64", Nothing, needsNothing},

      // Device code.
      {"gpu-architecture", "arch", Value, adds(&Invocation::architectures, "arch=")},
      {"gpu-code", "code", Value, adds(&Invocation::architectures, "code=")},
      {"generate-code", "gencode", Value, adds(&Invocation::architectures)},
      {"pka-target", "", List, adds(&Invocation::targets)},
      {"relocatable-device-code", "rdc", Value, [](Invocation& to, Text value) { to.isRelocatable = isTrue(value); }},
      {"check", "", Nothing, sets(&Settings::check)},
      {"device-debug", "G", Nothing, sets(&Settings::debug)},
      {"use_fast_math", "use_fast_math", Nothing, sets(&Settings::fastMath)},
      {"ftz", "ftz", Value, chooses(&Settings::flushSubnormals, true)},
      {"prec-div", "prec-div", Value, chooses(&Settings::approximateDivision, false)},
      {"prec-sqrt", "prec-sqrt", Value, chooses(&Settings::approximateRoots, false)},
      {"fmad", "fmad", Value, setFusing},
      {"maxrregcount", "maxrregcount", Value, limitRegisters},
      {"ptxas-options", "Xptxas", List, checkPtxasOptions},

      // Host code.
      {"compiler-bindir", "ccbin", Value, stores(&Invocation::hostCompiler)},
      {"compiler-options", "Xcompiler", List, addsWords(&Invocation::hostFlags)},
      {"optimize", "O", Value, adds(&Invocation::hostFlags, "-O")},
      {"debug", "g", Nothing, adds(&Invocation::hostFlags, "-g")},
      {"profile", "pg", Nothing, adds(&Invocation::hostFlags, "-pg")},
      {"disable-warnings", "w", Nothing, adds(&Invocation::hostFlags, "-w")},
      {"no-exceptions", "noeh", Nothing, adds(&Invocation::hostFlags, "-fno-exceptions")},
      {"ftemplate-depth", "ftemplate-depth", Value, adds(&Invocation::hostFlags, "-ftemplate-depth=")},

      // The link.
      {"library", "l", List, adds(&Invocation::libraries)},
      {"library-path", "L", List, adds(&Invocation::libraryFolders)},
      {"linker-options", "Xlinker", List, addLinkerFlags},
      {"cudart", "cudart", Value, setRuntime},
      {"no-device-link", "nodlink", Nothing, sets(&Invocation::linksDeviceCode, false)},

      // What pka always does.
      {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing, needsNothing},
      {"extended-lambda", "extended-lambda", Nothing, needsNothing},
      {"expt-extended-lambda", "expt-extended-lambda", Nothing, needsNothing},
      {"dlink-time-opt", "dlto", Nothing, needsNothing},
      {"lto", "lto", Nothing, needsNothing},
      {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", Nothing, needsNothing},
      {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", Nothing, needsNothing},
      {"forward-unknown-opts", "forward-unknown-opts", Nothing, needsNothing},
      {"allow-unsupported-compiler", "allow-unsupported-compiler", Nothing, needsNothing},
      {"cudadevrt", "cudadevrt", Value, needsNothing},
      {"static-global-template-stub", "static-global-template-stub", Value, needsNothing},

      // Hints to nvcc's optimiser, and choices of its messages, files and speed.
      {"restrict", "restrict", Nothing, needsNothing},
      {"extra-device-vectorization", "extra-device-vectorization", Nothing, needsNothing},
      {"dopt", "dopt", Value, needsNothing},
      {"Ofast-compile", "Ofc", Value, needsNothing},
      {"generate-line-info", "lineinfo", Nothing, needsNothing},
      {"source-in-ptx", "src-in-ptx", Nothing, needsNothing},
      {"resource-usage", "res-usage", Nothing, needsNothing},
      {"Werror", "Werror", List, needsNothing},
      {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", Nothing, needsNothing},
      {"Wdefault-stream-launch", "Wdefault-stream-launch", Nothing, needsNothing},
      {"Wext-lambda-captures-this", "Wext-lambda-captures-this", Nothing, needsNothing},
      {"Wmissing-launch-bounds", "Wmissing-launch-bounds", Nothing, needsNothing},
      {"Wno-deprecated-declarations", "Wno-deprecated-declarations", Nothing,
       adds(&Invocation::hostFlags, "-Wno-deprecated-declarations")},
      {"Wreorder", "Wreorder", Nothing, adds(&Invocation::hostFlags, "-Wreorder")},
      {"display-error-number", "err-no", Nothing, needsNothing},
      {"diag-error", "diag-error", List, needsNothing},
      {"diag-suppress", "diag-suppress", List, needsNothing},
      {"diag-warn", "diag-warn", List, needsNothing},
      {"", "Xcudafe", List, needsNothing},
      {"", "Xfatbin", List, needsNothing},
      {"nvlink-options", "Xnvlink", List, needsNothing},
      {"compress-mode", "compress-mode", Value, needsNothing},
      {"no-compress", "no-compress", Nothing, needsNothing},
      {"keep", "keep", Nothing, needsNothing},
      {"save-temps", "save-temps", Nothing, needsNothing},
      {"keep-dir", "keep-dir", Value, needsNothing},
      {"objdir-as-tempdir", "objtemp", Nothing, needsNothing},
      {"threads", "t", Value, needsNothing},
      {"split-compile", "split-compile", Value, needsNothing},
  };
  return options;
}

}  // namespace pka::cli::cc
