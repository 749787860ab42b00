#include "plugins/common/clang_options.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace pka::plugin {
namespace {

// LLVM's C API has no way to list options. This is llvm::StringMap<cl::Option*> as LLVM 16 to 21 lay it out.
constexpr unsigned kFirstLlvm = 16;
constexpr unsigned kLastLlvm = 21;
struct OptionEntry {
  std::size_t nameBytes;
  void* option;  // the name follows
};
struct OptionMap {
  OptionEntry** buckets;
  unsigned bucketCount;
};
constexpr std::uintptr_t kErasedEntry = ~std::uintptr_t{7};

template <typename Visit>
void forEachOption(const OptionMap& map, const Visit& visit) {
  for (const OptionEntry* entry : std::span(map.buckets, map.bucketCount)) {
    if (entry == nullptr || reinterpret_cast<std::uintptr_t>(entry) == kErasedEntry) continue;
    visit(std::string_view(reinterpret_cast<const char*>(entry + 1), entry->nameBytes), entry->option);
  }
}

// A loaded library. This asks for its segments, since dladdr would search libLLVM's symbols for each option.
struct Library {
  const char* path = nullptr;
  std::uintptr_t start = UINTPTR_MAX;
  std::uintptr_t end = 0;

  [[nodiscard]] bool contains(const void* pointer) const {
    return start <= reinterpret_cast<std::uintptr_t>(pointer) && reinterpret_cast<std::uintptr_t>(pointer) < end;
  }
};

// The nth loaded library that contains clang. Its path is null if there are not so many.
Library findClang(std::size_t nth) {
  std::pair<std::size_t, Library> search{nth, {}};
  const auto visit = [](dl_phdr_info* loaded, std::size_t, void* data) {
    auto& [toSkip, library] = *static_cast<decltype(search)*>(data);
    const std::string_view path = loaded->dlpi_name;
    const std::string_view file = path.substr(path.rfind('/') + 1);
    if ((!file.starts_with("libamd_comgr.") && !file.starts_with("libclang-cpp.")) || toSkip-- > 0) return 0;
    library.path = loaded->dlpi_name;
    for (const auto& segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD) continue;
      library.start = std::min(library.start, loaded->dlpi_addr + segment.p_vaddr);
      library.end = std::max(library.end, loaded->dlpi_addr + segment.p_vaddr + segment.p_memsz);
    }
    return 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.second;
}

}  // namespace

class ClangOptionsSetAside::Clang {
 public:
  explicit Clang(const Library& clang) : library_(dlopen(clang.path, RTLD_LAZY | RTLD_NOLOAD), dlclose) {
    if (!library_) return;
    auto* const getVersion = find<void(unsigned*, unsigned*, unsigned*)>("LLVMGetVersion");
    auto* const topLevel = find<void*()>("_ZN4llvm2cl10SubCommand11getTopLevelEv");
    auto* const optionsOf = find<OptionMap*(void*)>("_ZN4llvm2cl20getRegisteredOptionsERNS0_10SubCommandE");
    auto* const remove = find<void(void*)>("_ZN4llvm2cl6Option14removeArgumentEv");
    add_ = find<void(void*)>("_ZN4llvm2cl6Option11addArgumentEv");
    // A library that has LLVM inside it shares no options.
    if (!getVersion || !topLevel || !optionsOf || !remove || !add_ || clang.contains(reinterpret_cast<void*>(add_)))
      return;
    unsigned major = 0;
    getVersion(&major, nullptr, nullptr);
    if (major < kFirstLlvm || major > kLastLlvm) return;

    registered_ = optionsOf(topLevel());
    forEachOption(*registered_, [&](std::string_view name, void* option) {
      if (clang.contains(option)) setAside_[option].emplace_back(name);
    });
    for (const auto& [option, names] : setAside_) remove(option);
  }
  Clang(const Clang&) = delete;
  Clang& operator=(const Clang&) = delete;

  ~Clang() {
    for (const auto& [option, names] : setAside_) {
      if (std::ranges::none_of(names, [&](const std::string& name) { return isTaken(name); })) add_(option);
    }
  }

 private:
  template <typename Function>
  [[nodiscard]] Function* find(const char* symbol) const {
    return reinterpret_cast<Function*>(dlsym(library_.get(), symbol));
  }

  [[nodiscard]] bool isTaken(std::string_view wanted) const {
    bool taken = false;
    forEachOption(*registered_, [&](std::string_view name, void*) { taken = taken || name == wanted; });
    return taken;
  }

  std::unique_ptr<void, int (*)(void*)> library_;
  void (*add_)(void* option) = nullptr;
  const OptionMap* registered_ = nullptr;
  std::map<void*, std::vector<std::string>> setAside_;  // each option's names
};

ClangOptionsSetAside::ClangOptionsSetAside() {
  for (Library clang = findClang(0); clang.path != nullptr; clang = findClang(copies_.size())) {
    copies_.push_back(std::make_unique<Clang>(clang));
  }
}

ClangOptionsSetAside::~ClangOptionsSetAside() = default;

}  // namespace pka::plugin
