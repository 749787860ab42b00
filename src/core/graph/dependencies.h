// Turns a list of commands with junctions into nodes and edges.
#pragma once

#include "core/queue/command.h"

namespace pka {

// Visits, in order, every command that is not a junction. `after` holds the positions of the commands that it directly
// follows, none of which is a junction. It is empty for a command that follows only the work before the graph.
using VisitNode = std::function<void(std::uint32_t position, const Command&, std::span<const std::uint32_t> after)>;
void forEachNode(const CommandList& commands, const VisitNode& visit);

// Whether the lists have the same kinds of commands and the same junctions, at the same positions.
bool haveSameShape(const CommandList& a, const CommandList& b);

}  // namespace pka
