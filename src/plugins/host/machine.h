// The processors and memory that this process may use.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/cgroup.h"

namespace pka::host {

// Grace machines often have pages of this size, and objects for AArch64 are aligned for them.
inline constexpr std::uint64_t kLargestPage = 64 << 10;

struct Machine {
  std::string model = "CPU";
  std::string vendor;
  std::uint32_t cores = 1;  // how many threads can be kept busy
  // One hardware thread for each of `cores`, with those that share a cache or a NUMA node next to each other. Empty
  // under a CPU quota, since the process then shares its CPUs with others.
  std::vector<unsigned> cpus;
  std::uint64_t installedBytes = 0;
  std::uint64_t cacheBytes = 0;
  ControlGroups groups;
};

// Read on first use.
const Machine& machine();

}  // namespace pka::host
