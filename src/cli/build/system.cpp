#include "cli/build/system.h"

#include <fcntl.h>
#include <ftw.h>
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

#include "cli/build/interruption.h"
#include "image/container.h"
#include "support/error.h"

namespace pka::cli::build {
namespace {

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
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) failSystemCall("run", command[0], error);
  return child;
}

bool isProgram(const std::string& path) { return fileExists(path) && access(path.c_str(), X_OK) == 0; }

}  // namespace

ProgramResult runProgram(const Arguments& command) {
  throwIfInterrupted();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failSystemCall("run", command[0]);
  const File reader(fdopen(ends[0], "r"));
  File writer(fdopen(ends[1], "w"));
  if (!reader || !writer) failSystemCall("run", command[0]);
  const pid_t child = spawn(command, ends[1]);
  writer.reset();

  ProgramResult result;
  std::array<char, 4096> chunk{};
  while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), reader.get())) {
    result.output.append(chunk.data(), count);
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0) failSystemCall("wait for", command[0]);
  if (WIFSIGNALED(status)) result.output += concat(command[0], " was ended by signal ", WTERMSIG(status), '\n');
  result.succeeded = status == 0;
  return result;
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

}  // namespace pka::cli::build
