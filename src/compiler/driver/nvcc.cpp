#include "compiler/driver/nvcc.h"

#include <unordered_map>
#include <unordered_set>

#include "compiler/driver/make_rule.h"
#include "compiler/driver/system.h"
#include "compiler/driver/toolchain.h"
#include "image/demangle.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

// nvcc splits an option's value at commas, and then hands it to a shell inside double quotes.
std::string pathForNvcc(const std::string& path) {
  if (path.find_first_of("\"$`\\\n") != std::string::npos) {
    throw std::runtime_error(concat("nvcc cannot take the path ", abbreviate(path),
                                    ", which has a quote, '$', a backslash or a newline; rename it"));
  }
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

Arguments sourceArguments(const Build& build) {
  const Settings& settings = build.settings;
  // Only this folder, so that nvcc keeps its own CUDA headers.
  Arguments arguments{"-std=" + settings.standard,
                      concat("-D", familyMacro(Family::Nvidia), "=1"),
                      "-isystem",
                      pathForNvcc(compilerFolder() + "/include/nvcc"),
                      "-include",
                      "pka/kernel.h"};
  if (settings.debug) arguments.emplace_back("-lineinfo");
  if (settings.fastMath) arguments.emplace_back("--use_fast_math");
  for (const std::string& define : settings.defines) arguments.push_back("-D" + macroForNvcc(define));
  for (const std::string& folder : settings.includeFolders) arguments.push_back("-I" + pathForNvcc(folder));
  for (const std::string& source : build.sources) {
    const std::string path = asOperand(source);
    const std::string listed = pathForNvcc(path);
    arguments = arguments + (&source == &build.sources.back() ? Arguments{path} : Arguments{"-include", listed});
  }
  return arguments;
}

// The driver would refuse these only when the program runs.
void refuseUndefinedFunctions(std::string_view ptx) {
  constexpr std::string_view kDeclaration = "\n.extern .func ";
  for (std::size_t at = 0; (at = ptx.find(kDeclaration, at)) != std::string_view::npos;) {
    at = ptx.find_first_not_of(' ', at + kDeclaration.size());
    if (ptx[at] == '(') at = ptx.find_first_not_of(' ', ptx.find(')', at) + 1);
    const std::string_view name = ptx.substr(at, ptx.find_first_of("(; \n", at) - at);
    if (!isProvidedByNvidia(name)) {
      throw std::runtime_error(concat("a kernel uses ", abbreviate(image::demangle(name).name),
                                      ", which neither the sources nor this target define"));
    }
  }
}

}  // namespace

TargetResult compileWithNvcc(const Build& build, const Target& target) {
  const TemporaryFolder folder;
  const std::string rule = folder.file("kernels.d");
  std::string code = folder.file("kernels.ptx");
  const std::string warnings = runOrThrow(
      Arguments{build.nvcc, "-x", "cu", "-ptx", "-arch=" + target.cudaArchitecture(), "--expt-relaxed-constexpr",
                "--extended-lambda", "-Wno-deprecated-gpu-targets", "-MD", "-MF", rule, "-MT", "image", "-o", code} +
      sourceArguments(build));
  refuseUndefinedFunctions(readText(code));
  if (target.wantsCubin()) code = assemblePtx(build.settings, target, code);
  const std::vector<std::byte> bytes = image::readFile(code);
  return {image::openContainer(bytes).at(0).unpack(), readMakeRule(readText(rule)), {warnings}};
}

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

}  // namespace pka::compiler
