#include "reliability/child.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

#include "support/checks.h"

namespace pka::test {

void inChild(const std::function<void()>& body, Exit how) {
  constexpr unsigned kPatienceSeconds = 400;
  fflush(nullptr);
  const pid_t child = fork();
  REQUIRE_GE(child, 0);
  if (child == 0) {
    alarm(kPatienceSeconds);
    const int failedBefore = failedChecks();
    bool threw = false;
    try {
      body();
    } catch (...) {
      threw = true;
    }
    const int status = threw || failedChecks() != failedBefore ? EXIT_FAILURE : EXIT_SUCCESS;
    fflush(nullptr);
    if (how == Exit::kWithoutHandlers) _exit(status);
    exit(status);
  }
  int status = 0;
  REQUIRE_EQ(waitpid(child, &status, 0), child);
  const std::string ending = !WIFSIGNALED(status)          ? "exit " + std::to_string(WEXITSTATUS(status))
                             : WTERMSIG(status) == SIGALRM ? "a hang"
                                                           : strsignal(WTERMSIG(status));
  CHECK_EQ(ending, "exit 0");
}

}  // namespace pka::test
