// Building blocks for messages, and for reading settings.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pka {

namespace detail {
inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, char character) { out += character; }
template <std::integral T>
void append(std::string& out, T number) {
  out += std::to_string(number);
}
}  // namespace detail

// Joins strings, characters and integers.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

template <typename Range>
std::string join(const Range& items, std::string_view separator) {
  std::string out;
  bool first = true;
  for (const auto& item : items) {
    if (!first) out += separator;
    first = false;
    detail::append(out, item);
  }
  return out;
}

inline std::string hex(std::uint64_t value) {
  std::array<char, 16> digits{};
  return "0x" + std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr);
}

inline constexpr std::string_view kWhiteSpace = " \t\r\n";

inline std::string_view trim(std::string_view text, std::string_view unwanted = kWhiteSpace) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(unwanted)));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

// Removes the first word from `text`, and returns it. Empty at the end.
inline std::string_view takeWord(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(kWhiteSpace));
  text.remove_prefix(word.size());
  return word;
}

// Removes the number at the start of `text`, and returns it. Zero if there is none.
template <typename Number>
Number takeLeadingNumber(std::string_view& text) {
  Number number{};
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

// Returns nothing unless `text` consists only of decimal digits, and the number fits in 64 bits.
inline std::optional<std::uint64_t> parseWholeNumber(std::string_view text) {
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);  // NOLINT(*-stringview-data-usage): has an end
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

// Shortens text that came from outside, so that it cannot flood a message. Never splits a UTF-8 sequence.
inline std::string abbreviate(std::string_view text, std::size_t limit = 120) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && (static_cast<unsigned char>(text[limit]) & 0xC0U) == 0x80U) --limit;
  return concat(text.substr(0, limit), "... (", text.size(), " bytes)");
}

}  // namespace pka
