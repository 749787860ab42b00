#include "core/queue/trace/backup_printer.h"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <tuple>

#include "support/error.h"

namespace pka::trace {
namespace {

// The script gets the socket as stdin, the file of rows as stdout, the heading as $1, and this process's folder in
// /proc as $2. It starts a background job, sends that job's id, and exits at once, so that the application has no child
// to wait for. It ignores signals, because a batch system sends them to every process of the job.
//
// The socket also closes if the application closes all its descriptors. So the job then goes on waiting for as long as
// the process maps the rows. It prints nothing if the rows have been emptied.
constexpr const char* kScript = R"sh(
  cd /; trap '' HUP INT TERM USR1 USR2; exec 3<&0 4<&1 >&2
  {
    read -r _ <&3
    while [ -s /proc/self/fd/4 ] && grep -qs memfd:pka-summary "$2/maps"; do sleep 0.2; done
    [ -s /proc/self/fd/4 ] && printf '%s%s\n' "$1" "$(sort -rn <&4 | grep -a .)"
  } &
  printf %s $! >&3
)sh";

// This is global so that a forked child can close it. The shell waits until every copy of the socket is closed.
std::atomic<Descriptor*> ownSocket = nullptr;

void closeOwnSocket() {
  if (Descriptor* socket = ownSocket.exchange(nullptr)) *socket = {};
}

// A subreaper adopts the orphans among its descendants. It would adopt the background job, and its `wait` would hang.
class AdoptionPaused {
 public:
  AdoptionPaused() {
    prctl(PR_GET_CHILD_SUBREAPER, &adopts_);
    if (adopts_ != 0) prctl(PR_SET_CHILD_SUBREAPER, 0UL);
  }
  AdoptionPaused(const AdoptionPaused&) = delete;
  AdoptionPaused& operator=(const AdoptionPaused&) = delete;
  ~AdoptionPaused() {
    if (adopts_ != 0) prctl(PR_SET_CHILD_SUBREAPER, 1UL);
  }

 private:
  int adopts_ = 0;
};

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

  const std::string process = ownProcessFolder();
  const std::array<const char*, 7> arguments{"sh",   "-c", kScript, "pka-summary", heading.c_str(), process.c_str(),
                                             nullptr};
  const std::array<const char*, 2> variables{"PATH=/usr/bin:/bin", nullptr};
  const AdoptionPaused paused;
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
  // Such a process always adopts orphans, and they are killed when it ends.
  if (getpid() == 1) fail(PKA_ERROR_NOT_SUPPORTED, "no shell can outlive the first process of a container");
  std::array<int, 2> ends{-1, -1};
  int error = rows_ && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
  socket_ = Descriptor(ends[0]);
  const Descriptor shells(ends[1]);
  rows_.moveAside();
  if (error == 0) error = writeAt(rows_, "\n", 0);
  if (error == 0 && mmap(nullptr, 1, PROT_NONE, MAP_SHARED, rows_.get(), 0) == MAP_FAILED) error = errno;
  if (error == 0) error = startShell(shells, rows_, heading);
  if (error != 0) fail(PKA_ERROR_DRIVER, "cannot start /bin/sh: ", std::strerror(error));
  std::array<char, 32> job{};
  recv(socket_.get(), job.data(), job.size() - 1, MSG_DONTWAIT);
  shellsRows_ = concat("/proc/", job.data(), "/fd/4");
  ownSocket = &socket_;
  pthread_atfork(nullptr, nullptr, closeOwnSocket);
}

bool BackupPrinter::reachRows() { return rows_.isOpen() || rows_.reopen(shellsRows_, O_RDWR); }

void BackupPrinter::setRow(Place& place, const std::string& line) {
  if (!reachRows()) return;
  if (line.size() != place.bytes) {
    writeAt(rows_, std::string(place.bytes, '\n'), place.offset);
    place = {size_, line.size()};
    size_ += line.size();
  }
  writeAt(rows_, line, place.offset);
}

void BackupPrinter::dismiss() {
  if (reachRows()) std::ignore = ftruncate(rows_.get(), 0);
  closeOwnSocket();
}

}  // namespace pka::trace
