// Loads PTX and cubins, and makes cooperative and cluster launches.
#include <array>

#include "image/early_start.h"
#include "plugins/common/boundary.h"
#include "plugins/common/cuda_like/status.h"
#include "plugins/cuda/extensions.h"
#include "plugins/cuda/jit_options.h"

namespace pka::vendor {
namespace {

// A buffer that the PTX compiler writes to.
class JitLog {
 public:
  JitLog(JitOptions& options, CUjit_option bufferKey, CUjit_option sizeKey) : text_(16384, '\0') {
    options.set(bufferKey, reinterpret_cast<std::uintptr_t>(text_.data()));
    options.set(sizeKey, text_.size());
  }
  [[nodiscard]] std::string_view text() const { return text_.c_str(); }

 private:
  std::string text_;
};

std::string adviceFor(Status status, std::uint32_t format) {
  if (status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
    const std::string newest = newestPtxVersion();
    return concat("the PTX is newer than the driver, which is for CUDA ", driverRelease(),
                  newest.empty() ? "" : " and compiles PTX up to ", newest,
                  ": update the driver, add a cubin for this GPU, or build with an older toolkit");
  }
  if (status == CUDA_ERROR_INVALID_IMAGE && format == PKA_FORMAT_CUBIN) {
    return concat("the cubin is damaged, or from a newer major release than the driver's CUDA ", driverRelease());
  }
  return "";
}

bool startsKernelsEarly(DeviceId device) {
  const auto major = static_cast<int>(cuda_like::readAttribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
  return api.graphAddEdges && 10 * major >= image::kFirstSmWithEarlyStart;
}

}  // namespace

Module loadModule(const pkaPluginImage_t& image, DeviceId device) {
  if (image.buildOptions != nullptr && image.format != PKA_FORMAT_PTX) {
    fail(PKA_ERROR_NOT_SUPPORTED, "a cubin is compiled already, so build options cannot apply; load PTX instead");
  }
  JitOptions options = parseJitOptions(image.buildOptions != nullptr ? image.buildOptions : "");
  const JitLog errors(options, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
  const JitLog remarks(options, CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES);

  Module module = nullptr;
  const auto load = [&](const void* code) {
    std::vector values = options.values;  // the driver replaces the logs' sizes
    return api.moduleLoad(&module, code, static_cast<unsigned>(values.size()), options.keys.data(), values.data());
  };
  const std::optional<std::string> withWaits = image.format == PKA_FORMAT_PTX && startsKernelsEarly(device)
                                                   ? image::allowEarlyStart(static_cast<const char*>(image.data))
                                                   : std::nullopt;
  Outcome outcome = load(withWaits ? withWaits->c_str() : image.data);
  // Only the PTX as it was given may be refused, since its target may allow what sm_90 does not.
  if (withWaits && outcome.status == CUDA_ERROR_INVALID_PTX) outcome = load(image.data);
  if (!outcome.ok()) {
    std::string detail = adviceFor(outcome.status, image.format);
    if (!errors.text().empty()) detail += concat(detail.empty() ? "" : "; ", "the build log:\n", errors.text());
    cuda_like::raise(outcome, detail);
  }
  if (!remarks.text().empty()) {
    plugin::logIfPossible(PKA_LOG_INFO, [&] { return concat("the PTX compiler says:\n", remarks.text()); });
  }
  return module;
}

bool mayStartEarly(Module module, const char* symbol) {
  CUdeviceptr address = 0;
  std::size_t bytes = 0;
  const std::string mark = concat(image::kEarlyStartMark, symbol);
  return api.graphAddEdges &&
         !cuda_like::failedWith(kNotFound, api.moduleGetVariable(&address, &bytes, module, mark.c_str()));
}

bool readsPastArguments() { return false; }

pkaPluginLaunch_t padArguments(const pkaPluginLaunch_t& launch, std::uint32_t /*paramCount*/) { return launch; }

Outcome allowDynamicSharedBytes(Function function, std::uint32_t bytes) {
  return api.functionSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(bytes));
}

std::span<CUlaunchAttribute> prepareAttributes(LaunchAttributes& room, Function function,
                                               const pkaPluginLaunch_t& launch) {
  std::size_t count = 0;
  if ((launch.flags & PKA_LAUNCH_COOPERATIVE) != 0) {
    CUlaunchAttribute& attribute = room[count++];
    attribute.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE;
    attribute.value.cooperative = 1;
  }
  if (launch.cluster[0] != 0) {
    CUlaunchAttribute& attribute = room[count++];
    attribute.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION;
    attribute.value.clusterDim = {launch.cluster[0], launch.cluster[1], launch.cluster[2]};
    constexpr std::uint64_t kPortableClusterBlocks = 8;
    if (std::uint64_t{launch.cluster[0]} * launch.cluster[1] * launch.cluster[2] > kPortableClusterBlocks) {
      cuda_like::check(api.functionSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
    }
  }
  return std::span(room).first(count);
}

Outcome launchWithAttributes(Function function, const pkaPluginLaunch_t& launch, void** params, void** extra,
                             Stream stream) {
  LaunchAttributes room{};
  const std::span attributes = prepareAttributes(room, function, launch);
  const CUlaunchConfig config{
      launch.grid[0],  launch.grid[1],     launch.grid[2], launch.block[0],   launch.block[1],
      launch.block[2], launch.sharedBytes, stream,         attributes.data(), static_cast<unsigned>(attributes.size())};
  const Outcome outcome = api.launchKernelWithAttributes(&config, function, params, extra);
  if (outcome.status == CUDA_ERROR_INVALID_CLUSTER_SIZE) {
    cuda_like::raise(outcome, concat("this kernel cannot run in a cluster of ", launch.cluster[0], " x ",
                                     launch.cluster[1], " x ", launch.cluster[2], " blocks; up to 8 are portable"));
  }
  return outcome;
}

}  // namespace pka::vendor
