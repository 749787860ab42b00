// Bounds-checked access to untrusted little-endian bytes. Every failure is PKA_ERROR_INVALID_IMAGE, and names `what`.
#pragma once

#include <bit>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "image/description.h"
#include "support/error.h"

namespace pka::image {

static_assert(std::endian::native == std::endian::little, "images are read in place, on little-endian hosts");

template <typename... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  fail(PKA_ERROR_INVALID_IMAGE, parts...);
}

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
inline constexpr std::string_view kBlanks{" \t\r\n\0", 5};

inline std::string_view asText(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }
inline Bytes asBytes(std::string_view text) { return std::as_bytes(std::span(text)); }

// The file as text, without a byte-order mark and without blanks at either end.
std::string_view trimmedText(Bytes file);
// The number of the line of `whole` on which `part` starts, counting from 1.
std::size_t lineOf(std::string_view part, std::string_view whole);
// Removes the first line from `text`, and returns it without its LF, CR or CRLF.
std::string_view takeLine(std::string_view& text);

Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, std::string_view what);

// The NUL-terminated string at `offset`. Throws if it is longer than a symbol may be.
std::string_view stringAt(Bytes bytes, std::uint64_t offset, std::string_view what);

template <typename T>
  requires std::is_trivially_copyable_v<T>
T readAt(Bytes bytes, std::uint64_t offset, std::string_view what) {
  T value;
  std::memcpy(&value, slice(bytes, offset, sizeof value, what).data(), sizeof value);
  return value;
}

// Reads front to back. It refers to `bytes` and `what`, which must outlive it.
class ByteReader {
 public:
  ByteReader(Bytes bytes, std::string_view what) : bytes_(bytes), what_(what) {}

  template <typename T>
  T read() {
    return readAt<T>(take(sizeof(T)), 0, what_);
  }
  Bytes take(std::uint64_t size) {
    const Bytes taken = slice(bytes_, offset_, size, what_);
    offset_ += size;
    return taken;
  }
  // Skips padding, which may be missing at the very end.
  void align(std::size_t multiple) {
    offset_ = std::min(bytes_.size(), (offset_ + multiple - 1) / multiple * multiple);
  }

  [[nodiscard]] Bytes rest() const { return bytes_.subspan(offset_); }
  [[nodiscard]] bool atEnd() const { return offset_ == bytes_.size(); }
  [[nodiscard]] std::string_view what() const { return what_; }

 private:
  Bytes bytes_;
  std::string_view what_;
  std::size_t offset_ = 0;
};

}  // namespace pka::image
