#include "compiler/run_time/compiler_process.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "compiler/driver/system.h"
#include "support/error.h"
#include "support/system_files.h"

namespace pka::compiler {
namespace {

constexpr std::size_t kLongestOutput = 20000;

// The library's path may be relative, so this runs before the program can change its working folder.
const std::string& ownProgram = *new std::string([] {
  Dl_info library{};
  dladdr(&kLongestOutput, &library);
  std::error_code ignored;
  return std::filesystem::canonical(library.dli_fname, ignored).parent_path() / "pka/compiler/pka-compiler";
}());

class Process {
 public:
  Process(Arguments command, const std::string& outputFile) {
    std::vector<char*> arguments;
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, outputFile.c_str(), O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
    // It inherits no ignored or blocked signal. In a group of its own, it gets none that is meant for the program, and
    // can be killed together with the linker.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawn(&id_, arguments.front(), &streams, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&streams);
    if (error != 0) {
      fail(error == ENOMEM || error == EAGAIN ? PKA_ERROR_OUT_OF_MEMORY : PKA_ERROR_NOT_SUPPORTED, "cannot run ",
           command.front(), ": ", std::generic_category().message(error));
    }
  }

  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  ~Process() {
    if (hasEnded()) return;
    kill(-id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  // waitpid fails if the program has reaped the process itself, or has had the system do so.
  bool hasEnded() { return hasEnded_ = hasEnded_ || waitpid(id_, &status_, WNOHANG) != 0; }
  // 0 if none has ended it, or if that is not known.
  [[nodiscard]] int signal() const { return WIFSIGNALED(status_) ? WTERMSIG(status_) : 0; }

 private:
  pid_t id_ = 0;
  int status_ = 0;
  bool hasEnded_ = false;
};

[[noreturn]] void failAsCompilerDid(const std::string& output, int signal) {
  if (output.starts_with(ownProgram + ": error while loading shared libraries")) {
    fail(PKA_ERROR_NOT_SUPPORTED, "pka's compiler needs LLVM 22, which `apt install clang-22 lld-22` installs; ",
         output);
  }
  if (signal != 0 || output.empty()) {
    fail(PKA_ERROR_INTERNAL, "pka's compiler was ended by ", signal != 0 ? concat("signal ", signal) : "a signal",
         output.empty() ? "" : ":\n", output);
  }
  throw Error(PKA_ERROR_INVALID_IMAGE, output);
}

Compiled runIn(const TemporaryFolder& folder, const WhileWaiting& whileWaiting) {
  Process process({compilerProgram(), folder.file("request"), folder.file("reply")}, folder.file("output"));
  while (!process.hasEnded()) {
    whileWaiting();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const std::string output = abbreviate(trim(readText(folder.file("output"))), kLongestOutput);
  // The reply is the last thing that the compiler writes.
  if (!fileExists(folder.file("reply")) || process.signal() != 0) failAsCompilerDid(output, process.signal());
  Reply reply = loadReply(folder.file("reply"));
  if (!reply.missing.empty()) throw Error(PKA_ERROR_NOT_SUPPORTED, reply.missing);
  return {readText(folder.file("bundle")), output, std::move(reply.filesSeen)};
}

}  // namespace

const std::string& compilerProgram() {
  if (!fileExists(ownProgram)) {
    fail(PKA_ERROR_NOT_SUPPORTED, "this pka was built without its compiler, so there is no ", ownProgram,
         "; install LLVM 22 and build pka again, as docs/install.md describes");
  }
  return ownProgram;
}

Compiled runCompiler(Request request, const WhileWaiting& whileWaiting) {
  std::optional<TemporaryFolder> folder;
  try {
    const WriteSignalsIgnored ignored;
    request.output = folder.emplace().file("bundle");
    save(folder->file("request"), request);
  } catch (const std::runtime_error& error) {
    fail(PKA_ERROR_INVALID_STATE, error.what(), "; set TMPDIR to a folder that the compiler can work in");
  }
  return runIn(*folder, whileWaiting);
}

}  // namespace pka::compiler
