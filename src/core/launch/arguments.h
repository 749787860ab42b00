// Checks a caller's arguments against a kernel, and turns them into the pointer list that a plugin takes.
#pragma once

#include <array>
#include <memory>
#include <span>

#include "core/launch/kernel.h"
#include "core/memory/buffer.h"

namespace pka {

inline constexpr std::size_t kMaxParameterBytes = 32768;  // as much as any driver takes

void checkArgumentCount(const Kernel& kernel, const pkaArg_t* args, std::size_t count);
// Throws PKA_ERROR_ARGUMENT_MISMATCH with the signature, or PKA_ERROR_INVALID_VALUE for a malformed argument.
void checkArgument(const Kernel& kernel, std::size_t index, const pkaArg_t& arg);
// Takes a reference to a buffer argument. Throws unless the handle is open and the kernel can access the buffer.
Ref<Buffer> acquireBufferArgument(const Kernel& kernel, std::size_t index, const pkaArg_t& arg);

// Uninitialised room on the stack for all but the longest lists.
template <typename T>
class Scratch {
 public:
  T* reserve(std::size_t count) {
    if (count <= inline_.size()) [[likely]] {
      return inline_.data();
    }
    spill_ = std::make_unique_for_overwrite<T[]>(count);
    return spill_.get();
  }

 private:
  std::unique_ptr<T[]> spill_;  // first, to share a cache line with the start of a short list
  std::array<T, 128> inline_;
};

class BoundArguments {
 public:
  // This is not `= default`, so that value-initialisation does not zero the Scratch members.
  BoundArguments() {}  // NOLINT(modernize-use-equals-default)
  BoundArguments(const BoundArguments&) = delete;
  BoundArguments& operator=(const BoundArguments&) = delete;

  // Checks `args` and sets launch.params, which then points into this object and into `args`. If the image takes shared
  // memory as a parameter, launch.sharedBytes is moved there. Buffer arguments are allowed only while the caller holds
  // a Submission on the kernel's device.
  [[gnu::always_inline]] void bind(pkaPluginLaunch_t& launch, const Kernel& kernel, std::span<const pkaArg_t> args) {
    const std::span<const ArgumentRule> rules = kernel.rules();
    if (args.size() != rules.size() || args.data() == nullptr) [[unlikely]] {
      checkArgumentCount(kernel, args.data(), args.size());
    }
    void** addresses = addresses_.reserve(args.size());
    std::uint64_t* values = values_.reserve(args.size());
    for (std::size_t i = 0; i < args.size(); ++i) {
      const pkaArg_t& arg = args[i];
      if (!rules[i].surelyTakes(arg)) [[unlikely]] {
        checkArgument(kernel, i, arg);
        if (isGivenByAddress(arg)) {
          addresses[i] = reinterpret_cast<void*>(arg.value);
          continue;
        }
      }
      if (typeOf(arg) == PKA_ARG_BUFFER) {
        const FastPathEntry<std::byte> buffer = handles::readFastPath<Buffer>(arg.value);
        values[i] = reinterpret_cast<std::uintptr_t>(buffer.value);
        if (buffer.device != &kernel.device()) [[unlikely]] {
          values[i] = addressOfOtherBuffer(kernel, i, arg);
        }
        addresses[i] = &values[i];
      } else {
        addresses[i] = const_cast<std::uint64_t*>(&arg.value);
      }
    }
    launch.params = addresses;
    if (!kernel.takesArgumentsDirectly()) [[unlikely]] {
      rearrange(launch, kernel, args);
    }
    if (kernel.sharedMemoryIsAParameter()) launch.sharedBytes = 0;
  }

  // Binds a raw block that holds the image's own parameters. The block is split into a list if the plugin needs one.
  void bind(pkaPluginLaunch_t& launch, const Kernel& kernel, std::span<const std::byte> block);

 private:
  static std::uint64_t addressOfOtherBuffer(const Kernel& kernel, std::size_t index, const pkaArg_t& arg);
  void rearrange(pkaPluginLaunch_t& launch, const Kernel& kernel, std::span<const pkaArg_t> args);

  Scratch<void*> addresses_;
  Scratch<std::uint64_t> values_;
  Scratch<void*> params_;
  Scratch<std::uint64_t> localSizes_;
};

}  // namespace pka
