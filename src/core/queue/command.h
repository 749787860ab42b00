// Captured commands, and the lists of them that graphs hold.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace pka {

class Submission;
struct CommandTarget;

// One captured launch, transfer or host function. A command is immutable, so that any number of graphs can share it. It
// keeps alive everything that it refers to.
class Command {
 public:
  enum class Type : std::uint8_t { Launch, Transfer, HostFunction };

  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] Type type() const { return type_; }

  // Enqueues the command, as the captured call would have done.
  virtual void replay(Submission& submission) const = 0;
  // Adds the command to a native graph. This is never called for a host function.
  virtual void record(CommandTarget& /*recorder*/) const {}

 protected:
  explicit Command(Type type) : type_(type) {}

 private:
  Type type_;
};

// An immutable sequence, kept as a balanced tree whose parts are shared with the lists that it was made from. Joining
// two lists or replacing a launch takes logarithmic time and memory, and a copy is a snapshot. So a graph inside a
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

  // The two lists together must have at most kMostCommands.
  [[nodiscard]] CommandList followedBy(const CommandList& other) const;
  // In `launch` and `withLaunch`, `index` counts only the launches, and skips other commands.
  [[nodiscard]] const Command& launch(std::uint32_t index) const;
  [[nodiscard]] CommandList withLaunch(std::uint32_t index, std::shared_ptr<const Command> launch) const;

  using Visit = std::function<void(const Command&)>;
  void forEach(std::uint32_t first, std::uint32_t count, const Visit& visit) const;
  void forEach(const Visit& visit) const { forEach(0, size(), visit); }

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

// What a queue has captured so far.
class Recording {
 public:
  // Throws PKA_ERROR_OUT_OF_RANGE, and changes nothing, if that makes too many commands.
  void append(CommandList commands);

  [[nodiscard]] CommandList commands() const { return join(parts_); }
  // The number of captured API calls. Submitting a graph is one call, however many commands it adds.
  [[nodiscard]] std::size_t calls() const { return parts_.size(); }

 private:
  static CommandList join(std::span<const CommandList> parts);

  std::vector<CommandList> parts_;
  std::uint64_t size_ = 0;
};

}  // namespace pka
