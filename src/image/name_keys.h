// Reduces the many ways to write one C++ name to a key, so that a hash table can look it up.
#pragma once

#include <string>
#include <string_view>

namespace pka::image {

// Neither key is ever long.
struct NameKeys {
  // Equal for names that mean the same in C++: "k<const uint32_t *, 0x10u>" and "k<unsigned int const*, 16u>".
  std::string typed;
  // Also equal if only the types of their numbers differ, as in "k<3>" and "k<3u>".
  std::string untyped;
  bool isRooted = false;  // the name starts with "::", so it leaves out no outer namespace
};

NameKeys keysOf(std::string_view name);

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool isWordCharacter(char c) {
  return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

}  // namespace pka::image
