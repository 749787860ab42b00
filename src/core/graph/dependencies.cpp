#include "core/graph/dependencies.h"

#include <algorithm>
#include <unordered_map>

namespace pka {

void forEachNode(const CommandList& commands, const VisitNode& visit) {
  std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> beforeJunction;
  std::vector<std::uint32_t> after;
  std::uint32_t position = 0;
  const auto follow = [&](std::uint32_t distance) {
    if (distance > position) return;
    const auto junction = beforeJunction.find(position - distance);
    if (junction == beforeJunction.end()) return after.push_back(position - distance);
    after.insert(after.end(), junction->second.begin(), junction->second.end());
  };
  commands.forEach([&](const Command& command) {
    after.clear();
    if (command.type() == Command::Type::Junction) {
      std::ranges::for_each(static_cast<const Junction&>(command).distances(), follow);
      std::ranges::sort(after);
      beforeJunction[position].assign(after.begin(), std::unique(after.begin(), after.end()));
    } else {
      follow(1);
      visit(position, command, after);
    }
    ++position;
  });
}

bool haveSameShape(const CommandList& a, const CommandList& b) {
  if (a.size() != b.size()) return false;
  for (std::uint32_t position = 0; position < a.size(); ++position) {
    const Command& first = a.at(position);
    const Command& second = b.at(position);
    if (first.type() != second.type()) return false;
    if (first.type() == Command::Type::Junction &&
        static_cast<const Junction&>(first).distances() != static_cast<const Junction&>(second).distances()) {
      return false;
    }
  }
  return true;
}

}  // namespace pka
