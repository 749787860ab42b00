// An entry is a CRC-32 of the rest, and then the key, the files seen, the warnings and the bundle, each after its size.
#include "compiler/run_time/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <thread>

#include "compiler/driver/files_seen.h"
#include "image/byte_reader.h"
#include "image/compression.h"
#include "image/limits.h"

namespace pka::compiler {
namespace {

using namespace std::chrono_literals;

constexpr auto kTimeBetweenSignsOfProgress = 1s;
constexpr auto kPatience = 10s;

std::string bytesOf(std::uint64_t number) { return {reinterpret_cast<const char*>(&number), sizeof number}; }

std::optional<std::uint64_t> takeNumber(std::string_view& bytes) {
  std::uint64_t number = 0;
  if (bytes.size() < sizeof number) return std::nullopt;
  std::memcpy(&number, bytes.data(), sizeof number);
  bytes.remove_prefix(sizeof number);
  return number;
}

}  // namespace

CacheEntry::CacheEntry(const CacheFolder& folder, const std::string& key)
    : folder_(folder), key_(key), name_(hex(std::hash<std::string>()(key)).substr(2)) {}

std::optional<Compiled> CacheEntry::read() const {
  const Descriptor file = folder_.openFile(name_, O_RDONLY);
  const off_t size = lseek(file.get(), 0, SEEK_END);
  if (size < 0 || static_cast<std::uint64_t>(size) > image::kImageBytes.most) return std::nullopt;
  std::string content(static_cast<std::size_t>(size), '\0');
  if (pread(file.get(), content.data(), content.size(), 0) != size) return std::nullopt;

  std::string_view rest = content;
  const std::optional<std::uint64_t> checksum = takeNumber(rest);
  if (checksum != image::checksum(image::asBytes(rest))) return std::nullopt;
  std::string key;
  Compiled compiled;
  for (std::string* part : {&key, &compiled.filesSeen, &compiled.warnings, &compiled.bundle}) {
    const std::optional<std::uint64_t> bytes = takeNumber(rest);
    if (!bytes || *bytes > rest.size()) return std::nullopt;
    *part = rest.substr(0, *bytes);
    rest.remove_prefix(*bytes);
  }
  if (key != key_ || !FilesSeen::areUnchanged(compiled.filesSeen)) return std::nullopt;
  futimens(file.get(), nullptr);  // it is now the most recently used
  return compiled;
}

void CacheEntry::write(const Compiled& compiled, std::uint64_t cacheLimit) const {
  std::string parts;
  for (const std::string* part : {&key_, &compiled.filesSeen, &compiled.warnings, &compiled.bundle}) {
    parts += bytesOf(part->size()) + *part;
  }
  folder_.replaceFile(name_, bytesOf(image::checksum(image::asBytes(parts))) + parts, cacheLimit);
}

// A holder that finishes removes the file. One that is killed leaves it, and one of the waiters takes its place.
EntryLock::EntryLock(const CacheEntry& entry, const WhileWaiting& whileWaiting)
    : folder_(entry.folder_), name_(entry.name_ + ".lock"), file_(folder_.openFile(name_, O_RDWR | O_CREAT)) {
  std::time_t lastSign = 0;
  while (Clock::now() - lastProgress_ < kPatience) {
    const bool isLocked = flock(file_.get(), LOCK_EX | LOCK_NB) == 0;
    if (!isLocked && errno != EWOULDBLOCK) return;
    struct stat status{};
    if (fstat(file_.get(), &status) != 0 || status.st_nlink == 0) return;
    isHeld_ = isLocked;
    if (isHeld_) return;
    if (std::exchange(lastSign, status.st_mtime) != status.st_mtime) lastProgress_ = Clock::now();
    whileWaiting();
    std::this_thread::sleep_for(5ms);
  }
}

EntryLock::~EntryLock() {
  if (isHeld_) folder_.removeFile(name_);
  flock(file_.get(), LOCK_UN);  // closing is not enough, since a forked child may have the descriptor too
}

void EntryLock::showProgress() {
  if (!isHeld_ || Clock::now() - lastProgress_ < kTimeBetweenSignsOfProgress) return;
  lastProgress_ = Clock::now();
  futimens(file_.get(), nullptr);
}

}  // namespace pka::compiler
