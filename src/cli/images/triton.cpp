#include "cli/images/triton.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "image/byte_reader.h"
#include "image/formats/ptx_lexer.h"
#include "image/limits.h"
#include "image/names.h"
#include "image/packing/argument_map.h"

namespace pka::cli {
namespace {

using Json = nlohmann::json;

constexpr image::Limit kMetadataBytes{16 << 20, "bytes in Triton's JSON"};

Json parse(image::Bytes file) {
  kMetadataBytes.check(file.size());
  const auto limitDepth = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    image::kNesting.check(static_cast<std::uint64_t>(depth));
    return false;
  };
  try {
    // With a callback the parser takes quadratic time, unless the callback discards every value. So the first pass only
    // checks the depth, and a second pass without a callback reads the values.
    const auto read = [&](const Json::parser_callback_t& callback) {
      return Json::parse(image::trimmedText(file), callback, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    };
    read(limitDepth);
    return read(nullptr);
  } catch (const Json::exception& error) {
    image::refuse("this JSON is truncated or damaged: ", abbreviate(error.what(), 300));
  }
}

std::uint32_t toNumber(const Json& value, std::string_view key) {
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() > INT32_MAX) {
    image::refuse("this is not the JSON of a Triton kernel: '", key, "' must be a whole number below 2^31");
  }
  return value.get<std::uint32_t>();
}

std::uint32_t numberAt(const Json& object, const std::string& key) { return toNumber(object.value(key, Json()), key); }

std::uint32_t threadsOf(const Json& metadata, const image::Kernel& kernel) {
  const Json target = metadata.value("target", Json());
  std::uint64_t warpSize = kernel.requirements.subGroupSize != 0 ? kernel.requirements.subGroupSize : 32;
  if (target.contains("warp_size")) warpSize = numberAt(target, "warp_size");
  const std::uint64_t threads = warpSize * numberAt(metadata, "num_warps");
  if (threads == 0 || threads > INT32_MAX) image::refuse("Triton's JSON asks for blocks of ", threads, " threads");
  return static_cast<std::uint32_t>(threads);
}

// Each Triton release that added a scratch pointer also added its size to the JSON. If the size is 0, pka passes null.
// Otherwise the pointer stays an argument for the caller.
void supplyScratchPointers(const Json& metadata, image::Kernel& kernel) {
  const std::array<std::string, 2> keys{"global_scratch_size", "profile_scratch_size"};
  const std::size_t added = metadata.contains(keys[1]) ? 2 : metadata.contains(keys[0]) ? 1 : 0;
  for (std::size_t i = 0; i < added; ++i) {
    const std::size_t param = kernel.params.size() - added + i;
    if (kernel.params.size() < added || !image::areCompatible(kernel.params[param], {8, image::ParamKind::Pointer})) {
      fail(PKA_ERROR_ARGUMENT_MISMATCH, "by this JSON the kernel ends in ", added,
           " scratch pointers, but the image has ", image::formatSignature(kernel.symbol, kernel.params));
    }
    if (metadata.contains(keys[i]) && numberAt(metadata, keys[i]) != 0) continue;
    image::supplyParam(kernel, static_cast<std::uint32_t>(param), image::ParamSource::From::Zero);
  }
}

}  // namespace

// The JSON may start with comments. They have the same syntax as in PTX, so the PTX lexer skips them.
bool isJsonObject(image::Bytes file) { return image::PtxLexer(image::trimmedText(file)).peek() == "{"; }

void applyTritonMetadata(image::Description& description, image::Bytes file) {
  const Json metadata = parse(file);
  const Json name = metadata.value("name", Json());
  if (!name.is_string())
    image::refuse("this is not the JSON of a Triton kernel: it has no 'name'; take <kernel>.json, not __grp__*.json");
  image::Kernel& kernel = description.kernels[image::KernelNames(description.kernels).find(name.get<std::string>())];
  image::LaunchRequirements& requirements = kernel.requirements;

  const std::array<std::uint32_t, 3> block{threadsOf(metadata, kernel), 1, 1};
  if (requirements.block[0] != 0 && requirements.block != block) {
    fail(PKA_ERROR_INVALID_VALUE, "this JSON is for blocks of ", block[0],
         " threads, but the image before it requires ", join(requirements.block, "x"),
         "; each image needs the JSON of its own build");
  }
  requirements.block = block;
  requirements.minDynamicSharedBytes = numberAt(metadata, "shared");
  const Json extents = metadata.value("cluster_dims", Json());
  if (extents.is_array() && extents.size() == 3 && extents != Json{1, 1, 1}) {
    for (std::size_t axis = 0; axis < 3; ++axis) requirements.cluster[axis] = toNumber(extents[axis], "cluster_dims");
  }
  supplyScratchPointers(metadata, kernel);
}

}  // namespace pka::cli
