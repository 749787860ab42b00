// The limits that control groups put on this process, as under `docker --memory`, `--cpus` or Slurm's `--mem`. Both
// versions of cgroups are read, and a limit on any enclosing group counts too.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pka {

class ControlGroups {
 public:
  // `root` is put before every path, so that a test can supply /proc and /sys.
  explicit ControlGroups(const std::string& root = "");

  // The CPU time that the process may use, in CPUs and rounded up. Empty without a quota.
  [[nodiscard]] std::optional<std::uint64_t> cpuQuota() const { return cpuQuota_; }
  // UINT64_MAX without a limit.
  [[nodiscard]] std::uint64_t memoryLimit() const;
  // How many bytes can be allocated now before some group reaches its limit. Cached files count as free, since Linux
  // drops them before it kills a process. UINT64_MAX without a limit.
  [[nodiscard]] std::uint64_t availableMemory() const;

 private:
  struct MemoryGroup {
    std::string folder;
    bool isVersion2;
    std::uint64_t limit;
  };

  std::optional<std::uint64_t> cpuQuota_;
  std::vector<MemoryGroup> limitedGroups_;
};

}  // namespace pka
