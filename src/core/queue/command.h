// Captured commands, and the lists of them that graphs hold.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace pka {

class Submission;
struct CommandTarget;

// One captured launch, transfer or host function. A command is immutable, so that any number of graphs can share it. It
// keeps alive everything that it refers to.
class Command {
 public:
  enum class Type : std::uint8_t { Launch, Transfer, HostFunction, Junction };
  struct Description {
    std::string name;  // may be the user's own text
    std::string details;
  };

  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] Type type() const { return type_; }

  // Enqueues the command, as the captured call would have done.
  virtual void replay(Submission& submission) const = 0;
  // Adds a launch or a transfer to a native graph.
  virtual void record(CommandTarget& /*recorder*/) const {}
  // Whether a native graph that holds this command also serves for `other`, which has the same type.
  [[nodiscard]] virtual bool recordsTheSameAs(const Command& /*other*/) const { return true; }
  [[nodiscard]] virtual Description describe() const { return {}; }

 protected:
  explicit Command(Type type) : type_(type) {}

 private:
  Type type_;
};

// In a list, each command runs after the one before it. The exception is a Junction, which does no work, and comes
// after the commands that it names. It names them by how far back they are, and one step before the list's first
// command stands for all earlier work. The last command of a graph comes after all others.
//
// So graphs with branches can be joined end to end like any other lists, and running a list in order is always right.
class Junction final : public Command {
 public:
  explicit Junction(std::vector<std::uint32_t> distances) : Command(Type::Junction), distances_(std::move(distances)) {}

  [[nodiscard]] const std::vector<std::uint32_t>& distances() const { return distances_; }
  void replay(Submission& /*submission*/) const override {}

 private:
  std::vector<std::uint32_t> distances_;
};

// An immutable sequence, kept as a balanced tree whose parts are shared with the lists that it was made from. Joining
// two lists or replacing a command takes logarithmic time and memory, and a copy is a snapshot. So a graph inside a
// graph costs little, however large it is and however deep the nesting goes.
class CommandList {
 public:
  static constexpr std::uint64_t kMostCommands = UINT32_MAX;

  CommandList() = default;
  explicit CommandList(std::shared_ptr<const Command> command);
  template <typename SomeCommand, typename... Args>
  static CommandList of(Args&&... args) {
    return CommandList(std::make_shared<const SomeCommand>(std::forward<Args>(args)...));
  }

  [[nodiscard]] std::uint32_t size() const;
  [[nodiscard]] std::uint32_t launchCount() const;
  [[nodiscard]] bool hasHostFunctions() const;
  [[nodiscard]] bool hasBranches() const;

  // The two lists together must have at most kMostCommands.
  [[nodiscard]] CommandList followedBy(const CommandList& other) const;
  [[nodiscard]] const Command& at(std::uint32_t position) const;
  [[nodiscard]] CommandList with(std::uint32_t position, std::shared_ptr<const Command> command) const;
  // `index` counts only the launches, and skips other commands.
  [[nodiscard]] std::uint32_t positionOfLaunch(std::uint32_t index) const;

  void forEach(const std::function<void(const Command&)>& visit) const;

 private:
  struct Node;
  // The heights of `left` and `right` must differ by at most one.
  CommandList(CommandList left, CommandList right);

  [[nodiscard]] int height() const;
  [[nodiscard]] const CommandList& left() const;
  [[nodiscard]] const CommandList& right() const;
  static CommandList rebalanced(const CommandList& left, const CommandList& right);

  std::shared_ptr<const Node> root_;  // null if it is empty
};

// The commands of a capture, in the order of the calls.
class Recording {
 public:
  // These throw PKA_ERROR_OUT_OF_RANGE, and change nothing, if that makes too many commands.
  void append(CommandList commands);
  void requireRoomFor(std::uint64_t commands) const;

  [[nodiscard]] CommandList commands() const { return join(parts_); }
  [[nodiscard]] std::uint32_t size() const { return size_; }

 private:
  static CommandList join(std::span<const CommandList> parts);

  std::vector<CommandList> parts_;
  std::uint32_t size_ = 0;
};

}  // namespace pka
