#include "plugins/host/commands.h"

#include <algorithm>

#include "plugins/host/pool.h"
#include "support/host_box.h"

namespace pka::host {
namespace {

// A multiple of every pattern's size, and long enough to be worth another core's time.
constexpr std::uint64_t kPieceBytes = 1 << 20;

void advance(pkaPluginRegion_t& region, int axis, std::uint64_t steps) {
  region = advanced(region, axis == 0 ? steps : 0, axis == 1 ? steps : 0, axis == 2 ? steps : 0);
}

// Cuts a copy or fill along its outermost axis that is longer than 1, and spreads the pieces over the cores.
template <typename Transfer>
void transferInParallel(const Transfer& whole, void (*transfer)(const Transfer&)) {
  const int axis = whole.extent[2] > 1 ? 2 : (whole.extent[1] > 1 ? 1 : 0);
  const std::uint64_t length = whole.extent[axis];
  const std::uint64_t bytesPerStep = whole.extent[0] * whole.extent[1] * whole.extent[2] / length;
  const std::uint64_t stepsPerPiece = std::max<std::uint64_t>(1, kPieceBytes / bytesPerStep);
  const auto transferPieces = [&](std::uint64_t begin, std::uint64_t end) {
    Transfer part = whole;
    part.extent[axis] = std::min(end * stepsPerPiece, length) - begin * stepsPerPiece;
    advance(part.dst, axis, begin * stepsPerPiece);
    if constexpr (requires { part.src; }) advance(part.src, axis, begin * stepsPerPiece);
    transfer(part);
  };
  parallelFor((length + stepsPerPiece - 1) / stepsPerPiece, std::cref(transferPieces));
}

}  // namespace

Launch withoutArguments(const pkaPluginLaunch_t& launch) {
  return {.kernel = reinterpret_cast<const Kernel*>(launch.kernel),
          .grid = std::to_array(launch.grid),
          .block = std::to_array(launch.block),
          .isCooperative = (launch.flags & PKA_LAUNCH_COOPERATIVE) != 0};
}

void Batch::add(const pkaPluginLaunch_t& launch) {
  const Launch shape = withoutArguments(launch);
  reserveMemory(shape);
  const std::vector<image::Param>& params = shape.kernel->description->params;
  const std::size_t start = arguments_.size();
  for (std::size_t i = 0; i < params.size(); ++i) {
    const auto* value = static_cast<const std::byte*>(launch.params[i]);
    arguments_.insert(arguments_.end(), value, value + params[i].size);
  }
  addresses_.reserve(params.size());
  add(RunKernel{shape, start});
}

void Batch::clear() noexcept {
  commands_.clear();
  arguments_.clear();
}

void Batch::runKernel(const RunKernel& command) {
  addresses_.clear();
  std::size_t offset = command.arguments;
  for (const image::Param& param : command.launch.kernel->description->params) {
    addresses_.push_back(&arguments_[offset]);
    offset += param.size;
  }
  Launch launch = command.launch;
  launch.params = addresses_.data();
  runGrid(launch);
}

void Batch::run(std::size_t index, Device& device) noexcept {
  const Command& command = commands_[index];
  if (const auto* record = std::get_if<RecordEvent>(&command)) return record->event->complete();
  if (const auto* call = std::get_if<CallHost>(&command)) {
    return call->function(call->userData, device.isLost() ? PKA_ERROR_DEVICE_LOST : PKA_SUCCESS);
  }
  if (device.isLost()) return;
  try {
    if (const auto* kernel = std::get_if<RunKernel>(&command)) runKernel(*kernel);
    if (const auto* copy = std::get_if<pkaPluginCopy_t>(&command)) transferInParallel(*copy, copyOnHost);
    if (const auto* fill = std::get_if<pkaPluginFill_t>(&command)) transferInParallel(*fill, fillOnHost);
    if (const auto* wait = std::get_if<WaitForEvent>(&command)) wait->event->wait();
  } catch (const std::exception& error) {
    device.markLost(error.what());
  }
}

}  // namespace pka::host
