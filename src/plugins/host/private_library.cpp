// A loader for the small part of ELF that host objects use. It copies the segments into fresh memory, applies the
// relocations and runs the constructors. If it meets anything that it does not support, it gives up before any code has
// run, and the caller uses the system's loader.
#include <dlfcn.h>
#include <pka/kernel/host_abi.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>

#include "image/byte_reader.h"
#include "image/elf_file.h"
#include "plugins/host/library.h"
#include "plugins/host/machine.h"

namespace pka::host {
namespace {

constexpr std::uint64_t kLargestObject = std::uint64_t{1} << 46;
constexpr std::string_view kWhat = "the host object's dynamic linking data";

struct ThreadLocalLayout {
  std::uint64_t owner = 0;  // identifies the object; unlike an address, it is never reused
  image::Bytes initial;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
};

// What the object's code passes to __tls_get_addr.
struct ThreadLocalIndex {
  const ThreadLocalLayout* layout;
  std::uint64_t offset;
};

// An object's thread-local variables describe the running block, and in version 1 they are its shared memory too. A
// thread runs one block at a time, so one area for each thread serves all objects.
struct ThreadLocalArea {
  std::uint64_t owner = 0;
  std::byte* start = nullptr;
};
thread_local ThreadLocalArea area;

[[gnu::noinline]] void resetAreaFor(const ThreadLocalLayout& layout) {
  thread_local std::vector<std::byte> storage;
  storage.assign(layout.bytes + layout.alignment, std::byte{});
  const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(storage.data()) % layout.alignment;
  area = {layout.owner, storage.data() + (layout.alignment - misalignment)};
  std::ranges::copy(layout.initial, area.start);
}

void* threadLocalAddress(const ThreadLocalIndex* index) noexcept {
  if (area.owner != index->layout->owner) resetAreaFor(*index->layout);
  return area.start + index->offset;
}

// The C library's vector math, which the process may not have loaded yet. Null if it is not installed.
void* vectorMathLibrary() {
  static void* const library = dlopen("libmvec.so.1", RTLD_NOW | RTLD_LOCAL);
  return library;
}

bool isPartOfCLibrary(std::string_view library) {
  if (library == "libmvec.so.1") return vectorMathLibrary() != nullptr;
  return library == "libc.so.6" || library == "libm.so.6" || library == "ld-linux-x86-64.so.2";
}

bool isUnderstood(std::int64_t tag) {
  constexpr std::array kTags{DT_NULL,       DT_HASH,         DT_GNU_HASH,   DT_STRTAB,       DT_STRSZ,   DT_SYMTAB,
                             DT_SYMENT,     DT_RELA,         DT_RELASZ,     DT_RELAENT,      DT_JMPREL,  DT_PLTRELSZ,
                             DT_PLTREL,     DT_PLTGOT,       DT_INIT,       DT_FINI,         DT_FLAGS,   DT_FLAGS_1,
                             DT_INIT_ARRAY, DT_INIT_ARRAYSZ, DT_FINI_ARRAY, DT_FINI_ARRAYSZ, DT_VERNEED, DT_VERNEEDNUM,
                             DT_VERSYM,     DT_RELACOUNT,    DT_BIND_NOW,   DT_RUNPATH,      DT_RPATH};
  return std::ranges::find(kTags, tag) != kTags.end();
}

class PrivateLibrary final : public Library {
 public:
  ~PrivateLibrary() override {
    std::for_each(destructors_.rbegin(), destructors_.rend(), [](Function destructor) { destructor(); });
    if (!mapping_.empty()) munmap(mapping_.data(), mapping_.size());
  }

  bool load(image::Bytes file) {
    const image::ElfFile elf(file);
    if (!readDynamicSection(elf)) return false;
    std::vector<Elf64_Phdr> segments;
    segments.reserve(elf.header().e_phnum);
    for (std::size_t i = 0; i < elf.header().e_phnum; ++i) {
      segments.push_back(image::readAt<Elf64_Phdr>(file, elf.header().e_phoff + i * sizeof(Elf64_Phdr), kWhat));
    }
    if (!copySegments(file, segments)) return false;
    const std::vector<image::ElfSymbol> symbols = elf.symbols(SHT_DYNSYM);
    if (!relocate(table(DT_RELA, DT_RELASZ), symbols) || !relocate(table(DT_JMPREL, DT_PLTRELSZ), symbols)) {
      return false;
    }
    const std::vector<Function> constructors = functions(DT_INIT, DT_INIT_ARRAY, DT_INIT_ARRAYSZ);
    std::vector<Function> destructors = functions(DT_FINI, DT_FINI_ARRAY, DT_FINI_ARRAYSZ);
    if (!protect(segments)) return false;
    for (const Function constructor : constructors) constructor();
    destructors_ = std::move(destructors);
    tags_.clear();
    return true;
  }

