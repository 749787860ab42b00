#include "image/elf_file.h"

#include <algorithm>

#include "image/byte_reader.h"

namespace pka::image {
namespace {

constexpr std::string_view kWhat = "the ELF file";

// Limits the total length of the names that are read. Names may share bytes, so a small file could otherwise refer to
// one long string a million times. Real linkers stay far below the limit.
class StringTable {
 public:
  StringTable(Bytes table, std::size_t fileBytes) : table_(table), allowance_(16 * fileBytes) {}

  std::string_view at(std::uint32_t offset) {
    const std::string_view name = stringAt(table_, offset, "an ELF string table");
    if (name.size() > allowance_) refuse(kWhat, " is damaged: its names add up to many times its size");
    allowance_ -= name.size();
    return name;
  }

 private:
  Bytes table_;
  std::size_t allowance_;
};

template <typename Record>
Bytes table(Bytes file, std::uint64_t offset, std::uint64_t count, std::uint16_t recordBytes) {
  if (count == 0) return {};
  if (recordBytes != sizeof(Record) || count > UINT32_MAX) refuse(kWhat, " is damaged: a table has a wrong size");
  return slice(file, offset, count * sizeof(Record), kWhat);
}

// CUDA has section types of its own for memory that the file does not hold.
bool takesNoRoom(const Elf64_Ehdr& file, const Elf64_Shdr& section) {
  constexpr std::uint32_t kCudaGlobal = SHT_LOPROC + 7;
  constexpr std::uint32_t kCudaLocal = SHT_LOPROC + 9;
  constexpr std::uint32_t kCudaShared = SHT_LOPROC + 10;
  constexpr std::uint32_t kCudaReservedShared = SHT_LOPROC + 21;
  const std::uint32_t type = section.sh_type;
  return type == SHT_NULL || type == SHT_NOBITS ||
         (file.e_machine == EM_CUDA &&
          (type == kCudaGlobal || type == kCudaLocal || type == kCudaShared || type == kCudaReservedShared));
}

}  // namespace

ElfFile::ElfFile(Bytes file) : file_(file), header_(readAt<Elf64_Ehdr>(file, 0, kWhat)) {
  if (!asText(file).starts_with(ELFMAG)) refuse("this is not an ELF file");
  if (header_.e_ident[EI_CLASS] != ELFCLASS64 || header_.e_ident[EI_DATA] != ELFDATA2LSB) {
    refuse("this is a 32-bit or big-endian ELF file; build it for a 64-bit little-endian target");
  }
  ByteReader segments(use(table<Elf64_Phdr>(file, header_.e_phoff, header_.e_phnum, header_.e_phentsize)), kWhat);
  while (!segments.atEnd()) {
    const auto segment = segments.read<Elf64_Phdr>();
    if (segment.p_filesz != 0) use(slice(file, segment.p_offset, segment.p_filesz, kWhat));
  }
  if (header_.e_shoff != 0) readSections();
}

Bytes ElfFile::use(Bytes part) {
  if (!part.empty())
    usedBytes_ = std::max(usedBytes_, static_cast<std::size_t>(part.data() - file_.data()) + part.size());
  return part;
}

void ElfFile::readSections() {
  // If the section count or the index of the names is too large for the ELF header, the first section's header has it.
  const auto first = readAt<Elf64_Shdr>(file_, header_.e_shoff, kWhat);
  const std::uint64_t count = header_.e_shnum != 0 ? header_.e_shnum : first.sh_size;
  const std::uint32_t namesIndex = header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : first.sh_link;

  ByteReader headers(use(table<Elf64_Shdr>(file_, header_.e_shoff, count, header_.e_shentsize)), kWhat);
  sections_.resize(count);
  for (ElfSection& section : sections_) {
    section.header = headers.read<Elf64_Shdr>();
    if (takesNoRoom(header_, section.header) || section.header.sh_size == 0) continue;
    section.data = use(slice(file_, section.header.sh_offset, section.header.sh_size, kWhat));
  }
  if (namesIndex >= count) refuse(kWhat, " is damaged: it has no section ", namesIndex, " for its section names");
  StringTable names(sections_[namesIndex].data, file_.size());
  for (ElfSection& section : sections_) section.name = names.at(section.header.sh_name);
}

const ElfSection* ElfFile::section(std::string_view name) const {
  const auto found = std::ranges::find(sections_, name, &ElfSection::name);
  return found != sections_.end() ? &*found : nullptr;
}

const ElfSection* ElfFile::sectionOfType(std::uint32_t type) const {
  const auto found = std::ranges::find(sections_, type, [](const ElfSection& s) { return s.header.sh_type; });
  return found != sections_.end() ? &*found : nullptr;
}

std::vector<ElfSymbol> ElfFile::symbols(std::uint32_t table) const {
  std::vector<ElfSymbol> symbols;
  const ElfSection* section = sectionOfType(table);
  if (section == nullptr) return symbols;
  if (section->header.sh_link >= sections_.size()) refuse(kWhat, " is damaged: its symbols have no string table");
  StringTable names(sections_[section->header.sh_link].data, file_.size());
  for (ByteReader reader(section->data, "the ELF symbol table"); !reader.atEnd();) {
    const auto entry = reader.read<Elf64_Sym>();
    symbols.push_back({names.at(entry.st_name), entry});
  }
  return symbols;
}

std::vector<ElfNote> ElfFile::notes() const {
  std::vector<ElfNote> notes;
  std::size_t total = 0;
  for (const ElfSection& section : sections_) {
    if (section.header.sh_type != SHT_NOTE) continue;
    total += section.data.size();
    if (total > file_.size()) refuse(kWhat, " is damaged: its notes overlap");
    const std::size_t alignment = section.header.sh_addralign == 8 ? 8 : 4;
    for (ByteReader reader(section.data, "an ELF note"); reader.rest().size() >= sizeof(Elf64_Nhdr);) {
      const auto header = reader.read<Elf64_Nhdr>();
      const std::string_view owner = asText(reader.take(header.n_namesz));
      reader.align(alignment);
      notes.push_back({owner.substr(0, owner.find('\0')), header.n_type, reader.take(header.n_descsz)});
      reader.align(alignment);
    }
  }
  return notes;
}

}  // namespace pka::image
