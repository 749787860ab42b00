// Reads NVIDIA's ELF files. NVIDIA does not document them: the numbers here are those that ptxas writes.
#include <algorithm>
#include <unordered_map>

#include "image/byte_reader.h"
#include "image/formats/formats.h"

namespace pka::image {
namespace {

constexpr std::string_view kKernelInformation = "the cubin's kernel information";
constexpr unsigned kEntryPointFlag = 0x10;  // in st_other

enum AttributeId : std::uint8_t {
  kMaxThreads = 0x05,
  kArchitectureSpecific = 0x09,  // in .nv.compat; the others are in .nv.info.<kernel>
  kRequiredBlock = 0x10,
  kParam = 0x17,
  kRequiredCluster = 0x3d,
  kLargeParam = 0x45,
};

struct ParamRecord {
  std::uint32_t index;
  std::uint16_t ordinal;
  std::uint16_t offset;
  std::uint32_t sizeAndFlags;
};

// Calls `visit(id, value)` for each attribute. A value is either two bytes, or a two-byte length and that many bytes.
template <typename Visit>
void forEachAttribute(Bytes section, const Visit& visit) {
  constexpr std::uint8_t kSizedValue = 4;
  for (ByteReader reader(section, kKernelInformation); !reader.atEnd();) {
    const auto encoding = reader.read<std::uint8_t>();
    const auto id = reader.read<std::uint8_t>();
    visit(id, reader.take(encoding == kSizedValue ? reader.read<std::uint16_t>() : 2));
  }
}

std::string cubinTarget(const ElfFile& file) {
  constexpr unsigned kLastOldAbi = 7;
  const std::uint32_t flags = file.header().e_flags;
  const bool oldAbi = file.header().e_ident[EI_ABIVERSION] <= kLastOldAbi;
  bool specific = (flags & (oldAbi ? 0x800U : 0x8U)) != 0;
  if (const ElfSection* compatibility = file.section(".nv.compat")) {
    forEachAttribute(compatibility->data, [&](std::uint8_t id, Bytes value) {
      if (id == kArchitectureSpecific) specific = readAt<std::uint8_t>(value, 0, kKernelInformation) != 0;
    });
  }
  return concat("sm_", (oldAbi ? flags : flags >> 8U) & 0xffU, specific ? "a" : "");
}

void readAttributes(Kernel& kernel, Bytes section) {
  using Shape = std::array<std::uint32_t, 3>;
  std::vector<std::pair<std::uint16_t, std::uint32_t>> sizes;
  forEachAttribute(section, [&](std::uint8_t id, Bytes value) {
    if (id == kMaxThreads) kernel.requirements.maxThreads = threadsIn(readAt<Shape>(value, 0, kKernelInformation));
    if (id == kRequiredBlock) kernel.requirements.block = readAt<Shape>(value, 0, kKernelInformation);
    if (id == kRequiredCluster) kernel.requirements.cluster = readAt<Shape>(value, 0, kKernelInformation);
    if (id == kParam || id == kLargeParam) {
      const auto record = readAt<ParamRecord>(value, 0, kKernelInformation);
      sizes.emplace_back(record.ordinal, id == kParam ? record.sizeAndFlags >> 18U : record.sizeAndFlags & 0xffffU);
    }
  });
  std::ranges::sort(sizes);
  for (const auto& [ordinal, size] : sizes) {
    if (ordinal != kernel.params.size()) {
      refuse("the cubin is damaged: parameter ", kernel.params.size(), " of ", abbreviate(kernel.symbol),
             " is missing");
    }
    kernel.params.push_back({size});
  }
}

}  // namespace

Description describeCubin(const ElfFile& file) {
  if (file.header().e_type == ET_REL) {
    throw UnusableImage("this is an unlinked CUDA object, as nvcc -dc makes; link it with nvcc -dlink -cubin");
  }
  const std::vector<ElfSymbol> symbols = file.symbols(SHT_SYMTAB);
  if (symbols.empty()) refuse("the cubin is truncated or damaged: it has no symbol table");
  std::unordered_map<std::string_view, const ElfSection*> sections(file.sections().size());
  for (const ElfSection& section : file.sections()) sections.emplace(section.name, &section);
  // From sm_90 on, a kernel's shared section starts with memory that the system keeps.
  const bool reserves = std::ranges::find(symbols, ".nv.reservedSmem.offset0", &ElfSymbol::name) != symbols.end();
  const std::uint64_t reservedBytes = reserves ? 1024 : 0;

  Description description{.format = Format::Cubin, .target = cubinTarget(file)};
  std::uint64_t attributeBytes = 0;
  for (const ElfSymbol& symbol : symbols) {
    if (!symbol.isDefined()) continue;
    if (symbol.type() == STT_OBJECT && !isCompilerGenerated(symbol.name) &&
        symbol.entry.st_shndx < file.sections().size()) {
      const std::string_view home = file.sections()[symbol.entry.st_shndx].name;
      if (home.starts_with(".nv.global") || home == ".nv.constant3") {
        description.variables.push_back({std::string(symbol.name), symbol.entry.st_size});
      }
    }
    if (symbol.type() != STT_FUNC || (symbol.entry.st_other & kEntryPointFlag) == 0) continue;
    Kernel& kernel = description.kernels.emplace_back(Kernel{.symbol = std::string(symbol.name)});
    kernel.isLocal = ELF64_ST_BIND(symbol.entry.st_info) == STB_LOCAL;
    const auto information = sections.find(concat(".nv.info.", symbol.name));
    if (information == sections.end())
      refuse("the cubin is damaged: it has no information on ", abbreviate(symbol.name));
    attributeBytes += information->second->data.size();
    if (attributeBytes > file.size()) refuse("the cubin is damaged: its kernels' information overlaps");
    readAttributes(kernel, information->second->data);
    if (const auto shared = sections.find(concat(".nv.shared.", symbol.name)); shared != sections.end()) {
      const std::uint64_t bytes = shared->second->header.sh_size;
      kernel.requirements.staticSharedBytes = static_cast<std::uint32_t>(bytes - std::min(bytes, reservedBytes));
    }
  }
  return description;
}

}  // namespace pka::image