  [[nodiscard]] std::byte* base() const override { return memory_.data(); }

 private:
  using Function = void (*)();

  static std::uint64_t pageBytes() { return static_cast<std::uint64_t>(getpagesize()); }
  [[nodiscard]] std::uint64_t address(std::uint64_t offset) const {
    return reinterpret_cast<std::uintptr_t>(base()) + offset;
  }
  [[nodiscard]] std::span<std::byte> at(std::uint64_t offset, std::uint64_t bytes) const {
    image::slice(memory_, offset, bytes, kWhat);
    return memory_.subspan(offset, bytes);
  }
  image::Bytes table(std::int64_t addressTag, std::int64_t sizeTag) { return at(tags_[addressTag], tags_[sizeTag]); }

  bool readDynamicSection(const image::ElfFile& elf) {
    const image::ElfSection* dynamic = elf.sectionOfType(SHT_DYNAMIC);
    const image::ElfSection* strings = elf.section(".dynstr");
    if (dynamic == nullptr || strings == nullptr) return false;
    for (std::size_t offset = 0; offset < dynamic->data.size(); offset += sizeof(Elf64_Dyn)) {
      const auto entry = image::readAt<Elf64_Dyn>(dynamic->data, offset, kWhat);
      const bool known = entry.d_tag == DT_NEEDED
                             ? isPartOfCLibrary(image::stringAt(strings->data, entry.d_un.d_val, kWhat))
                             : isUnderstood(entry.d_tag);
      if (!known) return false;
      tags_[entry.d_tag] = entry.d_un.d_val;
    }
    return true;
  }

  bool copySegments(image::Bytes file, const std::vector<Elf64_Phdr>& segments) {
    std::uint64_t end = 0;
    std::uint64_t alignment = pageBytes();
    for (const Elf64_Phdr& segment : segments) {
      if (segment.p_type != PT_LOAD && segment.p_type != PT_TLS) continue;
      if (std::max(segment.p_vaddr, segment.p_memsz) > kLargestObject || segment.p_filesz > segment.p_memsz ||
          segment.p_align > kLargestPage) {
        return false;
      }
      // Each thread allocates this much in the middle of a launch, where a failure cannot be reported.
      if (segment.p_type == PT_TLS && segment.p_memsz > std::uint64_t{4} * dialect::kHostSharedBytes) return false;
      if (segment.p_type != PT_LOAD) continue;
      // Otherwise segments with different protections could share a page.
      if (segment.p_align < pageBytes()) return false;
      end = std::max(end, segment.p_vaddr + segment.p_memsz);
      alignment = std::max(alignment, std::bit_ceil(segment.p_align));
    }
    if (!map(end, alignment)) return declineOrFail();
    static std::atomic<std::uint64_t> owners = 0;
    for (const Elf64_Phdr& segment : segments) {
      if (segment.p_type == PT_LOAD) {
        std::ranges::copy(image::slice(file, segment.p_offset, segment.p_filesz, kWhat),
                          at(segment.p_vaddr, segment.p_filesz).begin());
      } else if (segment.p_type == PT_TLS) {
        threadLocals_ = {++owners, at(segment.p_vaddr, segment.p_filesz), segment.p_memsz,
                         std::max<std::size_t>(segment.p_align, 1)};
      }
    }
    return true;
  }

