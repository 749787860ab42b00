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
};

CommandList::CommandList(std::shared_ptr<const Command> command) {
  const Command::Type type = command->type();
  root_ = std::make_shared<const Node>(Node{.command = std::move(command),
                                            .size = 1,
                                            .launchCount = type == Command::Type::Launch ? 1U : 0U,
                                            .height = 1,
                                            .hasHostFunctions = type == Command::Type::HostFunction});
}

CommandList::CommandList(CommandList left, CommandList right) {
  Node node{.size = left.size() + right.size(),
            .launchCount = left.launchCount() + right.launchCount(),
            .height = std::max(left.height(), right.height()) + 1,
            .hasHostFunctions = left.hasHostFunctions() || right.hasHostFunctions()};
  node.left = std::move(left);
  node.right = std::move(right);
  root_ = std::make_shared<const Node>(std::move(node));
}

std::uint32_t CommandList::size() const { return root_ ? root_->size : 0; }
std::uint32_t CommandList::launchCount() const { return root_ ? root_->launchCount : 0; }
bool CommandList::hasHostFunctions() const { return root_ && root_->hasHostFunctions; }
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

const Command& CommandList::launch(std::uint32_t index) const {
  if (root_->command) return *root_->command;
  const std::uint32_t onTheLeft = left().launchCount();
  return index < onTheLeft ? left().launch(index) : right().launch(index - onTheLeft);
}

CommandList CommandList::withLaunch(std::uint32_t index, std::shared_ptr<const Command> launch) const {
  if (root_->command) return CommandList(std::move(launch));
  const std::uint32_t onTheLeft = left().launchCount();
  if (index < onTheLeft) return {left().withLaunch(index, std::move(launch)), right()};
  return {left(), right().withLaunch(index - onTheLeft, std::move(launch))};
}

void CommandList::forEach(std::uint32_t first, std::uint32_t count, const Visit& visit) const {
  if (count == 0) return;
  if (root_->command) return visit(*root_->command);
  const std::uint32_t middle = left().size();
  const std::uint32_t onTheLeft = first < middle ? std::min(count, middle - first) : 0;
  left().forEach(first, onTheLeft, visit);
  right().forEach(std::max(first, middle) - middle, count - onTheLeft, visit);
}

void Recording::append(CommandList commands) {
  const std::uint64_t size = size_ + commands.size();
  if (size > CommandList::kMostCommands) {
    fail(PKA_ERROR_OUT_OF_RANGE, "the capture would have ", size,
         " commands, counting those of the graphs in it; the limit is ", CommandList::kMostCommands,
         ". Submit a smaller graph several times instead");
  }
  parts_.push_back(std::move(commands));
  size_ = size;
}

// Joins the two halves recursively, which takes linear time. Appending one part after another would take longer.
CommandList Recording::join(std::span<const CommandList> parts) {
  if (parts.size() < 2) return parts.empty() ? CommandList() : parts.front();
  return join(parts.first(parts.size() / 2)).followedBy(join(parts.subspan(parts.size() / 2)));
}

}  // namespace pka
