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

// Immutable, so that any number of graphs can share it. It keeps alive all that it refers to.
class Command {
 public:
  enum class Type : std::uint8_t { Launch, Transfer, HostFunction };

  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  [[nodiscard]] Type type() const { return type_; }

  // Enqueues it, as the call that was captured would have.
  virtual void replay(Submission& submission) const = 0;
  // Adds it to a native graph. A host function is never part of one.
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

  // Together they must have at most kMostCommands.
  [[nodiscard]] CommandList followedBy(const CommandList& other) const;
  // These two count launches alone.
  [[nodiscard]] const Command& launch(std::uint32_t index) const;
  [[nodiscard]] CommandList withLaunch(std::uint32_t index, std::shared_ptr<const Command> launch) const;

  using Visit = std::function<void(const Command&)>;
  void forEach(std::uint32_t first, std::uint32_t count, const Visit& visit) const;
  void forEach(const Visit& visit) const { forEach(0, size(), visit); }

 private:
  struct Node;
  // Their heights differ by at most one.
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
  // A submit of a graph is one call, however many commands it adds.
  [[nodiscard]] std::size_t calls() const { return parts_.size(); }

 private:
  static CommandList join(std::span<const CommandList> parts);

  std::vector<CommandList> parts_;
  std::uint64_t size_ = 0;
};

}  // namespace pka
