#include "image/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "image/limits.h"

namespace pka::image {
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

[[noreturn]] void failOn(const char* action, const std::string& path, int cause = errno) {
  fail(cause == ENOENT || cause == ENOTDIR ? PKA_ERROR_NOT_FOUND : PKA_ERROR_INVALID_VALUE, "cannot ", action, " '",
       abbreviate(path, 400), "': ", std::generic_category().message(cause));
}

bool writeAll(int file, Bytes content) {
  while (!content.empty()) {
    const ssize_t written = write(file, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content = content.subspan(static_cast<std::size_t>(written));
  }
  return true;
}

void makeRoom(std::vector<std::byte>& content, std::size_t bytes, const std::string& path) {
  try {
    content.resize(bytes);
  } catch (const std::bad_alloc&) {
    fail(PKA_ERROR_OUT_OF_MEMORY, "cannot read '", abbreviate(path, 400), "': the host has no memory for ", bytes,
         " bytes");
  }
}

bool keepsPermissions(int file, const std::string& replaced) {
  struct stat old{};
  return lstat(replaced.c_str(), &old) != 0 || !S_ISREG(old.st_mode) || fchmod(file, old.st_mode & 0777U) == 0 ||
         errno == EPERM;  // EPERM comes from a file system without permissions
}

}  // namespace

std::vector<std::byte> readFile(const std::string& path, const Preview& preview) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  struct stat status{};
  if (file.get() < 0 || fstat(file.get(), &status) != 0) failOn("read", path);
  if (S_ISDIR(status.st_mode)) failOn("read", path, EISDIR);
  if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) {
    fail(PKA_ERROR_INVALID_VALUE, "cannot read '", abbreviate(path, 400), "': it is a device, not a file");
  }
  const auto size = static_cast<std::uint64_t>(status.st_size);
  if (size > kFileBytes.most) failOn("read", path, EFBIG);
  if (preview && S_ISREG(status.st_mode)) {
    std::array<std::byte, 64> start{};
    const ssize_t count = pread(file.get(), start.data(), start.size(), 0);
    if (count > 0) preview(Bytes(start).first(static_cast<std::size_t>(count)), size);
  }

  // A pipe has no size, so read until the end. With one spare byte, a regular file's end is found without growing the
  // buffer.
  std::vector<std::byte> content;
  makeRoom(content, size + 1, path);
  std::size_t filled = 0;
  while (true) {
    if (filled > kFileBytes.most) failOn("read", path, EFBIG);
    if (filled == content.size())
      makeRoom(content, std::min<std::size_t>(2 * filled + 65536, kFileBytes.most + 1), path);
    const ssize_t count = read(file.get(), content.data() + filled, content.size() - filled);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) failOn("read", path);
    if (count > 0) filled += static_cast<std::size_t>(count);
  }
  content.resize(filled);
  return content;
}

void replaceFile(const std::string& path, Bytes content) {
  constexpr int kAttempts = 1000;
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  for (int attempt = 0;; ++attempt) {
    const std::string temporary = concat(folder, ".pka-", getpid(), '-', attempt, ".tmp");
    const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.get() < 0 && errno == EEXIST && attempt < kAttempts) continue;
    if (file.get() < 0) failOn("write", path);
    if (keepsPermissions(file.get(), path) && writeAll(file.get(), content) && fsync(file.get()) == 0 &&
        rename(temporary.c_str(), path.c_str()) == 0)
      return;
    const int cause = errno;
    unlink(temporary.c_str());
    failOn("write", path, cause);
  }
}

std::optional<int> descriptorNamedBy(std::string_view path) {
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  for (const std::string_view folder : {"/dev/fd/", "/proc/self/fd/"}) {
    if (!path.starts_with(folder)) continue;
    const std::uint64_t number = parseWholeNumber(path.substr(folder.size())).value_or(UINT64_MAX);
    if (number <= INT32_MAX) return static_cast<int>(number);
  }
  return std::nullopt;
}

std::string followLinks(const std::string& path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::filesystem::path current = path;
  for (int links = 0; links <= kMostLinks; ++links) {
    std::error_code isNoLink;
    const std::filesystem::path target = std::filesystem::read_symlink(current, isNoLink);
    if (isNoLink) return current;
    current = current.parent_path() / target;
  }
  failOn("write", path, ELOOP);
}

void writeFileAtomically(const std::string& path, Bytes content) {
  // The shell may have opened a file for appending, and replacing that file would lose what it held.
  if (const std::optional<int> descriptor = descriptorNamedBy(path)) {
    if (!writeAll(*descriptor, content)) failOn("write", path);
    return;
  }
  struct stat status{};
  const bool exists = stat(path.c_str(), &status) == 0;
  if (!exists && errno != ENOENT) failOn("write", path);  // also for a link that the system refuses to follow
  if (!exists || S_ISREG(status.st_mode)) return replaceFile(followLinks(path), content);
  // Renaming over a device or a pipe would destroy it.
  const Descriptor special(open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  if (special.get() < 0 || !writeAll(special.get(), content)) failOn("write", path);
}

}  // namespace pka::image
