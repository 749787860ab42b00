// Lists the ways in which people may write a symbol's name, for look-up and for display.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pka::image {

struct Spellings {
  std::vector<std::string> qualified;   // "ns::scale<float>", also with its parameters
  std::vector<std::string> untagged;    // the same without ABI tags, if it has any
  std::vector<std::string> rooted;      // shortened, but still starting at the global namespace: "ns::scale"
  std::vector<std::string> shortened;   // "scale<float>", "scale"
  std::vector<std::string> abridged;    // without namespaces inside its template arguments
  std::vector<std::string> forDisplay;  // best first; none is longer than `displayWidth`
  std::string start;  // the start of the unqualified name, for when nothing in `forDisplay` can be used
};

Spellings spell(std::string_view symbol, std::size_t displayWidth);

// Splits "quiet@2" into the name "quiet" and the unit suffix "@2" (see units.h). The suffix may be empty.
std::pair<std::string_view, std::string_view> splitOffUnit(std::string_view name);

// "scale", from "ns::scale<float>(int)".
std::string baseName(std::string_view name);

inline bool isControl(char character) { return static_cast<unsigned char>(character) < ' ' || character == '\x7f'; }

}  // namespace pka::image
