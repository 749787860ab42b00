// What test_trace_files.py runs: traced processes that start others, and end in every way.
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "support/files.h"
#include "support/work.h"

using namespace pka::test;

namespace {

std::string setting(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

void fill(int count, pkaQueue_t queue) {
  const Buffer buffer = makeBuffer(4);
  const uint8_t one = 1;
  for (int i = 0; i < count; ++i) REQUIRE_OK(pkaBufferFill(buffer, 0, 4, &one, 1, queue));
}

void fillAndWait(int count) { fill(count, makeQueue(PKA_QUEUE_BLOCKING)); }

void waitFor(pkaQueue_t queue, const std::string& how) {
  const Event event = makeEvent();
  REQUIRE_OK(pkaEventRecord(event, queue));
  if (how == "queue") REQUIRE_OK(pkaQueueSynchronize(queue));
  if (how == "event") REQUIRE_OK(pkaEventSynchronize(event));
  if (how == "device") REQUIRE_OK(pkaDeviceSynchronize(device()));
  if (how == "queue query") REQUIRE(eventually([&] { return pkaQueueQuery(queue) == PKA_SUCCESS; }));
  if (how == "event query") REQUIRE(eventually([&] { return pkaEventQuery(event) == PKA_SUCCESS; }));
}

void becomeFills(const char* count) {
  setenv("FILLS", count, 1);
  unsetenv("THEN");
  execl(executablePath().c_str(), "pka_scenarios", "--test-case=fills", "--no-colors", nullptr);
  std::abort();
}

template <typename Body>
void inChild(const Body& body) {
  std::fflush(stdout);
  const pid_t child = fork();
  if (child == 0) {
    body();
    _exit(failedChecks());
  }
  int status = -1;
  REQUIRE_EQ(waitpid(child, &status, 0), child);
  CHECK_EQ(status, 0);
}

// As a daemon does. Every number that was open then refers to the file "mine".
void replaceDescriptors() {
  const int mine = open("mine", O_RDWR | O_CREAT, 0600);
  REQUIRE_GE(mine, 0);
  for (int number = STDERR_FILENO + 1; number < 1024; ++number) {
    if (number != mine && fcntl(number, F_GETFD) >= 0) REQUIRE_EQ(dup2(mine, number), number);
  }
}

}  // namespace

// Enqueues $FILLS fills, waits in the way that $WAIT names, and does what $THEN says.
TEST_CASE("fills") {
  const Queue queue = makeQueue();
  if (!setting("REPLACE_DESCRIPTORS").empty()) {
    fillAndWait(1);
    replaceDescriptors();
  }
  fill(std::stoi(setting("FILLS", "500")), queue);
  waitFor(queue, setting("WAIT", "queue"));
  const std::string then = setting("THEN");
  if (then == "SIGTERM") raise(SIGTERM);
  if (then == "SIGKILL") raise(SIGKILL);
  if (then == "_exit") _exit(3);
  if (then == "sleep") sleep(100);
  if (then == "exec") becomeFills("7");
  if (then == "fork") inChild([] { std::exit(0); });
  if (then == "child") inChild([] { becomeFills("7"); });
  if (then == "chdir") REQUIRE_EQ(chdir("/"), 0);
  if (!then.empty()) fillAndWait(1);
}

// As Python's multiprocessing does. The parent never uses pka.
TEST_CASE("forked workers") {
  setenv("PKA_TRACE", setting("LATE_TRACE").c_str(), 1);
  for (const int count : {1, 2, 3}) inChild([&] { fillAndWait(count); });
}

TEST_CASE("subreaper") {
  REQUIRE_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1UL), 0);
  fillAndWait(1);
  CHECK_EQ(waitpid(-1, nullptr, WNOHANG), -1);
  int adopts = 0;
  prctl(PR_GET_CHILD_SUBREAPER, &adopts);
  CHECK_EQ(adopts, 1);
}

TEST_CASE_FIXTURE(Digits, "shapes") {
  const Buffer data = makeBuffer(4096);
  pkaLaunchConfig_t config = pkaLaunchConfig1D(3, 16);
  config.grid[1] = config.block[2] = 2;
  config.sharedBytes = 128;
  REQUIRE_OK(launch(basicKernel("reverseDynamic"), config, {pkaArgBuffer(data), pkaArgU32(0)}, queue));
  REQUIRE_OK(pkaQueueSynchronize(queue));
}
