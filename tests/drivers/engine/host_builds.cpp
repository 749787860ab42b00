// Finds host builds among the bundles that the tests and libpka itself were built with.
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>
#include <list>
#include <map>
#include <sstream>

#include "drivers/engine/module.h"
#include "image/container.h"

namespace pka::stand_in {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> bundleFolders() {
  // This library lies in <build>/tests/drivers/<name>.
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&bundleFolders), &self);
  const fs::path build = fs::path(self.dli_fname).parent_path() / "../../..";
  return {build / "tests/kernels", build / "lib/pka"};
}

std::vector<std::size_t> parameterSizes(const image::Kernel& kernel) {
  std::vector<std::size_t> sizes;
  sizes.reserve(kernel.params.size());
  for (const image::Param& param : kernel.params) sizes.push_back(param.size);
  return sizes;
}

// Reads bundles only until it finds what is asked for, smallest first.
class HostBuilds {
 public:
  HostBuilds() {
    std::error_code absent;
    for (const fs::path& folder : bundleFolders()) {
      for (const auto& file : fs::recursive_directory_iterator(folder, absent)) {
        if (file.path().extension() == ".pka") unread_.push_back(file.path());
      }
    }
    std::ranges::sort(unread_, std::greater{}, [](const fs::path& path) {
      return path.filename() == "transfer.pka" ? 0 : fs::file_size(path);  // large, but most programs need it
    });
  }

  const HostBuild* find(const image::Description& wanted) {
    for (auto build = read_.begin();; ++build) {
      while (build == read_.end()) {
        if (unread_.empty()) return nullptr;
        if (readNext()) build = std::prev(read_.end());
      }
      const auto has = [&](const image::Kernel& kernel) {
        if (kernel.symbol.starts_with("__pka_")) return true;
        // Unrelated tests may give their kernels the same name.
        const auto found = build->symbols.find(kernel.symbol);
        return found != build->symbols.end() && sizes_.at({&*build, found->second}) == parameterSizes(kernel);
      };
      if (std::ranges::all_of(wanted.kernels, has)) return &*build;
    }
  }

 private:
  bool readNext() {
    const std::vector<std::byte> file = image::readFile(unread_.back());
    unread_.pop_back();
    for (const image::Entry& entry : image::openContainer(file)) {
      if (entry.format != image::Format::Host) continue;
      image::Image unpacked = entry.unpack();
      HostBuild& build = read_.emplace_back(HostBuild{std::move(unpacked.code)});
      for (const image::Kernel& kernel : unpacked.description.kernels) {
        build.symbols[kernel.symbol] = kernel.symbol;
        sizes_[{&build, kernel.symbol}] = parameterSizes(kernel);
        for (const std::string& alias : kernel.aliases) build.symbols[alias] = kernel.symbol;
      }
      return true;
    }
    return false;
  }

  std::vector<fs::path> unread_;
  std::list<HostBuild> read_;
  std::map<std::pair<const HostBuild*, std::string>, std::vector<std::size_t>> sizes_;
};

}  // namespace

const HostBuild* findHostBuild(const image::Description& description) {
  return forever<HostBuilds>().find(description);
}

}  // namespace pka::stand_in
