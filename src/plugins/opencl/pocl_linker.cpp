#include "plugins/opencl/pocl_linker.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <vector>

namespace pka::opencl {
namespace {

namespace fs = std::filesystem;

bool mayLinkInProcess(std::string_view driverVersion) {
  std::pair<int, int> version;
  char dot = 0;
  return !(std::istringstream(std::string(driverVersion)) >> version.first >> dot >> version.second) ||
         version >= std::pair(7, 2);
}

// "... HSTR: cpu-x86_64-conda-linux-gnu-haswell" gives "x86_64-conda-linux-gnu".
std::string targetOf(std::string_view deviceVersion) {
  const std::string_view target = deviceVersion.substr(deviceVersion.find('-') + 1);
  return concat(target.substr(0, target.find("-gnu")), "-gnu");
}

std::vector<fs::path> programFolders(cl_platform_id platform) {
  std::vector<fs::path> folders;
  // Every object of a driver starts with the address of that driver's table of functions.
  if (Dl_info library; dladdr(*reinterpret_cast<void**>(platform), &library) != 0) {
    folders.push_back(fs::path(library.dli_fname).parent_path() / "../bin");
  }
  if (const char* clang = std::getenv("POCL_PATH_CLANG")) folders.push_back(fs::path(clang).parent_path());
  for (const char* variable : {"COMPILER_PATH", "PATH"}) {
    const char* value = std::getenv(variable);
    std::istringstream list(value != nullptr ? value : "");
    for (std::string folder; std::getline(list, folder, ':');) folders.emplace_back(folder);
  }
  return folders;
}

}  // namespace

bool poclLacksLinker(cl_platform_id platform, std::string_view driverVersion, std::string_view deviceVersion) {
  // POCL_ARGS_CLANG may name a linker.
  if (mayLinkInProcess(driverVersion) || std::getenv("POCL_ARGS_CLANG") != nullptr) return false;
  const std::string prefixed = targetOf(deviceVersion) + "-ld";
  return std::ranges::none_of(programFolders(platform), [&](const fs::path& folder) {
    return access((folder / "ld").c_str(), X_OK) == 0 || access((folder / prefixed).c_str(), X_OK) == 0;
  });
}

}  // namespace pka::opencl
