#include "image/host_object.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "image/byte_reader.h"
#include "image/demangle.h"
#include "image/elf_file.h"
#include "image/limits.h"
#include "image/param_types.h"

namespace pka::image {
namespace {

constexpr std::string_view kVersionSymbol = "pkaHostObjectVersion";
// A function's static variable is mangled as _ZZ, the function's own encoding, E, and the variable's name.
constexpr std::string_view kRecordPrefix = "_ZZ";
constexpr std::string_view kRecordSuffix = "E9pkaKernel";
// The symbol of pka::dialect::paramTypes<PkaThread, ...> spells a kernel's parameter types, with every alias resolved.
// PkaThread is a struct local to the kernel, so its name says which kernel that is.
constexpr std::string_view kParamTypesPrefix = "_ZN3pka7dialect10paramTypesIZ";

// The symbol's section, if the symbol lies wholly inside one that gets loaded.
const ElfSection* loadedSectionOf(const ElfFile& elf, const ElfSymbol& symbol) {
  if (!symbol.isDefined() || symbol.entry.st_shndx >= elf.sections().size()) return nullptr;
  const ElfSection& section = elf.sections()[symbol.entry.st_shndx];
  const std::uint64_t offset = symbol.entry.st_value - section.header.sh_addr;
  const bool inside = offset <= section.header.sh_size && symbol.entry.st_size <= section.header.sh_size - offset;
  return inside && (section.header.sh_flags & SHF_ALLOC) != 0 ? &section : nullptr;
}

Bytes contentsOf(const ElfFile& elf, const ElfSymbol& symbol) {
  const ElfSection* section = loadedSectionOf(elf, symbol);
  if (section == nullptr || section->data.size() != section->header.sh_size) {
    refuse("the host object's symbol ", abbreviate(symbol.name), " lies outside the file");
  }
  return section->data.subspan(symbol.entry.st_value - section->header.sh_addr, symbol.entry.st_size);
}

std::string targetOf(const ElfFile& elf) {
  if (elf.header().e_machine == EM_X86_64) return "x86_64";
  if (elf.header().e_machine == EM_AARCH64) return "aarch64";
  refuse("the host object is for ELF machine ", elf.header().e_machine, ", but pka knows only x86_64 and aarch64");
}

std::uint32_t checkedVersion(const ElfFile& elf, const std::vector<ElfSymbol>& symbols) {
  const auto marker = std::ranges::find(symbols, kVersionSymbol, &ElfSymbol::name);
  if (marker == symbols.end() || elf.header().e_type != ET_DYN) {
    refuse(
        "the file is an ordinary program, library or object file for a CPU, or a stripped host object; make kernels "
        "for the host with `pka build`");
  }
  const auto version = readAt<std::uint32_t>(contentsOf(elf, *marker), 0, "the host object's version");
  if (version == 0 || version > dialect::kHostObjectVersion) {
    refuse("the host object has version ", version, ", but this pka reads up to version ", dialect::kHostObjectVersion,
           "; update pka");
  }
  return version;
}

// A function with C linkage is encoded by its name alone: "5saxpy", or "N2ns5saxpyE" inside a namespace.
std::string_view plainName(std::string_view encoding) {
  if (encoding.starts_with('N')) encoding.remove_prefix(1);
  std::string_view name;
  for (;;) {
    std::size_t length = 0;
    const auto [digitsEnd, error] = std::from_chars(encoding.data(), encoding.data() + encoding.size(), length);
    encoding.remove_prefix(digitsEnd - encoding.data());
    if (error != std::errc{} || length > encoding.size()) return name;
    name = encoding.substr(0, length);
    encoding.remove_prefix(length);
  }
}

std::string_view encodingOf(std::string_view record) {
  return record.substr(kRecordPrefix.size(), record.size() - kRecordPrefix.size() - kRecordSuffix.size());
}

// "k(int)::local" gives "k(int)". Mangled names cannot be compared instead, because a symbol refers to its own earlier
// parts by position.
std::string enclosingFunction(const std::string& localName) { return localName.substr(0, localName.rfind("::")); }

// Maps each kernel's declaration to its parameters' types.
std::unordered_map<std::string, std::vector<std::string>> findParamTypes(const std::vector<ElfSymbol>& symbols) {
  std::unordered_map<std::string, std::vector<std::string>> found;
  for (const ElfSymbol& symbol : symbols) {
    if (!symbol.name.starts_with(kParamTypesPrefix)) continue;
    const std::vector<std::string> arguments = templateArgumentsOf(symbol.name);
    if (arguments.empty()) continue;
    found.try_emplace(enclosingFunction(arguments.front()), arguments.begin() + 1, arguments.end());
  }
  return found;
}

std::string kernelSymbol(std::string_view record, const std::unordered_set<std::string_view>& functions) {
  const std::string_view encoding = encodingOf(record);
  if (std::string mangled = concat("_Z", encoding); functions.contains(mangled)) return mangled;
  const std::string_view plain = plainName(encoding);
  if (!functions.contains(plain)) refuse("the host object has no kernel for the record ", abbreviate(record));
  return std::string(plain);
}

// A parameter pack has one name for any number of parameters. If the counts differ for that reason, no name is used.
void nameParams(std::vector<Param>& params, std::string_view names) {
  if (static_cast<std::size_t>(std::ranges::count(names, ',')) + 1 != params.size()) return;
  for (Param& param : params) {
    param.name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(names.size(), param.name.size() + 1));
  }
}

Kernel readKernel(Bytes bytes) {
  ByteReader record(bytes, "a host kernel's record");
  const auto header = record.read<dialect::HostKernel>();
  kParams.check(header.paramCount);
  Kernel kernel;
  kernel.requirements.maxThreads = header.maxThreads;
  kernel.requirements.staticSharedBytes = header.staticSharedBytes;
  for (std::uint32_t i = 0; i < header.paramCount; ++i) {
    const auto param = record.read<dialect::HostParam>();
    if (param.size == 0 || param.kind > PKA_PARAM_FLOAT || param.kind == PKA_PARAM_LOCAL) {
      refuse("a host kernel's parameter has kind ", param.kind, " and size ", param.size);
    }
    kernel.params.push_back(
        {.size = param.size, .kind = static_cast<ParamKind>(param.kind), .isStruct = param.kind == PKA_PARAM_BYTES});
  }
  nameParams(kernel.params, asText(record.take(header.namesBytes)));
  return kernel;
}

// Leaves out constants, static variables (_ZL, _ZZ), and those of the compiler and the C library.
bool isVariable(const ElfFile& elf, const ElfSymbol& symbol) {
  const ElfSection* section = loadedSectionOf(elf, symbol);
  const auto starts = [&](std::string_view prefix) { return symbol.name.starts_with(prefix); };
  return section != nullptr && (section->name == ".data" || section->name == ".bss") && symbol.entry.st_size != 0 &&
         symbol.name.find('.') == std::string_view::npos &&
         std::ranges::none_of(std::array{"_ZL", "_ZZ", "_ZT", "_ZG", "__"}, starts);
}

}  // namespace

