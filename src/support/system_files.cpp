#include "support/system_files.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>

namespace pka {
namespace {

constexpr std::array kWriteSignals{SIGPIPE, SIGXFSZ};
constexpr rlim_t kHighDescriptor = 512;

std::pair<std::uint64_t, std::uint64_t> identityOf(const struct stat& status) { return {status.st_dev, status.st_ino}; }

}  // namespace

Descriptor::Descriptor(int opened) : number_(opened) {
  if (opened < 0) return;
  if (struct stat status{}; fstat(opened, &status) == 0) identity_ = identityOf(status);
  if (opened > STDERR_FILENO) return;
  number_ = fcntl(opened, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(opened);
}

Descriptor::~Descriptor() {
  if (isOpen()) close(number_);
}

bool Descriptor::isOpen() const {
  struct stat status{};
  return number_ >= 0 && fstat(number_, &status) == 0 && identityOf(status) == identity_;
}

bool Descriptor::reopen(const std::string& path, int flags) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || identityOf(status) != identity_) return false;
  Descriptor again(open(path.c_str(), flags | O_CLOEXEC));
  if (!again) return false;
  again.moveAside();
  number_ = again.release();
  return true;
}

void Descriptor::moveAside() {
  if (number_ < 0) return;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const int high = fcntl(number_, F_DUPFD_CLOEXEC, static_cast<int>(std::min(limit.rlim_cur / 2, kHighDescriptor)));
  if (high >= 0) close(std::exchange(number_, high));
}

WriteSignalsIgnored::WriteSignalsIgnored() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : kWriteSignals) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, &previousMask_);
  sigpending(&pendingBefore_);
}

// Discards the signals that the writes raised. One that was pending before is the application's, and is kept.
WriteSignalsIgnored::~WriteSignalsIgnored() {
  sigset_t pending;
  sigpending(&pending);
  for (const int signal : kWriteSignals) {
    if (sigismember(&pending, signal) != 1 || sigismember(&pendingBefore_, signal) == 1) continue;
    sigset_t raised;
    sigemptyset(&raised);
    sigaddset(&raised, signal);
    const timespec noWait{};
    sigtimedwait(&raised, nullptr, &noWait);
  }
  pthread_sigmask(SIG_SETMASK, &previousMask_, nullptr);
}

int writeAt(const Descriptor& file, std::string_view bytes, std::uint64_t offset) {
  const WriteSignalsIgnored ignored;
  while (!bytes.empty()) {
    const ssize_t written = pwrite(file.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) return written < 0 ? errno : EIO;
    bytes.remove_prefix(static_cast<std::size_t>(written));
    offset += static_cast<std::uint64_t>(written);
  }
  return 0;
}

void writeToStderr(std::string_view text) noexcept {
  const WriteSignalsIgnored ignored;
  std::fwrite(text.data(), 1, text.size(), stderr);
  std::fflush(stderr);
}

// In a container, getpid need not be the number that /proc uses.
std::string ownProcessFolder() {
  std::array<char, 32> number{};
  return readlink("/proc/self", number.data(), number.size() - 1) < 0 ? "" : std::string("/proc/") + number.data();
}

std::string readSystemFile(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::string text;
  std::array<char, 4096> piece{};
  for (ssize_t count = 0; file && (count = read(file.get(), piece.data(), piece.size())) > 0;) {
    text.append(piece.data(), static_cast<std::size_t>(count));
  }
  return text;
}

std::vector<std::string_view> fieldsOf(std::string_view text, char separator) {
  std::vector<std::string_view> fields;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find(separator), text.size());
    if (length != 0) fields.push_back(text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  return fields;
}

}  // namespace pka
