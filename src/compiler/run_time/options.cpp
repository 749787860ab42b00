// A name follows one dash or two. Its value follows an equals sign or a space, or is the next word, and after -D, -U,
// -I and -O it may follow at once. As in NVRTC and unlike in nvcc, a comma is just a part of the value.
#include "compiler/run_time/options.h"

#include <functional>

#include "compiler/driver/toolchain.h"
#include "support/error.h"

namespace pka::compiler {
namespace {

using Value = const std::string&;
using Action = std::function<void(Options&, Value)>;

struct Option {
  std::string_view names;  // with spaces between them
  bool takesValue;
  Action apply;
};

void requireOneOf(Value value, const Arguments& known) {
  if (std::ranges::count(known, value) == 0) {
    fail(PKA_ERROR_INVALID_VALUE, "it takes one of ", join(known, ", "), ", and not '", abbreviate(value), '\'');
  }
}

bool isTrue(Value value) {
  requireOneOf(value, {"true", "false"});
  return value == "true";
}

Action passesToClang(const char* flag) {
  return [=](Options& to, Value value) { to.settings.deviceCodeFlags.push_back(flag + value); };
}

Action permits(Choice Settings::* approximation) {
  return
      [=](Options& to, Value isPrecise) { to.settings.*approximation = isTrue(isPrecise) ? Choice::No : Choice::Yes; };
}

void changesNothing(Options& /*to*/, Value /*value*/) {}

void chooseStandard(Options& to, Value value) {
  requireOneOf(value, {"c++11", "c++14", "c++17", "c++20"});
  to.settings.standard = value;
}

void chooseSubnormals(Options& to, Value value) {
  to.settings.flushSubnormals = isTrue(value) ? Choice::Yes : Choice::No;
  if (isTrue(value) && to.target.family != Family::Nvidia) {
    fail(PKA_ERROR_NOT_SUPPORTED, "only NVIDIA's GPUs flush subnormal floats to zero; leave it out for this device");
  }
}

void chooseFusing(Options& to, Value value) {
  to.settings.deviceCodeFlags.emplace_back(isTrue(value) ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off");
}

void chooseArchitecture(Options& to, Value value) {
  if (value == "native") return;
  const Target named = parseTarget(value.starts_with("compute_") ? "sm" + value.substr(value.find('_')) : value);
  if (named.name.empty() || named.family != Family::Nvidia) {
    fail(PKA_ERROR_INVALID_VALUE, "it takes one of NVIDIA's architectures, such as sm_90a or compute_80, and not '",
         abbreviate(value), "'; without it, pka compiles for the device's own");
  }
  if (to.target.family == Family::Nvidia) to.target = {Family::Nvidia, named.cudaArchitecture()};
}

void limitRegisters(Options& to, Value value) {
  const std::optional<std::uint64_t> count = parseWholeNumber(value);
  if (!count) fail(PKA_ERROR_INVALID_VALUE, "it takes a whole number, and not '", abbreviate(value), '\'');
  to.settings.maxRegisters = static_cast<unsigned>(std::min<std::uint64_t>(*count, 255));
}

// On the host, `debug` would also turn optimisation off.
void addLineNumbers(Options& to, Value /*value*/) { to.settings.debug |= to.target.family != Family::Host; }

void makeWarningsErrors(Options& to, Value value) {
  requireOneOf(value, {"all-warnings"});
  to.settings.deviceCodeFlags.emplace_back("-Werror");
}

Action takesOneOf(const Arguments& known) {
  return [=](Options& /*to*/, Value value) { requireOneOf(value, known); };
}

const Option* findOption(std::string_view name) {
  static const auto& options = *new std::vector<Option>{
      {"D define-macro", true, passesToClang("-D")},
      {"U undefine-macro", true, passesToClang("-U")},
      {"I include-path", true, [](Options& to, Value value) { to.settings.includeFolders.push_back(value); }},
      {"isystem system-include", true, passesToClang("-isystem")},
      {"include pre-include", true, passesToClang("--include=")},
      {"std", true, chooseStandard},
      {"default-device device-as-default-execution-space", false, passesToClang("--include=pka/default_device.h")},
      {"use_fast_math", false, [](Options& to, Value) { to.settings.fastMath = true; }},
      {"fmad", true, chooseFusing},
      {"ftz", true, chooseSubnormals},
      {"prec-div", true, permits(&Settings::approximateDivision)},
      {"prec-sqrt", true, permits(&Settings::approximateRoots)},
      {"arch gpu-architecture", true, chooseArchitecture},
      {"maxrregcount", true, limitRegisters},
      {"G device-debug", false, [](Options& to, Value) { to.settings.debug = true; }},
      {"lineinfo generate-line-info", false, addLineNumbers},
      {"w disable-warnings", false, passesToClang("-w")},
      {"Wall", false, passesToClang("-Wall")},
      {"Werror warning-as-error", true, makeWarningsErrors},
      {"libdevice", true, [](Options& to, Value value) { to.libdevice = value; }},
      {"ocml", true, [](Options& to, Value value) { to.ocmlFolder = value; }},
      {"no-cache", false, [](Options& to, Value) { to.usesCache = false; }},

      // What pka always does.
      {"expt-relaxed-constexpr extended-lambda expt-extended-lambda device-int128 m64 dc device-c dw device-w", false,
       changesNothing},
      {"rdc relocatable-device-code builtin-move-forward builtin-initializer-list", true,
       takesOneOf({"true", "false"})},
      // Hints to NVIDIA's optimiser, and choices of its messages and its speed.
      {"restrict extra-device-vectorization minimal pch Wno-deprecated-gpu-targets", false, changesNothing},
      {"O optimize dopt Ofc Ofast-compile split-compile diag-suppress", true, changesNothing},
      {"Xptxas ptxas-options", true, takesOneOf({"-v", "--verbose", "-O0", "-O1", "-O2", "-O3"})},
  };
  if (!name.starts_with('-')) return nullptr;
  name.remove_prefix(name.starts_with("--") ? 2 : 1);
  for (const Option& option : options) {
    for (std::string_view names = option.names; !names.empty();) {
      if (takeWord(names) == name) return &option;
    }
  }
  return nullptr;
}

// Returns the index of the last word that it has used.
std::size_t applyOption(Options& to, const Arguments& words, std::size_t at) {
  const std::string word(trim(words[at]));
  const bool isLast = at + 1 == words.size();
  if (word == "-Werror" && (isLast || words[at + 1].starts_with('-'))) {
    makeWarningsErrors(to, "all-warnings");
    return at;
  }
  std::size_t end = std::min(word.find_first_of("= "), word.size());
  const Option* option = findOption(word.substr(0, end));
  if (option == nullptr && word.size() > 2 && std::string_view("DUIO").find(word[1]) != std::string_view::npos) {
    option = findOption(word.substr(0, end = 2));
  } else if (end < word.size()) {
    ++end;
  }
  if (option == nullptr) fail(PKA_ERROR_INVALID_VALUE, "pka has no such option; docs/compile.md lists those it has");
  std::string value(trim(word.substr(end)));
  if (option->takesValue && value.empty() && !isLast && !word.ends_with('=')) value = words[++at];
  if (option->takesValue == value.empty()) {
    fail(PKA_ERROR_INVALID_VALUE, option->takesValue ? "it needs a value" : "it takes no value");
  }
  option->apply(to, value);
  return at;
}

}  // namespace

Options parseOptions(const Arguments& words, const Target& target) {
  Options options{target};
  for (std::size_t i = 0; i < words.size(); ++i) {
    try {
      i = applyOption(options, words, i);
    } catch (const Error& error) {
      fail(error.code(), "options[", i, "] is '", abbreviate(words[i]), "': ", error.what());
    }
  }
  try {
    findVendorTools(options.settings, "", options.libdevice, options.ocmlFolder);
  } catch (const std::runtime_error& error) {
    throw Error(PKA_ERROR_NOT_FOUND, error.what());
  }
  return options;
}

}  // namespace pka::compiler
