// Puts a Chrome trace's events into a file or a pipe, in such a way that Perfetto opens the result whenever the process
// dies. A failure to write is reported once on stderr, and later events are dropped.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <memory>
#include <string>

#include "support/system_files.h"
#include "support/text.h"

namespace pka::trace {

// Calls must not overlap. `untimed` counts the commands so far that could not be timed.
class Writer {
 public:
  // This text goes before every event but the first.
  static constexpr std::string_view kSeparator = ",\n";

  virtual ~Writer() = default;
  // `event` is a JSON object on one line, shorter than 4,000 bytes.
  virtual void add(std::string_view event) = 0;
  virtual void save(std::uint64_t untimed) = 0;
  virtual void finish(std::uint64_t untimed) = 0;
};

// What a writer needs to start a trace.
struct Opening {
  std::string path;
  std::int64_t baseTimeNanoseconds;
  std::string firstEvent;
};

// Replaces the file's content. `marks` are JSON members for the trace's otherData. Throws PKA_ERROR_INVALID_VALUE.
std::unique_ptr<Writer> writeToFile(Descriptor file, const Opening& opening, std::string_view marks);
// `stream` must be non-blocking, or a regular file. It is empty for a named pipe that has no reader yet.
std::unique_ptr<Writer> writeToStream(Descriptor stream, const Opening& opening);

// Locks the file until this process ends or calls exec. A file system without locks counts as a success.
inline bool tryToLock(const Descriptor& file) {
  return lockf(file.get(), F_TLOCK, 0) == 0 || (errno != EACCES && errno != EAGAIN);
}

inline constexpr std::string_view kClosedByProgram = "the program closed its descriptor, and it cannot be opened again";

inline void reportIncomplete(const std::string& path, std::string_view reason) {
  writeToStderr(concat("pka: the trace ", path, " is incomplete: ", reason, '\n'));
}

}  // namespace pka::trace
