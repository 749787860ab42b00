#include "core/launch/arguments.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/launch/shape.h"
#include "support/error.h"

namespace pka {
namespace {

using image::ParamKind;

struct ArgumentType {
  const char* name;
  std::uint32_t size;  // 0 if the argument states it
  ParamKind kind;
};

// By PKA_ARG_* number, less one.
constexpr std::array<ArgumentType, PKA_ARG_LOCAL> kTypes{{{"i8", 1, ParamKind::Int},
                                                          {"u8", 1, ParamKind::Int},
                                                          {"i16", 2, ParamKind::Int},
                                                          {"u16", 2, ParamKind::Int},
                                                          {"i32", 4, ParamKind::Int},
                                                          {"u32", 4, ParamKind::Int},
                                                          {"i64", 8, ParamKind::Int},
                                                          {"u64", 8, ParamKind::Int},
                                                          {"f16", 2, ParamKind::Float},
                                                          {"bf16", 2, ParamKind::Float},
                                                          {"f32", 4, ParamKind::Float},
                                                          {"f64", 8, ParamKind::Float},
                                                          {"a buffer", 8, ParamKind::Pointer},
                                                          {"a pointer", 8, ParamKind::Pointer},
                                                          {"a struct", 0, ParamKind::Bytes},
                                                          {"local memory", 0, ParamKind::Local}}};

constexpr std::array<std::byte, kMaxParameterBytes> kZeros{};

bool accepts(const image::Param& param, const ArgumentType& type) {
  if (param.kind == ParamKind::Bytes && param.size == 0) return true;  // dropped, and nothing is known of it
  if (param.kind == ParamKind::Local || type.kind == ParamKind::Local) return param.kind == type.kind;
  if (type.kind == ParamKind::Bytes) return true;
  if (param.size != 0 && type.size != param.size) return false;
  // Many compilers carry a 16-bit float in an integer.
  if (type.kind == ParamKind::Float && type.size == 2) return true;
  if (param.kind == ParamKind::Bytes) return !param.notFloat || type.kind != ParamKind::Float;
  return param.kind == type.kind;
}

std::string withSize(std::string_view type, std::uint32_t size) {
  return concat(type, " (", size, size == 1 ? " byte)" : " bytes)");
}

std::string describe(const image::Param& param) {
  if (param.kind == ParamKind::Local) return "local memory (pkaArgLocal)";
  if (param.kind == ParamKind::Bytes && param.notFloat) return withSize("an integer or a pointer", param.size);
  return param.kind == ParamKind::Bytes ? concat(param.size, " bytes") : withSize(image::typeName(param), param.size);
}

}  // namespace

ArgumentRule ruleFor(const image::Param& param) {
  ArgumentRule rule{0, param.size != 0 ? param.size : kAnySize};
  for (std::uint32_t type = 1; type <= kTypes.size(); ++type) {
    if (accepts(param, kTypes[type - 1])) rule.types |= 1U << type;
  }
  return rule;
}

void checkArgumentCount(const Kernel& kernel, const pkaArg_t* args, std::size_t count) {
  const std::size_t expected = kernel.rules().size();
  if (count != expected && !(count + 1 == expected && kernel.endsWithLocal())) {
    fail(PKA_ERROR_ARGUMENT_MISMATCH, kernel.name(), ": ", count, count == 1 ? " argument was" : " arguments were",
         " given, but the kernel takes ", expected, ": ", kernel.signature());
  }
  if (args == nullptr && count != 0) fail(PKA_ERROR_INVALID_VALUE, kernel.name(), ": the argument list is null");
}

void checkArgument(const Kernel& kernel, std::size_t index, const pkaArg_t& arg) {
  if (arg.type == 0 || arg.type > kTypes.size()) {
    fail(PKA_ERROR_INVALID_VALUE, kernel.name(), ": argument ", index, " has the unknown type ", arg.type,
         "; make it with one of the pkaArg functions");
  }
  const ArgumentType& type = kTypes[arg.type - 1];
  if (type.size != 0 && arg.size != type.size) {
    fail(PKA_ERROR_INVALID_VALUE, kernel.name(), ": argument ", index, " is ", type.name, ", so its size must be ",
         type.size, " and not ", arg.size);
  }
  const ArgumentRule& rule = kernel.rules()[index];
  if ((rule.types >> arg.type & 1U) == 0 || (rule.size != kAnySize && arg.size != rule.size)) {
    fail(PKA_ERROR_ARGUMENT_MISMATCH, kernel.name(), ": argument ", index, " is ", withSize(type.name, arg.size),
         ", but the kernel takes ", describe(kernel.description().signature[index]), ": ", kernel.signature());
  }
  if (arg.type == PKA_ARG_BYTES && arg.value == 0) {
    fail(PKA_ERROR_INVALID_VALUE, kernel.name(), ": argument ", index, " is a struct at a null address");
  }
}

Ref<Buffer> acquireBufferArgument(const Kernel& kernel, std::size_t index, const pkaArg_t& arg) {
  try {
    auto buffer = Ref<Buffer>::acquire(arg.value);
    if (&buffer->device() != &kernel.device() || !buffer->kernelAccessible()) {
      buffer->admitKernelsOf(kernel.device(), "it");
    }
    return buffer;
  } catch (const Error& error) {
    fail(error.code(), kernel.name(), ": argument ", index, ": ", error.what());
  }
}

// Admitting the buffer marks its device as shared, so a Destroy from here on waits for this submission too.
std::uint64_t BoundArguments::addressOfOtherBuffer(const Kernel& kernel, std::size_t index, const pkaArg_t& arg) {
  return reinterpret_cast<std::uintptr_t>(acquireBufferArgument(kernel, index, arg)->storage().pointer);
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
