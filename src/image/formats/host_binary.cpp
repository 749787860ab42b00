// Reads the device code inside object files, libraries, programs and static archives for a CPU.
#include <algorithm>

#include "image/byte_reader.h"
#include "image/formats/bundle.h"
#include "image/formats/contents.h"
#include "image/formats/formats.h"
#include "image/host_object.h"

namespace pka::image {
namespace {

constexpr std::string_view kLinkedSection = ".nv_fatbin";
constexpr std::string_view kRelocatableSection = "__nv_relfatbin";  // from nvcc -dc
constexpr std::string_view kArchiveMagic = "!<arch>\n";
constexpr std::string_view kArchive = "the archive";

bool holdsContainers(const ElfSection& section) {
  return section.name == kLinkedSection || section.name == kRelocatableSection || section.name == ".hip_fatbin" ||
         section.name.starts_with(".llvm.offloading");
}

bool holdsData(const ElfSection& section) {
  return section.header.sh_type == SHT_PROGBITS && (section.header.sh_flags & (SHF_ALLOC | SHF_EXECINSTR)) == SHF_ALLOC;
}

// Whether nvcc has linked the device code of relocatable units into this file.
bool hasDeviceLink(const ElfFile& file) {
  if (file.section(kLinkedSection) == nullptr) return false;
  return file.header().e_type != ET_REL || std::ranges::any_of(file.symbols(SHT_SYMTAB), [](const ElfSymbol& symbol) {
           return symbol.isDefined() && symbol.name.starts_with("__cudaRegisterLinkedBinary");
         });
}

void readBundles(Bytes section, Contents& contents) {
  for (ByteReader reader(section, kBundleSection); !reader.atEnd(); reader.align(8)) {
    if (!isBundle(reader.rest())) refuse("the section ", kBundleSection, " holds something other than bundles");
    const Bytes bundle = reader.take(statedBundleBytes(reader.rest()));
    contents.addUnit(openBundle(bundle, [&](const std::string& part) { contents.skip(part); }));
  }
}

// If the device code has been linked, the relocatable section is skipped: it would repeat every kernel and variable.
void readSections(const ElfFile& file, bool isDeviceLinked, Contents& contents) {
  if (file.sections().empty()) return findVendorContainers(file.bytes(), contents);
  std::uint64_t totalBytes = 0;
  std::vector<Entry> bundled;  // from hipcc -fgpu-rdc, which gives each target a section
  for (const ElfSection& section : file.sections()) {
    totalBytes += section.data.size();
    if (totalBytes > file.size()) refuse("the ELF file is damaged: its sections overlap");
    if (section.name == kRelocatableSection && isDeviceLinked) {
      contents.skip("the section ", section.name, ", whose relocatable code is also there in linked form");
    } else if (section.name == kBundleSection) {
      readBundles(section.data, contents);
    } else if (holdsContainers(section)) {
      readVendorContainers(section.data, contents);
    } else if (section.name.starts_with(kOffloadBundleMagic)) {
      const std::string_view id = section.name.substr(kOffloadBundleMagic.size());
      if (std::optional<Entry> entry = openBundledPart(id, section.data, contents))
        bundled.push_back(std::move(*entry));
    }
  }
  contents.addUnit(std::move(bundled));
  // A program may also embed containers as plain arrays, which it loads itself.
  for (const ElfSection& section : file.sections()) {
    if (holdsData(section) && !holdsContainers(section) && section.name != kBundleSection)
      findVendorContainers(section.data, contents);
  }
}

struct Member {
  std::string name;
  Bytes data;
};

// GNU ar keeps long names in a member of their own, and BSD ar at the start of each member.
std::string_view takeName(std::string_view field, Bytes& data, std::string_view longNames) {
  constexpr std::size_t kLongestName = 256;
  if (field.starts_with("#1/")) {
    const Bytes name = slice(data, 0, parseWholeNumber(field.substr(3)).value_or(0), kArchive);
    data = data.subspan(name.size());
    return trim(asText(name), kBlanks);
  }
  const std::optional<std::uint64_t> offset = field.starts_with('/') ? parseWholeNumber(field.substr(1)) : std::nullopt;
  if (offset && *offset < longNames.size()) field = longNames.substr(*offset, kLongestName);
  return trim(field.substr(0, field.find('\n')), "/");
}

std::vector<Member> membersOf(Bytes file) {
  constexpr std::size_t kHeaderBytes = 60;
  std::vector<Member> members;
  std::string_view longNames;
  ByteReader reader(file, kArchive);
  for (reader.take(kArchiveMagic.size()); !reader.atEnd(); reader.align(2)) {
    const std::string_view header = asText(reader.take(kHeaderBytes));
    const std::optional<std::uint64_t> size = parseWholeNumber(trim(header.substr(48, 10)));
    if (!size || !header.ends_with("`\n")) refuse(kArchive, " is damaged: a member has no header");
    Bytes data = reader.take(*size);
    const std::string_view field = trim(header.substr(0, 16));
    if (field == "//") longNames = asText(data);
    const std::string_view name = takeName(field, data, longNames);
    const bool isIndex = name.empty() || field == "/SYM64/" || name.starts_with("__.SYMDEF");
    if (!isIndex && !trimmedText(data).empty()) members.push_back({abbreviate(name), data});
  }
  return members;
}

}  // namespace

bool isHostBinary(Bytes file) {
  if (!asText(file).starts_with(ELFMAG) || detectFormat(file).value_or(Format::Host) != Format::Host) return false;
  const ElfFile elf(file);
  return elf.header().e_type != ET_DYN || !isHostObject(elf);
}

void readHostBinary(const ElfFile& file, Contents& contents) { readSections(file, hasDeviceLink(file), contents); }

bool isArchive(Bytes file) { return asText(file).starts_with(kArchiveMagic); }

std::vector<Bytes> findSections(Bytes file, std::string_view name) {
  std::vector<Bytes> found;
  for (const Member& object : isArchive(file) ? membersOf(file) : std::vector<Member>{{"", file}}) {
    if (!asText(object.data).starts_with(concat(ELFMAG, char{ELFCLASS64}))) continue;
    const ElfFile elf(object.data);
    if (const ElfSection* section = elf.section(name)) found.push_back(section->data);
  }
  return found;
}

void readArchive(Bytes file, Contents& contents) {
  std::vector<Member> members = membersOf(file);
  std::erase_if(members, [&](const Member& member) {
    const bool isNarrow = asText(member.data).starts_with(concat(ELFMAG, char{ELFCLASS32}));
    if (isNarrow) contents.skip("the member ", member.name, ", which is a 32-bit ELF file");
    return isNarrow;
  });
  const bool isDeviceLinked = std::ranges::any_of(
      members, [](const Member& member) { return isHostBinary(member.data) && hasDeviceLink(ElfFile(member.data)); });
  std::vector<Entry> forIntel;  // ocloc writes the same kernels for several GPUs as an archive
  for (const Member& member : members) {
    contents.member = member.name;
    if (isHostBinary(member.data)) {
      readSections(ElfFile(member.data), isDeviceLinked, contents);
    } else if (startsVendorContainer(member.data)) {
      readVendorContainers(member.data, contents);
    } else if (std::optional<Entry> entry = openPart("the member", member.data, contents)) {
      if (entry->format == Format::Zebin || member.name == "generic_ir") {
        forIntel.push_back(std::move(*entry));
      } else {
        contents.addUnit({std::move(*entry)});
      }
    }
  }
  contents.member.clear();
  contents.addUnit(std::move(forIntel));
}

}  // namespace pka::image
