// Exit handlers run newest first, and the C library has no hook that is sure to come before them. So this redirects the
// libraries' imports of __cxa_atexit, which both atexit and the construction of a static object call.
#include "plugins/opencl/exit_handlers.h"

#include <cxxabi.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <new>

namespace pka::opencl {
namespace {

void (*runFirst)() = nullptr;

struct Handler {
  void (*function)(void*);
  void* argument;
};

void runHandler(void* data) {
  const std::unique_ptr<Handler> handler(static_cast<Handler*>(data));
  runFirst();
  handler->function(handler->argument);
}

int registerHandler(void (*function)(void*), void* argument, void* library) noexcept {
  auto* const handler = new (std::nothrow) Handler{function, argument};
  return handler != nullptr ? abi::__cxa_atexit(runHandler, handler, library) : -1;
}

class Library {
 public:
  explicit Library(const dl_phdr_info& loaded) : base_(loaded.dlpi_addr) {
    for (const Elf64_Phdr& segment : std::span(loaded.dlpi_phdr, loaded.dlpi_phnum)) {
      if (segment.p_type == PT_DYNAMIC) dynamic_ = at<const Elf64_Dyn>(base_ + segment.p_vaddr);
      if (segment.p_type != PT_GNU_RELRO) continue;
      readOnlyStart_ = pageOf(base_ + segment.p_vaddr);
      readOnlyEnd_ = pageOf(base_ + segment.p_vaddr + segment.p_memsz);
    }
  }

  void redirect(std::string_view symbol, std::uintptr_t replacement) const {
    const auto* const symbols = table<Elf64_Sym>(DT_SYMTAB);
    const auto* const names = table<char>(DT_STRTAB);
    for (const auto& [start, bytes] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
      for (const Elf64_Rela& relocation : std::span(table<Elf64_Rela>(start), value(bytes) / sizeof(Elf64_Rela))) {
        const std::size_t index = ELF64_R_SYM(relocation.r_info);
        if (index != 0 && symbols[index].st_shndx == SHN_UNDEF && names + symbols[index].st_name == symbol) {
          store(base_ + relocation.r_offset, replacement);
        }
      }
    }
  }

 private:
  template <typename T>
  static T* at(std::uintptr_t address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
  }

  static std::uintptr_t pageOf(std::uintptr_t address) { return address - address % getpagesize(); }

  // 0 if the library has no such entry.
  [[nodiscard]] std::uintptr_t value(Elf64_Sxword tag) const {
    for (const Elf64_Dyn* entry = dynamic_; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == tag) return entry->d_un.d_val;
    }
    return 0;
  }

  // Some loaders add the library's base to these addresses, and some do not.
  template <typename T>
  [[nodiscard]] const T* table(Elf64_Sxword tag) const {
    const std::uintptr_t address = value(tag);
    return at<const T>(address < base_ ? base_ + address : address);
  }

  void store(std::uintptr_t slot, std::uintptr_t content) const {
    const bool isReadOnly = slot >= readOnlyStart_ && slot < readOnlyEnd_;
    if (isReadOnly && mprotect(at<void>(pageOf(slot)), getpagesize(), PROT_READ | PROT_WRITE) != 0) return;
    std::atomic_ref(*at<std::uintptr_t>(slot)) = content;
    if (isReadOnly) mprotect(at<void>(pageOf(slot)), getpagesize(), PROT_READ);
  }

  std::uintptr_t base_;
  const Elf64_Dyn* dynamic_ = nullptr;
  std::uintptr_t readOnlyStart_ = 0;
  std::uintptr_t readOnlyEnd_ = 0;
};

int redirectIfNamed(dl_phdr_info* loaded, std::size_t /*bytes*/, void* prefixes) {
  const std::string_view path = loaded->dlpi_name;
  const std::string_view file = path.substr(path.rfind('/') + 1);
  if (std::ranges::any_of(*static_cast<std::span<const std::string_view>*>(prefixes),
                          [&](std::string_view prefix) { return file.starts_with(prefix); })) {
    Library(*loaded).redirect("__cxa_atexit", reinterpret_cast<std::uintptr_t>(&registerHandler));
  }
  return 0;
}

}  // namespace

void runBeforeLaterExitHandlers(std::span<const std::string_view> prefixes, void (*first)()) {
  runFirst = first;
  dl_iterate_phdr(redirectIfNamed, &prefixes);
}

}  // namespace pka::opencl
