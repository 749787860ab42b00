#include "core/graph/plan.h"

#include "core/graph/dependencies.h"

namespace pka {

Plan::Plan(const CommandList& commands, const IsRecordable& isRecordable, std::size_t longest)
    : sectionOf(commands.size()) {
  std::vector<std::uint32_t> followers(commands.size());
  forEachNode(commands, [&](std::uint32_t, const Command&, std::span<const std::uint32_t> after) {
    for (const std::uint32_t earlier : after) ++followers[earlier];
  });
  forEachNode(commands, [&](std::uint32_t position, const Command& command, std::span<const std::uint32_t> after) {
    const bool recordable = isRecordable(position, command);
    if (after.size() == 1 && followers[after.front()] == 1) {
      Section& previous = sections[sectionOf[after.front()]];
      if (previous.recordable == recordable && previous.positions.size() < longest) {
        sectionOf[position] = sectionOf[after.front()];
        return previous.positions.push_back(position);
      }
    }
    sectionOf[position] = static_cast<std::uint32_t>(sections.size());
    Section& section = sections.emplace_back(Section{.positions = {position}, .recordable = recordable});
    for (const std::uint32_t earlier : after) section.after.push_back(sectionOf[earlier]);
    if (after.empty()) section.after.push_back(0);
  });
}

}  // namespace pka
