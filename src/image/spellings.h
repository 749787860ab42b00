// The ways in which people write a symbol's name.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pka::image {

struct Spellings {
  std::vector<std::string> qualified;   // "ns::scale<float>", also with its parameters
  std::vector<std::string> untagged;    // the same without ABI tags, if it has any
  std::vector<std::string> rooted;      // shorter, but from the global namespace on: "ns::scale"
  std::vector<std::string> shortened;   // "scale<float>", "scale"
  std::vector<std::string> abridged;    // without namespaces inside its template arguments
  std::vector<std::string> forDisplay;  // best first; none is wider than asked
  std::string start;                    // the start of the name without its scopes, for when none of those will do
};

Spellings spell(std::string_view symbol, std::size_t displayWidth);

// "quiet" and "@2", from "quiet@2": a name, and the unit that tells it from its namesakes. The second may be empty.
std::pair<std::string_view, std::string_view> splitOffUnit(std::string_view name);

// "scale", from "ns::scale<float>(int)".
std::string baseName(std::string_view name);

inline bool isControl(char character) { return static_cast<unsigned char>(character) < ' ' || character == '\x7f'; }

}  // namespace pka::image
