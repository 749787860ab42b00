// The processors and memory that this process may use, as hwloc sees them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <thread>

namespace pka::host {

struct Machine {
  std::string model = "CPU";
  std::string vendor;
  std::uint32_t cores = 1;  // hardware threads in the process's CPU set
  std::uint64_t memoryBytes = 0;
  std::uint64_t cacheBytes = 0;
};

// Read on first use.
const Machine& machine();

// Starts a thread that runs anywhere in the process's CPU set and with the default floating-point modes, whatever its
// creator has set for itself.
std::thread startKernelThread(const char* name, std::function<void()> body);

}  // namespace pka::host
