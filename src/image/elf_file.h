// A bounds-checked reader for 64-bit little-endian ELF files: their sections, symbols and notes.
#pragma once

#include <elf.h>

#include <string_view>
#include <vector>

#include "image/description.h"

namespace pka::image {

struct ElfSection {
  std::string_view name;
  Elf64_Shdr header{};
  Bytes data;  // empty if the section takes no room in the file
};

struct ElfSymbol {
  std::string_view name;
  Elf64_Sym entry{};

  [[nodiscard]] unsigned type() const { return ELF64_ST_TYPE(entry.st_info); }
  [[nodiscard]] bool isDefined() const { return entry.st_shndx != SHN_UNDEF; }
};

struct ElfNote {
  std::string_view owner;
  std::uint32_t type = 0;
  Bytes data;
};

// Refers to the file's bytes, which must outlive it. An offset that is out of bounds throws PKA_ERROR_INVALID_IMAGE.
// The constructor checks every section and segment, because drivers are handed such files without a length.
class ElfFile {
 public:
  explicit ElfFile(Bytes file);

  [[nodiscard]] Bytes bytes() const { return file_; }
  [[nodiscard]] std::size_t size() const { return file_.size(); }
  // The offset at which the last table, section or segment ends.
  [[nodiscard]] std::size_t usedBytes() const { return usedBytes_; }
  [[nodiscard]] const Elf64_Ehdr& header() const { return header_; }
  [[nodiscard]] const std::vector<ElfSection>& sections() const { return sections_; }
  // These return the first section with that name or type, or null.
  [[nodiscard]] const ElfSection* section(std::string_view name) const;
  [[nodiscard]] const ElfSection* sectionOfType(std::uint32_t type) const;
  // `table` is SHT_SYMTAB or SHT_DYNSYM. Empty if there is no such table.
  [[nodiscard]] std::vector<ElfSymbol> symbols(std::uint32_t table) const;
  [[nodiscard]] std::vector<ElfNote> notes() const;

 private:
  void readSections();
  Bytes use(Bytes part);

  Bytes file_;
  Elf64_Ehdr header_{};
  std::vector<ElfSection> sections_;
  std::size_t usedBytes_ = sizeof header_;
};

}  // namespace pka::image
