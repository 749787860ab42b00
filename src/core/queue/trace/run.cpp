#include "core/queue/trace/run.h"

#include <unistd.h>

#include <ctime>

#include "support/environment.h"
#include "support/system_files.h"

namespace pka::trace {
namespace {

struct Process {
  std::uint64_t id = 0;
  std::uint64_t parent = 0;
  std::uint64_t group = 0;
  std::uint64_t foregroundGroup = 0;  // of its terminal
  std::uint64_t startTicks = 0;       // since the machine started
  bool forkedWithoutExec = false;
  bool hasSetting = false;  // it was started with this value of PKA_TRACE
};

// The fields of /proc/PID/stat are numbered as in proc(5).
std::optional<Process> describe(const std::string& folder) {
  const std::string stat = readSystemFile(folder + "/stat");
  const auto fromThird = fieldsOf(std::string_view(stat).substr(stat.rfind(')') + 1), ' ');
  if (fromThird.size() < 20) return std::nullopt;
  const auto field = [&](std::size_t number) { return parseWholeNumber(fromThird[number - 3]).value_or(0); };
  constexpr std::uint64_t kForkedWithoutExec = 0x40;
  const std::string setting = concat('\0', environment::kTrace.name, '=', environment::kTrace.value(), '\0');
  return Process{.id = parseWholeNumber(stat.substr(0, stat.find(' '))).value_or(0),
                 .parent = field(4),
                 .group = field(5),
                 .foregroundGroup = field(8),
                 .startTicks = field(22),
                 .forkedWithoutExec = (field(9) & kForkedWithoutExec) != 0,
                 .hasSetting = concat('\0', readSystemFile(folder + "/environ")).find(setting) != std::string::npos};
}

bool areInOneRun(const Process& child, const Process& parent) {
  // Each command at a prompt is a run of its own, even if the shell itself was given the variable.
  const bool typedAtPrompt = child.group == parent.foregroundGroup && child.group != parent.group;
  return !typedAtPrompt && (parent.hasSetting || child.forkedWithoutExec);
}

// Rounded up, so that the previous run cannot seem to overlap this one.
std::chrono::system_clock::time_point startOf(const Process& process) {
  timespec sinceBoot{};
  clock_gettime(CLOCK_BOOTTIME, &sinceBoot);
  const auto tick = std::chrono::nanoseconds(std::chrono::seconds(1)) / sysconf(_SC_CLK_TCK);
  const auto age = std::chrono::seconds(sinceBoot.tv_sec) + std::chrono::nanoseconds(sinceBoot.tv_nsec) -
                   static_cast<std::int64_t>(process.startTicks + 1) * tick;
  return process.startTicks != 0 ? std::chrono::system_clock::now() - age : std::chrono::system_clock::now();
}

}  // namespace

Run thisRun() {
  Process first = describe("/proc/self").value_or(Process{.id = static_cast<std::uint64_t>(getpid())});
  while (const auto parent = describe(concat("/proc/", first.parent))) {
    if (!areInOneRun(first, *parent)) break;
    first = *parent;
  }
  const std::string boot(trim(readSystemFile("/proc/sys/kernel/random/boot_id")));
  return {concat(boot, '-', first.id, '-', first.startTicks), startOf(first), first.id, first.parent, first.hasSetting};
}

}  // namespace pka::trace
