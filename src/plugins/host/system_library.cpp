#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "image/byte_reader.h"
#include "plugins/host/library.h"
#include "support/system_files.h"

namespace pka::host {
namespace {

std::atomic<std::size_t> libraryCount = 0;

[[noreturn]] void failSystemCall(std::string_view action, int error) {
  const bool lacksRoom = error == ENOMEM || error == EMFILE || error == EFBIG;
  fail(lacksRoom ? PKA_ERROR_OUT_OF_MEMORY : PKA_ERROR_DRIVER, "cannot ", action,
       " the in-memory file of a host object: ", std::strerror(error));
}

// A path that a debugger in another process can open too.
std::string pathOf(const Descriptor& file) {
  const std::string process = ownProcessFolder();
  if (process.empty()) failSystemCall("find in /proc", errno);
  return concat(process, "/fd/", file.get());
}

// The loader identifies libraries by path.
bool isLoaded(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD);
  if (library != nullptr) dlclose(library);
  return library != nullptr;
}

class SystemLibrary final : public Library {
 public:
  explicit SystemLibrary(image::Bytes object) : file_(memfd_create("pka-kernels", MFD_CLOEXEC)) {
    if (!file_) failSystemCall("create", errno);
    if (const int error = writeAt(file_, image::asText(object), 0)) failSystemCall("write", error);
    // If the application has closed a live module's descriptor, this file may have got that module's path.
    for (path_ = pathOf(file_); isLoaded(path_); path_ = pathOf(file_)) {
      Descriptor higher(fcntl(file_.get(), F_DUPFD_CLOEXEC, file_.get() + 1));
      if (!higher) failSystemCall("renumber", errno);
      file_ = std::move(higher);
    }
    handle_ = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ == nullptr) fail(PKA_ERROR_INVALID_IMAGE, "the host object does not load: ", dlerror());
    ++libraryCount;
  }

  ~SystemLibrary() override {
    --libraryCount;
    dlclose(handle_);
    // If the library stays loaded, leak its descriptor, so that later loads need not step over its path.
    if (file_.isOpen() && isLoaded(path_)) file_.release();
  }

  [[nodiscard]] std::byte* base() const override {
    link_map* map = nullptr;
    dlinfo(handle_, RTLD_DI_LINKMAP, &map);
    return reinterpret_cast<std::byte*>(map->l_addr);
  }

 private:
  Descriptor file_;
  std::string path_;
  void* handle_ = nullptr;
};

}  // namespace

std::unique_ptr<Library> loadWithSystemLoader(image::Bytes object) { return std::make_unique<SystemLibrary>(object); }

std::size_t systemLibraryCount() { return libraryCount; }

}  // namespace pka::host
