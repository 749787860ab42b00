#include "core/graph/dot.h"

#include <pka/pka.h>

#include "core/graph/dependencies.h"
#include "support/error.h"

namespace pka {
namespace {

// Nesting can make a graph of billions of commands from a few calls.
constexpr std::uint32_t kMostCommands = 1 << 20;
// Graphviz refuses strings of more than 16 KiB.
constexpr std::size_t kLongestName = 512;

// The number of bytes of the character that `text` starts with, or 0 if that is not well-formed UTF-8.
std::size_t characterBytes(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  const unsigned first = byte(0);
  if (first < 0x80) return 1;
  if (first < 0xC2 || first > 0xF4) return 0;
  const unsigned lowest = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const unsigned highest = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < lowest || byte(1) > highest) return 0;
  const std::size_t bytes = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  for (std::size_t i = 2; i < bytes; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return bytes;
}

// In a label, Graphviz gives a meaning to quotes, to backslashes and to HTML's entities.
std::string escaped(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t bytes = characterBytes(text);
    const char first = text.front();
    if (first == '"' || first == '\\') {
      out += {'\\', first};
    } else if (first == '&') {
      out += "&amp;";
    } else if (first == '\n') {
      out += "\\n";
    } else if (bytes == 0 || static_cast<unsigned char>(first) < ' ') {
      out += "\uFFFD";
    } else {
      out += text.substr(0, bytes);
    }
    text.remove_prefix(std::max<std::size_t>(bytes, 1));
  }
  return out;
}

const char* shapeOf(Command::Type type) {
  return type == Command::Type::Launch ? "box" : type == Command::Type::Transfer ? "ellipse" : "hexagon";
}

}  // namespace

std::string drawAsDot(const CommandList& commands) {
  if (commands.size() > kMostCommands) {
    fail(PKA_ERROR_OUT_OF_RANGE, "the graph has ", commands.size(), " commands, and a drawing can have ", kMostCommands,
         "; draw the graphs inside it instead");
  }
  std::string dot = "digraph pka {\n";
  std::uint32_t launches = 0;
  forEachNode(commands, [&](std::uint32_t position, const Command& command, std::span<const std::uint32_t> after) {
    const auto [name, details] = command.describe();
    dot += concat("  n", position, " [shape=", shapeOf(command.type()), ", label=\"",
                  escaped(abbreviate(name, kLongestName)), details.empty() ? "" : "\\n");
    if (command.type() == Command::Type::Launch) dot += concat("launch ", launches++, ": ");
    dot += concat(details, "\"];\n");
    for (const std::uint32_t earlier : after) dot += concat("  n", earlier, " -> n", position, ";\n");
  });
  return dot + "}\n";
}

}  // namespace pka
