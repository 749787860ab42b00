#include "core/queue/trace/destination.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "core/base/log.h"
#include "core/queue/trace/run.h"

namespace pka::trace {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRunKey = R"("run":")";

struct Name {
  std::string path;
  bool tellsRanksApart = false;
};

Name expand(std::string_view pattern, std::uint32_t rank) {
  Name name;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const std::string_view code = pattern.substr(i, 2);
    if (code == "%r" || code == "%p") {
      name.path += code == "%r" ? std::to_string(rank) : std::to_string(getpid());
      name.tellsRanksApart = true;
    } else {
      name.path += pattern[i];
    }
    if (code == "%r" || code == "%p" || code == "%%") ++i;
  }
  return name;
}

fs::path tagged(const fs::path& path, const std::string& tag) {
  return path.parent_path() / concat(path.stem().string(), '.', tag, path.extension().string());
}

[[noreturn]] void refuse(const fs::path& path, const char* reason) {
  fail(PKA_ERROR_INVALID_VALUE, "cannot create ", path.string(), ": ", reason);
}

std::string runMark(const Run& run) { return concat(kRunKey, run.id, '"'); }
std::string starterMark(std::uint64_t process) { return concat(R"("startedBy":)", process, ','); }

// Whether the file is a trace of this run, or of another that was still going when this one began.
bool mustBeKept(const Descriptor& file, const Run& run) {
  std::string head(512, '\0');
  struct stat status{};
  if (pread(file.get(), head.data(), head.size(), 0) <= 0 || fstat(file.get(), &status) != 0) return false;
  const auto has = [&](std::string_view mark) { return head.find(mark) != std::string::npos; };
  if (!has(kRunKey)) return false;
  if (has(runMark(run))) return true;
  // A shell may exec the last command of its script. That command then has the shell's id and start time, so the traces
  // of the script's earlier commands would seem to overlap its run.
  if (run.givenAtExec && has(starterMark(run.firstProcess))) return false;
  const auto written =
      std::chrono::system_clock::from_time_t(status.st_mtim.tv_sec) + std::chrono::nanoseconds(status.st_mtim.tv_nsec);
  return written > run.start && written <= std::chrono::system_clock::now();
}

// Returns a copy of stdout or stderr, if that has been redirected to this file. Replacing such a file would erase what
// has been printed, and later printing would overwrite the trace.
Descriptor outputRedirectedTo(const fs::path& path) {
  std::error_code unknown;
  for (const int number : {STDOUT_FILENO, STDERR_FILENO}) {
    if (fs::equivalent(path, concat("/proc/self/fd/", number), unknown)) {
      return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, 0));
    }
  }
  return {};
}

std::unique_ptr<Writer> openOwnFile(const fs::path& wanted, bool isTaken, Opening& opening) {
  const Run run = thisRun();
  for (int tries = isTaken ? 1 : 0;; ++tries) {
    opening.path = tries == 0 ? wanted : tagged(wanted, concat("pid", getpid(), tries > 1 ? concat('-', tries) : ""));
    Descriptor file(open(opening.path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!file) refuse(opening.path, std::strerror(errno));
    file.moveAside();
    if (!tryToLock(file) || mustBeKept(file, run)) continue;
    log(PKA_LOG_INFO, "tracing to ", opening.path);
    return writeToFile(std::move(file), opening, concat(starterMark(run.startedBy), runMark(run)));
  }
}

}  // namespace

std::unique_ptr<Writer> openDestination(std::string_view pattern, std::optional<std::uint32_t> rank, Opening opening) {
  const Name name = expand(pattern, rank.value_or(0));
  std::error_code unknown;
  fs::path path = fs::absolute(name.path);
  const fs::file_status status = fs::status(path, unknown);
  const bool isStream = fs::exists(status) && !fs::is_regular_file(status);
  // /dev/stdout may lead to a regular file, in whose folder more files can be created, or to an unnamed pipe.
  if (name.path.starts_with("/dev/") || name.path.starts_with("/proc/")) {
    if (fs::path real = fs::canonical(path, unknown); !real.empty()) path = std::move(real);
  }
  const bool canCreateSiblings = !isStream || fs::is_fifo(fs::symlink_status(path, unknown));
  if (canCreateSiblings && rank.value_or(0) != 0 && !name.tellsRanksApart) {
    return openOwnFile(tagged(path, concat("rank", *rank)), false, opening);
  }
  Descriptor stream = isStream ? Descriptor(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC))
                               : outputRedirectedTo(path);
  if (!isStream && !stream) return openOwnFile(path, false, opening);

  const bool awaitsReader = !stream && errno == ENXIO && fs::is_fifo(status);
  if (!stream && !awaitsReader) refuse(path, std::strerror(errno));
  stream.moveAside();
  if (stream && (fs::is_fifo(status) || !isStream) && !tryToLock(stream)) {
    if (!canCreateSiblings) refuse(path, "another process writes its trace there");
    return openOwnFile(path, true, opening);
  }
  opening.path = path;
  return writeToStream(std::move(stream), opening);
}

}  // namespace pka::trace
