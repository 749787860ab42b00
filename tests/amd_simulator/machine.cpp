#include "amd_simulator/machine.h"

#include <libdrm/amdgpu_drm.h>

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <sstream>

namespace pka::amd_simulator {
namespace {

constexpr Model kModels[] = {
    {"gfx908", 90008, 0x738c, AMDGPU_FAMILY_AI},          {"gfx90a", 90010, 0x740f, AMDGPU_FAMILY_AI},
    {"gfx942", 90402, 0x74a1, AMDGPU_FAMILY_AI},          {"gfx1030", 100300, 0x73bf, AMDGPU_FAMILY_NV},
    {"gfx1100", 110000, 0x744c, AMDGPU_FAMILY_GC_11_0_0}, {"gfx1200", 120000, 0x7590, AMDGPU_FAMILY_GC_12_0_0},
};

Model modelNamed(const std::string& name) {
  std::string known;
  for (const Model& model : kModels) {
    if (name == model.name) return model;
    known += std::string(" ") + model.name;
  }
  stop("no simulated GPU is called '" + name + "'; choose among" + known);
}

std::vector<Gpu> readGpus() {
  const char* names = std::getenv("AMD_SIMULATOR_GPUS");
  std::istringstream list(names != nullptr ? names : "");
  std::vector<Gpu> found;
  for (std::string name; std::getline(list, name, ',');) {
    found.push_back({static_cast<u32>(found.size()), modelNamed(name)});
  }
  if (found.empty() || found.size() > kMaxGpus) {
    stop("AMD_SIMULATOR_GPUS must name 1 to " + std::to_string(kMaxGpus) + " GPUs, as in gfx942,gfx1100");
  }
  return found;
}

}  // namespace

// Here and elsewhere, state is never destroyed, because the queues' threads may outlive static destructors.
const std::vector<Gpu>& gpus() {
  static const auto& all = *new std::vector<Gpu>(readGpus());
  return all;
}

const Gpu& gpuWithDriverId(u32 id) {
  for (const Gpu& gpu : gpus()) {
    if (gpu.driverId() == id) return gpu;
  }
  stop("no GPU has the driver's id " + std::to_string(id));
}

bool gpusAreLinked() { return std::getenv("AMD_SIMULATOR_LINKED") != nullptr; }

u64 nanoseconds() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC_RAW, &now);
  return now.tv_sec * u64{1'000'000'000} + now.tv_nsec;
}

std::string hex(u64 value) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%" PRIx64, value);
  return text;
}

void stop(const std::string& reason) {
  std::fprintf(stderr, "AMD simulator: %s\n", reason.c_str());
  std::abort();
}

}  // namespace pka::amd_simulator