bool isHostObject(const ElfFile& elf) {
  return std::ranges::count(elf.symbols(SHT_SYMTAB), kVersionSymbol, &ElfSymbol::name) != 0;
}

bool isHostKernelRecord(std::string_view symbol) {
  return symbol.starts_with(kRecordPrefix) && symbol.ends_with(kRecordSuffix);
}

HostObject readHostObject(Bytes file) {
  const ElfFile elf(file);
  std::vector<ElfSymbol> symbols = elf.symbols(SHT_SYMTAB);
  HostObject object;
  object.description.format = Format::Host;
  object.description.target = targetOf(elf);
  object.description.version = std::to_string(checkedVersion(elf, symbols));

  std::unordered_set<std::string_view> functions;
  for (const ElfSymbol& symbol : symbols) {
    if (symbol.type() == STT_FUNC) functions.insert(symbol.name);
  }
  std::ranges::sort(symbols, {}, [](const ElfSymbol& symbol) { return std::pair(symbol.entry.st_value, symbol.name); });
  auto paramTypes = findParamTypes(symbols);
  std::uint64_t recordsEnd = 0;
  for (const ElfSymbol& symbol : symbols) {
    if (symbol.type() != STT_OBJECT) continue;
    if (isHostKernelRecord(symbol.name)) {
      // Overlapping records would let a small file describe a huge number of parameters.
      if (symbol.entry.st_value < recordsEnd) refuse("two of the host object's kernel records overlap");
      recordsEnd = symbol.entry.st_value + symbol.entry.st_size;
      Kernel& kernel = object.description.kernels.emplace_back(readKernel(contentsOf(elf, symbol)));
      kernel.symbol = kernelSymbol(symbol.name, functions);
      if (const auto types = paramTypes.extract(enclosingFunction(demangle(symbol.name).name))) {
        addTypes(kernel.params, types.mapped());
      }
      object.kernelRecords.push_back(symbol.entry.st_value);
    } else if (isVariable(elf, symbol)) {
      object.description.variables.push_back({.symbol = std::string(symbol.name), .size = symbol.entry.st_size});
      object.variableAddresses.push_back(symbol.entry.st_value);
    }
  }
  return object;
}

Description describeHostObject(Bytes file) { return readHostObject(file).description; }

}  // namespace pka::image
