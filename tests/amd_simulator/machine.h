// The GPUs that the environment asks for, their clocks, and the way out when the simulator cannot go on.
#pragma once

#include <string>
#include <vector>

#include "amd_simulator/numbers.h"

namespace pka::amd_simulator {

struct Model {
  const char* name;
  u32 version;  // as the kernel driver writes it: 90010 is gfx90a
  u32 pciDevice;
  u32 family;

  u32 generation() const { return version / 10000; }
  u32 waveSize() const { return generation() >= 10 ? 32 : 64; }
};

struct Gpu {
  u32 index;
  Model model;

  u32 driverId() const { return 1001 + index; }
};

constexpr u32 kMaxGpus = AMD_SIMULATOR_MAX_GPUS;
constexpr u64 kDeviceMemoryBytes = u64{8} << 30;
constexpr u64 kHostMemoryBytes = u64{16} << 30;
constexpr u32 kLdsBytes = 64 << 10;
constexpr u32 kResidentWaves = 128;
constexpr u32 kFirstRenderNode = 128;
// Flat addresses in these windows of 4 GiB reach the block's shared memory (LDS) and the thread's scratch memory.
constexpr u64 kLdsWindow = u64{1} << 48;
constexpr u64 kScratchWindow = u64{2} << 48;
constexpr u64 kWindowLimit = 0xffffffff;

const std::vector<Gpu>& gpus();
const Gpu& gpuWithDriverId(u32 id);
// Whether the GPUs can reach each other's memory.
bool gpusAreLinked();

u64 nanoseconds();
constexpr u32 kRealTimeKilohertz = 100'000;
inline u64 realTimeTicks() { return nanoseconds() / (1'000'000 / kRealTimeKilohertz); }

std::string hex(u64 value);
// Prints the reason and aborts the process.
[[noreturn]] void stop(const std::string& reason);

}  // namespace pka::amd_simulator
