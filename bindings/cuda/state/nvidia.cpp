#include "state/nvidia.h"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>

namespace pka::cudart::nvidia {
namespace {

using namespace std::string_view_literals;

// These name dlopen, but never hand a program's streams to the driver.
constexpr std::array kHarmless{"libc.so"sv,    "libdl.so"sv,   "libpka.so"sv, "libpka_cudart.so"sv, "libhwloc.so"sv,
                               "libudev.so"sv, "libgomp.so"sv, "libomp.so"sv, "libasan.so"sv,       "libtsan.so"sv};

// The names of the symbols and libraries that a loaded file imports or exports, each between two NULs.
std::string_view dynamicNames(const dl_phdr_info& file) {
  ElfW(Addr) start = 0;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < file.dlpi_phnum; ++i) {
    if (file.dlpi_phdr[i].p_type != PT_DYNAMIC) continue;
    const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(file.dlpi_addr + file.dlpi_phdr[i].p_vaddr);
    for (; entry->d_tag != DT_NULL; ++entry) {
      if (entry->d_tag == DT_STRTAB) start = entry->d_un.d_ptr;
      if (entry->d_tag == DT_STRSZ) bytes = entry->d_un.d_val;
    }
  }
  // The loader has made the address absolute, unless the segment is read-only, as the kernel's vDSO is.
  return {reinterpret_cast<const char*>(start < file.dlpi_addr ? start + file.dlpi_addr : start), bytes};
}

// Code can reach the driver only by linking it or by loading it, and NVIDIA's libraries do the latter.
int canReachDriver(dl_phdr_info* file, std::size_t /*size*/, void* /*data*/) {
  const std::string_view path = file->dlpi_name;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (std::ranges::any_of(kHarmless, [&](std::string_view start) { return name.starts_with(start); })) return 0;
  const auto isNamed = [names = dynamicNames(*file)](std::string_view text) { return names.find(text) != names.npos; };
  return isNamed("dlopen\0"sv) || isNamed("dlmopen\0"sv) || isNamed("libcuda.so"sv) ? 1 : 0;
}

}  // namespace

bool othersCanReachDriver() { return dl_iterate_phdr(canReachDriver, nullptr) != 0; }

void* findFunction(const char* name) {
  static void* const library = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) fail(cudaErrorCallRequiresNewerDriver, "libcuda.so.1 lacks ", name);
  return function;
}

cudaMemoryType memoryTypeAt(const void* address) {
  static const Function<unsigned, const int*, void* const*, const void*> getAttributes("cuPointerGetAttributes");
  // The driver numbers the first three types as the runtime does, and tells managed memory apart by another attribute.
  constexpr int kMemoryType = 2;
  constexpr int kIsManaged = 8;
  cudaMemoryType type = cudaMemoryTypeUnregistered;
  unsigned isManaged = 0;
  getAttributes(2, std::array{kMemoryType, kIsManaged}.data(), std::array<void*, 2>{&type, &isManaged}.data(), address);
  return isManaged != 0 ? cudaMemoryTypeManaged : type;
}

cudaError_t synchronize(void* context) {
  static const Function<void**> getCurrent("cuCtxGetCurrent");
  static const Function<void*> setCurrent("cuCtxSetCurrent");
  static const Function<> wait("cuCtxSynchronize");
  void* previous = nullptr;
  getCurrent(&previous);
  if (previous != context) setCurrent(context);
  const cudaError_t error = wait();
  if (previous != context) setCurrent(previous);
  return error;
}

}  // namespace pka::cudart::nvidia
