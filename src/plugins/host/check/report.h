// Puts findings into words.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "plugins/host/check/area.h"

namespace pka::host::check {

// A bug in the application. It ends the command.
class Finding : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Says what a command is. It outlives the command, and the command's module, for a race with a later one.
struct Command {
  std::string name;                                       // a kernel's, or "a copy" or "a fill"
  std::shared_ptr<const std::vector<std::string>> lines;  // null unless it is a launch
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};

  // Both numbers are linear indices. "thread (1, 0, 0) of block (2, 0, 0)".
  [[nodiscard]] std::string describe(std::optional<std::uint64_t> blockIndex, std::uint32_t thread) const;
  // " at k.cu:7", or nothing if the line is not known.
  [[nodiscard]] std::string at(std::uint32_t line) const;
  // "scale at k.cu:7: thread (1, 0, 0) of block (2, 0, 0) "
  [[nodiscard]] std::string startFinding(std::uint64_t blockIndex, std::uint32_t thread, std::uint32_t line) const;
};

// "4 bytes", or "1 byte".
std::string describeBytes(std::uint64_t count);
// The area's name, or else "the buffer at 0x7f00".
std::string nameOf(const Area& area);
// For an access that does not lie inside an object of `size` bytes: ", which has 16 bytes; it ends 4 bytes past the
// end".
std::string describeOverrun(std::int64_t offset, std::uint64_t bytes, std::uint64_t size);
inline constexpr const char* kWasDestroyed = ", which was destroyed before this work was enqueued";

}  // namespace pka::host::check
