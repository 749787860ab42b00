#include "core/launch/arguments.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/launch/shape.h"
#include "support/error.h"

namespace pka {
namespace {

using image::ParamKind;

constexpr std::array<std::byte, kMaxParameterBytes> kZeros{};

// Describes how the source declares the parameter, as far as that is known. The text goes at the end of a message.
std::string declarationOf(const image::Param& param) {
  if (param.name.empty()) return param.type.empty() ? "" : concat("; its type is ", param.type);
  return concat("; the parameter is '", param.type, param.type.empty() ? "" : " ", abbreviate(param.name), '\'');
}

std::string placeOf(const Kernel& kernel, std::size_t index) { return concat(kernel.name(), ": argument ", index); }

}  // namespace

void checkArgumentCount(const Kernel& kernel, const pkaArg_t* args, std::size_t count) {
  const std::size_t expected = kernel.rules().size();
  if (count != expected && !(count + 1 == expected && kernel.endsWithLocal())) {
    fail(PKA_ERROR_ARGUMENT_MISMATCH, kernel.name(), ": ", count, count == 1 ? " argument was" : " arguments were",
         " given, but the kernel takes ", expected, ": ", kernel.signature());
  }
  if (args == nullptr && count != 0) fail(PKA_ERROR_INVALID_VALUE, kernel.name(), ": the argument list is null");
}

void checkArgument(const Kernel& kernel, std::size_t index, const pkaArg_t& arg) {
  const image::Param& param = kernel.description().signature[index];
  try {
    checkAgainstRule(kernel.rules()[index], param, arg);
  } catch (const Error& error) {
    fail(error.code(), placeOf(kernel, index), ' ', error.what(), ": ", kernel.signature(), declarationOf(param));
  }
}

Ref<Buffer> acquireBufferArgument(const Kernel& kernel, std::size_t index, const pkaArg_t& arg) {
  try {
    auto buffer = Ref<Buffer>::acquire(arg.value);
    if (&buffer->device() != &kernel.device() || !buffer->kernelAccessible()) {
      buffer->requireKernelAccess(kernel.device(), "it");
    }
    return buffer;
  } catch (const Error& error) {
    fail(error.code(), placeOf(kernel, index), ": ", error.what(),
         declarationOf(kernel.description().signature[index]));
  }
}

// The slow path for a buffer argument. Using another device's buffer marks that device as shared, so from here on
// destroying the buffer waits for this submission too.
std::uint64_t BoundArguments::addressOfOtherBuffer(const Kernel& kernel, std::size_t index, const pkaArg_t& arg) {
  return reinterpret_cast<std::uintptr_t>(acquireBufferArgument(kernel, index, arg)->pointerFor(kernel.device()));
}

void BoundArguments::rearrange(pkaPluginLaunch_t& launch, const Kernel& kernel, std::span<const pkaArg_t> args) {
  const image::Kernel& description = kernel.description();
  void** params = params_.reserve(description.params.size());
  std::uint64_t* localSizes = localSizes_.reserve(description.params.size());
  std::uint64_t sharedBytes = launch.sharedBytes;
  for (std::size_t i = 0; i < description.params.size(); ++i) {
    const image::ParamSource& source = description.sources[i];
    const bool given = source.from == image::ParamSource::From::Argument && source.index < args.size();
    if (description.params[i].kind == ParamKind::Local) {
      const std::uint32_t bytes = given ? args[source.index].size : std::exchange(launch.sharedBytes, 0);
      sharedBytes += given ? bytes : 0;
      localSizes[i] = std::max(bytes, 1U);
      params[i] = &localSizes[i];
    } else if (given) {
      params[i] = launch.params[source.index];
    } else if (source.from == image::ParamSource::From::Reports) {
      params[i] = kernel.reportsArgument();
    } else if (description.params[i].size <= kZeros.size()) {
      params[i] = const_cast<std::byte*>(kZeros.data());
    } else {
      fail(PKA_ERROR_INVALID_IMAGE, kernel.name(), ": the added parameter ", i, " is too large to be real");
    }
  }
  checkSharedBytes(kernel, sharedBytes);
  launch.params = params;
}

void BoundArguments::bind(pkaPluginLaunch_t& launch, const Kernel& kernel, std::span<const std::byte> block) {
  if (kernel.device().has(PKA_FEATURE_RAW_ARGUMENTS) && !block.empty()) {
    launch.rawArguments = block.data();
    launch.rawBytes = block.size();
    return;
  }
  const std::vector<image::Param>& own = kernel.description().params;
  void** params = params_.reserve(own.size());
  std::uint64_t* localSizes = localSizes_.reserve(own.size());
  std::size_t offset = 0;
  for (std::size_t i = 0; i < own.size(); ++i) {
    using enum image::ParamSource::From;
    if (const auto from = kernel.description().sources[i].from; from == Reports || from == GridCounter) {
      params[i] = from == Reports ? kernel.reportsArgument() : const_cast<std::byte*>(kZeros.data());
      continue;
    }
    const bool isLocal = own[i].kind == ParamKind::Local;
    const std::size_t size = isLocal ? sizeof(std::uint64_t) : own[i].size;
    const std::size_t alignment = std::size_t{1} << std::countr_zero(size | 8);
    offset = (offset + alignment - 1) & ~(alignment - 1);
    const bool given = offset + size <= block.size();
    if (!given && !(isLocal && i + 1 == own.size() && block.size() <= offset)) {
      fail(PKA_ERROR_ARGUMENT_MISMATCH, kernel.name(), ": the raw block has ", block.size(), " bytes, but parameter ",
           i, " ends at byte ", offset + size);
    }
    if (isLocal) {
      localSizes[i] = launch.sharedBytes;
      if (given) std::memcpy(&localSizes[i], &block[offset], size);
      checkSharedBytes(kernel, localSizes[i]);
      localSizes[i] = std::max<std::uint64_t>(localSizes[i], 1);
    }
    params[i] = isLocal ? static_cast<void*>(&localSizes[i]) : const_cast<std::byte*>(block.data() + offset);
    offset += size;
  }
  launch.params = params;
  if (kernel.sharedMemoryIsAParameter()) launch.sharedBytes = 0;
}

}  // namespace pka