  bool map(std::uint64_t bytes, std::uint64_t alignment) {
    const std::uint64_t padded = bytes + alignment - pageBytes();
    void* start = mmap(nullptr, padded, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return false;
    mapping_ = {static_cast<std::byte*>(start), padded};
    memory_ = mapping_.subspan(-reinterpret_cast<std::uintptr_t>(start) % alignment, bytes);
    return true;
  }

  static bool declineOrFail() {
    if (errno != ENOMEM) return false;
    fail(PKA_ERROR_OUT_OF_MEMORY,
         "cannot map a host object: the process has reached `ulimit -v` or vm.max_map_count; destroy some modules");
  }

  [[nodiscard]] std::optional<std::uint64_t> resolve(const image::ElfSymbol& symbol) const {
    if (symbol.type() == STT_GNU_IFUNC && symbol.isDefined()) return std::nullopt;
    if (symbol.isDefined()) return address(symbol.entry.st_value);
    if (symbol.name == "__tls_get_addr") return reinterpret_cast<std::uintptr_t>(&threadLocalAddress);
    void* const library = symbol.name.starts_with("_ZGV") ? vectorMathLibrary() : RTLD_DEFAULT;
    const void* found = dlsym(library, std::string(symbol.name).c_str());
    if (found == nullptr && ELF64_ST_BIND(symbol.entry.st_info) != STB_WEAK) return std::nullopt;
    return reinterpret_cast<std::uintptr_t>(found);
  }

  // The word that the relocation stores, by the ABI of its architecture. No number means something on both.
  // Thread-local variables on AArch64 need a resolver in assembly, and so few objects have any that the system's loader
  // can take them.
  [[nodiscard]] std::optional<std::uint64_t> valueOf(const Elf64_Rela& relocation,
                                                     const std::vector<image::ElfSymbol>& symbols) const {
    const std::size_t index = ELF64_R_SYM(relocation.r_info);
    if (index >= symbols.size()) return std::nullopt;
    const image::ElfSymbol& symbol = symbols[index];
    const auto addend = static_cast<std::uint64_t>(relocation.r_addend);
    const bool isOwn = index == 0 || symbol.isDefined();
    switch (ELF64_R_TYPE(relocation.r_info)) {
      case R_X86_64_RELATIVE:
      case R_AARCH64_RELATIVE:
        return address(addend);
      case R_X86_64_GLOB_DAT:
      case R_X86_64_JUMP_SLOT:
        return resolve(symbol);
      case R_X86_64_64:
      case R_AARCH64_ABS64:
      case R_AARCH64_GLOB_DAT:
      case R_AARCH64_JUMP_SLOT:
        if (const auto target = resolve(symbol)) return *target + addend;
        break;
      case R_X86_64_DTPMOD64:
        if (isOwn) return reinterpret_cast<std::uintptr_t>(&threadLocals_);
        break;
      case R_X86_64_DTPOFF64:
        if (isOwn) return symbol.entry.st_value + addend;
        break;
      default:
        break;
    }
    return std::nullopt;
  }

  bool relocate(image::Bytes relocations, const std::vector<image::ElfSymbol>& symbols) {
    for (std::size_t offset = 0; offset < relocations.size(); offset += sizeof(Elf64_Rela)) {
      const auto relocation = image::readAt<Elf64_Rela>(relocations, offset, kWhat);
      const std::optional<std::uint64_t> value = valueOf(relocation, symbols);
      if (!value) return false;
      std::memcpy(at(relocation.r_offset, sizeof *value).data(), &*value, sizeof *value);
    }
    return true;
  }

  // Lists the constructors or the destructors: the function that `singleTag` names, and then those in the array.
  std::vector<Function> functions(std::int64_t singleTag, std::int64_t arrayTag, std::int64_t sizeTag) {
    std::vector<Function> found;
    if (tags_[singleTag] != 0) found.push_back(reinterpret_cast<Function>(address(tags_[singleTag])));
    const image::Bytes array = table(arrayTag, sizeTag);
    for (std::size_t offset = 0; offset < array.size(); offset += sizeof(Function)) {
      found.push_back(image::readAt<Function>(array, offset, kWhat));
    }
    return found;
  }

  [[nodiscard]] bool protect(const std::vector<Elf64_Phdr>& segments) const {
    for (const Elf64_Phdr& segment : segments) {
      if (segment.p_type != PT_LOAD) continue;
      const int access = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                         ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
      if ((segment.p_flags & PF_X) != 0) {
        // On AArch64 the instruction cache does not see what has been written.
        auto* code = reinterpret_cast<char*>(base() + segment.p_vaddr);
        __builtin___clear_cache(code, code + segment.p_memsz);
      }
      const std::uint64_t intoPage = segment.p_vaddr % pageBytes();
      if (mprotect(base() + segment.p_vaddr - intoPage, intoPage + segment.p_memsz, access) != 0) {
        return declineOrFail();
      }
    }
    return true;
  }

  std::span<std::byte> mapping_;
  std::span<std::byte> memory_;                 // the aligned part of the mapping
  std::map<std::int64_t, std::uint64_t> tags_;  // the dynamic section's values, while loading; an absent tag reads as 0
  ThreadLocalLayout threadLocals_;
  std::vector<Function> destructors_;
};

}  // namespace

std::unique_ptr<Library> loadPrivately(image::Bytes object) {
  auto library = std::make_unique<PrivateLibrary>();
  if (!library->load(object)) return nullptr;
  return library;
}

}  // namespace pka::host
