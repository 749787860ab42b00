#include "image/byte_reader.h"

#include <algorithm>

#include "image/limits.h"

namespace pka::image {

std::string_view trimmedText(Bytes file) {
  const std::string_view text = asText(file);
  return trim(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), kBlanks);
}

std::size_t lineOf(std::string_view part, std::string_view whole) {
  const std::string_view before = whole.substr(0, static_cast<std::size_t>(part.data() - whole.data()));
  return static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
}

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, std::string_view what) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    refuse(what, " is truncated or damaged: it needs ", size, " bytes at offset ", offset, ", but ends at ",
           bytes.size());
  }
  return bytes.subspan(offset, size);
}

std::string_view stringAt(Bytes bytes, std::uint64_t offset, std::string_view what) {
  slice(bytes, offset, 1, what);
  const std::string_view rest = asText(bytes).substr(offset);
  const std::size_t length = rest.find('\0');
  if (length == std::string_view::npos) refuse(what, " is truncated or damaged: a name has no end");
  kSymbolBytes.check(length);
  return rest.substr(0, length);
}

}  // namespace pka::image
