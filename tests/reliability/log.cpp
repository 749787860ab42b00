#include "reliability/log.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace pka::test {
namespace {

struct Log {
  Log() {
    setenv("PKA_LOG", "debug", 1);
    stderr = fopencookie(this, "w", {nullptr, append});
    setvbuf(stderr, nullptr, _IONBF, 0);
  }

  // Others' messages pass through.
  static ssize_t append(void* cookie, const char* data, size_t bytes) {
    if (!std::string_view(data, bytes).starts_with("[pka ")) return write(STDERR_FILENO, data, bytes);
    Log& self = *static_cast<Log*>(cookie);
    const std::scoped_lock lock(self.mutex);
    self.text.append(data, bytes);
    return static_cast<ssize_t>(bytes);
  }

  std::mutex mutex;
  std::string text;
};

}  // namespace

std::string takeLog() {
  static Log* const log = new Log;  // never freed: pka's threads may log while the process exits
  const std::scoped_lock lock(log->mutex);
  return std::exchange(log->text, {});
}

}  // namespace pka::test
