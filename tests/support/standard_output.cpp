#include "support/standard_output.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>

#include "support/files.h"

namespace pka::test {
namespace {

class Redirection {
 public:
  Redirection() {
    std::fflush(stdout);
    dup2(file_, STDOUT_FILENO);
  }
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  ~Redirection() {
    dup2(original_, STDOUT_FILENO);
    close(original_);
    close(file_);
  }

  [[nodiscard]] std::string text() const { return readFile("/proc/self/fd/" + std::to_string(file_)); }

 private:
  int file_ = memfd_create("stdout", 0);
  int original_ = dup(STDOUT_FILENO);
};

}  // namespace

std::string printedDuring(const std::function<void()>& body) {
  const Redirection redirection;
  body();
  return redirection.text();
}

}  // namespace pka::test
