// A plan divides a graph into sections. A section is a chain of commands: nothing forks from its middle or joins there.
#pragma once

#include "core/queue/command.h"

namespace pka {

struct Section {
  std::vector<std::uint32_t> positions;  // of its commands
  std::vector<std::uint32_t> after;      // the earlier sections that it directly follows
  bool recordable = false;               // all of its commands can go into a native graph; otherwise none can
};

struct Plan {
  using IsRecordable = std::function<bool(std::uint32_t position, const Command&)>;
  // No section gets more than `longest` commands.
  Plan(const CommandList& commands, const IsRecordable& isRecordable, std::size_t longest);

  // The first one is empty, and stands for the work before the graph.
  std::vector<Section> sections{1};
  std::vector<std::uint32_t> sectionOf;  // for each position
};

}  // namespace pka
