// Reads Linux's small text files in /proc and /sys, and writes to files without disturbing the application.
#pragma once

#include <csignal>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pka {

// Owns a file descriptor. An application may close descriptors that it does not know, as daemons do, and then get the
// same numbers for files of its own. So check `isOpen` before each use of one that is kept between calls.
class Descriptor {
 public:
  Descriptor() = default;
  // Takes the result of a call such as open, and preserves errno if that call failed. If the application has closed a
  // standard stream and the file got that number, the file is moved to a higher number, so that nothing is printed into
  // it.
  explicit Descriptor(int opened);
  Descriptor(Descriptor&& other) noexcept : number_(other.release()), identity_(std::move(other.identity_)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    std::swap(identity_, other.identity_);
    return *this;
  }
  ~Descriptor();

  explicit operator bool() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

  // Whether the number still refers to the file that it was opened for.
  [[nodiscard]] bool isOpen() const;
  // Opens the file again, if `path` still leads to it. Returns whether that worked.
  bool reopen(const std::string& path, int flags);
  // Moves to a high number, which the application is unlikely to get between `isOpen` and a write on another thread.
  // This drops the process's locks on the file.
  void moveAside();

 private:
  int number_ = -1;
  std::pair<std::uint64_t, std::uint64_t> identity_;  // the file's device and inode
};

// While this object lives, a write by this thread to a pipe without a reader, or past `ulimit -f`, fails with EPIPE or
// EFBIG. Normally such a write raises a signal that ends the process.
class WriteSignalsIgnored {
 public:
  WriteSignalsIgnored();
  WriteSignalsIgnored(const WriteSignalsIgnored&) = delete;
  WriteSignalsIgnored& operator=(const WriteSignalsIgnored&) = delete;
  ~WriteSignalsIgnored();

 private:
  sigset_t previousMask_{};
  sigset_t pendingBefore_{};
};

// Writes all of `bytes`, and raises no signal. Returns 0, or the errno of the failure.
int writeAt(const Descriptor& file, std::string_view bytes, std::uint64_t offset);
// Raises no signal, and ignores a failure.
void writeToStderr(std::string_view text) noexcept;

// This process's folder in /proc, by a name that other processes can use too. Empty if there is none.
std::string ownProcessFolder();
// A file of /proc or /sys. Empty if it cannot be read.
std::string readSystemFile(const std::string& path);
// Splits `text` at each separator, and drops the empty parts. The views point into `text`.
std::vector<std::string_view> fieldsOf(std::string_view text, char separator);

}  // namespace pka
