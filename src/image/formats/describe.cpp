// The steps that all image formats share: detecting the format, checking the limits and completing the description.
#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "image/byte_reader.h"
#include "image/demangle.h"
#include "image/early_start.h"
#include "image/formats/formats.h"
#include "image/host_object.h"
#include "image/limits.h"
#include "image/param_types.h"
#include "image/spirv_conventions.h"

namespace pka::image {
namespace {

Description describeFormat(Format format, Bytes code) {
  switch (format) {
    case Format::Ptx:
      return describePtx(code);
    case Format::Cubin:
      return describeCubin(ElfFile(code));
    case Format::Hsaco:
      return describeHsaco(ElfFile(code));
    case Format::Spirv:
      return describeSpirv(code);
    case Format::Zebin:
      return describeZebin(ElfFile(code));
    case Format::Host:
      break;
  }
  return describeHostObject(code);
}

void checkSymbol(const std::string& symbol) {
  kSymbolBytes.check(symbol.size());
  if (symbol.empty() || symbol.find('\0') != std::string::npos) refuse("the image is damaged: a symbol has no name");
}

void checkKernels(const std::vector<Kernel>& kernels) {
  kSymbols.check(kernels.size());
  std::unordered_set<std::string_view> seen(kernels.size());
  std::uint64_t params = 0;
  for (const Kernel& kernel : kernels) {
    checkSymbol(kernel.symbol);
    if (!seen.insert(kernel.symbol).second)
      refuse("the image defines the kernel ", abbreviate(kernel.symbol), " twice");
    kParams.check(kernel.params.size());
    kImageParams.check(params += kernel.params.size());
    for (const Param& param : kernel.params) kParamBytes.check(param.size);
  }
}

// Returns the variable if this kernel is a locator (see Variable), whose name is __pka_locate_<bytes>_<variable>.
std::optional<Variable> locatedBy(const std::string& kernel) {
  constexpr std::string_view kPrefix = "__pka_locate_";
  if (!kernel.starts_with(kPrefix)) return std::nullopt;
  Variable variable{.locator = kernel};
  const char* const end = kernel.data() + kernel.size();
  const auto [next, error] = std::from_chars(kernel.data() + kPrefix.size(), end, variable.size);
  if (error != std::errc() || end - next < 2 || *next != '_') return std::nullopt;
  variable.symbol.assign(next + 1, end);
  return variable;
}

void moveLocatorsToVariables(Description& description) {
  std::vector<Variable> variables;
  std::unordered_set<std::string> seen;
  std::erase_if(description.kernels, [&](const Kernel& kernel) {
    const std::optional<Variable> variable = locatedBy(kernel.symbol);
    if (variable && seen.insert(variable->symbol).second) variables.push_back(*variable);
    return variable.has_value();
  });
  for (Variable& variable : description.variables) {
    checkSymbol(variable.symbol);
    if (seen.insert(variable.symbol).second) variables.push_back(std::move(variable));
  }
  kSymbols.check(variables.size());
  description.variables = std::move(variables);
}

}  // namespace

bool isCompilerGenerated(std::string_view variable) {
  variable = symbolAsDeclared(variable);
  constexpr std::array<std::string_view, 9> kPrefixes{"$",     ".",         "_$_",        "__hip_cuid",   "__spirv_",
                                                      "__nv_", "__cudart_", "__unnamed_", kEarlyStartMark};
  return variable.empty() ||
         std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return variable.starts_with(prefix); });
}

std::uint32_t threadsIn(const std::array<std::uint32_t, 3>& block) {
  std::uint64_t threads = 1;
  for (const std::uint32_t extent : block) threads = std::min<std::uint64_t>(threads * extent, UINT32_MAX);
  return static_cast<std::uint32_t>(threads);
}

std::optional<Format> detectFormat(Bytes file) {
  if (isSpirv(file)) return Format::Spirv;
  if (!asText(file).starts_with(ELFMAG)) return isPtx(file) ? std::optional(Format::Ptx) : std::nullopt;
  const auto header = readAt<Elf64_Ehdr>(file, 0, "the ELF file");
  if (header.e_machine == EM_CUDA) return Format::Cubin;
  if (header.e_machine == EM_AMDGPU) return Format::Hsaco;
  if (isZebin(header)) return Format::Zebin;
  return header.e_type == ET_DYN ? std::optional(Format::Host) : std::nullopt;
}

Image makeImage(Format format, std::vector<std::byte> code) {
  kImageBytes.check(code.size());
  if (detectFormat(code) != format) refuse("the file is damaged: an image listed as ", formatName(format), " is not");
  if (format == Format::Ptx) cleanPtx(code);
  if (format == Format::Spirv) makeSpirvLittleEndian(code);
  Description description = describeFormat(format, code);
  checkKernels(description.kernels);
  moveLocatorsToVariables(description);
  description.hasInitialiser =
      std::erase_if(description.kernels, [](const Kernel& kernel) { return kernel.symbol == kSpirvInitialiser; }) != 0;
  std::erase_if(description.kernels, [](const Kernel& kernel) { return kernel.symbol.starts_with(kTwinPrefix); });
  for (Kernel& kernel : description.kernels) {
    kernel.sourceSymbol = kernel.symbol;
    kernel.signature = kernel.params;
    kernel.sources.resize(kernel.params.size());
    for (std::uint32_t i = 0; i < kernel.sources.size(); ++i) kernel.sources[i] = {ParamSource::From::Argument, i};
    addTypesFromSymbol(kernel);
    kernel.params = kernel.signature;
  }
  return {std::move(description), std::move(code)};
}

}  // namespace pka::image
