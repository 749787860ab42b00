#include "core/queue/trace/backup_printer.h"

#include <pthread.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>

#include "support/error.h"

namespace pka::trace {
namespace {

// The script gets the socket as stdin, the file of rows as stdout, and the heading as $1. It starts a background job
// and exits at once, so that the application has no child to wait for. It ignores signals, because a batch system sends
// them to every process of the job.
constexpr const char* kScript = R"sh(
  cd /; trap '' HUP INT TERM USR1 USR2; exec 3<&0 4<&1 >&2
  { read -r _ <&3 || printf '%s%s\n' "$1" "$(sort -rn <&4 | grep -a .)"; } &
)sh";

// This is global so that a forked child can close it. The shell waits until every copy of the socket is closed.
std::atomic<int> ownSocket = -1;

void closeOwnSocket() {
  if (const int socket = ownSocket.exchange(-1); socket >= 0) close(socket);
}

// Returns 0 or an errno.
int startShell(const Descriptor& socket, const Descriptor& rows, const std::string& heading) {
  std::vector<int> inherited;
  std::error_code unknown;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unknown)) {
    const auto number = parseWholeNumber(entry.path().filename().string());
    if (number > STDERR_FILENO) inherited.push_back(static_cast<int>(*number));
  }
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, socket.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, rows.get(), STDOUT_FILENO);
  for (const int number : inherited) posix_spawn_file_actions_addclose(&files, number);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  const std::array<const char*, 6> arguments{"sh", "-c", kScript, "pka-summary", heading.c_str(), nullptr};
  const std::array<const char*, 2> variables{"PATH=/usr/bin:/bin", nullptr};
  pid_t shell = 0;
  const int error = posix_spawn(&shell, "/bin/sh", &files, &attributes, const_cast<char**>(arguments.data()),
                                const_cast<char**>(variables.data()));
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  while (error == 0 && waitpid(shell, nullptr, 0) < 0 && errno == EINTR) {
  }
  return error;
}

}  // namespace

BackupPrinter::BackupPrinter(const std::string& heading) : rows_(memfd_create("pka-summary", MFD_CLOEXEC)) {
  std::array<int, 2> ends{-1, -1};
  int error = rows_ && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
  Descriptor own(ends[0]);
  const Descriptor shells(ends[1]);
  if (error == 0) error = startShell(shells, rows_, heading);
  if (error != 0) fail(PKA_ERROR_DRIVER, "cannot start /bin/sh: ", std::strerror(error));
  ownSocket = own.release();
  pthread_atfork(nullptr, nullptr, closeOwnSocket);
}

void BackupPrinter::setRow(Place& place, const std::string& line) {
  if (line.size() != place.bytes) {
    writeAt(rows_, std::string(place.bytes, '\n'), place.offset);
    place = {size_, line.size()};
    size_ += line.size();
  }
  writeAt(rows_, line, place.offset);
}

void BackupPrinter::dismiss() {
  send(ownSocket, "\n", 1, MSG_NOSIGNAL);
  closeOwnSocket();
}

}  // namespace pka::trace
