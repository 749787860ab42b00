#include "cli/build/job.h"

#include <algorithm>
#include <utility>

#include "image/demangle.h"
#include "support/text.h"

namespace pka::cli::build {
namespace {

constexpr std::string_view kDependencyFile = "dependencies.d";
constexpr std::size_t kLongestCompilerOutput = 20000;

// nvcc splits an option's value at commas. It takes them inside quotes in a path, and after a backslash in a macro.
std::string pathForNvcc(const std::string& path) {
  return path.find(',') == std::string::npos ? path : concat('"', path, '"');
}

std::string macroForNvcc(std::string_view define) {
  std::string escaped;
  for (const char c : define) {
    if (c == ',') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

}  // namespace

Arguments Job::sourceArguments(std::string_view targetMacro) const {
  const bool isNvcc = targetMacro == "PKA_TARGET_NVIDIA" && !tools.nvcc.empty();
  const auto listed = [&](const std::string& path) { return isNvcc ? pathForNvcc(path) : path; };
  Arguments arguments{"-std=c++20", concat("-D", targetMacro, "=1"), "-isystem", listed(tools.includeFolder)};
  if (targetMacro == "PKA_TARGET_AMD" || targetMacro == "PKA_TARGET_SPIRV") {
    // In HIP mode clang's driver keeps -MD from the device's compilation.
    for (const std::string& flag :
         Arguments{"-dependency-file", file(kDependencyFile), "-MT", "image", "-sys-header-deps"}) {
      arguments = arguments + Arguments{"-Xclang", flag};
    }
  } else {
    arguments = arguments + Arguments{"-MD", "-MF", file(kDependencyFile), "-MT", "image"};
  }
  if (!isNvcc) arguments.push_back(concat("-I", tools.includeFolder, "/pka/kernel/compat"));
  arguments = arguments + Arguments{"-include", "pka/kernel.h"};
  for (const std::string& define : sources.defines)
    arguments.push_back("-D" + (isNvcc ? macroForNvcc(define) : define));
  for (const std::string& folder : sources.includeFolders) arguments.push_back("-I" + listed(folder));
  for (const std::string& source : sources.files) {
    const std::string path = source.starts_with('-') || source.starts_with('@') ? "./" + source : source;
    arguments = arguments + (&source == &sources.files.back() ? Arguments{path} : Arguments{"-include", listed(path)});
  }
  return arguments;
}

Arguments Job::clangDeviceArguments(const std::string& language) {
  // A compilation's id would make the output depend on the temporary folder. Later ABIs mangle some templates in ways
  // that g++ before 14 and nvcc do not.
  return {"-x",
          language,
          "--cuda-device-only",
          "-nogpuinc",
          "-nogpulib",
          "-fdeclspec",
          "-fuse-cuid=none",
          "-fclang-abi-compat=15",
          "-fno-strict-aliasing",
          "-fno-crash-diagnostics",
          "-Wno-pass-failed"};
}

const std::string& Job::clang() const {
  if (tools.clang.empty()) {
    throw MissingTool(concat("there is no clang ", kOldestClang, " or later in PATH; install clang-", kOldestClang));
  }
  return tools.clang;
}

void Job::run(const Arguments& command) {
  ProgramResult result = runProgram(command);
  if (!result.succeeded) {
    result.output.erase(std::min(result.output.find("PLEASE submit a bug report"), result.output.size()));
    while (result.output.ends_with('\n')) result.output.pop_back();
    const bool quotesLaunch = result.output.find("<<<") != std::string::npos;
    throw std::runtime_error(
        concat(command[0], " failed:\n", abbreviate(result.output, kLongestCompilerOutput),
               quotesLaunch ? "\nA source holds device code only: move main and each <<<...>>> out of it." : ""));
  }
  warnings_ += result.output;
}

image::Image Job::readImage(const std::string& path) {
  const std::vector<std::byte> bytes = image::readFile(path);
  return image::openContainer(bytes).at(0).unpack();
}

Arguments Job::filesRead() const {
  const std::string rule = readText(file(kDependencyFile)) + '\n';
  Arguments files;
  std::string name;
  for (std::size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    if (rule[i] == '\\' && rule[i + 1] != '\n') {
      name += rule.substr(i++, 2);
    } else if (std::string_view(" \t\n\\").find(rule[i]) == std::string_view::npos) {
      name += rule[i];
    } else if (!name.empty()) {
      files.push_back(std::exchange(name, ""));
    }
  }
  return files;
}

std::string demangle(std::string_view symbol) { return abbreviate(image::demangle(symbol).name); }

void refuseUndefinedFunction(std::string_view symbol) {
  if (symbol.find("printf") != std::string_view::npos) {
    throw std::runtime_error(
        "printf works only for NVIDIA and the host; put the call under #if PKA_TARGET_NVIDIA || PKA_TARGET_HOST");
  }
  if (symbol == "__assert_fail" || symbol == "__trap" || symbol == "llvm.trap") {
    throw std::runtime_error(
        "SPIR-V has no way to end a launch, so assert and __trap do not work; define NDEBUG, or put the call under #if "
        "!PKA_TARGET_SPIRV");
  }
  throw std::runtime_error(
      concat("a kernel uses ", demangle(symbol), ", which neither the sources nor this target define"));
}

}  // namespace pka::cli::build
