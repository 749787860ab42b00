// Where timed commands go: a Chrome trace, or a table on stderr. Both use bounded memory.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "core/queue/trace/trace.h"

namespace pka::trace {

inline const char* nameOf(Category category) {
  static constexpr std::array kNames{"kernel", "copy", "fill", "host", "range"};
  return kNames[static_cast<std::size_t>(category)];
}

struct Record {
  Category category;
  std::string name;
  std::uint64_t bytes = 0;
  Shape shape{};        // of a kernel
  std::string device;   // empty for a range on the host
  std::uint64_t track;  // a queue's identity, or a thread's id
  Clock::time_point start;
  Clock::duration duration;
};

// Calls must not overlap. `untimed` counts the commands so far that could not be timed.
class Output {
 public:
  virtual ~Output() = default;
  virtual void add(const Record& record) = 0;
  // Puts all records where they survive if the process is killed.
  virtual void save(std::uint64_t untimed) = 0;
  virtual void finish(std::uint64_t untimed) = 0;
};

// `pattern` is the value of PKA_TRACE. Throws PKA_ERROR_INVALID_VALUE if the file cannot be created.
std::unique_ptr<Output> openChromeTrace(std::string_view pattern, std::optional<std::uint32_t> rank);
std::unique_ptr<Output> openSummary(std::optional<std::uint32_t> rank);

}  // namespace pka::trace
