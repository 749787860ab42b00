// Modules and launches. The GPU image is checked and says what the arguments are; its host build does the work.
#pragma once

#include <span>

#include "drivers/engine/stream.h"
#include "image/description.h"
#include "plugins/host/engine.h"

namespace pka::stand_in {

inline constexpr int kComputeUnits = 4;
inline constexpr int kMaxThreadsPerBlock = 1024;
inline constexpr int kMaxThreadsPerUnit = 2048;
inline constexpr std::array<int, 3> kMaxBlock{1024, 1024, 64};
inline constexpr std::array<int, 3> kMaxGrid{INT32_MAX, 65535, 65535};

// What a vendor's device takes.
struct Target {
  std::uint32_t formats;
  const char* architecture;
  std::uint32_t defaultSharedBytes;
  std::uint32_t maxSharedBytes;  // with opt-in
};

// A bundle's host image, and its symbol for each name that a sibling image may give a kernel.
struct HostBuild {
  std::vector<std::byte> code;
  std::map<std::string, std::string> symbols;
};

// From any bundle of the build that has all of these kernels. Null if there is none.
const HostBuild* findHostBuild(const image::Description& description);

struct Module;

struct Function {
  Module* module = nullptr;
  const image::Kernel* description = nullptr;
  std::uint32_t maxDynamicSharedBytes = 0;
  bool largeClusters = false;

  [[nodiscard]] std::uint32_t maxThreads() const;
};

struct Module : Resource, std::enable_shared_from_this<Module> {
  Target target{};
  int registers = 32;
  image::Description description;
  const HostBuild* hostBuild = nullptr;
  std::unique_ptr<host::Module> code;  // null without a host build
  std::map<std::string_view, const image::Kernel*> kernels;
  std::map<std::string_view, std::shared_ptr<Function>> functions;
  std::set<void*> variables;
  std::set<std::string> earlyStartMarks;  // variables that no host build has
};

// The drivers are given no length: an ELF file tells its own, and PTX ends with a NUL.
image::Bytes imageAt(const void* data);
image::Description describeImage(image::Bytes code);
std::shared_ptr<Module> loadModule(Context& context, const Target& target, image::Description description);
void unloadModule(Context& context, const void* handle);
std::shared_ptr<Function> findFunction(Module& module, const char* symbol);
std::span<std::byte> findVariable(Module& module, const char* symbol);

// The attributes that both vendors have, by the number that both give them.
int functionAttribute(const Function& function, int attribute);
int occupancy(const Function& function, int threads, std::size_t sharedBytes);

struct LaunchRequest {
  std::array<std::uint32_t, 3> grid;
  std::array<std::uint32_t, 3> block;
  std::uint32_t sharedBytes;
  void** params;
  void** extra;
  const void* endOfExtra;  // the vendor's mark
  bool cooperative = false;
};

Command launchCommand(const Function& function, const Context& context, const LaunchRequest& request);

}  // namespace pka::stand_in
