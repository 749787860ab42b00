#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include "drivers/engine/memory.h"
#include "drivers/engine/module.h"
#include "support/error.h"

namespace pka::stand_in {
namespace {

using Arguments = std::vector<std::vector<std::byte>>;

void checkShape(const Function& function, const LaunchRequest& request) {
  const auto& required = function.description->requirements.block;
  std::uint64_t threads = 1;
  std::uint64_t blocks = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    require(request.block[axis] >= 1 && request.block[axis] <= static_cast<std::uint32_t>(kMaxBlock[axis]));
    require(request.grid[axis] >= 1 && request.grid[axis] <= static_cast<std::uint32_t>(kMaxGrid[axis]));
    require(required[axis] == 0 || required[axis] == request.block[axis]);
    threads *= request.block[axis];
    blocks *= request.grid[axis];
  }
  require(threads <= function.maxThreads() && request.sharedBytes <= function.maxDynamicSharedBytes);
  const std::uint64_t resident = occupancy(function, static_cast<int>(threads), request.sharedBytes);
  require(!request.cooperative || blocks <= resident * kComputeUnits, kCooperativeLaunchTooLarge);
}

// The block of an `extra` list, which must be exactly pointer, size, end.
image::Bytes rawBlock(const LaunchRequest& request) {
  void** extra = request.extra;
  require(request.params == nullptr && extra[0] == reinterpret_cast<void*>(1) &&
          extra[2] == reinterpret_cast<void*>(2) && extra[4] == request.endOfExtra);
  return {static_cast<const std::byte*>(extra[1]), *static_cast<const std::size_t*>(extra[3])};
}

// Reads exactly the sizes that the image declares, during the call.
Arguments readArguments(const image::Kernel& kernel, const LaunchRequest& request) {
  const image::Bytes block = request.extra != nullptr ? rawBlock(request) : image::Bytes{};
  Arguments arguments;
  std::size_t offset = 0;
  for (const image::Param& param : kernel.params) {
    const std::byte* value = nullptr;
    if (request.params != nullptr) {
      value = static_cast<const std::byte*>(request.params[arguments.size()]);
    } else {
      const std::size_t alignment = std::size_t{1} << std::min(std::countr_zero(param.size), 3);
      offset = (offset + alignment - 1) / alignment * alignment + param.size;
      require(offset <= block.size());
      value = block.data() + offset - param.size;
    }
    require(value != nullptr);
    arguments.emplace_back(value, value + param.size);
  }
  return arguments;
}

const host::Kernel& hostKernelOf(const Function& function) {
  const image::Kernel& kernel = *function.description;
  const Module& module = *function.module;
  const bool built = module.hostBuild != nullptr && module.hostBuild->symbols.contains(kernel.symbol);
  const host::Kernel* found = built ? module.code->findKernel(module.hostBuild->symbols.at(kernel.symbol)) : nullptr;
  if (found == nullptr ||
      !std::ranges::equal(kernel.params, found->description->params, {}, &image::Param::size, &image::Param::size)) {
    std::fprintf(stderr, "stand-in driver: no bundle has a host build of %.80s\n", kernel.symbol.c_str());
    throw Refusal{kNotSupported};
  }
  return *found;
}

// Notes the memory that the arguments point to as used. Returns false if the device cannot reach some of it.
bool usePointers(Command& command, const Context& context, const image::Kernel& kernel, Arguments& arguments) {
  bool reachable = true;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    if (kernel.params[index].kind != image::ParamKind::Pointer) continue;
    const void* pointer = nullptr;
    std::memcpy(&pointer, arguments[index].data(), sizeof pointer);
    pointer = withoutAlias(pointer);
    const std::shared_ptr<Allocation> memory = findAllocation(pointer);
    if (memory == nullptr) continue;
    std::memcpy(arguments[index].data(), &pointer, sizeof pointer);
    command.uses.push_back(memory);
    const int owner = memory->context->device;
    if (memory->isOnDevice() && owner != context.device && !context.peers.contains(owner)) reachable = false;
  }
  return reachable;
}

}  // namespace

Command launchCommand(const Function& function, const Context& context, const LaunchRequest& request) {
  context.requireAlive();
  require(function.module->context == &context, kInvalidHandle);
  checkShape(function, request);
  Arguments arguments = readArguments(*function.description, request);
  // On the host this kernel's store through a null pointer would end the process.
  Command command{[] { throw Refusal{kIllegalAddress}; }, {function.module->shared_from_this()}};
  if (function.description->symbol == "fault") return command;

  const host::Kernel& kernel = hostKernelOf(function);
  if (!usePointers(command, context, *kernel.description, arguments)) return command;
  command.run = [launch = host::Launch{&kernel, request.grid, request.block, nullptr, nullptr, request.cooperative},
                 arguments = std::move(arguments)]() mutable {
    std::vector<void*> params;
    params.reserve(arguments.size());
    for (auto& argument : arguments) params.push_back(argument.data());
    launch.params = params.data();
    try {
      host::runGrid(launch);
    } catch (const Error&) {
      throw Refusal{kLaunchFailed};
    }
  };
  return command;
}

}  // namespace pka::stand_in
