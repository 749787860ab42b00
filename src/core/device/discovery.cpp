#include "core/device/discovery.h"

#include <dirent.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <ranges>

#include "core/base/log.h"
#include "core/base/process.h"
#include "support/environment.h"

namespace pka {
namespace {

constexpr std::string_view kPrefix = "libpka_";
constexpr std::string_view kSuffix = ".so";

// Asks the loader for the library's folder. That path is absolute even if libpka was found through a relative path and
// the process has changed its working directory since.
std::string locateOwnFolder() {
  Dl_info symbol{};
  link_map* library = nullptr;
  std::array<char, PATH_MAX> path{};
  if (dladdr1(&kPrefix, &symbol, reinterpret_cast<void**>(&library), RTLD_DL_LINKMAP) == 0 ||
      dlinfo(library, RTLD_DI_ORIGIN, path.data()) != 0) {
    fail(PKA_ERROR_INTERNAL, "cannot tell where libpka.so was loaded from");
  }
  const std::string_view loaded = library->l_name;
  std::string file = concat(path.data(), '/', loaded.substr(loaded.rfind('/') + 1));
  if (realpath(file.c_str(), path.data()) != nullptr) file = path.data();
  return file.substr(0, file.rfind('/')) + "/pka";
}

std::vector<std::string> searchFolders() {
  std::vector<std::string> folders;
  for (const auto part : std::views::split(environment::kPluginPath.value(), ':')) {
    const std::string folder(part.begin(), part.end());
    if (folder.starts_with('/')) {
      folders.push_back(folder);
    } else if (!folder.empty()) {
      log(PKA_LOG_WARNING, "PKA_PLUGIN_PATH: skipping ", folder, ", which is not an absolute path");
    }
  }
  folders.push_back(ownPluginFolder());
  return folders;
}

// Maps each backend's name to its plugin file. If several folders have the same plugin, the first one wins.
std::map<std::string, std::string> findFiles(const std::vector<std::string>& folders) {
  std::map<std::string, std::string> files;
  for (const std::string& folder : folders) {
    log(PKA_LOG_DEBUG, "looking for plugins in ", folder);
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), closedir);
    if (!listing && errno == ENOMEM) throw std::bad_alloc();
    while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
      const std::string_view file = entry->d_name;
      if (!file.starts_with(kPrefix) || !file.ends_with(kSuffix)) continue;
      const std::string_view name = file.substr(kPrefix.size(), file.size() - kPrefix.size() - kSuffix.size());
      if (!name.empty()) files.emplace(name, concat(folder, '/', file));
    }
  }
  return files;
}

struct Backends {
  std::vector<std::unique_ptr<Backend>> list;

  Backends() {
    process::watchForkAndExit();
    const std::vector<std::string> folders = searchFolders();
    std::map<std::string, std::string> files = findFiles(folders);
    std::vector<std::string> names{"cuda", "hip", "level_zero", "opencl", "host"};
    for (const auto& [name, path] : files) {
      if (std::ranges::find(names, name) == names.end()) names.insert(names.end() - 2, name);
    }
    for (const std::string& name : names) {
      list.push_back(std::make_unique<Backend>(
          name, files[name],
          concat("not installed: there is no ", kPrefix, name, kSuffix, " in ", join(folders, ", "))));
    }
  }
};

struct OwnFolder {
  std::string path = locateOwnFolder();
};

}  // namespace

std::span<const std::unique_ptr<Backend>> backends() { return neverDestroyed<Backends>().list; }

Backend* findBackend(std::string_view name) {
  const auto found = std::ranges::find(backends(), name, &Backend::name);
  return found != backends().end() ? found->get() : nullptr;
}

const std::string& ownPluginFolder() { return neverDestroyed<OwnFolder>().path; }

}  // namespace pka
