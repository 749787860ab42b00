#include "image/host_object.h"

#include <algorithm>
#include <optional>

#include "image/byte_reader.h"
#include "image/elf_file.h"
#include "image/formats/first_version_names.h"
#include "image/limits.h"

namespace pka::image {
namespace {

// Far more than any kernel gets, and small enough that a block's frames cannot overflow a size.
constexpr std::uint64_t kLargestFrame = 1 << 24;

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
  const auto marker = std::ranges::find(symbols, kHostVersionSymbol, &ElfSymbol::name);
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

void checkVectorCodes(ByteReader& bytes, std::uint32_t count) {
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto code = bytes.read<dialect::HostVectorCode>();
    if (code.frameBytes > kLargestFrame) refuse("a host kernel asks for frames of ", code.frameBytes, " bytes");
  }
}

Param readParam(ByteReader& bytes) {
  const auto param = bytes.read<dialect::HostParam>();
  if (param.size == 0 || param.kind > PKA_PARAM_FLOAT || param.kind == PKA_PARAM_LOCAL) {
    refuse("a host kernel's parameter has kind ", param.kind, " and size ", param.size);
  }
  return {.size = param.size, .kind = static_cast<ParamKind>(param.kind), .isStruct = param.kind == PKA_PARAM_BYTES};
}

class ObjectReader {
 public:
  explicit ObjectReader(Bytes file) : elf_(file), symbols_(elf_.symbols(SHT_SYMTAB)) {}

  HostObject read() && {
    object_.description.format = Format::Host;
    object_.description.target = targetOf(elf_);
    const std::uint32_t version = checkedVersion(elf_, symbols_);
    object_.description.version = std::to_string(version);
    std::ranges::sort(symbols_, {}, [](const ElfSymbol& one) { return std::pair(one.entry.st_value, one.name); });
    if (version == 1) oldNames_.emplace(symbols_);
    for (const ElfSymbol& symbol : symbols_) {
      if (symbol.type() != STT_OBJECT) continue;
      if (oldNames_ ? FirstVersionNames::isRecord(symbol.name) : symbol.name.starts_with(kHostRecordPrefix)) {
        addKernel(symbol);
      } else if (symbol.name == kHostChecksSymbol && object_.checksAddress == 0) {
        object_.checksAddress = symbol.entry.st_value;
        object_.description.target += kCheckedSuffix;
      } else if (isVariable(symbol)) {
        object_.description.variables.push_back({.symbol = std::string(symbol.name), .size = symbol.entry.st_size});
        object_.variableAddresses.push_back(symbol.entry.st_value);
      }
    }
    return std::move(object_);
  }

 private:
  void addKernel(const ElfSymbol& symbol) {
    // Overlapping records would let a small file describe a huge number of parameters.
    if (symbol.entry.st_value < recordsEnd_) refuse("two of the host object's kernel records overlap");
    recordsEnd_ = symbol.entry.st_value + symbol.entry.st_size;

    ByteReader bytes(contentsOf(elf_, symbol), "a host kernel's record");
    const auto header = bytes.read<dialect::HostKernel>();
    kParams.check(header.paramCount);
    HostRecord& record = object_.records.emplace_back(HostRecord{.address = symbol.entry.st_value});
    record.engines =
        oldNames_ ? dialect::HostEngines{dialect::kHostNeedsFibers, 0} : bytes.read<dialect::HostEngines>();
    checkVectorCodes(bytes, record.engines.vectorCodeCount);

    Kernel& kernel = object_.description.kernels.emplace_back();
    kernel.requirements.maxThreads = header.maxThreads;
    kernel.requirements.staticSharedBytes = header.staticSharedBytes;
    for (std::uint32_t i = 0; i < header.paramCount; ++i) kernel.params.push_back(readParam(bytes));
    const std::string_view text = asText(bytes.take(header.textBytes));
    if (oldNames_) {
      oldNames_->name(kernel, symbol.name, text);
      record.engineNote = "scalar, because pka 1.0 built it";
    } else {
      kernel.symbol = symbol.name.substr(kHostRecordPrefix.size());
      record.engineNote = text;
    }
  }

  [[nodiscard]] bool isVariable(const ElfSymbol& symbol) const {
    const ElfSection* section = loadedSectionOf(elf_, symbol);
    if (section == nullptr || (section->name != ".data" && section->name != ".bss")) return false;
    const bool isExported = ELF64_ST_BIND(symbol.entry.st_info) != STB_LOCAL;
    return symbol.entry.st_size != 0 && (oldNames_ ? FirstVersionNames::isVariable(symbol.name) : isExported);
  }

  const ElfFile elf_;
  std::vector<ElfSymbol> symbols_;
  std::optional<FirstVersionNames> oldNames_;
  HostObject object_;
  std::uint64_t recordsEnd_ = 0;
};

}  // namespace

bool isHostObject(const ElfFile& elf) {
  return std::ranges::count(elf.symbols(SHT_SYMTAB), kHostVersionSymbol, &ElfSymbol::name) != 0;
}

HostObject readHostObject(Bytes file) { return ObjectReader(file).read(); }

Description describeHostObject(Bytes file) { return readHostObject(file).description; }

}  // namespace pka::image
