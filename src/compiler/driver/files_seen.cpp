#include "compiler/driver/files_seen.h"

#include <sys/stat.h>

#include <array>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <set>

#include "compiler/driver/system.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

// Never 0, which stands for a missing file.
std::uint64_t digest(std::string_view bytes) { return std::hash<std::string_view>()(bytes) | 1U; }

template <typename... Numbers>
std::uint64_t digestOfNumbers(Numbers... numbers) {
  const std::array all{static_cast<std::uint64_t>(numbers)...};
  return digest({reinterpret_cast<const char*>(all.data()), sizeof all});
}

// A file that has just changed gets no stamp, since a second change may not advance the file system's clock.
std::uint64_t stampFrom(const struct stat& file) {
  constexpr std::time_t kCoarsestTick = 2;
  if (file.st_ctime + kCoarsestTick >= std::time(nullptr)) return 0;
  return digestOfNumbers(file.st_dev, file.st_ino, file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec,
                         file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

std::string listingOf(const char* folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.insert(entry.path().filename());
  return join(names, "/");
}

}  // namespace

FilesSeen::Facts FilesSeen::look(const char* path, const Facts& earlier) {
  Facts now{earlier.kind};
  struct stat file{};
  if (stat(path, &file) != 0) return now;
  try {
    switch (now.kind) {
      case Kind::Presence:
        now.value = file.st_mode & S_IFMT;
        break;
      case Kind::Text:
        if (!S_ISREG(file.st_mode)) break;
        now.stamp = stampFrom(file);
        now.value = now.stamp != 0 && now.stamp == earlier.stamp ? earlier.value : digest(readText(path));
        break;
      case Kind::Listing:
        now.value = digest(listingOf(path));
        break;
      case Kind::Tool:
        now.value = digestOfNumbers(file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    }
  } catch (const std::runtime_error&) {
    return {earlier.kind};  // what cannot be read counts as missing
  }
  return now;
}

void FilesSeen::add(const std::string& path, const Facts& facts) {
  const std::lock_guard lock(mutex_);
  // Facts that contradict each other are all kept, so that a file which changed in mid-compilation fails every check.
  for (auto [known, end] = facts_.equal_range(path); known != end; ++known) {
    Facts& old = known->second;
    if (old.kind == facts.kind && old.value == facts.value) return;
    if (old.kind == Kind::Presence && old.value == S_IFREG && facts.kind == Kind::Text) {
      old = facts;
      return;
    }
    if (old.kind == Kind::Text && facts.kind == Kind::Presence && facts.value == S_IFREG) return;
  }
  facts_.emplace(path, facts);
}

void FilesSeen::addAbsent(const std::string& path) { add(path, {Kind::Presence}); }
void FilesSeen::addPresence(const std::string& path) { add(path, look(path.c_str(), {Kind::Presence})); }
void FilesSeen::addListing(const std::string& folder) { add(folder, look(folder.c_str(), {Kind::Listing})); }
void FilesSeen::addTool(const std::string& path) { add(path, look(path.c_str(), {Kind::Tool})); }

std::uint64_t FilesSeen::stampOf(const std::string& path) {
  struct stat file{};
  return stat(path.c_str(), &file) == 0 ? stampFrom(file) : 0;
}

void FilesSeen::addText(const std::string& path, std::uint64_t stamp, std::string_view text) {
  add(path, {.kind = Kind::Text, .value = digest(text), .stamp = stamp});
}

std::string FilesSeen::encode() const {
  const std::lock_guard lock(mutex_);
  std::string encoded;
  for (const auto& [path, facts] : facts_) {
    encoded.append(reinterpret_cast<const char*>(&facts), sizeof facts);
    encoded.append(path) += '\0';
  }
  return encoded;
}

bool FilesSeen::check(std::string_view encoded, const std::string& base, FilesSeen* adopter) {
  std::string path;
  while (!encoded.empty()) {
    Facts earlier{};
    const std::size_t end = encoded.find('\0', sizeof earlier);
    if (end == std::string_view::npos) return false;
    std::memcpy(&earlier, encoded.data(), sizeof earlier);
    path.assign(encoded[sizeof earlier] == '/' ? "" : base.c_str()).append(&encoded[sizeof earlier]);
    encoded.remove_prefix(end + 1);
    const Facts now = look(path.c_str(), earlier);
    if (now.value != earlier.value) return false;
    if (adopter != nullptr) adopter->add(path, now);
  }
  return true;
}

bool FilesSeen::areUnchanged(std::string_view encoded) { return check(encoded, "", nullptr); }

bool FilesSeen::adoptIfUnchanged(std::string_view encoded, const std::string& base) {
  return check(encoded, base, this);
}

FilesSeen& filesSeenByThisProcess() {
  static FilesSeen seen;
  return seen;
}

}  // namespace pka::compiler
