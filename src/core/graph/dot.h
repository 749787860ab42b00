// Draws a graph in Graphviz's DOT language.
#pragma once

#include "core/queue/command.h"

namespace pka {

std::string drawAsDot(const CommandList& commands);

}  // namespace pka
