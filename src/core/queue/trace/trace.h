// PKA_TRACE: times each command on its device, between two events, and hands it to a trace file or a summary.
#pragma once

#include <array>
#include <chrono>
#include <memory>

#include "core/queue/fence.h"

namespace pka {

class Timeline;

namespace trace {

enum class Category : std::uint8_t { Kernel, Copy, Fill, HostFunction, Range };

struct Shape {
  std::array<std::uint32_t, 3> grid;
  std::array<std::uint32_t, 3> block;
  std::array<std::uint32_t, 3> cluster;  // all zero for none
  std::uint32_t sharedBytes;
};

struct Activity {
  Category category;
  const char* name;
  std::uint64_t bytes = 0;
  const Shape* shape = nullptr;  // of a kernel
};

using Clock = std::chrono::steady_clock;

// The first call opens the output. If that fails, it says so on stderr and the program runs untraced.
bool enabled();

// Times one command: construct it before enqueuing and call `end` after, both under the queue's lock. A failure to
// trace is logged, and never fails the command.
class Span {
 public:
  Span(Timeline& timeline, const Activity& activity) noexcept;
  void end() noexcept;

 private:
  Timeline& timeline_;
  Activity activity_;
  Clock::time_point submitted_;
  std::shared_ptr<Fence> start_;
};

// Records a range that the user opened on this thread at `start`, and that ends now.
void addRange(const std::string& label, Clock::time_point start) noexcept;

// Saves the spans that have finished. Every wait calls this, so that work which the program has seen finish is in the
// trace even if the process is killed.
void collect() noexcept;
// Drops the tracer's reference to a device, whose work must have finished.
void forget(const Device& device) noexcept;
// Completes the output. Called at exit.
void finish() noexcept;

}  // namespace trace
}  // namespace pka
