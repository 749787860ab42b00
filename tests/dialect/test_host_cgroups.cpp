// The limits of control groups, on made-up copies of /proc and /sys, and the host's memory under them.
#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "plugins/host/memory.h"
#include "support/error.h"

namespace pka::test {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kInstalled = 4096 * kMiB;

struct Tree {
  Tree() { REQUIRE((mkdtemp(root.data()) != nullptr)); }
  ~Tree() { std::filesystem::remove_all(root); }

  template <typename Content>
  void write(const std::string& path, const Content& content) const {
    std::filesystem::create_directories(std::filesystem::path(root + path).parent_path());
    std::ofstream(root + path) << content << '\n';
  }

  void mountVersion2() const {
    write("/proc/self/cgroup", "0::/job/step/task");
    write("/proc/self/mountinfo",
          "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n30 22 0:26 / /cg rw shared:4 - cgroup2 none rw");
  }

  std::string root = std::filesystem::temp_directory_path() / "pka-cgroup-XXXXXX";
};

std::string refusal(host::Memory& memory, std::uint64_t bytes) {
  try {
    memory.free(memory.allocate(bytes));
  } catch (const Error& error) {
    CHECK_EQ(error.code(), PKA_ERROR_OUT_OF_MEMORY);
    return error.what();
  }
  return "";
}

}  // namespace

TEST_CASE_FIXTURE(Tree, "missing, unlimited and damaged files set no limit") {
  CHECK_EQ(ControlGroups(root).memoryLimit(), UINT64_MAX);
  mountVersion2();
  write("/cg/job/memory.max", "max");
  write("/cg/job/cpu.max", "max 100000");
  write("/cg/job/step/memory.max", "12 monkeys");
  write("/cg/job/step/cpu.max", "50000 0");
  const ControlGroups groups(root);
  CHECK_EQ(groups.memoryLimit(), UINT64_MAX);
  CHECK_FALSE(groups.cpuQuota());
  CHECK_EQ(host::Memory(kInstalled, groups).freeBytes(), kInstalled);
}

TEST_CASE_FIXTURE(Tree, "in version 2 the tightest of the enclosing groups counts") {
  mountVersion2();
  write("/cg/job/cpu.max", "250000 100000");
  write("/cg/job/step/task/cpu.max", "800000 100000");
  write("/cg/job/memory.max", 1000 * kMiB);
  write("/cg/job/memory.current", 900 * kMiB);
  write("/cg/job/memory.stat", concat("inactive_file ", 30 * kMiB, "\nactive_file ", 20 * kMiB));
  write("/cg/job/step/memory.max", 500 * kMiB);
  write("/cg/job/step/memory.current", 100 * kMiB);
  write("/cg/other/memory.max", kMiB);
  const ControlGroups groups(root);
  CHECK_EQ(groups.cpuQuota(), 3);
  CHECK_EQ(groups.memoryLimit(), 500 * kMiB);
  CHECK_EQ(groups.availableMemory(), 150 * kMiB);
  write("/cg/job/step/memory.current", 501 * kMiB);
  CHECK_EQ(groups.availableMemory(), 0);
}

TEST_CASE_FIXTURE(Tree, "version 1 is read through a container's mounts, which start at its own group") {
  write("/proc/self/cgroup", "5:cpuset:/\n4:memory:/docker/a:b/inner\n3:cpu,cpuacct:/docker/a:b\n0::/");
  write("/proc/self/mountinfo",
        "31 22 0:27 /docker/a:b /cg/my\\040memory ro - cgroup cgroup rw,memory\n"
        "32 22 0:28 /docker/a:b /cg/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"
        "33 22 0:27 /docker/a /cg/other ro - cgroup cgroup rw,memory\n"
        "34 22 0:29 / /cg/unified rw - cgroup2 cgroup2 rw");
  write("/cg/cpu/cpu.cfs_quota_us", 50000);
  write("/cg/cpu/cpu.cfs_period_us", 100000);
  write("/cg/other/memory.limit_in_bytes", kMiB);
  write("/cg/my memory/memory.limit_in_bytes", "9223372036854771712");
  CHECK_EQ(ControlGroups(root).memoryLimit(), UINT64_MAX);
  write("/cg/my memory/inner/memory.stat", concat("hierarchical_memory_limit ", 300 * kMiB));
  CHECK_EQ(ControlGroups(root).memoryLimit(), 300 * kMiB);
  write("/cg/my memory/memory.limit_in_bytes", 200 * kMiB);
  write("/cg/my memory/memory.usage_in_bytes", 80 * kMiB);
  write("/cg/my memory/memory.stat", concat("inactive_file 1\ntotal_inactive_file ", 10 * kMiB));
  CHECK_EQ(ControlGroups(root).availableMemory(), 130 * kMiB);
  CHECK_EQ(ControlGroups(root).cpuQuota(), 1);
  write("/cg/cpu/cpu.cfs_quota_us", -1);
  CHECK_FALSE(ControlGroups(root).cpuQuota());
}

TEST_CASE_FIXTURE(Tree, "the host refuses what its group cannot hold, and takes the pages of what it grants") {
  mountVersion2();
  write("/cg/job/memory.max", 100 * kMiB);
  const ControlGroups groups(root);
  host::Memory memory(kInstalled, groups);
  CHECK_EQ(memory.totalBytes(), 100 * kMiB);
  CHECK_NE(refusal(memory, 101 * kMiB).find("cgroup"), std::string::npos);

  void* held = memory.allocate(40 * kMiB);
  std::vector<unsigned char> pages(40 * kMiB / getpagesize());
  REQUIRE_EQ(mincore(held, 40 * kMiB, pages.data()), 0);
  CHECK(std::ranges::all_of(pages, [](unsigned char page) { return (page & 1) != 0; }));
  CHECK_NE(refusal(memory, 61 * kMiB), "");

  write("/cg/job/memory.current", 80 * kMiB);  // another rank has taken as much
  CHECK_LE(memory.freeBytes(), 20 * kMiB);
  CHECK_NE(refusal(memory, 20 * kMiB), "");
  CHECK_EQ(refusal(memory, 10 * kMiB), "");
  memory.free(held);
}

}  // namespace pka::test
