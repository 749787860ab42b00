#include "compiler/driver/system.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "compiler/driver/interruption.h"
#include "image/files.h"
#include "support/error.h"

namespace pka::compiler {
namespace {

constexpr std::size_t kLongestOutput = 20000;

using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

[[noreturn]] void failSystemCall(std::string_view action, std::string_view path, int error = errno) {
  throw std::runtime_error(concat("cannot ", action, ' ', path, ": ", std::strerror(error)));
}

pid_t spawn(const Arguments& command, int outputDescriptor) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (const std::string& argument : command) argv.push_back(const_cast<char*>(argument.c_str()));
  argv.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, outputDescriptor, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, outputDescriptor, STDERR_FILENO);
  // In a group of its own, the program can be killed together with those that it starts.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, interruptionDescriptor() < 0 ? 0 : POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) failSystemCall("run", command[0], error);
  return child;
}

std::string readOutput(int descriptor, pid_t child) {
  std::string output;
  std::array<char, 4096> chunk{};
  std::array<pollfd, 2> watched{{{descriptor, POLLIN, 0}, {interruptionDescriptor(), POLLIN, 0}}};
  while (true) {
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    if (watched[1].revents != 0) {
      kill(-child, SIGKILL);
      return output;
    }
    const ssize_t count = read(descriptor, chunk.data(), chunk.size());
    if (count <= 0) return output;
    output.append(chunk.data(), static_cast<std::size_t>(count));
  }
}

bool isProgram(const std::string& path) { return fileExists(path) && access(path.c_str(), X_OK) == 0; }

}  // namespace

std::string runOrThrow(const Arguments& command) {
  throwIfInterrupted();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failSystemCall("run", command[0]);
  const File reader(fdopen(ends[0], "r"));
  File writer(fdopen(ends[1], "w"));
  if (!reader || !writer) failSystemCall("run", command[0]);
  const pid_t child = spawn(command, ends[1]);
  writer.reset();

  std::string output = readOutput(ends[0], child);
  int status = 0;
  if (waitpid(child, &status, 0) < 0) failSystemCall("wait for", command[0]);
  throwIfInterrupted();
  if (status == 0) return output;
  output = abbreviate(trim(output), kLongestOutput);
  if (WIFSIGNALED(status)) output += concat('\n', command[0], " was ended by signal ", WTERMSIG(status));
  throw std::runtime_error(output.empty() ? concat(command[0], " failed") : output);
}

std::string asOperand(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

std::string findProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) return isProgram(name) ? name : "";
  const std::string folders = environmentValue("PATH") + ':';
  for (std::size_t start = 0, end = 0; (end = folders.find(':', start)) != std::string::npos; start = end + 1) {
    std::string path = concat(folders.substr(start, end - start), '/', name);
    if (end > start && isProgram(path)) return path;
  }
  return "";
}

bool fileExists(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

std::string realFolderOf(const std::string& path) {
  std::array<char, PATH_MAX> resolved{};
  if (realpath(path.c_str(), resolved.data()) == nullptr) failSystemCall("find", path);
  const std::string_view real = resolved.data();
  return std::string(real.substr(0, real.rfind('/')));
}

std::string readText(const std::string& path) {
  const std::vector<std::byte> bytes = image::readFile(path);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

void writeText(const std::string& path, std::string_view text) {
  const File file(std::fopen(path.c_str(), "we"));
  if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() || std::fflush(file.get()) != 0) {
    failSystemCall("write", path);
  }
}

std::string environmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

TemporaryFolder::TemporaryFolder() {
  const std::string parent = environmentValue("TMPDIR");
  path_ = concat(parent.empty() ? "/tmp" : parent, "/pka-build-XXXXXX");
  if (mkdtemp(path_.data()) == nullptr) failSystemCall("create", path_);
}

TemporaryFolder::~TemporaryFolder() {
  const auto removeEntry = [](const char* path, const struct stat*, int, FTW*) { return std::remove(path); };
  nftw(path_.c_str(), removeEntry, 4, FTW_DEPTH | FTW_PHYS);
}

std::string TemporaryFolder::file(std::string_view name) const { return concat(path_, '/', name); }

}  // namespace pka::compiler
