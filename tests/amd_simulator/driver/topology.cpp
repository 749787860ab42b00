#include "amd_simulator/driver/topology.h"

#include <hsakmt/hsakmttypes.h>

#include <map>

#include "amd_simulator/machine.h"

namespace pka::amd_simulator {
namespace {

using Files = std::map<std::string, std::string, std::less<>>;

constexpr u32 kFirstSimdId = 0x80001000;
constexpr u32 kGpuDataCache = 9;
constexpr u32 kComputeUnits = 4;

std::string lines(std::initializer_list<std::pair<const char*, u64>> properties) {
  std::string text;
  for (const auto& [key, value] : properties) text += key + (" " + std::to_string(value)) + "\n";
  return text;
}

std::string folderOf(u32 node) { return "nodes/" + std::to_string(node) + "/"; }

// Returns how many links the node has.
u32 addLinks(Files& files, u32 from) {
  u32 count = 0;
  for (u32 to = 0; to <= gpus().size(); ++to) {
    const bool betweenGpus = from != 0 && to != 0;
    if (to == from || (betweenGpus && !gpusAreLinked())) continue;
    files[folderOf(from) + "io_links/" + std::to_string(count++) + "/properties"] =
        lines({{"type", betweenGpus ? HSA_IOLINK_TYPE_XGMI : HSA_IOLINKTYPE_PCIEXPRESS},
               {"node_from", from},
               {"node_to", to},
               {"weight", betweenGpus ? 15 : 20},
               {"min_bandwidth", 312},
               {"max_bandwidth", 32000},
               {"flags", 1}});
  }
  return count;
}

void addMemory(Files& files, u32 node, HSA_HEAPTYPE type, u64 bytes) {
  files[folderOf(node) + "mem_banks/0/properties"] =
      lines({{"heap_type", type}, {"size_in_bytes", bytes}, {"width", 384}, {"mem_clk_max", 1200}});
}

void addCache(Files& files, u32 node, u32 level, u32 kibibytes) {
  files[folderOf(node) + "caches/" + std::to_string(level - 1) + "/properties"] =
      lines({{"processor_id_low", kFirstSimdId},
             {"level", level},
             {"size", kibibytes},
             {"cache_line_size", 64 * level},
             {"type", kGpuDataCache},
             {"sibling_map", 1}});
}

void addCpu(Files& files) {
  files["nodes/0/gpu_id"] = "0\n";
  files["nodes/0/properties"] = lines({{"cpu_cores_count", 2},
                                       {"mem_banks_count", 1},
                                       {"io_links_count", addLinks(files, 0)},
                                       {"max_engine_clk_ccompute", 2000}});
  addMemory(files, 0, HSA_HEAPTYPE_SYSTEM, kHostMemoryBytes);
}

u32 capabilities() {
  HSA_CAPABILITY capability{};
  capability.ui32.WatchPointsSupported = 1;
  capability.ui32.WatchPointsTotalBits = 2;
  capability.ui32.DoorbellType = 2;
  capability.ui32.SVMAPISupported = 1;
  return capability.Value;
}

void addGpu(Files& files, const Gpu& gpu) {
  const u32 node = gpu.index + 1;
  const u32 simdsPerUnit = gpu.model.generation() >= 10 ? 2 : 4;
  const u32 simds = kComputeUnits * simdsPerUnit;
  files[folderOf(node) + "gpu_id"] = std::to_string(gpu.driverId()) + "\n";
  files[folderOf(node) + "properties"] = lines({{"simd_count", simds},
                                                {"simd_per_cu", simdsPerUnit},
                                                {"simd_id_base", kFirstSimdId},
                                                {"max_waves_per_simd", kResidentWaves / simds},
                                                {"wave_front_size", gpu.model.waveSize()},
                                                {"array_count", 1},
                                                {"simd_arrays_per_engine", 1},
                                                {"cu_per_simd_array", kComputeUnits},
                                                {"max_slots_scratch_cu", 32},
                                                {"num_xcc", 1},
                                                {"lds_size_in_kb", kLdsBytes >> 10},
                                                {"num_gws", 64},
                                                {"mem_banks_count", 1},
                                                {"caches_count", 2},
                                                {"io_links_count", addLinks(files, node)},
                                                {"hive_id", gpusAreLinked() ? 1 : 0},
                                                {"num_sdma_engines", 2},
                                                {"num_sdma_xgmi_engines", gpusAreLinked() ? 2 : 0},
                                                {"num_sdma_queues_per_engine", 6},
                                                {"num_cp_queues", 8},
                                                {"max_engine_clk_fcompute", 2000},
                                                {"fw_version", 550},
                                                {"sdma_fw_version", 20},
                                                {"capability", capabilities()},
                                                {"gfx_target_version", gpu.model.version},
                                                {"vendor_id", 0x1002},
                                                {"device_id", gpu.model.pciDevice},
                                                {"location_id", node << 8},
                                                {"unique_id", 0x1234567800 + node},
                                                {"drm_render_minor", kFirstRenderNode + gpu.index}});
  addMemory(files, node, HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC, kDeviceMemoryBytes);
  addCache(files, node, 1, 16);
  addCache(files, node, 2, 4096);
}

Files describeMachine() {
  Files files{{"generation_id", "1\n"},
              {"system_properties", lines({{"platform_oem", 0}, {"platform_id", 0}, {"platform_rev", 0}})}};
  addCpu(files);
  for (const Gpu& gpu : gpus()) addGpu(files, gpu);
  return files;
}

}  // namespace

const std::string* topologyFile(std::string_view relativePath) {
  static const auto& files = *new Files(describeMachine());
  const auto found = files.find(relativePath);
  return found == files.end() ? nullptr : &found->second;
}

std::string nodesFolder() { return AMD_SIMULATOR_NODES "/" + std::to_string(gpus().size()); }

}  // namespace pka::amd_simulator
