// Loads host objects and runs their kernels. It knows nothing of plugins or queues.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "image/host_object.h"
#include "plugins/host/all_at_once.h"

namespace pka::host {

inline constexpr std::uint32_t kMaxThreadsPerBlock = 1024;
inline constexpr std::uint32_t kWarpSize = 32;

struct Kernel {
  const image::Kernel* description = nullptr;
  const image::Description* module = nullptr;
  dialect::HostEntry scalarEntry = nullptr;
  std::uint32_t flags = 0;                           // dialect::HostKernelFlags
  std::vector<dialect::HostVectorCode> vectorCodes;  // those that this CPU can run, best first

  // For error messages only, since it goes through all of the module's kernels.
  [[nodiscard]] std::string displayName() const;
};

// A loaded host object, with variables of its own. Safe to share between threads.
class Module {
 public:
  // Copies the object. Throws PKA_ERROR_INVALID_IMAGE or PKA_ERROR_NO_IMAGE_FOR_DEVICE.
  explicit Module(image::Bytes object);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  // Null if there is no such symbol. Valid as long as the module.
  [[nodiscard]] const Kernel* findKernel(std::string_view symbol) const;
  // The variable's memory; its data() is null if there is no such symbol.
  [[nodiscard]] std::span<std::byte> findVariable(std::string_view symbol) const;
  // The address of the object's dialect::CheckTables, or null if it was built without checks.
  [[nodiscard]] const void* checkTables() const;
  [[nodiscard]] const image::Description& description() const;

 private:
  struct Loaded;
  std::unique_ptr<Loaded> loaded_;
};

// The caller checks the limits: kMaxThreadsPerBlock, and dialect::kHostSharedBytes of dynamic shared memory.
struct Launch {
  const Kernel* kernel = nullptr;
  std::array<std::uint32_t, 3> grid{};
  std::array<std::uint32_t, 3> block{};
  void* const* params = nullptr;            // the address of each parameter's value, not necessarily aligned
  dialect::HostChecker* checker = nullptr;  // for checked code, in which case each system thread has its own Launch
  bool isCooperative = false;               // all blocks must run at once, each on a system thread
};

inline std::uint64_t blocksIn(const Launch& launch) {
  return std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2];
}

inline std::uint32_t threadsPerBlock(const Launch& launch) {
  return launch.block[0] * launch.block[1] * launch.block[2];
}

// Null if the launch runs on the scalar entry.
const dialect::HostVectorCode* vectorCodeFor(const Launch& launch);

// Sets aside the memory and the threads that this launch needs, so that runGrid cannot lack them later. Throws
// PKA_ERROR_OUT_OF_MEMORY.
void reserveMemory(const Launch& launch);
// Unmaps the stacks and workspaces that are idle, except those that are reserved.
void releaseSpareMemory() noexcept;

// Runs the grid on this thread and on the shared pool, and returns when it is done. Any number of threads may call it
// at once. A kernel that traps or deadlocks throws PKA_ERROR_DEVICE_LOST. PKA_ERROR_OUT_OF_MEMORY comes only before
// anything has run.
void runGrid(const Launch& launch);
// One system thread's part of that. Call reserveMemory first. `waitForGrid` is null unless the launch is cooperative.
void runBlocks(const Launch& launch, Ranges& blocks, const WaitForGrid* waitForGrid);

}  // namespace pka::host
