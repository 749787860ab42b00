#include "compiler/run_time/cache_folder.h"
#include "support/environment.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <memory>
#include <random>

namespace pka::compiler {
namespace {

constexpr std::uint64_t kBlockBytes = 4096;
// This file has one byte for each block that the others take. Many processes can append to it at once, and so keep
// count with no lock, and without listing the folder.
constexpr std::string_view kTally = "tally";

std::uint64_t blocksFor(std::uint64_t bytes) { return bytes / kBlockBytes + 1; }

std::string variable(const char* name) { return std::string(environment::Variable{name, ""}.value()); }

bool isOwnFolder(const std::string& path) {
  struct stat folder{};
  return stat(path.c_str(), &folder) == 0 && S_ISDIR(folder.st_mode) && folder.st_uid == geteuid();
}

}  // namespace

std::vector<CachePlace> cachePlaces() {
  const std::string perUser = concat("pka-compiled-", geteuid());
  std::vector<CachePlace> places;
  if (const std::string_view chosen = environment::kCompileCache.value(); !chosen.empty()) {
    places.push_back({std::string(chosen), perUser});
  } else if (const std::string caches = variable("XDG_CACHE_HOME"); caches.starts_with('/')) {
    places.push_back({caches + "/pka", "compiled"});
  } else if (const std::string home = variable("HOME"); isOwnFolder(home)) {  // under sudo it may be another user's
    places.push_back({home + "/.cache/pka", "compiled"});
  }
  const std::string temporary = variable("TMPDIR");
  places.push_back({temporary.empty() ? "/tmp" : temporary, perUser});
  return places;
}

std::optional<CacheFolder> CacheFolder::open(const CachePlace& place) {
  const std::string path = concat(place.parent, '/', place.name);
  if (access(path.c_str(), F_OK) != 0) {
    std::error_code ignored;
    std::filesystem::create_directories(place.parent, ignored);
    mkdir(path.c_str(), S_IRWXU);
  }
  // All later steps go by this descriptor, so nobody can swap the folder for another.
  Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat status{};
  if (fstat(folder.get(), &status) != 0 || status.st_uid != geteuid()) return std::nullopt;
  if ((status.st_mode & (S_IRWXG | S_IRWXO)) != 0 && fchmod(folder.get(), status.st_mode & S_IRWXU) != 0) {
    return std::nullopt;
  }
  return CacheFolder(std::move(folder));
}

bool CacheFolder::isWritable() const { return faccessat(folder_.get(), ".", W_OK, 0) == 0; }

Descriptor CacheFolder::openFile(const std::string& name, int flags) const {
  Descriptor file(openat(folder_.get(), name.c_str(), flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, S_IRUSR | S_IWUSR));
  struct stat status{};
  const bool isOwn = fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_uid == geteuid();
  return isOwn ? std::move(file) : Descriptor();
}

void CacheFolder::removeFile(const std::string& name) const { unlinkat(folder_.get(), name.c_str(), 0); }

// A process that is killed here leaves a partial file, which has been counted, and goes when it is the oldest.
void CacheFolder::replaceFile(const std::string& name, std::string_view content, std::uint64_t limit) const {
  if (blocksFor(content.size()) > limit / kBlockBytes) return;
  makeRoom(blocksFor(content.size()), limit / kBlockBytes);
  const std::string partial = concat(name, '.', std::random_device()(), ".partial");
  const Descriptor file = openFile(partial, O_WRONLY | O_CREAT | O_EXCL);
  if (!file) return;
  if (writeAt(file, content, 0) != 0 || renameat(folder_.get(), partial.c_str(), folder_.get(), name.c_str()) != 0) {
    removeFile(partial);
  }
}

void CacheFolder::makeRoom(std::uint64_t blocks, std::uint64_t mostBlocks) const {
  const Descriptor tally = openFile(std::string(kTally), O_WRONLY | O_CREAT | O_APPEND);
  const off_t counted = lseek(tally.get(), 0, SEEK_END);
  if (counted <= 0 || static_cast<std::uint64_t>(counted) + blocks > mostBlocks) {
    // With a quarter to spare, the folder is seldom listed.
    const std::uint64_t left = removeOldestFiles(std::min(mostBlocks - blocks, mostBlocks / 4 * 3));
    if (ftruncate(tally.get(), static_cast<off_t>(left)) != 0) return;
  }
  writeAt(tally, std::string(blocks, 0), 0);  // with O_APPEND, the offset is ignored
}

std::uint64_t CacheFolder::removeOldestFiles(std::uint64_t blocksToKeep) const {
  using Listing = std::unique_ptr<DIR, decltype([](DIR* listing) { closedir(listing); })>;
  const Listing listing(fdopendir(openat(folder_.get(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC)));
  std::vector<std::tuple<std::time_t, long, std::uint64_t, std::string>> files;
  std::uint64_t total = 0;
  while (const dirent* file = listing ? readdir(listing.get()) : nullptr) {
    struct stat status{};
    if (file->d_name == kTally || fstatat(folder_.get(), file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        !S_ISREG(status.st_mode)) {
      continue;
    }
    const std::uint64_t blocks = blocksFor(static_cast<std::uint64_t>(status.st_size));
    files.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, blocks, file->d_name);
    total += blocks;
  }
  std::ranges::sort(files);
  for (const auto& [seconds, nanoseconds, blocks, name] : files) {
    if (total <= blocksToKeep) break;
    removeFile(name);
    total -= blocks;
  }
  return total;
}

}  // namespace pka::compiler
