// The processors and memory that this process may use.
#pragma once

#include <cstdint>
#include <string>

#include "support/cgroup.h"

namespace pka::host {

struct Machine {
  std::string model = "CPU";
  std::string vendor;
  std::uint32_t cores = 1;  // how many threads can be kept busy
  std::uint64_t installedBytes = 0;
  std::uint64_t cacheBytes = 0;
  ControlGroups groups;
};

// Read on first use.
const Machine& machine();

}  // namespace pka::host
