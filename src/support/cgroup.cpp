#include "support/cgroup.h"

#include <algorithm>

#include "support/system_files.h"
#include "support/text.h"

namespace pka {
namespace {

// Version 1 writes "no limit" as a number just below 2^63.
constexpr std::uint64_t kUnlimitedFrom = std::uint64_t{1} << 62;

struct Group {
  std::string folder;
  bool isVersion2;
};

bool listHas(std::string_view list, std::string_view item) {
  const auto items = fieldsOf(list, ',');
  return std::ranges::find(items, item) != items.end();
}

// mountinfo writes a space, tab, newline or backslash as a backslash and three octal digits.
std::string unescaped(std::string_view field) {
  std::string text;
  for (std::size_t i = 0; i < field.size(); ++i) {
    if (field[i] == '\\' && i + 3 < field.size()) {
      text += static_cast<char>((field[i + 1] - '0') << 6 | (field[i + 2] - '0') << 3 | (field[i + 3] - '0'));
      i += 3;
    } else {
      text += field[i];
    }
  }
  return text;
}

// The lines of /proc/self/cgroup are "ID:CONTROLLERS:PATH". The line for version 2 lists no controllers.
std::optional<std::string_view> ownPath(std::string_view memberships, std::string_view controller, bool isVersion2) {
  for (std::string_view line : fieldsOf(memberships, '\n')) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    if (isVersion2 ? controllers.empty() : listHas(controllers, controller)) return line.substr(line.find(':') + 1);
  }
  return std::nullopt;
}

// Returns the process's own group and its ancestors, as far up as they are mounted.
std::vector<Group> enclosingGroups(const std::string& root, std::string_view controller) {
  const std::string memberships = readSystemFile(root + "/proc/self/cgroup");
  const std::string mounts = readSystemFile(root + "/proc/self/mountinfo");
  std::vector<Group> groups;
  for (const std::string_view line : fieldsOf(mounts, '\n')) {
    // "ID PARENT DEVICE ROOT MOUNT-POINT ... - TYPE SOURCE OPTIONS"
    const auto fields = fieldsOf(line, ' ');
    const auto dash = std::ranges::find(fields, "-");
    if (dash - fields.begin() < 5 || fields.end() - dash < 3) continue;
    const bool isVersion2 = dash[1] == "cgroup2";
    if (!isVersion2 && (dash[1] != "cgroup" || !listHas(fields.back(), controller))) continue;
    const auto path = ownPath(memberships, controller, isVersion2);
    if (!path) continue;

    // A container's mount may start at its own group, and not at the top.
    const std::string mountedPath = unescaped(fields[3]);
    const auto mounted = fieldsOf(mountedPath, '/');
    const auto own = fieldsOf(*path, '/');
    auto [unmatched, below] = std::ranges::mismatch(mounted, own);
    if (unmatched != mounted.end() || std::ranges::find(below, own.end(), "..") != own.end()) continue;
    groups.push_back({root + unescaped(fields[4]), isVersion2});
    for (; below != own.end(); ++below) groups.push_back({concat(groups.back().folder, '/', *below), isVersion2});
  }
  return groups;
}

// Empty for "max", for -1 and for a file that is not there.
std::optional<std::uint64_t> numberIn(const std::string& path) { return parseWholeNumber(trim(readSystemFile(path))); }

std::optional<std::uint64_t> statistic(std::string_view statistics, std::string_view name) {
  for (std::string_view line : fieldsOf(statistics, '\n')) {
    if (takeWord(line) == name) return parseWholeNumber(takeWord(line));
  }
  return std::nullopt;
}

std::optional<std::uint64_t> cpuQuotaOf(const Group& group) {
  const std::string text = group.isVersion2 ? readSystemFile(group.folder + "/cpu.max")
                                            : concat(readSystemFile(group.folder + "/cpu.cfs_quota_us"), ' ',
                                                     readSystemFile(group.folder + "/cpu.cfs_period_us"));
  std::string_view words = text;
  const auto quota = parseWholeNumber(takeWord(words));
  const auto period = parseWholeNumber(takeWord(words));
  if (quota.value_or(0) == 0 || period.value_or(0) == 0) return std::nullopt;
  return (*quota - 1) / *period + 1;
}

std::uint64_t memoryLimitOf(const Group& group) {
  if (group.isVersion2) return numberIn(group.folder + "/memory.max").value_or(UINT64_MAX);
  // The statistic also covers enclosing groups that the mount hides.
  const auto inherited = statistic(readSystemFile(group.folder + "/memory.stat"), "hierarchical_memory_limit");
  return std::min(numberIn(group.folder + "/memory.limit_in_bytes").value_or(UINT64_MAX),
                  inherited.value_or(UINT64_MAX));
}

}  // namespace

ControlGroups::ControlGroups(const std::string& root) {
  for (const Group& group : enclosingGroups(root, "cpu")) {
    if (const auto quota = cpuQuotaOf(group)) cpuQuota_ = std::min(*quota, cpuQuota_.value_or(*quota));
  }
  for (const Group& group : enclosingGroups(root, "memory")) {
    const std::uint64_t limit = memoryLimitOf(group);
    if (limit < kUnlimitedFrom) limitedGroups_.push_back({group.folder, group.isVersion2, limit});
  }
}

std::uint64_t ControlGroups::memoryLimit() const {
  std::uint64_t limit = UINT64_MAX;
  for (const MemoryGroup& group : limitedGroups_) limit = std::min(limit, group.limit);
  return limit;
}

std::uint64_t ControlGroups::availableMemory() const {
  std::uint64_t available = UINT64_MAX;
  for (const auto& [folder, isVersion2, limit] : limitedGroups_) {
    std::uint64_t used = numberIn(folder + (isVersion2 ? "/memory.current" : "/memory.usage_in_bytes")).value_or(0);
    const std::string statistics = readSystemFile(folder + "/memory.stat");
    for (const char* cache : {"active_file", "inactive_file"}) {
      used -= std::min(used, statistic(statistics, concat(isVersion2 ? "" : "total_", cache)).value_or(0));
    }
    available = std::min(available, limit - std::min(limit, used));
  }
  return available;
}

}  // namespace pka
