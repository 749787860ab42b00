// Reduces the many ways to write one C++ name to a key, so that a hash table can look it up.
#pragma once

#include <string>
#include <string_view>

namespace pka::image {

// A key that would be long is cut short and ends in a hash.
struct NameKeys {
  // Equal for names that mean the same in C++: "k<const uint32_t *, 0x10u>" and "k<unsigned int const*, 16u>".
  std::string typed;
  // Like `typed`, but ignores the types of numbers, so it is also equal for "k<3>" and "k<3u>".
  std::string untyped;
  bool isRooted = false;  // the name starts with "::", so it must match from the global namespace
};

NameKeys keysOf(std::string_view name);

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool isWordCharacter(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

}  // namespace pka::image
