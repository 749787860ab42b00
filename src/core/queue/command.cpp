#include "core/queue/command.h"

#include <algorithm>

#include "support/error.h"

namespace pka {

// A leaf holds a command, and any other node has two children. This is an AVL tree, so no path has more than 47 nodes.
struct CommandList::Node {
  std::shared_ptr<const Command> command;
  CommandList left;
  CommandList right;
  std::uint32_t size;
  std::uint32_t launchCount;
  int height;
  bool hasHostFunctions;
  bool hasBranches;
};

CommandList::CommandList(std::shared_ptr<const Command> command) {
  const Command::Type type = command->type();
  root_ = std::make_shared<const Node>(Node{.command = std::move(command),
                                            .size = 1,
                                            .launchCount = type == Command::Type::Launch ? 1U : 0U,
                                            .height = 1,
                                            .hasHostFunctions = type == Command::Type::HostFunction,
                                            .hasBranches = type == Command::Type::Junction});
}

CommandList::CommandList(CommandList left, CommandList right) {
  Node node{.size = left.size() + right.size(),
            .launchCount = left.launchCount() + right.launchCount(),
            .height = std::max(left.height(), right.height()) + 1,
            .hasHostFunctions = left.hasHostFunctions() || right.hasHostFunctions(),
            .hasBranches = left.hasBranches() || right.hasBranches()};
  node.left = std::move(left);
  node.right = std::move(right);
  root_ = std::make_shared<const Node>(std::move(node));
}

std::uint32_t CommandList::size() const { return root_ ? root_->size : 0; }
std::uint32_t CommandList::launchCount() const { return root_ ? root_->launchCount : 0; }
bool CommandList::hasHostFunctions() const { return root_ && root_->hasHostFunctions; }
bool CommandList::hasBranches() const { return root_ && root_->hasBranches; }
int CommandList::height() const { return root_->height; }
const CommandList& CommandList::left() const { return root_->left; }
const CommandList& CommandList::right() const { return root_->right; }

// Joins two trees whose heights differ by at most two, with a single or a double rotation.
CommandList CommandList::rebalanced(const CommandList& left, const CommandList& right) {
  if (left.height() > right.height() + 1) {
    const CommandList& inner = left.right();
    if (inner.height() <= left.left().height()) return {left.left(), {inner, right}};
    return {{left.left(), inner.left()}, {inner.right(), right}};
  }
  if (right.height() > left.height() + 1) {
    const CommandList& inner = right.left();
    if (inner.height() <= right.right().height()) return {{left, inner}, right.right()};
    return {{left, inner.left()}, {inner.right(), right.right()}};
  }
  return {left, right};
}

CommandList CommandList::followedBy(const CommandList& other) const {
  if (!root_) return other;
  if (!other.root_) return *this;
  if (height() > other.height() + 1) return rebalanced(left(), right().followedBy(other));
  if (other.height() > height() + 1) return rebalanced(followedBy(other.left()), other.right());
  return {*this, other};
}

const Command& CommandList::at(std::uint32_t position) const {
  if (root_->command) return *root_->command;
  const std::uint32_t middle = left().size();
  return position < middle ? left().at(position) : right().at(position - middle);
}

CommandList CommandList::with(std::uint32_t position, std::shared_ptr<const Command> command) const {
  if (root_->command) return CommandList(std::move(command));
  const std::uint32_t middle = left().size();
  if (position < middle) return {left().with(position, std::move(command)), right()};
  return {left(), right().with(position - middle, std::move(command))};
}

std::uint32_t CommandList::positionOfLaunch(std::uint32_t index) const {
  if (root_->command) return 0;
  const std::uint32_t onTheLeft = left().launchCount();
  return index < onTheLeft ? left().positionOfLaunch(index)
                           : left().size() + right().positionOfLaunch(index - onTheLeft);
}

void CommandList::forEach(const std::function<void(const Command&)>& visit) const {
  if (!root_) return;
  if (root_->command) return visit(*root_->command);
  left().forEach(visit);
  right().forEach(visit);
}

void Recording::requireRoomFor(std::uint64_t commands) const {
  if (size_ + commands <= CommandList::kMostCommands) return;
  fail(PKA_ERROR_OUT_OF_RANGE, "the capture would have ", size_ + commands,
       " commands, counting those of the graphs in it; the limit is ", CommandList::kMostCommands,
       ". Submit a smaller graph several times instead");
}

void Recording::append(CommandList commands) {
  const std::uint32_t added = commands.size();
  requireRoomFor(added);
  parts_.push_back(std::move(commands));
  size_ += added;
}

// Joins the two halves recursively, which takes linear time. Appending one part after another would take longer.
CommandList Recording::join(std::span<const CommandList> parts) {
  if (parts.size() < 2) return parts.empty() ? CommandList() : parts.front();
  return join(parts.first(parts.size() / 2)).followedBy(join(parts.subspan(parts.size() / 2)));
}

}  // namespace pka
